"""The made-up clinic as a working service, with every kind of record that its pages show."""

from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from ml.editing.agreement import Agreement
from ml.grading import grades_json
from ml.grading.types import Estimate, Part, Response, SpokenWord
from ml.types import Analysis
from webapp.accounts.models import Clinic, Role, User
from webapp.assessment import counts, drafting
from webapp.assessment import signing as assessments
from webapp.assessment.models import Assessment, SignedAssessment
from webapp.benchmarks.pages import records
from webapp.benchmarks.pages.between_visits import add_care
from webapp.benchmarks.pages.clinic import BATCH, MadeUp, Size, make_clinic
from webapp.benchmarks.review.samples import made_up_draft, make_sample
from webapp.calibration.models import CalibrationSample
from webapp.learners.models import Answer, Decision, Sitting
from webapp.learners.sections import Section
from webapp.patients import consent
from webapp.patients.models import Patient, PatientSession, Use
from webapp.recordings.models import Sample
from webapp.review import countersigning, signing
from webapp.review.models import Blindness, Review, SignOff
from webapp.review.status import ReviewStatus, has_status
from webapp.triage import wordings

AUDIT_LINES_A_SAMPLE = 3
CALIBRATION_SAMPLES = 20
# One in this many grades, and assessments, waits for a person.
UNDECIDED = 19
ANSWERS, WORDS_AN_ANSWER = 12, 50


@transaction.atomic
def make_service(size: Size, sample_minutes: int) -> MadeUp:
    """Caseloads are limited. Every other member leads, and so sees everyone all the same."""
    made_up = make_clinic(size)
    longest, members = made_up.longest_history, made_up.members
    clinic, admin = longest.clinic, members[0]
    User.objects.filter(pk__in=[each.pk for each in members[::2]]).update(is_lead=True)
    User.objects.filter(pk=admin.pk).update(role=Role.ADMIN, is_supervisor=True)
    Clinic.objects.filter(pk=clinic.pk).update(own_caseloads_only=True)
    patients = list(clinic.patients.filter(is_provisional=False).order_by("created_at"))
    add_care([each for each in patients if each != longest])
    records.add_consents(patients)
    records.add_deleted_notes(patients, admin)
    records.add_audit_trail(admin, AUDIT_LINES_A_SAMPLE)
    records.add_candidates(size.patients, admin)
    _grade_candidates(admin)
    _sign_assessments(patients)
    _add_calibration(longest, members)
    _add_students_work(admin, members[-1], count=len(members))
    _add_whole_sessions(longest, made_up_draft(sample_minutes))
    consent.give_by_link(longest, wordings.wording_of(clinic), by="Made-up", to_training=True)
    # Everyone opens these.
    referred = clinic.patients.filter(is_provisional=True).earliest("created_at")
    for patient in (longest, made_up.usual_history, referred):
        patient.shared_with.set(members)
    return MadeUp.of(Clinic.objects.get(pk=clinic.pk))


def _grade_candidates(by: User) -> None:
    sittings = list(Sitting.objects.filter(added_by=by).order_by("created_at"))
    decisions = [
        Decision(sitting=each, stands_for=each, by=by, is_confirmation=True, level=5.0)
        for number, each in enumerate(sittings)
        if number % UNDECIDED
    ]
    Decision.objects.bulk_create(decisions, BATCH)
    words = (SpokenWord("word"),) * WORDS_AN_ANSWER
    graded = Response(words, dict.fromkeys(Part, Estimate(7, 0.8)))
    Answer.objects.bulk_create(
        Answer(
            sitting=sittings[0],
            section=list(Section)[-1],
            position=position,
            text="A made-up question?",
            thinking_seconds=0,
            answer_seconds=20,
            answered_at=timezone.now(),
            document=grades_json.response_to_dict(graded),
        )
        for position in range(ANSWERS)
    )


def _sign_assessments(patients: list[Patient]) -> None:
    """Of each patient's first session. No list reads their reports."""
    sessions = PatientSession.objects.filter(patient__clinic=patients[0].clinic)
    first = {each.patient_id: each for each in sessions.filter(patient__is_provisional=False)}
    written = [Assessment(session=each, has_sections=True) for each in first.values()]
    Assessment.objects.bulk_create(written, BATCH)
    signed = [
        SignedAssessment(
            patient_id=each.patient_id,
            session=each,
            version=1,
            signed_by_id=each.clinician_id,
            signer_name="Made-up clinician",
            sample_versions={},
            stored_report={},
        )
        for number, each in enumerate(first.values())
        if number % UNDECIDED
    ]
    SignedAssessment.objects.bulk_create(signed, BATCH)


def _add_calibration(patient: Patient, members: list[User]) -> None:
    """Every member has rated the whole set."""
    consent.note_changes(patient, {Use.TEACHING: True}, by=members[0])
    signed = SignOff.objects.filter(sample__session__patient=patient).select_related("review")
    agreement = asdict(Agreement(5.0, 5.5, 600, 0, 26, 4, 7, 0.8, []))
    for number, version in enumerate(signed[:CALIBRATION_SAMPLES], 1):
        CalibrationSample.objects.create(sample=version.sample, number=number, added_by=members[0])
        Sample.objects.filter(pk=version.sample_id).update(original="made-up")
        Review.objects.bulk_create(
            Review(
                sample=version.sample,
                draft_id=version.review.draft_id,
                rater=member,
                rates=version,
                sums=version.sums,
                voices_confirmed=True,
                blindness=Blindness.BLIND,
                for_calibration=True,
                finished_at=timezone.now(),
                stored_agreement=agreement,
            )
            for member in members
        )


def _add_students_work(supervisor: User, student: User, count: int) -> None:
    drafts = Sample.objects.filter(
        has_status(ReviewStatus.DRAFT),
        session__patient__clinic=supervisor.clinic,
        session__patient__is_provisional=False,
    )
    for sample in drafts[:count]:
        countersigning.ask(sample, by=student, supervisor=supervisor, state="", values={})


def _add_whole_sessions(patient: Patient, analysis: Analysis) -> None:
    """The latest three have whole documents, sound and edits. The last of them is unsigned."""
    by = patient.clinician
    assert by
    for back in (2, 1, 0):
        day = timezone.localdate() - timedelta(back)
        session = patient.sessions.create(date=day, clinician=by)
        for _ in range(2):
            sample = Sample.objects.get(pk=make_sample(session, analysis, reviewed_share=1).pk)
            if back and (review := signing.review_in_hand(sample)):
                signing.sign_off(sample, by=by, state=signing.state_of(review))
        if back:
            written = drafting.held(session)
            report = drafting.report_of(session, written, counts.results_of(session, by))
            assessments.sign(session, by=by, state=assessments.state_of(session, report))
