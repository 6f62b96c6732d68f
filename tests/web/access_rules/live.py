from tests.clinic import make_draft, speech
from tests.web.access_rules import CLINICIANS
from webapp.live import receiving
from webapp.live.models import LiveRecording
from webapp.live.receiving import Delivery

ALLOWED = {
    "record_patient": CLINICIANS,
    "record_in_session": CLINICIANS,
    "live_recording": CLINICIANS,
    "deliver_sound": CLINICIANS,
    "finish_recording": CLINICIANS,
    "discard_recording": CLINICIANS,
    "count_only_taps": CLINICIANS,
}
# The recording is the clinician's, so the admin may not add to it.
STATUSES = {"deliver_sound": [404, 422]}


def values(team, sample):
    session = sample.session
    recording = receiving.begin(session.patient, None, "conversation", by=team.clinician)
    sound = bytes(range(256))
    receiving.receive(
        recording, Delivery("take", 0, sound, 500, "picture", [[1, 2]], is_live=False)
    )
    tapped = make_draft(session, speech(3, blocks=1), seconds=1)
    fields = {"date": session.date, "clinician": team.clinician, "taps": [[900, 950]]}
    LiveRecording.objects.create(sample=tapped, **fields)
    return {"recording_id": recording.pk, "count_only_taps": {"sample_id": tapped.pk}}
