from webapp.audit.rules import page

URLS = {
    "inbox": page("the inbox"),
    "triage": page("the triage queue"),
    "learner_queue": page("the candidates' results to check"),
}
