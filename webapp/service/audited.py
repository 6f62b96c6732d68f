from webapp.audit.rules import download, page

URLS = {
    "service": page("the service's waiting times and caseloads"),
    "outcomes": page("the service's outcomes"),
    "caseloads_csv": download("the service's caseloads and waiting times"),
    "outcomes_csv": download("the service's outcomes"),
}
