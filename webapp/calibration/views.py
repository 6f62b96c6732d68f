from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from ml.types import InputError
from webapp.accounts.access import clinician
from webapp.calibration import access, chart, progress, sample_set
from webapp.calibration.models import CalibrationSample


@require_GET
def overview(request: HttpRequest) -> HttpResponse:
    user, entries = clinician(request), access.entries(request)
    team = progress.progress_of(access.members(request), user)
    own = next(each for each in team if each.member == user)
    context = _history(own) | {
        "entries": entries,
        "to_rate": progress.to_rate(entries, user),
        "team": team if len(team) > 1 else [],
        "may_choose": access.may_choose(user),
    }
    return render(request, "calibration/overview.html", context)


@require_GET
def member(request: HttpRequest, member_id: UUID) -> HttpResponse:
    (found,) = progress.progress_of([access.member(request, member_id)], clinician(request))
    return render(request, "calibration/member.html", _history(found))


@require_POST
def add(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = access.sample_to_add(request, sample_id)
    try:
        entry = sample_set.add(sample, by=clinician(request))
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"It is in the calibration set, as sample {entry.number}.")
    return redirect(sample)


@require_POST
def remove(request: HttpRequest, calibration_id: UUID) -> HttpResponse:
    entry = access.entry_to_remove(request, calibration_id)
    sample_set.remove(CalibrationSample.objects.filter(pk=entry.pk))
    messages.success(request, f"Sample {entry.number} is out of the set.")
    return redirect("calibration")


@require_POST
def rate(request: HttpRequest, calibration_id: UUID) -> HttpResponse:
    entry = access.entry(request, calibration_id)
    try:
        sample_set.begin_rating(entry, clinician(request))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("calibration")
    return redirect("second_rating", entry.sample_id)


def _history(found: progress.MemberProgress) -> dict[str, object]:
    return {
        "progress": found,
        "chart": chart.kappa_over_time(found.rated),
        "recent": progress.RECENT,
    }
