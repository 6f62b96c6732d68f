from webapp.audit.rules import change, page
from webapp.patients.models import Patient

RECORDS = {"duplicate_id": Patient}
URLS = {
    "find_duplicate": page("the search for a duplicate record"),
    "merge_patients": page("two records, to merge them", "a record, by merging another into it"),
    "find_patient": page("the search for a patient to move a sample to"),
    "move": page("the filing of a sample or tap count"),
    "void_sample": page("a sample, to exclude it", "a sample, by excluding it"),
    "voided_sample": page("an excluded sample", "an excluded sample, by including it again"),
    "analyse_again": change("a sample's analysis, by starting it again"),
    "correct_task": page("a sample, to correct its task", "a sample's task"),
    "correct_place": page("a sample, to correct its place", "where a sample was made"),
    "split_sample": page("a recording, to split it", "a recording, by splitting it into tasks"),
    "choose_speaker": page("a transcript's speakers", "which speaker is the patient"),
    "delete": page("a record, to delete it", "a record, by deleting it"),
    "deleted": page("the list of what was deleted"),
    "restore": change("a deleted record, by bringing it back"),
}
