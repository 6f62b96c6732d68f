"""Candidates, their history, and setting them a test."""

from collections.abc import Iterable
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.db.models import Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from ml.report.wording import counted
from ml.types import InputError
from webapp.audit.rules import about
from webapp.core.forms import submitted
from webapp.core.paging import page_of
from webapp.core.submissions.edits import editing
from webapp.learners import access, groups, sittings, stages
from webapp.learners.forms import candidates as forms
from webapp.learners.models import Candidate, Sitting, SittingLink, SpeakingTest
from webapp.portal import links


def candidate_list(request: HttpRequest) -> HttpResponse:
    form = forms.CandidateFilter(request.GET, clinic=access.member(request).clinic)
    last_test = Max("sittings__date", filter=Q(sittings__job__isnull=False))
    found = form.candidates(access.candidates(request)).annotate(last_test=last_test)
    page = page_of(found.order_by("search_text", "pk"), request)
    return render(request, "learners/candidates.html", {"form": form, "page": page})


def candidate(request: HttpRequest, candidate_id: UUID) -> HttpResponse:
    candidate = access.candidate(request, candidate_id)
    taken = stages.listed(candidate.sittings.all())
    has_levels = any(each.has_level for each in taken)
    context = {"candidate": candidate, "sittings": taken, "has_levels": has_levels}
    return render(request, "learners/candidate.html", context)


def add_candidate(request: HttpRequest) -> HttpResponse:
    return _candidate_form(request, Candidate(clinic=access.member(request).clinic), is_new=True)


@editing
def edit_candidate(request: HttpRequest, candidate_id: UUID) -> HttpResponse:
    return _candidate_form(request, access.candidate(request, candidate_id), is_new=False)


def add_group(request: HttpRequest) -> HttpResponse:
    clinic = access.member(request).clinic
    form = forms.GroupForm(submitted(request), clinic=clinic)
    if not form.is_valid():
        context = {"form": form, "groups": forms.groups_of(clinic)}
        return render(request, "learners/group_form.html", context)
    group, people = form.cleaned_data["group"], form.cleaned_data["people"]
    added = groups.add(clinic, group, people)
    about(request, *added)
    skipped = len(people) - len(added)
    already = f" Already in the group, or listed twice: {skipped}." if skipped else ""
    messages.success(request, f"Added {counted(len(added), 'candidate')}.{already}")
    return redirect(f"{reverse('candidates')}?{urlencode({'group': group})}")


def set_test(request: HttpRequest, candidate_id: UUID) -> HttpResponse:
    candidate, user = access.candidate(request, candidate_id), access.member(request)
    form = forms.SetTestForm(submitted(request), candidate=candidate, by=user)
    if not form.is_valid():
        return render(request, "learners/set_test.html", {"form": form, "candidate": candidate})
    if not (waiting := _set(request, [candidate], form.cleaned_data["test"])):
        return redirect(candidate)
    if form.cleaned_data.get("way") == forms.BY_UPLOAD:
        return redirect("upload_answers", waiting[0].pk)
    return _show_links(request, waiting, by_email=form.cleaned_data.get("by_email", False))


def set_group_test(request: HttpRequest) -> HttpResponse:
    user, group = access.member(request), request.GET.get("group", "")
    chosen = forms.CandidateFilter({"group": group}, clinic=user.clinic)
    if not (group and chosen.is_valid()):
        return redirect("candidates")
    among = chosen.candidates(access.candidates(request))
    form = forms.SetGroupTestForm(submitted(request), among=among, clinic=user.clinic)
    if not form.is_valid():
        return render(request, "learners/set_test.html", {"form": form, "group": group})
    data = form.cleaned_data
    if not (waiting := _set(request, data["candidates"], data["test"])):
        return redirect("candidates")
    return _show_links(request, waiting, by_email=data.get("by_email", False))


@require_POST
def new_link(request: HttpRequest, sitting_id: UUID) -> HttpResponse:
    sitting = access.sitting_to_send(request, sitting_id)
    return _show_links(request, [sitting], by_email=True)


@require_POST
def revoke_link(request: HttpRequest, sitting_id: UUID) -> HttpResponse:
    sitting = access.sitting_to_send(request, sitting_id)
    links.revoke(SittingLink.objects.filter(sitting=sitting))
    messages.success(request, "The link no longer works.")
    return redirect(sitting.candidate)


def _set(request: HttpRequest, among: Iterable[Candidate], test: SpeakingTest) -> list[Sitting]:
    waiting = []
    for candidate in among:
        try:
            waiting.append(sittings.untaken(candidate, test, by=access.member(request)))
        except InputError as refusal:
            messages.error(request, f"{candidate.name}: {refusal}")
    return waiting


def _show_links(request: HttpRequest, waiting: list[Sitting], *, by_email: bool) -> HttpResponse:
    about(request, *waiting)
    rows = []
    for sitting in waiting:
        try:
            link = sittings.issue_link(sitting, by=access.member(request))
        except InputError as refusal:
            messages.error(request, f"{sitting.candidate.name}: {refusal}")
            continue
        email = sitting.candidate.email if by_email else ""
        path = reverse("take_test", args=[link.token])
        rows.append((sitting, links.share(request, link, path, email=email)))
    if not rows:
        return redirect(waiting[0].candidate)
    return render(request, "learners/links.html", {"rows": rows})


def _candidate_form(request: HttpRequest, candidate: Candidate, *, is_new: bool) -> HttpResponse:
    form = forms.CandidateForm(submitted(request), instance=candidate)
    if form.is_valid():
        about(request, sittings.save_candidate(candidate))
        return redirect(candidate)
    context = {"form": form, "is_new": is_new, "groups": forms.groups_of(candidate.clinic)}
    return render(request, "learners/candidate_form.html", context)
