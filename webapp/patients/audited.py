from webapp.audit.rules import change, page
from webapp.patients.models import Contact, Patient, PatientSession

RECORDS = {"patient_id": Patient, "session_id": PatientSession, "contact_id": Contact}
URLS = {
    "add_patient": change("the list of patients, by adding one"),
    "edit_patient": page("a patient's details"),
    "edit_care": page("a patient's status, clinician and sharing"),
    "start_assessment": change("a patient's status, by starting their assessment"),
    "add_contact": page("a new contact"),
    "edit_contact": page("a patient's contact"),
    "remove_contact": change("a patient's contacts, by removing one"),
    "add_session": page("a new session"),
    "edit_session": page("a session's details"),
}
