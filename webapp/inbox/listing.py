"""One member's inbox, or everyone's as far as that member may see it."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Model, QuerySet

from webapp.accounts.models import User
from webapp.inbox.kinds import KINDS, Kind
from webapp.inbox.models import InboxCount
from webapp.inbox.owners import Owners

# Of each kind, on the page that has them all.
SHOWN = 10
# In everyone's inbox, of each kind that is not urgent.
GLIMPSED = 5
# The kind's own page counts them all.
COUNTED = InboxCount.MOST + 1


@dataclass(frozen=True, slots=True)
class Entry:
    item: Model
    owner: User | None
    # It names nobody who can do it, and so is the lead's.
    has_fallen: bool


@dataclass(frozen=True, slots=True)
class Section:
    kind: Kind
    entries: list[Entry]
    total: int
    has_more: bool

    @property
    def items(self) -> list[Model]:
        return [entry.item for entry in self.entries]


class Inbox:
    def __init__(self, user: User, *, everyones: bool = False, owners: Owners | None = None):
        self._user, self._is_everyones = user, everyones
        self._owners = owners or Owners(user.clinic)

    def waiting(self, kind: Kind) -> QuerySet[Any]:
        """Each item's id, and then the ids of the members whom it names."""
        found, keys = kind.waiting(self._user), kind.layout.owner_keys(self._user.clinic)
        if not self._is_everyones:
            own = self._owners.owned_by(self._user, keys)
            if kind.also:
                own |= kind.also(self._user, self._owners.ids_of(self._user))
            found = found.filter(own)
        return found.values_list("pk", *keys)

    def sections(self) -> list[Section]:
        found = []
        for kind in KINDS:
            waiting = self.waiting(kind)
            if rows := list(waiting[: COUNTED + 1]):
                shown = GLIMPSED if self._is_everyones and not kind.is_urgent else SHOWN
                entries = self.entries(kind, waiting.model, rows[:shown])
                total = min(len(rows), COUNTED)
                found.append(Section(kind, entries, total, len(rows) > total))
        return found

    def entries(self, kind: Kind, model: type[Model], rows: list[Any]) -> list[Entry]:
        """Ids come first, so that the joins for showing an item are made only for those shown."""
        loaded = kind.layout.load(model._base_manager.all()).in_bulk([row[0] for row in rows])
        named = {pk: self._owners.first_of(members) for pk, *members in rows if pk in loaded}
        return [
            Entry(loaded[pk], owner or self._owners.fallback, has_fallen=owner is None)
            for pk, owner in named.items()
        ]
