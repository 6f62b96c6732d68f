"""Nothing here exists for a clinic that has not switched assessing on.

Any member may add candidates and send links. Tests, answers and grades are for assessors, who are
the clinicians and admins.
"""

from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts import access as accounts
from webapp.accounts.models import Clinic, User
from webapp.learners import stages
from webapp.learners.models import Answer, Candidate, Question, Sitting, SittingLink, SpeakingTest


def is_on(clinic: Clinic) -> bool:
    return hasattr(clinic, "learner_settings") and clinic.learner_settings.is_on


def member(request: HttpRequest) -> User:
    user = accounts.member(request)
    if not is_on(user.clinic):
        raise Http404
    return user


def assessor(request: HttpRequest) -> User:
    member(request)
    return accounts.clinician(request)


def tests(request: HttpRequest) -> QuerySet[SpeakingTest]:
    return SpeakingTest.objects.filter(clinic=assessor(request).clinic)


def test(request: HttpRequest, test_id: UUID) -> SpeakingTest:
    return get_object_or_404(tests(request), pk=test_id)


def question(request: HttpRequest, question_id: UUID) -> Question:
    return get_object_or_404(Question, test__in=tests(request), pk=question_id)


def candidates(request: HttpRequest) -> QuerySet[Candidate]:
    return Candidate.objects.filter(clinic=member(request).clinic)


def candidate(request: HttpRequest, candidate_id: UUID) -> Candidate:
    return get_object_or_404(candidates(request), pk=candidate_id)


def sittings(request: HttpRequest) -> QuerySet[Sitting]:
    assessor(request)
    return _sittings(request)


def sitting(request: HttpRequest, sitting_id: UUID) -> Sitting:
    return get_object_or_404(sittings(request), pk=sitting_id)


def sitting_to_send(request: HttpRequest, sitting_id: UUID) -> Sitting:
    return get_object_or_404(_sittings(request), pk=sitting_id)


def answer(request: HttpRequest, answer_id: UUID) -> Answer:
    clinic = assessor(request).clinic
    return get_object_or_404(Answer, sitting__candidate__clinic=clinic, pk=answer_id)


def links() -> QuerySet[SittingLink]:
    usable = SittingLink.objects.filter(clinic__learner_settings__is_on=True)
    return usable.select_related("sitting__candidate", "sitting__job", "clinic__learner_settings")


def _sittings(request: HttpRequest) -> QuerySet[Sitting]:
    return stages.listed(Sitting.objects.filter(candidate__clinic=member(request).clinic))
