"""A referral's samples, removed recordings and cancelled analyses, on the pages that show them."""

import re
from datetime import date

import pytest
from django.urls import reverse

from ml.formats.exports import FORMATS
from ml.types import Analysis
from tests.clinic import (
    agree_to_exports,
    confirm_voice,
    make_draft,
    make_patient,
    make_sample,
    make_session,
    sign,
    speech,
)
from tests.referrals import make_referral, send_and_analyse
from tests.web.pages import text_of
from webapp.analysis import adding
from webapp.patients.models import Patient
from webapp.privacy.erasure import remove_recordings
from webapp.review.reanalysis import analyse_again


def referred(team):
    """It has no clinician, and nobody added it."""
    return send_and_analyse(make_referral(team, "Referred Child"), speech(20, repeated=2))


def removed_after_signing(team):
    sample = make_draft(make_session(team), speech(20, repeated=2), seconds=1)
    sign(sample)
    remove_recordings([sample])
    return sample


def removed_as_a_draft(team):
    sample = make_draft(make_session(team), speech(20, repeated=2), seconds=1)
    remove_recordings([sample])
    return sample


def removed_while_waiting(team):
    sample = make_sample(make_session(team), source="recording")
    remove_recordings([sample])
    return sample


def cancelled(team):
    sample = make_sample(make_session(team))
    adding.cancel_analysis(sample)
    return sample


def cancelled_the_second_time(team):
    sample = make_draft(make_session(team), speech(20, repeated=2))
    analyse_again(sample)
    adding.cancel_analysis(sample)
    return sample


def wordless(team):
    return make_draft(make_session(team), Analysis((), ()))


@pytest.mark.parametrize(
    "make",
    [
        referred,
        removed_after_signing,
        removed_as_a_draft,
        removed_while_waiting,
        cancelled,
        cancelled_the_second_time,
        wordless,
    ],
)
def test_every_page_and_export_opens(team, as_admin, make):
    sample = make(team)
    session, patient = sample.session, sample.session.patient
    for each in Patient.objects.all():
        agree_to_exports(each)
    earlier = make_session(team, patient, date=date(2024, 1, 1))
    sign(make_draft(earlier, speech(30, repeated=1)))
    reports = [
        reverse("sample_exports", args=[sample.pk]),
        reverse("session_exports", args=[session.pk]),
        reverse("discharge_exports", args=[earlier.pk, session.pk]),
    ]
    pages = [
        *(each.get_absolute_url() for each in (sample, session, patient)),
        *(reverse(name) for name in ("history", "inbox", "clinic_exports")),
        reverse("edit_session", args=[session.pk]),
        reverse("void_sample", args=[sample.pk]),
        reverse("delete", args=["sample", sample.pk]),
        reverse("move", args=["sample", sample.pk, make_patient(team).pk]),
        *reports,
    ]
    if sample.drafts.exists():
        pages += [reverse(name, args=[sample.pk]) for name in ("review", "sign_off")]
    for address in pages:
        text = text_of(as_admin.get(address, follow=True))
        assert not re.search(r"\b(by|with) None\b|\bNone %|\bnan\b", text, re.IGNORECASE), address
    files = [
        f"{reports[-1]}?pdf&drafts=1&transcript=1",
        *(reverse("sample_data", args=[sample.pk, name]) for name in FORMATS),
        f"{reverse('research_csv')}?drafts=1",
        reverse("training_zip"),
    ]
    for address in files:
        answer = as_admin.get(address, follow=True)
        assert (answer.status_code, bool(answer.getvalue())) == (200, True), address


def test_someone_referred_is_in_no_list_search_merge_or_export(team, as_admin):
    known, sample = make_patient(team, "Referred Child"), referred(team)
    for each in Patient.objects.all():
        agree_to_exports(each)
    confirm_voice(sample, by=team.admin)
    sign(sample, by=team.admin)
    stranger = sample.session.patient
    own = make_draft(make_session(team, known), speech(10))
    for address in (
        "/patients/?q=referred",
        reverse("history"),
        reverse("inbox"),
        known.get_absolute_url(),
        reverse("find_duplicate", args=[known.pk]),
        reverse("find_patient", args=["sample", own.pk]),
    ):
        page = as_admin.get(address).text
        assert not any(str(each.pk) in page for each in (stranger, sample.session, sample)), address
    for address in (
        reverse("merge_patients", args=[known.pk, stranger.pk]),
        reverse("merge_patients", args=[stranger.pk, known.pk]),
        reverse("move", args=["sample", own.pk, stranger.pk]),
    ):
        assert as_admin.get(address).status_code == 404
    assert len(as_admin.get(reverse("research_csv")).getvalue().splitlines()) == 1
    assert as_admin.get(reverse("clinic_exports")).context["recordings"] == 0
