from tests.web.access_rules import CLINICIANS, MEMBERS, OUTSIDER

ALLOWED = {
    "add_sample": CLINICIANS,
    "preview_transcript": CLINICIANS,
    "add_people": CLINICIANS | OUTSIDER,
    "preview_for_new_patient": CLINICIANS | OUTSIDER,
    "added_files_csv": CLINICIANS | OUTSIDER,
    "load_demo": CLINICIANS | OUTSIDER,
    "passages": MEMBERS | OUTSIDER,
    "passage": MEMBERS | OUTSIDER,
}
