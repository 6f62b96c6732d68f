from tests.clinic import make_session
from tests.web.access_rules import ADMINS, CLINICIANS, OUTSIDER

ALLOWED = {
    "sample_exports": CLINICIANS,
    "sample_data": CLINICIANS,
    "session_exports": CLINICIANS,
    "session_fhir": CLINICIANS,
    "discharge_exports": CLINICIANS,
    "clinic_exports": ADMINS | OUTSIDER,
    "research_csv": ADMINS | OUTSIDER,
    "training_zip": ADMINS | OUTSIDER,
}


def values(team, sample):
    return {"format_name": "json", "later_id": make_session(team, sample.session.patient).pk}
