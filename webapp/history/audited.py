from webapp.audit.rules import change, page
from webapp.patients.models import Patient

RECORDS = {"duplicate_id": Patient}
URLS = {
    "to_do": page("their to-do list"),
    "compare": page("a comparison of two sessions"),
    "add_severity_rating": page("a new severity rating"),
    "add_chart_note": page("a new chart note"),
    "tap_counter": page("a new tap count"),
    "find_duplicate": page("the search for a duplicate record"),
    "merge_patients": page("a merge of two records"),
    "find_patient": page("the search for a patient to move a sample to"),
    "move": page("the filing of a sample or tap count"),
    "void_sample": page("the voiding of a sample"),
    "voided_sample": page("a voided sample"),
    "analyse_again": change("a sample's analysis, by starting it again"),
    "delete": page("the deletion of a record"),
    "deleted": page("the list of what was deleted"),
    "restore": change("a deleted record, by bringing it back"),
}
