"""The one page of all that waits, and the fuller queues of referrals and of learners."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.accounts.access import clinician, member
from webapp.core.paging import page_of
from webapp.inbox import counts, referrals, sittings
from webapp.inbox.forms import QueueFilter
from webapp.inbox.kinds import KINDS
from webapp.inbox.listing import Inbox, Section
from webapp.inbox.referrals import Tab
from webapp.learners.access import assessor
from webapp.patients.queries import has_terms
from webapp.triage.access import referrals_of
from webapp.triage.queue import rows


def inbox(request: HttpRequest) -> HttpResponse:
    user, is_everyones = clinician(request), request.GET.get("whose") == "everyone"
    found = Inbox(user, everyones=is_everyones)
    context: dict[str, object] = {"is_everyones": is_everyones}
    if kind := next((each for each in KINDS if each.slug == request.GET.get("kind")), None):
        waiting = found.waiting(kind)
        page = page_of(waiting, request)
        entries = found.entries(kind, waiting.model, list(page))
        sections = [Section(kind, entries, page.paginator.count, False)] if entries else []
        context |= {"page": page, "is_one_kind": True}
    else:
        sections = found.sections()
        if not is_everyones:
            counts.store(user, {section.kind: section.total for section in sections})
    return render(request, "inbox/inbox.html", context | {"sections": sections})


def triage_queue(request: HttpRequest) -> HttpResponse:
    user, form = member(request), QueueFilter(request.GET)
    found = referrals_of(user) if form.is_valid() else referrals_of(user).none()
    chosen = form.cleaned_data
    found = found.filter(has_terms(chosen.get("q", ""), "patient__search_text"))
    if whose := chosen.get("whose"):
        found = found.filter(assignee=user if whose == form.MINE else None)
    tab, sizes = Tab(chosen.get("tab") or Tab.WAITING), referrals.sizes(found)
    page = page_of(referrals.in_tab(found, tab), request)
    context = {
        "form": form,
        "is_filtered": bool(chosen.get("q") or whose),
        "tab": tab,
        "tabs": [(each, sizes[each]) for each in Tab],
        "page": page,
        "rows": rows(list(page), user),
    }
    return render(request, "inbox/referrals.html", context)


def learner_queue(request: HttpRequest) -> HttpResponse:
    user = assessor(request)
    context = {
        "page": page_of(sittings.shown(sittings.to_check(user)), request),
        "draft_count": sittings.to_confirm(user).count(),
    }
    return render(request, "inbox/sittings.html", context)
