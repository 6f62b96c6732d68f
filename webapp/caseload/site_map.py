"""The pages that the search box knows by name."""

from typing import NamedTuple

from django.urls import reverse

from webapp.accounts.models import User
from webapp.learners.access import is_on


class Page(NamedTuple):
    title: str
    view: str
    other_words: str = ""
    query: str = ""

    @property
    def url(self) -> str:
        return reverse(self.view) + self.query


_FOR_MEMBERS = [
    Page("Patients", "patients", "clients caseload list"),
    Page("Waiting list", "patients", "priority", "?clinician=all&status=waiting"),
    Page("Overdue", "patients", "due recall", "?clinician=all&due=overdue"),
    Page("Add a patient", "add_patient", "new client"),
    Page("Import a patient list", "import_patients", "csv excel xlsx spreadsheet clients"),
    Page("Sessions", "history", "visits"),
    Page("Triage", "triage", "referrals queue"),
    Page("Invite a family", "invite_family", "new referral link"),
    Page("Passages", "passages", "reading"),
    Page("Name and email", "own_details", "account"),
    Page("Change password", "change_password"),
    Page("Two-factor sign-in", "two_factor", "authenticator recovery codes"),
    Page("API tokens", "api_tokens"),
    Page("API reference", "api_reference"),
]
_FOR_CLINICIANS = [
    Page("Inbox", "inbox", "to do drafts countersign"),
    Page("Add the files of many people", "add_people", "upload research study chat table"),
    Page("Calibration", "calibration", "agreement raters"),
    Page("Recently deleted", "deleted", "restore undo bin"),
]
_FOR_LEADS = [
    Page("Service", "service", "waiting times caseloads lead"),
    Page("Programmes and questionnaires", "therapy_settings", "criteria scales"),
    Page("Outcomes", "outcomes", "audit csv export"),
]
_FOR_ADMINS = [
    Page("Team", "team", "members invite roles leads students supervisors titles"),
    Page("Who sees which patients", "caseload_limit", "limit caseloads access"),
    Page("Settings", "clinic_settings", "clinic time zone models"),
    Page("Letterhead", "letterhead", "logo address reports"),
    Page("Rules for signing in", "sign_in_rules", "idle lock two-factor"),
    Page("Referral settings", "triage_settings", "public page consent wording"),
    Page("Learner settings", "learner_settings", "english"),
    Page("Export the clinic’s data", "clinic_exports", "research training csv"),
    Page("Train the clinic’s own models", "training"),
    Page("Audit trail", "audit_trail", "log"),
    Page("Retention", "retention_rules", "privacy erase keep"),
]
_CANDIDATES = Page("Candidates", "candidates", "learners")
_FOR_ASSESSORS = [
    Page("Speaking tests", "speaking_tests", "learners questions"),
    Page("Learners’ results", "learner_results", "grades"),
]


def pages_for(user: User) -> list[Page]:
    has_learners = is_on(user.clinic)
    groups = [
        (_FOR_MEMBERS, True),
        (_FOR_CLINICIANS, user.is_clinical),
        (_FOR_LEADS, user.leads_service),
        (_FOR_ADMINS, user.is_admin),
        ([_CANDIDATES], has_learners),
        (_FOR_ASSESSORS, has_learners and user.is_clinical),
    ]
    return [page for pages, is_theirs in groups if is_theirs for page in pages]
