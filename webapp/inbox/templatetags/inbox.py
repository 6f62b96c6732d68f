from django import template
from django.db.models import Count

from webapp.accounts.models import User
from webapp.inbox import referrals
from webapp.inbox.models import InboxCount

register = template.Library()


@register.simple_tag
def referrals_waiting(user: User) -> dict[str, int]:
    counts = {"total": Count("pk"), "urgent": Count("pk", filter=referrals.IS_URGENT)}
    return referrals.waiting(user).aggregate(**counts)


@register.simple_tag
def inbox_count(user: User) -> InboxCount | None:
    return InboxCount.objects.filter(member=user).first()
