from ml.report import logo
from tests.assessments import picture
from tests.clinic import make_session, sign_assessment
from tests.web.access_rules import ADMINS, CLINICIANS, OUTSIDER

ALLOWED = {
    **dict.fromkeys(["sign_off", "write_assessment", "sign_assessment", "worksheet"], CLINICIANS),
    **dict.fromkeys(["letterhead", "letterhead_logo"], ADMINS | OUTSIDER),
}
# The outsider's clinic has no logo.
STATUSES = {"letterhead_logo": [404]}
OF_A_SIGNED_ONE = ["sign_assessment", "session_fhir", "api_assessment_fhir"]


def values(team, sample):
    team.clinic.letterheads.create(address="2 Test Road", logo=logo.prepared(picture()))
    session = make_session(team, sample.session.patient)
    sign_assessment(session, narrative="Secretnote")
    return {name: {"session_id": session.pk} for name in OF_A_SIGNED_ONE}
