"""The speaking tests that wait for an assessor. Any of them may take one, whoever set it."""

from django.db.models import QuerySet

from webapp.accounts.models import User
from webapp.learners import results, stages
from webapp.learners.access import is_on
from webapp.learners.models import Sitting
from webapp.learners.stages import Stage


def to_check(user: User) -> QuerySet[Sitting]:
    return _at(user, Stage.FAILED, Stage.REFERRED)


def to_confirm(user: User) -> QuerySet[Sitting]:
    return _at(user, Stage.DRAFT)


def shown(sittings: QuerySet[Sitting]) -> QuerySet[Sitting]:
    return results.with_gaps(stages.listed(sittings))


def _at(user: User, *reached: Stage) -> QuerySet[Sitting]:
    if not is_on(user.clinic):
        return Sitting.objects.none()
    own = Sitting.objects.filter(candidate__clinic=user.clinic)
    return stages.at(own, *reached).order_by("date", "created_at")
