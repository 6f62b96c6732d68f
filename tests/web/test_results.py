import re
from dataclasses import replace
from datetime import date

import pytest
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.counting.breakdown import break_down
from ml.types import Analysis, Event, Kind, Miscue, MiscueKind, Notice, Stage, Word
from tests.clinic import make_draft, make_patient, make_sample, make_session, speech
from tests.web.pages import text_of
from webapp.analysis.transcript import lines_of
from webapp.jobs import lifecycle, progress


def words(text):
    return tuple(map(Word, text.split()))


@pytest.fixture
def read(session, as_clinician):
    def page(analysis, in_session=session, **fields):
        sample = make_draft(in_session, analysis, **fields)
        return text_of(as_clinician.get(sample.get_absolute_url()))

    return page


@pytest.mark.parametrize(
    ("fields", "is_said"),
    [
        ({"people": None}, True),
        ({"people": 1}, False),
        ({"people": None, "task": "reading"}, False),
    ],
)
def test_a_conversation_in_one_voice_says_that_every_word_was_counted(read, fields, is_said):
    assert ("Only one voice was found" in read(speech(10), seconds=1, **fields)) == is_said


def test_a_clinician_reads_the_whole_summary(read):
    page = read(speech(300, repeated=7, blocks=2, models={"tagger": "test 1"}), seconds=1)
    for expected in [
        "Unreviewed draft",
        "3.0 %SS 9 of 300 syllables 95% interval 1.6 to 5.6",
        "Near the usual threshold of 3 %SS",
        "A low count does not rule out stuttering. Blocks: 2. Longest stutter: 0.6 s",
        "Stutter-like 9",
        "Word repetition my my ball 7",
        "Weighted SLD 3.7",
        "Mean repetition units 1.00",
        "Syllables a minute 195",
        "Mean of the three longest 0.6 s",
        "Preschool signs: 2 of 7 met",
        "Tagger test 1",
    ]:
        assert expected in page
    assert page.count("does not diagnose") == 1


@pytest.mark.parametrize(
    ("patient", "analysis", "reason"),
    [
        ({}, speech(199), "a range needs 200"),
        ({"birth_date": None}, speech(300), "age is not recorded"),
        ({"languages": []}, speech(300), "languages are not recorded"),
        ({"languages": ["English", "Polish"]}, speech(300), "multilingual children"),
        ({}, speech(300, warnings=(Notice("other_language", "Test."),)), "seem to be in English"),
    ],
)
def test_a_withheld_range_says_why(team, read, patient, analysis, reason):
    page = read(analysis, make_session(team, make_patient(team, **patient)))
    assert "No severity range is given" in page
    assert reason in page
    assert "usual threshold" not in page
    assert "Preschool signs" not in page


def test_the_signs_go_by_age_on_the_day_of_the_session(team, read):
    patient = make_patient(team, birth_date=date(2015, 1, 1))
    assert "Preschool" in read(speech(300), make_session(team, patient, date=date(2020, 12, 31)))
    assert "Preschool" not in read(speech(300), make_session(team, patient, date=date(2021, 1, 1)))


def test_what_was_not_measured_says_so_and_is_never_zero(read):
    page = read(Analysis(words("a cat"), measured_kinds=frozenset(Kind) - {Kind.BLOCK}))
    assert "Block (stuck) ball not measured" in page
    assert "Syllables a minute not measured" in page
    assert "Prolongation sssoup 0" in page


def test_a_recording_with_no_speech_has_no_figures(read):
    page = read(Analysis(duration_ms=1000, warnings=(Notice("no_speech", "Silent."),)), seconds=1)
    for expected in ["Silent.", "No words", "%SS is not measured", "Stutter-like not measured"]:
        assert expected in page


def test_the_clinics_counting_rule_changes_every_page(team, session, as_clinician):
    sample = make_draft(session, speech(100, repeated=5, blocks=2))
    for counted, figure in [(True, "7.0 %SS"), (False, "2.0 %SS")]:
        team.clinic.count_word_repetitions = counted
        team.clinic.save()
        for address in ("/sessions/", session.get_absolute_url(), sample.get_absolute_url()):
            assert figure in text_of(as_clinician.get(address))


def test_a_longer_words_repetition_is_listed_as_typical(read):
    event = Event(Kind.WORD_REPETITION, 1, extra=(0,))
    page = read(Analysis(words("maybe maybe not"), (event,)))
    assert "Word repetition my my ball 0" in page
    assert "Typical disfluencies 1 W Longer word repetition maybe maybe 1" in page


def test_miscues_are_shown_in_place_and_are_not_stutters(read):
    miscues = (
        Miscue(MiscueKind.MISREAD, 1, "cat"),
        Miscue(MiscueKind.SKIPPED, 2, "sat"),
        Miscue(MiscueKind.ADDED, 3),
        Miscue(MiscueKind.SKIPPED, None, "mat"),
    )
    page = read(Analysis(words("the cap on that"), miscues=miscues), passage_text="A passage.")
    assert "the cap misread for “cat” skipped “sat” on that added skipped “mat”" in page
    assert "Misread 1 Skipped 2 Added 1" in page
    assert "Stutter-like 0" in page


def test_a_highlight_covers_every_production():
    events = (Event(Kind.PHRASE_REPETITION, 2, extra=(0, 1)),)
    analysis = Analysis(words("it is it is big"), events)
    (line,) = lines_of(analysis, break_down(analysis))
    (marked,) = re.findall(r"<mark.*?</mark>", line.html)
    assert re.findall(r'data-word="(\d)"', marked) == ["0", "1", "2", "3"]


@st.composite
def analyses(draw):
    texts = draw(st.lists(st.sampled_from(["b-", "ball", "um", "<i>", '"&']), min_size=1))
    index = st.integers(0, len(texts) - 1)
    event = st.builds(
        Event,
        st.sampled_from(Kind),
        st.none() | index,
        st.integers(1, 3),
        st.lists(index, max_size=3).map(tuple),
    )
    spoken = tuple(Word(text, utterance=number // 4) for number, text in enumerate(texts))
    return Analysis(spoken, tuple(draw(st.lists(event, max_size=6))))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(analyses())
def test_every_word_and_event_is_shown_once_and_words_stay_text(analysis):
    html = "".join(line.html for line in lines_of(analysis, break_down(analysis)))
    shown_words = [int(index) for index in re.findall(r'data-word="(\d+)"', html)]
    shown_events = sorted(int(index) for index in re.findall(r'data-event="(\d+)"', html))
    assert shown_words == list(range(len(analysis.words)))
    assert shown_events == list(range(len(analysis.events)))
    assert "<i>" not in html


def test_a_draft_reads_back_whole_and_cannot_be_changed(session):
    analysis = replace(speech(5, repeated=1), warnings=(Notice("quiet", "Quiet."),))
    draft = make_draft(session, analysis).job.draft
    assert draft.analysis == analysis
    with pytest.raises(TypeError):
        draft.save()


def test_a_waiting_sample_says_what_it_waits_for(session, as_clinician):
    first, second = (make_sample(session, source="recording") for _ in range(2))

    def standing(sample):
        answer = as_clinician.get(reverse("sample_status", args=[sample.pk])).json()
        assert answer["headline"] in text_of(as_clinician.get(sample.get_absolute_url()))
        return answer["headline"], answer["percent"]

    assert standing(first) == ("Waiting for the analysis worker", None)
    progress.report_worker("test", Stage.DOWNLOADING, 0.4)
    assert standing(first) == ("Downloading the speech models", 40)
    progress.report_worker("test")
    lifecycle.renew(lifecycle.claim_next("recording", "test"), Stage.TRANSCRIBING, 0.25)
    assert standing(first) == ("Listening and writing down the words", 25)
    assert standing(second) == ("Waiting its turn", None)


def test_a_failure_is_explained_and_can_be_retried(session, as_clinician):
    sample = make_sample(session)
    lifecycle.fail(lifecycle.claim_next(sample.source, "test"), "A plain cause.")
    assert "A plain cause." in text_of(as_clinician.get(sample.get_absolute_url()))
    page = as_clinician.post(reverse("retry_sample", args=[sample.pk]), follow=True)
    assert "Waiting" in text_of(page)
