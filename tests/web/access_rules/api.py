from tests.clinic import token_of
from tests.web.access_rules import ANYONE, CLINICIANS, MEMBERS, OUTSIDER

# The visitor sends their token to these, in place of signing in.
CALLS = {
    "api_patients": MEMBERS | OUTSIDER,
    "api_sessions": MEMBERS,
    "api_session": CLINICIANS,
    "api_assessment_fhir": CLINICIANS,
    "api_add_sample": CLINICIANS,
    "api_sample": CLINICIANS,
    "api_sample_data": CLINICIANS,
    "api_sample_audio": CLINICIANS,
}
# A body is checked before the record is looked for, so a post must have a fit one.
BODIES = {
    "api_patients": {"data": {"name": "Test Newcomer"}, "content_type": "application/json"},
    "api_sessions": {"data": {}, "content_type": "application/json"},
    "api_add_sample": {"data": {"task": "conversation", "text": "the b-ball"}},
}
ALLOWED = {
    **CALLS,
    "api_reference": ANYONE,
    "api_openapi": ANYONE,
    "api_tokens": MEMBERS | OUTSIDER,
    "revoke_api_token": CLINICIANS,
}
# A coordinator must name the session's clinician.
STATUSES = {"api_patients": [201], "api_sessions": [201, 422], "api_add_sample": [202]}


def values(team, sample):
    token_of(team.clinician)
    return {"api_token_id": team.clinician.api_tokens.get().pk}
