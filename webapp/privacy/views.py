from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from ml.types import InputError
from webapp.accounts.access import admin, clinician
from webapp.audit.rules import about
from webapp.core.downloads import streamed
from webapp.core.forms import submitted
from webapp.core.people import Holdings, Person
from webapp.core.submissions.edits import editing
from webapp.patients import consent
from webapp.patients.models import Patient
from webapp.privacy import access, erasure, export, forms, retention
from webapp.privacy.persons import noun_of
from webapp.review.status import STILL_RATING, hidden_from


@require_GET
def export_person(request: HttpRequest, person_id: UUID) -> HttpResponseBase:
    person, viewer = access.person_even_if_deleted(request, person_id), admin(request)
    if hidden_from(viewer).filter(session__patient=person_id).exists():
        messages.error(request, STILL_RATING)
        return redirect(_page_of(person))
    about(request, person)
    name = f"{export.FOLDER}-{person.pk.hex[:6]}.zip"
    return streamed(export.as_zip(person, viewer), "application/zip", name)


def withdraw_consent(request: HttpRequest, person_id: UUID) -> HttpResponse:
    person = access.person(request, person_id)
    about(request, person)
    form = forms.WithdrawalForm(submitted(request), person=person)
    if form.is_valid():
        consent.withdraw(person, form.cleaned_data["uses"], by=clinician(request))
        messages.success(request, "The withdrawal is in force.")
        return redirect(_page_of(person))
    return render(request, "privacy/withdraw.html", {"form": form, **_about(person)})


@require_POST
def allow_recording(request: HttpRequest, person_id: UUID) -> HttpResponse:
    person, seen = access.person(request, person_id), request.POST.get("refusal", "")
    try:
        consent.allow_recording(person, refusal_seen=seen, by=clinician(request))
    except InputError as refusal:
        messages.error(request, str(refusal))
    else:
        about(request, person)
        messages.success(request, "They can be recorded again. Their old links stay revoked.")
    return redirect(person)


def remove_recordings(request: HttpRequest, person_id: UUID) -> HttpResponse:
    person = access.person_even_if_deleted(request, person_id)
    about(request, person)
    recordings = erasure.with_recordings(access.samples_of(person))
    form = forms.NameForm(submitted(request), person=person)
    if form.is_valid():
        erasure.remove_recordings(recordings.only("pk"))
        messages.success(request, "The recordings are removed.")
        return redirect(_page_of(person))
    context = {"form": form, "recordings": recordings.count(), **_about(person)}
    return render(request, "privacy/remove_recordings.html", context)


def erase_person(request: HttpRequest, person_id: UUID) -> HttpResponse:
    person = access.person_even_if_deleted(request, person_id)
    form = forms.NameForm(submitted(request), person=person)
    if form.is_valid():
        erasure.erase(person)
        messages.success(request, "The record is erased. Backups hold it until they are replaced.")
        return redirect("patients")
    # Only here, or the trail would name them again as soon as it had forgotten them.
    about(request, person)
    context = {
        "form": form,
        "files": sum(1 for _ in Holdings(person).file_names()),
        "samples": access.samples_of(person).count(),
        "recordings": erasure.with_recordings(access.samples_of(person)).count(),
        **_about(person),
    }
    return render(request, "privacy/erase.html", context)


@editing
def retention_rules(request: HttpRequest) -> HttpResponse:
    """Rules that would remove something at once are saved only after that has been shown."""
    form = forms.RetentionForm(submitted(request), instance=access.retention(request))
    due, asked = {}, ""
    if form.is_valid():
        due, asked = retention.due(form.instance).counts(), str(form.cleaned_data)
        if not due or request.POST.get("confirmed") == asked:
            form.save()
            messages.success(request, "The retention rules are saved.")
            return redirect("clinic_settings")
    return render(request, "privacy/retention.html", {"form": form, "due": due, "asked": asked})


def _about(person: Person) -> dict[str, object]:
    return {"person": person, "noun": noun_of(person), "back": _page_of(person)}


def _page_of(person: Person) -> str:
    is_deleted = isinstance(person, Patient) and person.deleted_at
    return reverse("deleted") if is_deleted else person.get_absolute_url()
