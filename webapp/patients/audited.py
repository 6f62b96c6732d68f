from webapp.audit.rules import change, page
from webapp.patients.models import Patient, PatientSession

RECORDS = {"patient_id": Patient, "session_id": PatientSession}
URLS = {
    "patients": page("the list of patients"),
    "add_patient": change("the list of patients, by adding one"),
    "patient": page("a patient's record"),
    "edit_patient": page("a patient's details"),
    "add_session": page("a new session"),
    "history": page("the list of sessions"),
    "session": page("a session"),
    "edit_session": page("a session's details"),
}
