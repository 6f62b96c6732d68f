from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from webapp.accounts.access import clinician, member
from webapp.audit.rules import about
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.patients import access, care, services
from webapp.patients.care_forms import CareForm, ContactForm
from webapp.patients.models import CareStatus, Contact, Patient


@editing
def edit_care(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient, user = access.patient_to_change(request, patient_id), member(request)
    if request.method == "POST":
        patient = Patient.objects.select_for_update(no_key=True).get(pk=patient.pk)
    form = CareForm(submitted(request), patient=patient, user=user)
    if form.is_valid():
        form.save()
        if access.may_see(user, patient):
            return redirect(patient)
        messages.success(request, "Saved. They are no longer in your caseload.")
        return redirect("patients")
    history = patient.status_changes.select_related("by")
    context = {"form": form, "patient": patient, "history": history}
    return render(request, "patients/care_form.html", context)


@require_POST
@transaction.atomic
def start_assessment(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    user, patient = clinician(request), access.patient_to_change(request, patient_id)
    row = Patient.objects.filter(pk=patient.pk)
    if row.select_for_update(no_key=True).get().is_waiting:
        row.filter(clinician=None).update(clinician=user)
        care.set_status(patient, CareStatus.ASSESSMENT, by=user)
    else:
        messages.error(request, "Nothing was changed, since they are no longer waiting.")
    return redirect(patient)


def add_contact(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    contact = Contact(patient=access.patient_to_change(request, patient_id))
    return _contact_form(request, contact, is_new=True)


@editing
def edit_contact(request: HttpRequest, contact_id: UUID) -> HttpResponse:
    return _contact_form(request, access.contact(request, contact_id), is_new=False)


@require_POST
def remove_contact(request: HttpRequest, contact_id: UUID) -> HttpResponse:
    contact = access.contact(request, contact_id)
    about(request, contact.patient)
    contact.delete()
    messages.success(request, "The contact is removed.")
    return redirect(contact.patient)


def _contact_form(request: HttpRequest, contact: Contact, *, is_new: bool) -> HttpResponse:
    form = ContactForm(submitted(request), instance=contact)
    if form.is_valid():
        services.save_contact(contact)
        return redirect(contact.patient)
    context = {"form": form, "contact": contact, "patient": contact.patient, "is_new": is_new}
    return render(request, "patients/contact_form.html", context)
