from webapp.audit.rules import page

URLS = {
    "patients": page("the list of patients"),
    "patient": page("a patient's record"),
    "history": page("the list of sessions"),
    "session": page("a session", "a visit's ratings, notes or plan"),
}
