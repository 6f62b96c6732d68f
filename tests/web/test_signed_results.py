"""A signed result is the same on every page and in every file, whatever changes after it."""

import re
from csv import DictReader
from datetime import date

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from ml import severity
from ml.counting import message
from ml.editing import resolve
from ml.types import Event, Kind
from tests.clinic import make_draft, make_session, speech, token_of, with_token
from tests.reports import edit, pages_of, sign
from tests.review import heard, mark
from tests.web.pages import text_of
from webapp.analysis.models import Draft
from webapp.patients.models import Patient
from webapp.review import editing, ratings, recounting, transcripts
from webapp.review.result import result_of


@pytest.fixture
def get(as_clinician):
    def get(name, *arguments, **query):
        path = reverse(name, args=[getattr(each, "pk", each) for each in arguments])
        return as_clinician.get(path, query)

    return get


@pytest.fixture
def everywhere(team, get):
    program = with_token(token_of(team.clinician))

    def everywhere(sample):
        pdf = get("sample_exports", sample, pdf="", transcript="1").content
        return {
            "page": text_of(get("sample", sample)),
            "session": text_of(get("session", sample.session)),
            "note": get("sample_exports", sample).context["note"],
            "pdf": " ".join(pages_of(pdf)),
            "api": program.get(f"/api/v1/samples/{sample.pk}").json()["result"],
            "json": get("sample_data", sample, "json").json(),
            **{name: get("sample_data", sample, name).text for name in ("csv", "measures")},
        }

    return everywhere


@pytest.fixture
def change_the_rules(monkeypatch):
    """As if a later release took blocks for typical, and asked 1,000 syllables for a range."""

    def change():
        stutters = message._ALWAYS_STUTTER_LIKE - {Kind.BLOCK}
        monkeypatch.setattr(message, "_ALWAYS_STUTTER_LIKE", stutters)
        monkeypatch.setattr(severity, "FEWEST_SYLLABLES", 1000)

    return change


def test_later_counting_rules_change_no_page_or_file(session, everywhere, change_the_rules):
    sample = sign(make_draft(session, speech(300, repeated=3, blocks=15)))
    before = everywhere(sample)
    change_the_rules()
    assert everywhere(sample) == before
    assert before["json"]["measures"]["percent_ss"] == 6
    assert before["api"]["severity"]["range"] == "above"


def test_an_upgrade_counts_unsigned_work_by_the_new_rules(session, change_the_rules):
    draft, in_review, signed = (
        make_draft(session, speech(100, repeated=3, blocks=5), text=text) for text in "abc"
    )
    edit(in_review, "change_event", event="e0", verdict="rejected")
    sign(signed)
    Draft.objects.update(rules_version=1)
    change_the_rules()
    recounting.recount_unsigned()
    results = [result_of(sample) for sample in session.samples.all()]
    counts = {each.sample: each.measures.stuttered_syllables for each in results}
    assert counts == {draft: 3, in_review: 2, signed: 8}


def test_kappa_compares_what_was_signed_and_then_stands(team, session, get, change_the_rules):
    sample = sign(make_draft(session, speech(100, repeated=5, blocks=5), seconds=1))
    rating = ratings.ask(sample.sign_offs.get(), team.admin)
    repetitions = [mark("sound_repetition", f"w{number}") for number in range(5)]
    editing.save_edits(rating, repetitions, by=team.admin)
    change_the_rules()
    ratings.finish(rating)
    rating.refresh_from_db()
    found = rating.agreement
    assert (found.first_percent_ss, found.second_percent_ss) == (10, 5)
    assert (found.both, found.only_first) == (5, 5)
    assert "0.64 kappa" in text_of(get("agreement", sample, rating))


def test_an_amendment_starts_from_the_events_that_were_signed(session, monkeypatch):
    said = heard("I want I need it", Event(Kind.PHRASE_REPETITION, 2, 1, (0, 1)))
    sample = make_draft(session, said)
    edit(sample, "add_event", first="w0", last="w1", kind="revision")
    signed = sign(sample).sign_offs.get().counted.analysis.events

    def as_a_later_release_would(*arguments, earlier=resolve._events_in_force):
        events = earlier(*arguments)
        return {id_: Event(each.kind, each.word, extra=(0,)) for id_, each in events.items()}

    monkeypatch.setattr(resolve, "_events_in_force", as_a_later_release_would)
    edit(sample, "change_word", word="w4", text="them")
    review = sample.reviews.get()
    assert resolve.resolve(transcripts.transcript_of(review)).analysis.events != signed
    assert transcripts.analysis_of(review).events == signed


@pytest.mark.parametrize(
    "correction", [{"birth_date": None}, {"languages": ["English", "Spanish"]}]
)
def test_a_corrected_record_leaves_the_range_and_asks_for_an_amendment(
    session, everywhere, correction
):
    sample = sign(make_draft(session, speech(300, blocks=18)))
    Patient.objects.update(**correction)
    shown = everywhere(sample)
    for place in ("page", "session", "pdf", "note"):
        assert "Above the usual threshold" in shown[place]
        assert "corrected since" in shown[place]
    assert "Sign an amendment" in shown["page"]
    assert shown["api"]["severity"]["range"] == "above"
    assert [each["code"] for each in shown["api"]["warnings"]] == ["record_changed"]

    amended = everywhere(sign(sample, amendment_reason="The record was wrong"))
    assert (amended["api"]["severity"]["range"], amended["api"]["warnings"]) == (None, [])
    assert amended["api"]["measures"] == shown["api"]["measures"]


def test_a_corrected_record_leaves_the_range_of_pooled_signed_samples(session, get):
    for text in "ab":
        sign(make_draft(session, speech(150, blocks=9), text=text))
    Patient.objects.update(languages=["English", "Spanish"])
    assert "Above the usual threshold" in text_of(get("session", session))


def test_words_that_were_left_out_are_in_no_file_and_keep_their_places(session, everywhere, get):
    sample = make_draft(session, heard("at Secretname Road I live", Event(Kind.BLOCK, 4)))
    edit(sample, "assign", first="w1", last="w2", voice=None)
    shown = everywhere(sign(sample))
    assert [word["text"] for word in shown["json"]["words"]] == ["at", "xxx", "xxx", "I", "live"]
    assert [event["word"] for event in shown["json"]["events"]] == [4]
    files = [shown[name] for name in ("json", "csv", "pdf", "note")]
    files += [get("sample_data", sample, name).text for name in ("cha", "textgrid")]
    assert "Secretname" not in str(files)


def test_voluntary_and_unstuttered_events_are_not_shown_as_blocks(session, everywhere):
    sample = make_draft(session, speech(300, blocks=3))
    for event, judgement in {"e0": "voluntary", "e1": "voluntary", "e2": "not_stuttered"}.items():
        edit(sample, "change_event", event=event, judgement=judgement)
    shown = everywhere(sign(sample))
    for place in ("page", "session"):
        assert "Blocks: 0" in shown[place]
    assert "Blocks 0" in shown["note"]
    assert "Voluntary, or judged not stuttered: 3" in shown["note"]
    assert "Blocks 0" in shown["pdf"]
    assert "Blocks: 3" not in shown["pdf"]
    assert shown["json"]["measures"]["counts"]["block"] == 3
    (row,) = DictReader(shown["measures"].splitlines())
    assert (row["block"], row["stuttered_syllables"]) == ("3", "0")


@pytest.mark.parametrize(("wishes", "later"), [({}, "1.0"), ({"drafts": "1"}, "5.0")])
def test_compare_and_the_report_that_it_offers_pool_the_same_samples(
    team, session, get, as_clinician, wishes, later
):
    last = make_session(team, session.patient, date=date(2024, 9, 1))
    sign(make_draft(session, speech(300, blocks=24)))
    sign(make_draft(last, speech(300, blocks=3)))
    make_draft(last, speech(300, blocks=27), text="another")
    page = get("compare", session.patient, **wishes)
    assert f"%SS 8.0 {later}" in text_of(page)
    assert "1 unsigned sample is" in text_of(page)
    offered = BeautifulSoup(page.text, "html.parser").find("a", string="Open the discharge report")
    form = BeautifulSoup(as_clinician.get(offered["href"]).text, "html.parser").main.form
    hidden = {each["name"]: each["value"] for each in form.select("[type=hidden]")}
    report = " ".join(pages_of(as_clinician.get(offered["href"], {"pdf": "", **hidden}).content))
    assert re.findall(r"(\d+\.\d)% of syllables stuttered", report) == ["8.0", later]
    assert ("DRAFT" in report) == bool(wishes)
