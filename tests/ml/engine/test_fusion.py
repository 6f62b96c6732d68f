"""From words and made-up head scores to events."""

from dataclasses import replace
from itertools import pairwise

import pytest

from ml.acoustic.tracks import Track
from ml.asr.recogniser import HeardWord
from ml.fusion.assembly import assemble
from ml.fusion.candidate import Candidate
from ml.fusion.proposals import plain_words
from ml.fusion.selection import select
from ml.measures import measure
from ml.types import Event, Kind, Span, Word
from tests.ml.engine.made_up import FUSION, draft

THE_BALL = [("the", 0, 200), ("ball", 1000, 1400), ("fell", 1400, 1800)]


def test_attempts_become_fragments_before_their_word():
    attempts = [(Track.ATTEMPT, start, start + 80, 3) for start in (400, 720)]

    analysis = draft(THE_BALL, (Track.SOUND_REPETITION, 400, 1080, 3), *attempts)

    assert [word.text for word in analysis.words] == ["the", "b-", "b-", "ball", "fell"]
    assert [word.label for word in analysis.words] == ["NS", "S", "S", "NS", "NS"]
    assert all(a.span.end_ms <= b.span.start_ms for a, b in pairwise(analysis.words))
    (event,) = analysis.events
    assert (event.kind, event.word, event.units, event.extra) == (
        Kind.SOUND_REPETITION,
        3,
        2,
        (1, 2),
    )
    assert measure(analysis).words == 3


def test_a_block_falls_on_the_word_after_it_and_does_not_break_the_line():
    analysis = draft(THE_BALL, (Track.BLOCK, 200, 1040, 3))

    assert [(event.kind, event.word) for event in analysis.events] == [(Kind.BLOCK, 1)]
    assert {word.utterance for word in analysis.words} == {0}


@pytest.mark.parametrize(("vowels_ms", "kind"), [((400,), Kind.BROKEN_WORD), ((1100,), Kind.BLOCK)])
def test_a_silence_after_a_words_first_vowel_breaks_the_word(vowels_ms, kind):
    words = [("a", 0, 200), ("yellow", 280, 1300), ("ball", 1300, 1700)]

    analysis = draft(words, (Track.BLOCK, 480, 1040, 3), vowels_ms=vowels_ms)

    assert [(event.kind, event.word) for event in analysis.events] == [(kind, 1)]
    assert (measure(analysis).stuttered_syllables, measure(analysis).syllables) == (1, 4)


def test_a_stutter_after_which_speech_breaks_off_is_shown_but_not_counted():
    analysis = draft(THE_BALL, (Track.SOUND_REPETITION, 2000, 2800, 3))

    assert [event.word for event in analysis.events] == [None]
    assert measure(analysis).stutter_like == 0


@pytest.mark.parametrize(("start_ms", "word"), [(360, 0), (1400, 1)])
def test_a_held_sound_between_two_words_is_on_the_nearer(start_ms, word):
    words = [("so", 0, 320), ("ball", 2200, 2600)]

    analysis = draft(words, (Track.PROLONGATION, start_ms, start_ms + 480, 3))

    assert [(event.kind, event.word) for event in analysis.events] == [(Kind.PROLONGATION, word)]


def test_a_near_miss_is_a_suggestion_and_changes_no_word():
    analysis = draft(THE_BALL, (Track.SOUND_REPETITION, 400, 1080, -1))

    assert [word.text for word in analysis.words] == ["the", "ball", "fell"]
    assert not analysis.events
    assert [event.word for event in analysis.suggestions] == [1]


@pytest.mark.parametrize(("score", "repetitions"), [(-6, 0), (4, 1)])
def test_a_word_that_english_doubles_is_a_repetition_only_if_it_sounds_like_one(score, repetitions):
    words = [("it's", 0, 300), ("very", 300, 700), ("very", 800, 1200), ("big", 1200, 1600)]

    analysis = draft(words, (Track.WORD_REPETITION, 320, 1200, score))

    assert measure(analysis).counts[Kind.WORD_REPETITION] == repetitions
    assert len(analysis.words) == 4


THE_THE = [("the", 0, 160), ("the", 280, 440), ("the", 560, 720)]


@pytest.mark.parametrize(
    ("last", "rises", "texts", "events"),
    [
        (("baby", 840, 1200), (5, 2), "b- b- b- baby", [(Kind.SOUND_REPETITION, 3, 3)]),
        (("baby", 720, 1200), (5, 2), "th- th- the baby", [(Kind.SOUND_REPETITION, 2, 2)]),
        (("baby", 840, 1200), (1, 5), "the the the baby", [(Kind.WORD_REPETITION, 2, 2)]),
    ],
)
def test_attempts_written_as_small_words_are_one_event_of_the_likelier_kind(
    last, rises, texts, events
):
    sound, word = rises
    tracks = (Track.SOUND_REPETITION, 0, 760, sound), (Track.WORD_REPETITION, 0, 720, word)

    analysis = draft([*THE_THE, last], *tracks)

    assert [word.text for word in analysis.words] == texts.split()
    assert [(event.kind, event.word, event.units) for event in analysis.events] == events


@pytest.mark.parametrize(("vowels_ms", "units"), [((), 1), ((100, 500, 900, 1300), 3)])
def test_a_word_written_once_is_repeated_as_often_as_a_vowel_was_heard(vowels_ms, units):
    words = [("i", 1240, 1440), ("want", 1440, 1800)]

    analysis = draft(words, (Track.WORD_REPETITION, 0, 1400, 3), vowels_ms=vowels_ms)

    assert [word.text for word in analysis.words] == ["i"] * (units + 1) + ["want"]
    assert all(a.span.end_ms <= b.span.start_ms for a, b in pairwise(analysis.words))
    assert [(event.word, event.units) for event in analysis.events] == [(units, units)]


def test_a_lone_filler_is_not_taken_for_a_repeated_word():
    analysis = draft([("uh", 0, 240), ("yes", 600, 900)], (Track.WORD_REPETITION, 0, 240, 3))

    assert [word.text for word in analysis.words] == ["uh", "yes"]
    assert measure(analysis).stutter_like == 0


def test_a_written_filler_is_offered_however_much_it_is_doubted():
    words = plain_words([HeardWord("um", Span(0, 300), 0.9, 0.9)])
    doubted = Candidate(Event(Kind.INTERJECTION, 0, extra=(0,)), {"head": -9})

    analysis = assemble(words, [doubted], FUSION)

    assert (analysis.events, [event.word for event in analysis.suggestions]) == ((), [0])


def test_finding_no_revision_is_no_measure_of_them():
    counts = measure(draft(THE_BALL)).counts

    assert (counts[Kind.REVISION], counts[Kind.BROKEN_WORD], counts[Kind.BLOCK]) == (None, 0, 0)


def talk(count):
    return [Word("ball", span=Span(1000 * n, 1000 * n + 300)) for n in range(count)]


def weighed_at(log_odds, kind, word):
    return Candidate(Event(kind, word), {"head": log_odds / FUSION[Track.BLOCK].weights["head"]})


def test_a_word_is_stuttered_if_only_its_kind_is_in_doubt():
    block, held = weighed_at(-0.3, Kind.BLOCK, 0), weighed_at(-0.5, Kind.PROLONGATION, 0)

    kept, missed = select(talk(1), [block, held], FUSION)

    assert [each.event.kind for each in kept] == [Kind.BLOCK]
    assert [event.kind for event in missed] == [Kind.PROLONGATION]
    assert select(talk(1), [block], FUSION)[0] == []


@pytest.mark.parametrize(
    ("kind", "voice", "is_counted"),
    [(Kind.BLOCK, 0, True), (Kind.PROLONGATION, 0, False), (Kind.BLOCK, 1, False)],
)
def test_a_doubtful_block_counts_only_in_one_who_blocks_elsewhere(kind, voice, is_counted):
    words = [replace(word, voice=voice if n < 20 else 0) for n, word in enumerate(talk(60))]
    plain = [weighed_at(4, kind, word) for word in range(8)]

    kept, _ = select(words, [*plain, weighed_at(0, Kind.BLOCK, 50)], FUSION)

    assert [each.event.word for each in kept] == [*range(8), *[50] * is_counted]


@pytest.mark.parametrize(("stutters", "offered"), [(0, []), (2, [11, 12]), (5, [10, 11, 12])])
def test_faint_stutters_are_offered_likeliest_first_and_no_more_than_were_counted(
    stutters, offered
):
    plain = [weighed_at(4, Kind.BLOCK, word) for word in range(stutters)]
    faint = [weighed_at(-4 + n / 10, Kind.PROLONGATION, 10 + n) for n in range(3)]

    _, missed = select(talk(20), plain + faint, FUSION)

    assert [event.word for event in missed] == offered
