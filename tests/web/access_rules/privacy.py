from tests.web.access_rules import ADMINS, CLINICIANS, OUTSIDER

ALLOWED = {
    "export_person": ADMINS,
    "withdraw_consent": CLINICIANS,
    "allow_recording": CLINICIANS,
    "remove_recordings": ADMINS,
    "erase_person": ADMINS,
    "retention_rules": ADMINS | OUTSIDER,
}


def values(team, sample):
    return {"person_id": sample.session.patient_id}
