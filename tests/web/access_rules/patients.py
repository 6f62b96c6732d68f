from tests.web.access_rules import CLINICIANS, MEMBERS, OUTSIDER
from webapp.patients import care
from webapp.patients.models import Contact
from webapp.patients.services import save_contact

ALLOWED = {
    "patients": MEMBERS | OUTSIDER,
    "change_patients": MEMBERS | OUTSIDER,
    "search": MEMBERS | OUTSIDER,
    "add_patient": MEMBERS | OUTSIDER,
    "patient": MEMBERS,
    "edit_patient": MEMBERS,
    "edit_care": MEMBERS,
    "start_assessment": CLINICIANS,
    "add_contact": MEMBERS,
    "edit_contact": MEMBERS,
    "remove_contact": MEMBERS,
    "add_session": MEMBERS,
    "history": MEMBERS | OUTSIDER,
    "session": MEMBERS,
    "edit_session": MEMBERS,
}


def values(team, sample):
    patient = sample.session.patient
    care.set_status(patient, "waiting", by=team.clinician)
    return {"contact_id": save_contact(Contact(patient=patient, name="Secretname Parent")).pk}
