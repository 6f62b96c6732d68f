from datetime import date

from tests.clinic import make_draft, make_patient, make_session, make_tap_count, speech
from tests.web.access_rules import CLINICIANS, MEMBERS, OUTSIDER
from webapp.history.models import ChartNote, DailyRating
from webapp.records import corrections, deletion

ALLOWED = {
    "inbox": CLINICIANS | OUTSIDER,
    "to_do": MEMBERS | OUTSIDER,
    "deleted": CLINICIANS | OUTSIDER,
    "compare": CLINICIANS,
    "tap_counter": CLINICIANS,
    "tap_counter_today": CLINICIANS,
    "find_duplicate": CLINICIANS,
    "merge_patients": CLINICIANS,
    "find_patient": CLINICIANS,
    "move": CLINICIANS,
    "void_sample": CLINICIANS,
    "voided_sample": CLINICIANS,
    "correct_task": CLINICIANS,
    "correct_place": CLINICIANS,
    "split_sample": CLINICIANS,
    "choose_speaker": CLINICIANS,
    "analyse_again": CLINICIANS,
    "delete": CLINICIANS,
    "restore": CLINICIANS,
}
STATUSES = {"tap_counter": [422], "tap_counter_today": [422]}


def values(team, sample):
    """All that a clinician writes here says Secretnote, which no coordinator's page may show."""
    by, session = team.clinician, sample.session
    entry = {"patient": session.patient, "date": date(2024, 6, 1), "added_by": by}
    ChartNote.objects.create(text="Secretnote", **entry)
    DailyRating.objects.create(rater="parent", scale="0-9", value=3, comment="Secretnote", **entry)
    make_tap_count(session, 100, 4)
    voided = make_draft(session, speech(3))
    corrections.void(voided, reason="Secretnote", by=by)
    deleted = make_session(team, session.patient)
    deletion.delete(deleted, by=by)
    return {
        "merge_patients": {"duplicate_id": make_patient(team, "Secretname").pk},
        "voided_sample": {"sample_id": voided.pk},
        **{
            name: {"kind": "sample", "thing_id": sample.pk}
            for name in ("find_patient", "move", "delete")
        },
        "restore": {"kind": "session", "thing_id": deleted.pk},
    }
