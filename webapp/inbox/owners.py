"""Whose an item is. It is the first named member who can still do it, or else the lead's."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db.models import Q

from webapp.accounts.models import Clinic, User


class Owners:
    def __init__(self, clinic: Clinic) -> None:
        members = list(clinic.members.order_by("created_at"))
        self.able = {each.pk: each for each in members if each.can_take_work}
        # Work that was handed on is its successor's.
        self._by_id = {
            each.pk: owner
            for each in members
            if (owner := self.able.get(each.pk) or self.able.get(each.successor_id or each.pk))
        }
        self._gone = [each.pk for each in members if each.pk not in self._by_id]
        leads = (each for each in self.able.values() if each.is_lead)
        admins = (each for each in self.able.values() if each.is_admin)
        self.fallback = next(leads, None) or next(admins, None)

    def first_of(self, member_ids: Iterable[UUID | None]) -> User | None:
        """None where the item falls to `fallback`."""
        return next((self._by_id[pk] for pk in member_ids if pk in self._by_id), None)

    def ids_of(self, user: User) -> list[UUID]:
        return [pk for pk, owner in self._by_id.items() if owner.pk == user.pk]

    def owned_by(self, user: User, keys: Sequence[str]) -> Q:
        """The same rule as `first_of`, for rows with these keys to members."""
        own, owned = self.ids_of(user), None
        if user == self.fallback:
            owned = Q(pk__isnull=False)
        for key in reversed(keys):
            is_theirs = Q(**{f"{key}__in": own})
            owned = is_theirs | (self._names_nobody(key) & owned) if owned else is_theirs
        return owned or Q(pk__in=[])

    def _names_nobody(self, key: str) -> Q:
        return Q(**{f"{key}__isnull": True}) | Q(**{f"{key}__in": self._gone})
