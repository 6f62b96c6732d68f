"""Makes released-0.2.0.zip: a made-up clinic's data folder, its backup, and what its pages showed.

The clinic began on 0.1.0. With an empty HEARKEN_DATA_DIR, run this first in a checkout of 0.1.0
with no argument, and then in one of 0.2.0 with the zip's path:
    DJANGO_SETTINGS_MODULE=webapp.settings PYTHONPATH=. python PATH/released_0_2_0.py [OUT.zip]
"""

import json
import subprocess
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import django
from bs4 import BeautifulSoup

# The parts of a page that hold a figure.
FIGURES = {
    "sample": ".headline p, .range strong, .range li, .counts h2, .counts li, .picks li, "
    ".measures div, summary strong, [aria-label=Warnings] li",
    "session": ".headline p, .range strong, .range li, .measures div",
    "agreement": ".percent, .measures dd, .differences tbody tr",
    "sitting": "#level .headline, #level > .hint, .scores div, #decision h2, #decision p[dir]",
}


def figures_in(html, selector):
    found = BeautifulSoup(html, "html.parser").select(selector)
    return [" ".join(each.get_text(" ").split()) for each in found]


def edit(review, by, *edits):
    from webapp.review import editing

    assert not editing.save_edits(review, edits, by=by).refused


def amend(sample, *edits):
    from webapp.review import signing

    fresh = type(sample).objects.get(pk=sample.pk)
    edit(signing.review_in_hand(fresh), sample.added_by, *edits)


def begin():
    """Two results that 0.1.0 counted as 0.2.0 would not."""
    from ml.types import Event, Kind
    from tests import clinic
    from tests.review import edit as made
    from tests.review import heard

    team = clinic.make_team("clinic.example")
    session = clinic.make_session(team, clinic.make_patient(team, "Test Earlier"))
    repeated = Event(Kind.WORD_REPETITION, 1, 1, (0,))
    given_away = heard("maybe maybe not", Event(Kind.BLOCK, 0), repeated)
    sample = clinic.make_draft(session, given_away, task="monologue")
    amend(sample, made("assign", first="w0", last="w0", voice=1))
    clinic.sign(sample)
    revised = heard("I want I need it", Event(Kind.PHRASE_REPETITION, 2, 1, (0, 1)))
    sample = clinic.make_draft(session, revised, task="conversation")
    amend(sample, made("change_event", event="e0", kind="revision"))
    clinic.sign(sample)


def every_edit():
    """For `conversation`, in which the second voice to speak is the patient's."""
    from tests.review import edit as made
    from tests.review import reject

    undone, redone = reject("e1"), made("add_event", first="w25", last="w25", kind="block")
    inserted = made("insert_word", word="w29", before=True, text="the")
    return [
        made("choose_patient", voice=0),
        made("change_event", event="e1", verdict="accepted", units=3, tension=True),
        made("change_event", event="e2", kind="part_word_repetition", units=1),
        made("change_event", event="e3", judgement="voluntary", behaviours=["eyes", "head"]),
        made("change_event", event="e4", judgement="stuttered"),
        made("change_event", event="s0", verdict="accepted", start_ms=7000, end_ms=8400),
        undone,
        made("undo", edit=undone["id"]),
        redone,
        made("undo", edit=redone["id"]),
        made("redo", edit=redone["id"]),
        made("change_event", event=redone["id"], judgement="not_stuttered"),
        inserted,
        made("add_event", first=inserted["id"], last=inserted["id"], kind="word_repetition"),
        made("change_word", word="w33", text="Zorblatt"),
        made("change_word", word="w34", text="1984"),
        made("change_word", word="w35", text="fire", syllables=1),
        broken := made("add_event", first="w33", last="w33", kind="broken_word"),
        made("change_event", event=broken["id"], syllable=1),
        made("add_event", first="w42", last="w43", kind="revision"),
        made("delete_words", first="w50", last="w51"),
        made("change_word", word="w61", text="Secretname"),
        made("assign", first="w60", last="w63", voice=None),
        made("assign", first="w70", last="w72", voice=1),
    ]


def fill_results(team):
    from ml.types import Kind
    from tests import clinic
    from tests.review import conversation, reject
    from tests.review import edit as made
    from webapp.review import ratings

    session = clinic.make_session(team, clinic.make_patient(team, "Test Zoë"))
    edited = clinic.make_draft(session, conversation(22), seconds=1)
    amend(edited, *every_edit())
    clinic.sign(edited, narrative="A test narrative", level="beginning", checked=[Kind.REVISION])
    amend(edited, made("add_event", first="w80", last="w80", kind="prolongation"))
    scores = [{"name": "Test scale", "score": "3"}]
    signed = clinic.sign(edited, amendment_reason="One was missed", impact_scores=scores)
    rating = ratings.ask(signed, team.admin)
    word = made("change_word", word="w90", text="elephant")
    block = made("add_event", first="w90", last="w90", kind="block")
    edit(rating, team.admin, made("choose_patient", voice=0), reject("e2"), word, block)
    ratings.finish(rating)

    def signed_speech(session, *counts, task="monologue", **events):
        sample = clinic.make_draft(session, clinic.speech(*counts, **events), task=task)
        return clinic.sign(sample)

    being_amended = signed_speech(session, 310, repeated=20, blocks=2).sample
    amend(being_amended, reject("e0"))
    signed_speech(session, 100, blocks=1)
    # Too short for a range in 0.2.0, however high its count.
    signed_speech(session, 50, task="reading", repeated=9, blocks=3)

    for name, details in {
        "Test Adult": {"birth_date": date(1990, 1, 1), "languages": ["English", "Polish"]},
        "Test Multilingual": {"languages": ["English", "Spanish"]},
        "Test Unknown": {"birth_date": None, "languages": []},
    }.items():
        other = clinic.make_session(team, clinic.make_patient(team, name, **details))
        signed_speech(other, 300, blocks=1)

    later = clinic.make_session(team, session.patient, date=date(2024, 9, 1))
    team.clinic.count_word_repetitions = False
    team.clinic.save()
    without_words = signed_speech(later, 250, repeated=12, blocks=6)
    rater = {"role": "clinician", "email": "rater@clinic.example", "name": "Test rater"}
    waiting = clinic.User.objects.create_user(clinic=team.clinic, password=clinic.PASSWORD, **rater)
    ratings.ask(without_words, waiting)
    team.clinic.count_word_repetitions = True
    team.clinic.save()
    # Conversations with one voice: signed, in review and untouched.
    speech = replace(clinic.speech(220, blocks=3), measured_kinds=frozenset({Kind.BLOCK}))
    alone = [clinic.make_draft(later, speech, seconds=1) for _ in range(3)]
    clinic.sign(alone[0])
    clinic.reject_event(alone[1])
    return {"edited": edited, "being amended": being_amended, "one voice, in review": alone[1]}


def fill_consents(team):
    from tests import clinic, referrals
    from webapp.privacy import consent
    from webapp.triage import casework
    from webapp.triage import consent as families

    people = {}
    for name, withdrawn in {
        "Test Agrees": [],
        "Test Withdrew Training": ["training"],
        "Test Withdrew All": ["training", "research", "recording"],
        "Test Agrees Again": ["recording"],
    }.items():
        agreed = {"consents_to_research": True, "consents_to_training": True}
        people[name] = patient = clinic.make_patient(team, name, **agreed)
        session = clinic.make_session(team, patient)
        speech = clinic.speech(20 + len(people), blocks=1)
        clinic.sign(clinic.make_draft(session, speech, task="monologue", seconds=1))
        consent.withdraw(patient, withdrawn, by=team.clinician)
    consent.allow_recording(people["Test Agrees Again"])

    for name in ("Test Referred", "Test Referred Withdrew", "Test Referred Accepted"):
        link = referrals.make_referral(team, name)
        people[name] = link.patient
    families.give(link.patient, families.wording_of(team.clinic), by="A Parent", to_training=True)
    casework.decide(link.referral, casework.Decision.SOON, by=team.clinician)
    consent.withdraw(people["Test Referred Withdrew"], ["recording"], by=team.clinician)
    return people


def fill_grades(team):
    from tests import learners
    from webapp.learners import grades, sittings
    from webapp.learners.models import Decision
    from webapp.privacy import consent

    def decide(sitting, **fields):
        grades.decide(sitting, Decision(by=team.clinician, **fields), attempt=sitting.job.attempt)

    learners.switch_on(team)
    test, people = learners.make_test(team), {}
    for name in ("Test Confirmed", "Test Regraded", "Test Candidate", "Test Candidate Withdrew"):
        people[name] = learners.make_candidate(team, name, stutters=name == "Test Regraded")
    confirmed, regraded = (
        learners.make_result(team, candidate=people[name], test=test)
        for name in ("Test Confirmed", "Test Regraded")
    )
    decide(confirmed, is_confirmation=True)
    decide(regraded, is_confirmation=True)
    grades.reopen(regraded, by=team.admin)
    decide(regraded, is_confirmation=False, level=6.5, comment="A test comment")
    for name in ("Test Candidate", "Test Candidate Withdrew"):
        sitting = learners.make_sitting(team, people[name], test)
        sittings.issue_link(sitting, by=team.clinician)
        sittings.agree(sitting, ["Test terms"])
    consent.withdraw(people["Test Candidate Withdrew"], ["recording"], by=team.clinician)
    return people


def fill():
    from tests import clinic
    from webapp.learners.models import Decision
    from webapp.patients.models import PatientSession
    from webapp.review.models import Review, SignOff

    users = clinic.User.objects
    members = [users.get(role=role) for role in clinic.Role.values]
    team = clinic.Team(members[0].clinic, *members)
    team.clinician.clinic = team.admin.clinic = team.clinic
    named = fill_results(team) | fill_consents(team) | fill_grades(team)
    client = clinic.signed_in(team.admin)

    def get(url):
        response = client.get(url, HTTP_HOST="localhost", follow=True)
        assert response.status_code == 200, url
        return response.getvalue().decode("utf-8-sig")

    samples = {each.sample.get_absolute_url() for each in SignOff.objects.all()}
    sessions = PatientSession.objects.exclude(samples=None)
    pages = {
        **{each.get_absolute_url(): "sample" for each in SignOff.objects.all()},
        **{each.get_absolute_url(): "session" for each in sessions if is_all_signed(each)},
        **{
            f"{each.sample.get_absolute_url()}second-ratings/{each.pk}/": "agreement"
            for each in Review.objects.exclude(finished_at=None)
        },
        **{each.sitting.get_absolute_url(): "sitting" for each in Decision.objects.all()},
    }
    return {
        "figures": {url: figures_in(get(url), FIGURES[page]) for url, page in pages.items()},
        "events": {url: get(f"{url}data/csv/") for url in sorted(samples)},
        "research": get("/exports/measures/"),
        "named": {name: each.get_absolute_url() for name, each in named.items()},
    }


def is_all_signed(session):
    return all(sample.sign_offs.exists() for sample in session.samples.all())


def save(shown, destination):
    from django.conf import settings

    with ZipFile(destination, "w", ZIP_DEFLATED) as archive, TemporaryDirectory() as folder:
        archive.writestr("shown.json", json.dumps(shown, indent=1))
        backup = Path(folder, "backup.zip")
        subprocess.run([sys.executable, "-m", "webapp.cli", "backup", backup], check=True)
        archive.write(backup, "backup.zip")
        for path in settings.DATA_DIR.rglob("*"):
            archive.write(path, "data" / path.relative_to(settings.DATA_DIR))


if __name__ == "__main__":
    django.setup()
    from django.core.management import call_command
    from django.db import connection

    call_command("migrate", verbosity=0)
    if len(sys.argv) == 1:
        begin()
    else:
        shown = fill()
        connection.close()
        save(shown, sys.argv[1])
