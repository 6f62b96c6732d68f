"""A student signs nothing. They ask a supervisor, who signs in both names or sends the work back.

So a student's work is a draft wherever a signature is looked for. Every service that signs calls
`settle` in its transaction.
"""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from ml.types import InputError
from webapp.accounts.models import CLINICAL_ROLES, User
from webapp.patients import care
from webapp.patients.access import visible_to
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample
from webapp.review.models import CountersignRequest

# A session stands for its assessment.
Subject = Sample | PatientSession
Stage = CountersignRequest.Stage

NOT_BY_A_STUDENT = "A student’s work is signed by a supervisor, so nothing was signed."
NO_SUPERVISOR = "Your clinic has no supervisor to countersign this. An admin marks one under Team."
NEEDS_SUPERVISOR = "This is a student’s work, so only a supervisor can sign it."
SENT_AGAIN = (
    "A student sent this, or a supervisor answered them, while the page was open, so nothing was "
    "done. Open it again to read the latest."
)


def supervisors_for(member: User) -> QuerySet[User]:
    return User.objects.filter(
        clinic=member.clinic_id,
        role__in=CLINICAL_ROLES,
        is_active=True,
        is_supervisor=True,
        is_student=False,
    )


def latest(subject: Subject) -> CountersignRequest | None:
    """The request that waits for a supervisor, or that one sent back."""
    return _open(subject).select_related("supervisor", "answered_by").first()


def may_answer(user: User, request: CountersignRequest) -> bool:
    return user.may_countersign and request.student_id != user.pk


def hindrance(user: User, request: CountersignRequest | None) -> str:
    """Why this member can neither sign the work nor send it, if that is so."""
    if user.is_student:
        return "" if supervisors_for(user).exists() else NO_SUPERVISOR
    is_anothers = request and request.student_id != user.pk
    return NEEDS_SUPERVISOR if is_anothers and not user.may_countersign else ""


@transaction.atomic
def ask(
    subject: Subject, *, by: User, supervisor: User, state: str, values: dict[str, Any]
) -> CountersignRequest:
    """It takes the place of any that is open."""
    _lock(subject)
    drop(subject)
    request = subject.countersign_requests.create(
        student=by, student_name=by.name, supervisor=supervisor, state=state, values=values
    )
    care.share_if_hidden(request.patient, supervisor)
    return request


def drop(subject: Subject) -> None:
    _open(subject).update(stage=Stage.DROPPED)


@transaction.atomic
def send_back(request: CountersignRequest, *, by: User, comment: str) -> None:
    if not may_answer(by, request):
        raise InputError(NEEDS_SUPERVISOR)
    _lock(request.subject)
    waiting = CountersignRequest.objects.filter(pk=request.pk, stage=Stage.WAITING)
    if not waiting.update(**_answer(Stage.RETURNED, by), comment=comment):
        raise InputError(SENT_AGAIN)


def settle(subject: Subject, *, by: User, seen: str = "") -> str:
    """Let `by` sign, or raise InputError. Returns the name of the student whose work it is, if any.

    `seen` is the id of the request that the signer's page showed.
    """
    if by.is_student:
        raise InputError(NOT_BY_A_STUDENT)
    _lock(subject)
    request = latest(subject)
    if why := hindrance(by, request):
        raise InputError(why)
    if seen != (str(request.pk) if request else ""):
        raise InputError(SENT_AGAIN)
    if request is None or request.student_id == by.pk:
        drop(subject)
        return ""
    _open(subject).update(**_answer(Stage.COUNTERSIGNED, by))
    return request.student_name


def waiting_for(user: User) -> QuerySet[CountersignRequest]:
    """Those sent to this supervisor, and those sent to someone who no longer is one."""
    if not user.may_countersign:
        return CountersignRequest.objects.none()
    theirs = Q(supervisor=user) | ~Q(supervisor__in=supervisors_for(user))
    return visible_requests(user).filter(theirs, stage=Stage.WAITING).exclude(student=user)


def visible_requests(user: User) -> QuerySet[CountersignRequest]:
    """Not of what was deleted or excluded."""
    of_samples = Q(sample__job__draft__isnull=False) & visible_to(user, "sample__session__patient")
    of_sessions = visible_to(user, "session__patient")
    standing = {
        f"{key}__{field}__isnull": True
        for key, model in (("sample", Sample), ("session", PatientSession))
        for field in model.HIDDEN_BY
    }
    found = CountersignRequest.objects.filter(of_samples | of_sessions, **standing)
    return found.select_related(
        "student", "answered_by", "sample__session__patient", "session__patient"
    )


def _open(subject: Subject) -> QuerySet[CountersignRequest]:
    return subject.countersign_requests.filter(stage__in=CountersignRequest.OPEN)


def _answer(stage: str, by: User) -> dict[str, Any]:
    return {"stage": stage, "answered_by": by, "answered_at": timezone.now()}


def _lock(subject: Subject) -> None:
    type(subject).everything.select_for_update(of=["self"]).values("pk").get(pk=subject.pk)
