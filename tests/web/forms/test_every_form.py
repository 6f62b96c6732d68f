"""Every form, sent twice and left open. A new one that lacks the guards fails here."""

import re
from contextlib import contextmanager
from copy import deepcopy

import pytest
from axes.models import AccessAttempt
from django import forms
from django.apps import apps
from django.conf import settings
from django.core import mail
from django.db import transaction
from django.test import Client
from django.urls import resolve

from tests.clinic import PASSWORD, signed_in
from tests.web.access_rules.api import CALLS
from tests.web.open_form import forms_in
from webapp.core.submissions import KEY_FIELD
from webapp.core.submissions.edits import EditForm

pytestmark = pytest.mark.access

# It is sent again and again from one page, and stores nothing.
KEYLESS_TEMPLATES = {"team/parts/lock.html"}
# Scripts post to these. An upload has a key of its own, and each start of an answer is counted.
NOT_FORMS = {"family_upload", "start_answer", "send_answer", *CALLS}
# What they start with is a suggestion for something new, and not a record's present value.
NOT_EDITS = {
    "AccountForm", "NewClinicForm", "RatingForm",
    "SignOffForm", "DecisionForm",
    "EmailingForm", "SampleRequestForm", "MessageForm", "HomeLinkForm", "SetGroupTestForm",
    "MoveForm", "NewCareForm",
}  # fmt: skip
# They carry the whole state that they rest on, and are refused if it has changed.
NOT_EDITS |= {"TaskForm", "CorrectionForm", "SplitForm", "SigningForm"}
# It stores files, which must not hold up other writers. Its service locks the sitting.
NOT_LOCKED = {"upload_answers"}
TYPED = {"password": PASSWORD, "email": "new@north.example", "number": "3", "date": "2024-06-01"}
BY_NAME = {"text": "the b-ball", "uses": "recording", "new_password1": "a new pass phrase"}
BY_NAME["new_password2"] = BY_NAME["new_password1"]
MUST_BE_ACCEPTED = {
    "add_patient", "add_session", "add_rating", "add_chart_note", "add_sample",
    "invite_family", "public_referral", "write_to_family", "home_link", "sign_off", "join",
    "set_up", "reset_password", "change_password", "merge_patients", "team", "issue_reset_link",
    "api_tokens", "new_test_link", "add_candidate", "comment_on_referral", "delete",
    "read_alerts", "change_home_link", "renew_home_code",
    "record_patient", "record_in_session", "discard_recording",
    "send_back", "remove_from_calibration", "rate_for_calibration",
    "own_details", "member_details", "withdraw_consent",
    "session", "start_visit", "rating_week", "add_goal", "add_goal_rating", "add_score",
    "add_outside_count", "correct_entry", "correct_place", "add_programme", "edit_programme",
    "edit_questionnaire",
    "write_assessment", "sign_assessment", "worksheet", "letterhead",
    "edit_care", "start_assessment", "add_contact", "edit_contact", "remove_contact",
    "duties", "caseload_limit",
}  # fmt: skip


@pytest.fixture
def pages(team, addresses, settings):
    settings.HEARKEN_SENDS_EMAIL = True
    member = signed_in(team.admin)
    found = {}
    for name, address in addresses.items():
        client = member if getattr(resolve(address).func, "login_required", True) else Client()
        page = client.get(address)
        if page.status_code == 200 and page["Content-Type"].startswith("text/html"):
            found[name] = page
    return found


def filled_in(form):
    """Something fit for each empty field that is required, or is known by name."""
    given, typed = form.values, {}
    for field in form.tag.select("[name]"):
        name, kind = field["name"], field.get("type")
        if given.get(name) or not (field.has_attr("required") or name in BY_NAME):
            continue
        if field.name == "select":
            typed[name] = field.find("option", value=re.compile("."))["value"]
        elif kind in ("radio", "checkbox"):
            typed[name] = field.get("value", "on")
        elif kind != "file":
            typed[name] = BY_NAME.get(name) or TYPED.get(kind, "Test words")
    return typed


def everything():
    """But for the lock-out's count: a wrong password is checked, and counted, at every try."""
    models = set(apps.get_models()) - {AccessAttempt}
    rows = {model: list(model._base_manager.order_by("pk").values()) for model in models}
    return rows | {"emails": len(mail.outbox)}


@contextmanager
def undone(client):
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    client.cookies = cookies


def test_every_form_in_every_template_has_a_key():
    folder = settings.ASSETS_DIR / "templates"
    keyless = {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*.html")
        for form in re.findall(r'<form[^>]*method="post".*?</form>', path.read_text(), re.DOTALL)
        if "{% csrf_token %}" not in form
    }
    assert keyless == KEYLESS_TEMPLATES


def test_only_the_known_views_take_posts_that_are_not_forms(addresses):
    exempt = {n for n, path in addresses.items() if hasattr(resolve(path).func, "csrf_exempt")}
    assert exempt == NOT_FORMS


def test_a_form_sent_again_changes_nothing_and_ends_where_it_first_ended(pages):
    shown = [form for page in pages.values() for form in forms_in(page)]
    every_form = {form.action: form for form in shown if form.tag.select("button, input")}
    accepted = set()
    for action, form in every_form.items():
        assert form.values.get(KEY_FIELD), action
        with undone(form.client):
            first = form.send(**filled_in(form))
            after_first = everything()
            again = form.send(**filled_in(form))
            assert everything() == after_first, action
        assert again.status_code == first.status_code, action
        assert again.get("Location") == first.get("Location"), action
        if first.status_code == 302 or (first.status_code == 200 and not forms_in(first)):
            assert again.content == first.content, action
            accepted.add(first.resolver_match.url_name)
    assert accepted >= MUST_BE_ACCEPTED


def test_a_form_that_shows_a_record_knows_what_it_showed(pages):
    edits = set()
    for name, page in pages.items():
        shown = page.context[0] if isinstance(page.context, list) else page.context
        for form in shown.flatten().values():
            if not isinstance(form, forms.BaseForm) or type(form).__name__ in NOT_EDITS:
                continue
            assert isinstance(form, EditForm) or not form.initial, (name, form)
            for sent in forms_in(page) if isinstance(form, EditForm) and form.initial else ():
                if not any(each.startswith("initial-") for each in sent.values):
                    continue
                for field in form:
                    assert field.html_initial_name in sent.values or field.initial is None, name
                view = resolve(sent.action)
                if view.url_name.startswith(("add_", "speaking_tests")):
                    continue
                assert hasattr(view.func, "is_editing") or name in NOT_LOCKED, name
                edits.add(view.url_name)
    assert edits >= {"edit_patient", "edit_session", "clinic_settings", "membership"}
