"""What users bring, through the whole pipeline with the real models."""

import shutil
import subprocess
from collections import Counter

import jiwer
import numpy as np
import pytest
from scipy import signal

from ml.audio.decode import SAMPLE_RATE
from ml.lexicon import FILLERS
from ml.measures import measure
from ml.options import Options
from ml.pipeline import Analyser
from ml.types import Kind
from tests import media
from tests.media import joined
from tests.media import synthetic_speech as say
from tests.shared import needs_shared

pytestmark = pytest.mark.models

SENTENCE = "Then we walked home."
WORDS = ["then", "we", "walked", "home"]
STARTS_ON_A_WORD = (Kind.SOUND_REPETITION, Kind.PART_WORD_REPETITION)


@pytest.fixture(scope="module")
def analyser():
    return Analyser(Options())


@pytest.fixture
def analyse(analyser, tmp_path):
    return lambda samples: analyser.analyse(media.write_media(tmp_path / "a.wav", samples))


def texts(analysis):
    return [word.text for word in analysis.words]


def codes(analysis):
    return {warning.code for warning in analysis.warnings}


def tries_at(word):
    """The word's first 140 ms, three times."""
    start = say(word)[: SAMPLE_RATE * 140 // 1000]
    start = start * signal.windows.tukey(len(start), 0.2).astype(np.float32)
    return joined(start, start, start, pause=0.12)


@pytest.mark.parametrize(
    "name",
    [
        "44k.wav",
        "8bit.wav",
        "mulaw.wav",
        "a.mp3",
        "a.wma",
        "video.mov",
        "safari.mp4",
        "chrome.webm",
    ],
)
def test_every_format_gives_the_same_words_and_events(analyser, tmp_path, name):
    speech = joined(media.silence(0), say("Then,"), say(SENTENCE), media.silence(0))
    analysis = analyser.analyse(media.write_format(tmp_path, name, speech))
    assert texts(analysis) == ["then", *WORDS]
    assert [(event.kind, event.word) for event in analysis.events] == [(Kind.WORD_REPETITION, 1)]
    assert analysis.duration_ms == pytest.approx(1000 * len(speech) / SAMPLE_RATE, abs=100)


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda speech: speech / 100, "very_quiet"),
        (media.clipped, "clipped"),
        (lambda speech: media.with_noise(speech, 10), "noisy"),
        (media.telephone, "telephone_band"),
    ],
)
def test_poor_sound_gives_a_result_with_a_warning(analyse, spoil, code):
    analysis = analyse(spoil(say("The children played outside all day.")))
    assert jiwer.wer("the children played outside all day", " ".join(texts(analysis))) < 0.2
    assert code in codes(analysis)


def test_a_cut_off_file_gives_its_first_words_with_a_warning(analyser, tmp_path):
    path = media.write_media(tmp_path / "a.wav", joined(say(SENTENCE), say(SENTENCE), pause=1))
    analysis = analyser.analyse(media.cut_off(path, 0.5))
    assert texts(analysis) == WORDS
    assert "truncated" in codes(analysis)


@pytest.mark.parametrize("sound", [media.silence, media.hiss, media.tone, media.music])
def test_a_recording_with_no_speech_measures_nothing(analyse, sound):
    analysis = analyse(sound(3))
    assert (analysis.words, analysis.events) == ((), ())
    assert "no_speech" in codes(analysis)
    measures = measure(analysis)
    assert (measures.percent_ss, measures.weighted_sld, measures.syllables_per_minute) == (
        None,
    ) * 3


def test_a_long_silence_between_sentences_has_no_words_and_no_block(analyse):
    speech = joined(say("It began to rain."), say(SENTENCE), pause=12)
    analysis = analyse(speech + media.hiss(len(speech) / SAMPLE_RATE, 0.001))
    assert texts(analysis) == ["it", "began", "to", "rain", *WORDS]
    assert analysis.events == ()
    assert analysis.words[4].span.start_ms - analysis.words[3].span.end_ms > 11_000


def test_a_stutter_as_the_very_first_sound_is_found_once(analyse):
    analysis = analyse(joined(tries_at("Seven"), say("Seven birds eat worms."), pause=0.12))
    (event,) = analysis.events
    assert event.kind in STARTS_ON_A_WORD
    assert analysis.words[event.word].text == "seven"
    assert event.span.start_ms < 200


def test_a_stutter_as_the_very_last_sound_is_found_once(analyse):
    analysis = analyse(joined(say("I can see"), tries_at("Seven"), pause=0.12))
    (event,) = analysis.events
    assert event.kind in (*STARTS_ON_A_WORD, Kind.WORD_REPETITION)
    assert event.span.end_ms > analysis.duration_ms - 200


def test_fillers_as_the_first_and_last_sounds_are_each_found_once(analyse):
    analysis = analyse(joined(say("Um."), say(SENTENCE), say("Um."), pause=0.3))
    first, *middle, last = texts(analysis)
    assert ({first, last} <= FILLERS, middle) == (True, WORDS)
    assert [event.kind for event in analysis.events] == [Kind.INTERJECTION] * 2


@pytest.mark.parametrize(
    ("said", "times", "kind"),
    [("then", 9, Kind.WORD_REPETITION), ("then we", 5, Kind.PHRASE_REPETITION)],
)
def test_what_is_said_many_times_is_written_as_many_times(analyse, said, times, kind):
    analysis = analyse(joined(*[say(f"{said},")] * times, say(SENTENCE)))
    assert texts(analysis) == said.split() * times + WORDS
    assert [(event.kind, event.units) for event in analysis.events] == [(kind, times)]


def test_a_repetition_too_long_for_one_window_is_one_event(analyse):
    word = say("so,")
    times = 17 * SAMPLE_RATE // (len(word) + SAMPLE_RATE // 2)
    analysis = analyse(joined(*[word] * times, say(SENTENCE), pause=0.5))
    assert texts(analysis) == ["so"] * times + WORDS
    assert [e.units for e in analysis.events if e.kind is Kind.WORD_REPETITION] == [times - 1]


@needs_shared
def test_a_minute_of_continuous_speech_drops_no_sentence(analyse):
    readings = []
    while sum(len(samples) for samples, _ in readings) < 60 * SAMPLE_RATE:
        readings.append(media.fluent_speech(len(readings)))
    analysis = analyse(np.concatenate([samples for samples, _ in readings]))
    outcome = jiwer.process_words(" ".join(text for _, text in readings), " ".join(texts(analysis)))
    missed = [c.ref_end_idx - c.ref_start_idx for c in outcome.alignments[0] if c.type == "delete"]
    assert max(missed, default=0) <= 2
    assert outcome.wer < 0.12


def test_numbers_dates_and_prices_are_timed_words(analyse):
    said = "last march third we paid twenty five pounds for sixty two"
    analysis = analyse(say(f"{said}."))
    assert Counter(texts(analysis)) == Counter(said.split())
    starts = [word.span.start_ms for word in analysis.words]
    assert starts == sorted(set(starts))
    assert (measure(analysis).words, measure(analysis).syllables) == (11, 13)
    assert "other_language" not in codes(analysis)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "Buenos días. Ayer fuimos al mercado con mi hermana, y compramos muchas naranjas."),
        ("en", "Good morning. Yesterday we went to the market with my sister, to buy oranges."),
    ],
)
def test_only_another_language_gets_its_warning(analyser, tmp_path, language, text):
    subprocess.run(["espeak-ng", "-v", language, "-w", tmp_path / "a.wav", text], check=True)
    assert ("other_language" in codes(analyser.analyse(tmp_path / "a.wav"))) == (language != "en")
