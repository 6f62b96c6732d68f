"""Making, showing and revoking a family's links."""

from uuid import UUID

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ml.terms import worded
from webapp.accounts.access import clinician, member
from webapp.audit.rules import about, accepted
from webapp.core.forms import submitted
from webapp.history.models import Scale
from webapp.patients import access as patients
from webapp.patients.consent import REFUSED, has_refused_recording
from webapp.patients.models import Patient
from webapp.portal import links
from webapp.therapy.week_form import usual_rater, usual_scale
from webapp.triage import access, forms, inviting
from webapp.triage.models import FamilyLink


def invite(request: HttpRequest) -> HttpResponse:
    user, form = member(request), forms.InvitationForm(submitted(request))
    if form.is_valid():
        name = form.cleaned_data["name"]
        link = inviting.invite(user.clinic, name=name, email=form.address, by=user)
        about(request, link.patient)
        return share(request, link, form.address)
    hint = "They answer some questions and record at home, on a phone, with no account."
    return _page(request, form, "Invite a family", hint)


def invite_again(request: HttpRequest, referral_id: UUID) -> HttpResponse:
    referral = access.referral(request, referral_id)
    form = forms.EmailingForm(submitted(request), initial={"email": referral.email})
    if _may_go_ahead(form, referral.patient):
        link = inviting.invite_again(referral, email=form.address, by=member(request))
        return share(request, link, form.address)
    hint = "The family carries on where they stopped. Their earlier link stops working."
    return _page(request, form, "Make a new link", hint, referral=referral)


def ask_for_sample(request: HttpRequest, referral_id: UUID) -> HttpResponse:
    referral = access.referral_to_judge(request, referral_id)
    form = forms.SampleRequestForm(submitted(request), initial={"email": referral.email})
    if _may_go_ahead(form, referral.patient):
        link = inviting.ask_for_sample(referral, form.cleaned_data["note"], by=clinician(request))
        return share(request, link, form.address)
    hint = "The referral keeps its place in the queue. The family’s earlier link stops working."
    return _page(request, form, "Ask for another sample", hint, referral=referral)


def write(request: HttpRequest, referral_id: UUID) -> HttpResponse:
    referral = access.referral_to_judge(request, referral_id)
    form = forms.MessageForm(submitted(request), initial={"email": referral.email})
    if form.is_valid():
        link = inviting.write_to(referral, form.cleaned_data["note"], by=clinician(request))
        return share(request, link, form.address)
    hint = "The message is never put in an email. They cannot reply to it here."
    return _page(request, form, "Write to the family", hint, referral=referral)


def for_home(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    user, patient = clinician(request), patients.patient_to_change(request, patient_id)
    email = patient.referrals.values_list("email", flat=True).first()
    scale = usual_scale(patient) or Scale.FROM_ZERO
    initial = {"email": email, "rater": usual_rater(patient), "scale": scale}
    form = forms.HomeLinkForm(submitted(request), initial=initial)
    if _may_go_ahead(form, patient):
        link = inviting.for_home(patient, rater=form.cleaned_data["rater"], by=user, **form.choices)
        return share(request, link, form.address)
    hint = worded("Samples and comments come to the inbox, and ratings go on the patient’s chart.")
    return _page(request, form, "Make a link for home", hint, patient=patient)


@require_POST
def revoke(request: HttpRequest, family_link_id: UUID) -> HttpResponse:
    link = access.link(request, family_link_id)
    links.revoke(FamilyLink.objects.filter(pk=link.pk))
    messages.success(request, "The link no longer works.")
    return redirect(link.referral or link.patient)


def share(request: HttpRequest, link: FamilyLink, email: str) -> HttpResponse:
    accepted(request)
    shared = links.share(request, link, link.get_absolute_url(), email=email)
    if link.referral and shared.email:
        inviting.record_email(link.referral, shared, by=member(request))
    context = {"link": link, "shared": shared, "referral": link.referral, "patient": link.patient}
    return render(request, "triage/share.html", context)


def _may_go_ahead(form: Form, patient: Patient) -> bool:
    """For a link that collects recordings."""
    if form.is_bound and has_refused_recording(patient):
        form.add_error(None, REFUSED)
    return form.is_valid()


def _page(request: HttpRequest, form: Form, title: str, hint: str, **whose: object) -> HttpResponse:
    context = {"form": form, "title": title, "hint": hint, "submit": "Make the link", **whose}
    return render(request, "triage/form.html", context)
