"""Each member's count, made by a worker every minute, and again when they act or open the inbox."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from django.db import DatabaseError, transaction

from webapp.accounts.models import User
from webapp.inbox.kinds import KINDS, Kind
from webapp.inbox.listing import Inbox
from webapp.inbox.models import InboxCount
from webapp.inbox.owners import Owners


def recount(owners: Owners) -> None:
    # An admin sees every item, so nobody has any of a kind of which they see none.
    admin = next((each for each in owners.able.values() if each.is_admin), None)
    kinds = [kind for kind in KINDS if admin is None or kind.waiting(admin).exists()]
    for member in owners.able.values():
        _recount(member, owners, kinds)


def recount_after_action(member: User) -> None:
    """Only someone with something waiting can have dealt with it, and “99+” would stay as it is."""
    if InboxCount.objects.filter(member=member, total__range=(1, InboxCount.MOST)).exists():
        _recount(member, Owners(member.clinic), KINDS)


def _recount(member: User, owners: Owners, kinds: Sequence[Kind]) -> None:
    inbox, sizes = Inbox(member, owners=owners), dict[Kind, int]()
    # The urgent kinds come first, so stopping early leaves none of them out of the count.
    for kind in kinds:
        if (room := InboxCount.MOST + 1 - sum(sizes.values())) > 0:
            sizes[kind] = len(inbox.waiting(kind).order_by().values_list("pk")[:room])
    store(member, sizes)


def store(member: User, sizes: Mapping[Kind, int]) -> None:
    most = InboxCount.MOST + 1
    urgent = sum(size for kind, size in sizes.items() if kind.is_urgent)
    counts = {"total": min(sum(sizes.values()), most), "urgent": min(urgent, most)}
    if not InboxCount.objects.filter(member=member, **counts).exists():
        # The inbox still opens when the disk is full.
        with suppress(DatabaseError), transaction.atomic():
            InboxCount.objects.bulk_create(
                [InboxCount(member=member, **counts)],
                update_conflicts=True,
                unique_fields=["member"],
                update_fields=list(counts),
            )
