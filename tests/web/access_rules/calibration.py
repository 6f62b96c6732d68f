from tests.clinic import agree_to_teaching, make_draft, make_session, sign, speech
from tests.web.access_rules import ADMINS, CLINICIANS, OUTSIDER
from webapp.calibration import sample_set

ALLOWED = {
    "calibration": CLINICIANS | OUTSIDER,
    # The clinician's own.
    "member_calibration": CLINICIANS,
    "rate_for_calibration": CLINICIANS,
    "add_to_calibration": ADMINS,
    "remove_from_calibration": ADMINS,
}


def values(team, sample):
    session = make_session(team, sample.session.patient)
    signed = sign(make_draft(session, speech(3, repeated=1), seconds=1, text="to rate")).sample
    agree_to_teaching(session.patient)
    entry = sample_set.add(signed, by=team.admin)
    return {"calibration_id": entry.pk, "add_to_calibration": {"sample_id": signed.pk}}
