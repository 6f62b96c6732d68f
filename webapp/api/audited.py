from webapp.audit.rules import UNRECORDED, change, download, media, page

URLS = {
    "api_reference": UNRECORDED,
    "api_openapi": UNRECORDED,
    "api_tokens": change("their API tokens, by making one"),
    "revoke_api_token": change("a member's API tokens, by revoking one"),
    "api_patients": page("the list of patients"),
    "api_sessions": page("a patient's sessions"),
    "api_session": page("a session"),
    "api_assessment_fhir": download("a signed assessment"),
    "api_add_sample": change("a session, by adding a sample"),
    "api_sample": page("a sample's result"),
    "api_sample_data": download("a sample's data file"),
    "api_sample_audio": media("a recording"),
}
