from webapp.audit.rules import change, page

URLS = {
    "patients": page("the list of patients"),
    "change_patients": change("a patient's status or clinician, from the list"),
    "search": page("the results of a search"),
    "patient": page("a patient's record"),
    "history": page("the list of sessions"),
    "session": page("a session", "a session's ratings, notes or plan"),
}
