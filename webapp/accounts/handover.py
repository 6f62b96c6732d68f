"""Handing a member's open work on. What they led, edited or signed stays in their name.

A model takes part by `HANDED_ON`, from the name of a key to a member to the `Q` of its open rows.
"""

from django.apps import apps
from django.db import transaction

from webapp.accounts.models import User


@transaction.atomic
def hand_on(member: User, successor: User) -> None:
    User.objects.filter(successor=member).update(successor=successor)
    User.objects.filter(pk=member.pk).update(successor=successor)
    for model in apps.get_models():
        for key, is_open in getattr(model, "HANDED_ON", {}).items():
            rows = model._base_manager.filter(is_open, **{key: member})
            if model._meta.get_field(key).many_to_many:
                for row in rows:
                    getattr(row, key).remove(member)
                    getattr(row, key).add(successor)
            else:
                rows.update(**{key: successor})
    # A blind rating is one person's judgement, and the successor may have seen the result.
    member.second_ratings.filter(finished_at=None, edit_count=0).delete()
