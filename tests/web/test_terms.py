"""A clinic that says “client” and “stammering” meets no other word of ours, and keeps its own."""

import ast
import json
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from django.template import engines
from django.test import Client
from django.urls import reverse

from ml.terms import Terms, using, worded
from tests.assessments import WRITTEN, assessed_session, pdf_text, word_file, word_text
from tests.clinic import (
    make_draft,
    make_patient,
    make_session,
    make_team,
    sign_assessment,
    signed_in,
    speech,
)
from tests.web.access_rules.api import CALLS
from tests.web.every_url import addresses_in
from tests.web.open_form import open_form
from tests.web.pages import text_of
from tests.web.test_access import BY_LINK, answers_to
from webapp.accounts.models import Clinic
from webapp.core.terms import reworded
from webapp.triage.models import FamilyLink
from webapp.triage.wordings import reword, wording_of

ROOT = Path(__file__).parents[2]
CHOSEN = Terms("client", "stammer")
USUAL_WORD = re.compile(r"(?i)(?<![\w/])(?:patients?|stutter(?:s|ed|ing)?)(?![\w/]).{0,50}")
TYPED = "Be patient with the stuttering"


def choose(team, terms=CHOSEN):
    form = open_form(signed_in(team.admin), reverse("clinic_settings"))
    form.send(word_for_patient=terms.patient, word_for_stutter=terms.stutter)
    team.clinic.refresh_from_db()
    assert team.clinic.terms == terms


def words_on(page):
    soup = BeautifulSoup(page, "html.parser")
    for part in soup.select("script, code, pre, [data-field^=word_for_]"):
        part.decompose()
    shown = ("title", "alt", "placeholder", "aria-label", "data-label")
    attributes = [tag[name] for name in shown for tag in soup.select(f"[{name}]")]
    return " ".join(" ".join([soup.get_text(" "), *attributes]).split())


def test_no_page_has_the_usual_words(team):
    choose(team)
    addresses = addresses_in(team)
    FamilyLink.objects.update(rater="patient")
    member, left, seen = signed_in(team.admin), {}, ""
    # The API's reference is in the words of its keys, and a clinic being set up has not chosen.
    for name in addresses.keys() - CALLS.keys() - {"api_reference", "set_up"}:
        for answer in answers_to(Client() if name in BY_LINK else member, name, addresses[name]):
            if answer["Content-Type"].startswith("text/html"):
                seen += (text := words_on(answer.text))
                left |= dict.fromkeys(USUAL_WORD.findall(text), name)
    assert not left, json.dumps(left, indent=1, ensure_ascii=False)
    assert "Add a client" in seen
    assert "syllables stammered" in seen


def test_no_template_keeps_a_usual_word_in_a_branch_that_the_walk_missed():
    for path in (ROOT / "templates").rglob("*.*"):
        with using(CHOSEN):
            source = reworded(path.read_text(encoding="utf-8"))
        text = re.sub(r"\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}", " ", source)
        assert not USUAL_WORD.findall(words_on(f"<p>{text}")), path


# Their sentences are stored, and worded where they are shown, or no page shows them.
WORDED_ELSEWHERE = re.compile(
    r"/(migrations|benchmarks|cli|operations)/|api/(?!forms)|audited"
    r"|analysis/demo|imports/headings|caseload/(search|site_map)"
    r"|jobs/progress|reports/training|review/result|triage/(casework|intake|wordings)"
)


def sentences_in(node):
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_call = isinstance(node, ast.Call)
    if is_docstring or (is_call and ast.unparse(node.func).startswith(("worded", "re."))):
        return
    if isinstance(node, ast.Constant) and re.search("^[A-Z]| ", str(node.value)):
        yield str(node.value)
    for child in ast.iter_child_nodes(node):
        yield from sentences_in(child)


def test_every_label_and_message_is_worded():
    unworded = [
        (path.relative_to(ROOT).as_posix(), sentence)
        for path in (ROOT / "webapp").rglob("*.py")
        if not WORDED_ELSEWHERE.search(f"/{path.relative_to(ROOT).as_posix()}")
        for sentence in sentences_in(ast.parse(path.read_text(encoding="utf-8")))
        if USUAL_WORD.search(sentence)
    ]
    assert not unworded, f"Wrap these in `worded` or `worded_lazy`: {unworded}"


def test_only_a_templates_own_words_change():
    source = (
        '<a class="patient" href="/patients/" title="Patient {{ patient }}">Patients’ stutters</a>'
        '{% if patient == "patient" %} {{ patient|yesno:"A patient,No" }}{% endif %}'
        " <code>patient</code> impatient {{ patient }}"
    )
    with using(CHOSEN):
        page = engines["django"].from_string(reworded(source)).render({"patient": "patient"})
        assert worded("The patient said “a ”patient” cat”.") == "The client said “a ”patient” cat”."
    assert page == (
        '<a class="patient" href="/patients/" title="Client patient">Clients’ stammers</a>'
        " A client <code>patient</code> impatient patient"
    )


def test_what_people_typed_is_untouched_and_another_clinic_keeps_its_words(team, as_clinician):
    choose(team)
    patient = make_patient(team, "Patient Stutter")
    session = make_session(team, patient, notes=TYPED)
    patient.goals.create(date=session.date, text=f"{TYPED} goal", added_by=team.clinician)
    make_draft(session, speech(30, repeated=2))
    deleting = as_clinician.get(reverse("delete", args=["patient", patient.pk]))
    assert not USUAL_WORD.search(text_of(deleting).replace(patient.name, ""))
    for record in (patient, session):
        page = text_of(as_clinician.get(record.get_absolute_url()))
        assert "Patient Stutter" in page
        assert f"{TYPED} goal" in page
        assert "Clients" in page
    assert f"{TYPED} goal" in pdf_text(as_clinician, session)
    assert "Add a patient" in text_of(
        signed_in(make_team("south.example").admin).get(reverse("patients"))
    )


def every_report(client, session):
    for reader in ("family", "school", "colleague"):
        yield pdf_text(client, session, reader=reader, transcript="on")
        yield word_text(word_file(client, session, reader=reader, transcript="on"))
    page = client.get(reverse("session_exports", args=[session.pk]))
    yield page.context["note"]
    yield page.context["preview"]
    bundle = client.get(reverse("session_fhir", args=[session.pk])).text
    yield bundle.replace('"resourceType": "Patient"', "")


@pytest.mark.parametrize(("signed_in_terms", "later"), [(CHOSEN, Terms()), (Terms(), CHOSEN)])
def test_a_report_keeps_the_words_that_it_was_signed_in(team, as_clinician, signed_in_terms, later):
    choose(team, signed_in_terms)
    session = assessed_session(team)
    written = dict.fromkeys(("history", "goals", "own_view"), TYPED)
    with Clinic.objects.get(pk=team.clinic.pk).conventions():
        sign_assessment(session, **WRITTEN | written)
    choose(team, later)
    for text in every_report(as_clinician, session):
        assert TYPED in text
        ours = text.replace(TYPED, "").lower()
        assert signed_in_terms.stutter in ours
        assert not re.findall(f"(?:{later.stutter}|{later.patient}).{{0,40}}", ours)


def test_our_consent_wording_follows_in_a_new_version_and_the_clinics_own_does_not(team):
    agreed = wording_of(team.clinic)
    choose(team)
    assert "count of the stammering" in wording_of(team.clinic).care
    agreed.refresh_from_db()
    assert "count of the stuttering" in agreed.care
    reword(team.clinic, TYPED, "")
    assert wording_of(team.clinic).care == TYPED
