from tests.web.access_rules import MEMBERS, OUTSIDER

ALLOWED = {
    "patients": MEMBERS | OUTSIDER,
    "add_patient": MEMBERS | OUTSIDER,
    "patient": MEMBERS,
    "edit_patient": MEMBERS,
    "add_session": MEMBERS,
    "history": MEMBERS | OUTSIDER,
    "session": MEMBERS,
    "edit_session": MEMBERS,
}
