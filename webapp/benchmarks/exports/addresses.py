"""Every list and export, found from the URLs so that a new one is tried too."""

from collections.abc import Iterator
from contextlib import suppress

from django.urls import NoReverseMatch, get_resolver, reverse

from webapp.accounts.models import User
from webapp.benchmarks.pages.records import GROUP
from webapp.caseload.forms import SessionFilter
from webapp.inbox.referrals import Tab


def addresses_for(admin: User) -> list[str]:
    """Each address that names no record, and the choices that change a list's query."""
    statuses = SessionFilter(user=admin).fields["status"].choices  # type: ignore[attr-defined]
    return [
        *sorted(_without_arguments()),
        *(f"{reverse('history')}?status={status}" for status, _ in statuses if status),
        *(f"{reverse('triage')}?tab={tab}" for tab in Tab),
        f"{reverse('history')}?page=999999",
        f"{reverse('research_csv')}?drafts=1",
        f"{reverse('set_group_test')}?group={GROUP}",
    ]


def _without_arguments() -> Iterator[str]:
    for name in get_resolver().reverse_dict:
        if isinstance(name, str):
            with suppress(NoReverseMatch):
                yield reverse(name)
