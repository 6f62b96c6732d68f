from tests.web.access_rules import CLINICIANS, MEMBERS, OUTSIDER

ALLOWED = {
    "add_sample": CLINICIANS,
    "preview_transcript": CLINICIANS,
    "load_demo": CLINICIANS | OUTSIDER,
    "passages": MEMBERS | OUTSIDER,
    "passage": MEMBERS | OUTSIDER,
}
