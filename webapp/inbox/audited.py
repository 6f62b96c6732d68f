from webapp.audit.rules import page

URLS = {
    "to_do": page("their to-do list"),
    "triage": page("the triage queue"),
    "learner_queue": page("the candidates' results to check"),
}
