from webapp.audit.rules import UNRECORDED, page

URLS = {
    "inbox": page("the inbox"),
    "to_do": UNRECORDED,
    "triage": page("the triage queue"),
    "learner_queue": page("the candidates' results to check"),
}
