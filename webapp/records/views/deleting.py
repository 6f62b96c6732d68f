from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ml.terms import worded
from webapp.accounts.access import clinician
from webapp.audit.rules import about
from webapp.core.deletion import KEPT_FOR, Deletable
from webapp.core.paging import ROWS_PER_PAGE
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Sample
from webapp.records import access, copies, deletion
from webapp.records.deletable_types import holders, name_of, patient_of


def delete(request: HttpRequest, kind: str, thing_id: UUID) -> HttpResponse:
    thing = access.thing_to_delete(request, kind, thing_id)
    about(request, thing)
    patient = patient_of(thing)
    if request.method == "POST":
        deletion.delete(thing, by=clinician(request))
        messages.success(
            request,
            worded(f"Deleted. For {KEPT_FOR.days} days you can bring it back, from Patients."),
        )
        return redirect("patients" if thing == patient else _page_of(holders(thing)[0]))
    context = {
        "kind": kind.replace("-", " "),
        "name": name_of(thing),
        "patient": patient,
        "days": KEPT_FOR.days,
        "back": _page_of(thing),
    }
    if isinstance(thing, Patient):
        context["samples"] = Sample.objects.filter(session__patient=thing).count()
    elif isinstance(thing, PatientSession):
        context["samples"] = thing.samples.count()
    return render(request, "records/delete.html", context)


def deleted(request: HttpRequest) -> HttpResponse:
    things = deletion.recently_deleted(clinician(request))
    page = Paginator(things, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "records/deleted.html", {"page": page, "days": KEPT_FOR.days})


@require_POST
def restore(request: HttpRequest, kind: str, thing_id: UUID) -> HttpResponse:
    thing, user = access.deleted_thing(request, kind, thing_id), clinician(request)
    about(request, thing)
    if deletion.is_enclosed(thing):
        messages.error(request, worded("Bring back its session, goal or patient first."))
        return redirect("deleted")
    if patient_of(thing).is_demo and user.clinic.patients.filter(is_demo=True).exists():
        messages.error(request, worded("The clinic has another demo patient now."))
        return redirect("deleted")
    notes = (
        f" {name_of(sample)} is excluded. {copies.REASON}"
        for sample in deletion.restore(thing, by=user)
    )
    messages.success(request, f"Brought back.{''.join(notes)}")
    return redirect(_page_of(thing))


def _page_of(thing: Deletable) -> str:
    shown = (each for each in (thing, *holders(thing)) if hasattr(each, "get_absolute_url"))
    return next(shown).get_absolute_url()
