"""Everything that needs a person. A new kind of item is a query and a line in `KINDS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Model, QuerySet

from webapp.accounts.models import User
from webapp.core.paging import COUNTED_AHEAD
from webapp.inbox import recordings, referrals, samples, sittings
from webapp.review.status import listed
from webapp.training import own_models

# More than a day's work. The rest appear as these are dealt with.
SHOWN = 25


@dataclass(frozen=True, slots=True)
class Layout:
    """How the items of one model are shown."""

    # Renders one `item`.
    template: str
    # Adds what the template reads, so that a longer list takes no more queries.
    load: Callable[[QuerySet[Any]], QuerySet[Any]]
    # The name of the URL that lists them all.
    full_list: str


@dataclass(frozen=True, slots=True)
class ItemKind:
    title: str
    # Those that wait for this member, in the order to take them.
    waiting: Callable[[User], QuerySet[Any]]
    layout: Layout


@dataclass(frozen=True, slots=True)
class ToDoList:
    kind: ItemKind
    items: list[Model]
    total: int
    has_more: bool


SAMPLE = Layout("inbox/items/sample.html", listed, "history")
REFERRAL = Layout("inbox/items/referral.html", referrals.shown, "triage")
SITTING = Layout("inbox/items/sitting.html", sittings.shown, "learner_results")
RECORDING = Layout("inbox/items/recording.html", recordings.shown, "patients")
TRAINING = Layout("inbox/items/training.html", QuerySet.all, "training")

KINDS = (
    ItemKind("Urgent referrals", referrals.urgent, REFERRAL),
    ItemKind("Recordings that were not stopped", recordings.interrupted, RECORDING),
    ItemKind("Could not be analysed", samples.failed, SAMPLE),
    ItemKind("Reviews begun and not signed", samples.unsigned, SAMPLE),
    ItemKind("Second ratings", samples.to_rate, SAMPLE),
    ItemKind("Referrals to decide", referrals.to_decide, REFERRAL),
    ItemKind("Drafts to review", samples.drafts, SAMPLE),
    ItemKind("Learners’ results to check", sittings.to_check, SITTING),
    ItemKind("Learners’ grades to confirm", sittings.to_confirm, SITTING),
    ItemKind("Models to train again", own_models.to_train_again, TRAINING),
)


def to_do_lists(user: User) -> list[ToDoList]:
    return [to_do for kind in KINDS if (to_do := _list_of(kind, user))]


def _list_of(kind: ItemKind, user: User) -> ToDoList | None:
    """Ids come first, so that the joins for showing an item are made only for those shown."""
    waiting = kind.waiting(user)
    ids = list(waiting.values_list("pk", flat=True)[: COUNTED_AHEAD + 1])
    if not ids:
        return None
    loaded = kind.layout.load(waiting.model._base_manager.all()).in_bulk(ids[:SHOWN])
    items = [loaded[pk] for pk in ids[:SHOWN] if pk in loaded]
    return ToDoList(kind, items, min(len(ids), COUNTED_AHEAD), len(ids) > COUNTED_AHEAD)
