from webapp.audit.rules import UNRECORDED, download, page
from webapp.patients.models import PatientSession

RECORDS = {"later_id": PatientSession}
URLS = {
    "sample_exports": page("a sample's report"),
    "sample_data": download("a sample's data file"),
    "session_exports": page("a session's report"),
    "session_fhir": download("a signed assessment"),
    "discharge_exports": page("a discharge report"),
    "clinic_exports": UNRECORDED,
    "research_csv": download("the clinic's measures"),
    "added_files_csv": download("a table of the files added on one day"),
    "training_zip": download("the clinic's recordings for training"),
}
