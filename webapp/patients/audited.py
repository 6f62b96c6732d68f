from webapp.audit.rules import change, page
from webapp.patients.models import Patient, PatientSession

RECORDS = {"patient_id": Patient, "session_id": PatientSession}
URLS = {
    "add_patient": change("the list of patients, by adding one"),
    "edit_patient": page("a patient's details"),
    "add_session": page("a new session"),
    "edit_session": page("a session's details"),
}
