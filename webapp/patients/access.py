"""Which patients a member may see. Every other app's `access` asks `visible_to`."""

from collections.abc import Sequence
from functools import lru_cache
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts.access import member
from webapp.accounts.models import User
from webapp.patients.models import Contact, Patient, PatientSession


def visible_to(user: User, path: str = "") -> Q:
    """The rows whose patient, reached by a path such as "session__patient", they may see.

    That is their clinic's, or their own and those shared with them if the clinic has that limit.
    A supervisor also has the students' patients, whose work they countersign.
    """
    prefix = f"{path}__" if path else ""
    in_clinic = Q(**{f"{prefix}clinic": user.clinic_id})
    if not user.is_limited_to_caseload:
        return in_clinic
    caseload = _caseload(user.pk, user.clinic_id, with_students=user.is_supervisor)
    return in_clinic & Q(**{f"{prefix}pk__in": caseload})


@lru_cache(maxsize=1024)
def _caseload(member_id: UUID, clinic_id: UUID, *, with_students: bool) -> RawSQL:
    """The query for its ids, and never its answer. A page would otherwise write it many times."""
    supervised = User.objects.filter(Q(pk=member_id) | Q(is_student=True), clinic=clinic_id)
    members = supervised if with_students else [member_id]
    own = Patient.everything.filter(clinician__in=members).order_by().values("pk")
    shared = Patient.shared_with.through.objects.filter(user__in=members).values("patient")
    demo = Patient.objects.filter(clinic=clinic_id, is_demo=True).order_by().values("pk")
    # A database can start from a union, where it would test an "or" on every row.
    return RawSQL(*own.union(shared, demo, all=True).query.sql_with_params())


def may_see(user: User, patient: Patient) -> bool:
    return Patient.everything.filter(visible_to(user), pk=patient.pk).exists()


def those_who_may_see(members: Sequence[User], patient: Patient) -> list[User]:
    """In one query."""
    answers = {f"by_{place}": visible_to(each) for place, each in enumerate(members)}
    row = Patient.everything.filter(pk=patient.pk).annotate(**answers)
    _, *sees = row.values_list("pk", *answers).get()
    return [each for each, does in zip(members, sees, strict=True) if does]


def patients(request: HttpRequest) -> QuerySet[Patient]:
    return Patient.objects.filter(visible_to(member(request)), is_provisional=False)


def patient_or_referred(request: HttpRequest, patient_id: UUID) -> Patient:
    """Also someone whose referral has not been accepted."""
    found = Patient.objects.select_related("clinician", "programme")
    return get_object_or_404(found, visible_to(member(request)), pk=patient_id)


def patient(request: HttpRequest, patient_id: UUID) -> Patient:
    return get_object_or_404(patients(request), pk=patient_id)


def patient_to_change(request: HttpRequest, patient_id: UUID) -> Patient:
    """The demo patient is fixed, so that real and synthetic speech never share a history."""
    return get_object_or_404(patients(request), pk=patient_id, is_demo=False)


def details_to_change(request: HttpRequest, patient_id: UUID) -> Patient:
    found = patient_or_referred(request, patient_id)
    if found.is_demo:
        raise Http404
    return found


def sessions(request: HttpRequest) -> QuerySet[PatientSession]:
    own = PatientSession.objects.filter(visible_to(member(request), "patient"))
    return own.select_related("patient", "clinician")


def session(request: HttpRequest, session_id: UUID) -> PatientSession:
    return get_object_or_404(sessions(request), pk=session_id)


def session_to_change(request: HttpRequest, session_id: UUID) -> PatientSession:
    return get_object_or_404(sessions(request), pk=session_id, patient__is_demo=False)


def contacts(request: HttpRequest) -> QuerySet[Contact]:
    return Contact.objects.filter(patient__in=patients(request)).select_related("patient")


def contact(request: HttpRequest, contact_id: UUID) -> Contact:
    return get_object_or_404(contacts(request), pk=contact_id)
