"""Real readers, joined end to end, so that where each sentence lies is known."""

import numpy as np
import pytest

from ml.alignment import align_transcript
from ml.audio.decode import SAMPLE_RATE
from ml.audio.windows import SAMPLES_PER_MS
from ml.measures import measure
from ml.options import Options
from ml.pipeline import Analyser
from ml.tagging.transcripts import analyse_transcript
from ml.types import Kind, Span, Speaker
from tests.layouts import hms
from tests.media import corpus_rows, corpus_samples, synthetic_speech, write_media
from tests.shared import needs_shared

pytestmark = [pytest.mark.models, needs_shared]


@pytest.fixture(scope="module")
def analyser():
    return Analyser(Options())


@pytest.fixture(scope="module")
def engine(analyser):
    return analyser.prepare()


@pytest.fixture(scope="module")
def talk():
    """The sound, and the words and span of each of its three sentences. A fourth is not in it."""
    rows = [row for row in corpus_rows("fluent") if 10 <= len(row["text"].split()) <= 18][:4]
    pause, parts, spans = np.zeros(SAMPLE_RATE // 2, np.float32), [], []
    for row in rows[:3]:
        start = sum(map(len, parts)) // SAMPLES_PER_MS
        parts += [sound := corpus_samples("fluent", row), pause]
        spans.append(Span(start, start + len(sound) // SAMPLES_PER_MS))
    return np.concatenate(parts), [row["text"].lower() for row in rows], spans


def aligned(text, samples, engine):
    transcript = analyse_transcript(text, engine.tagger)
    result = align_transcript(transcript, samples, engine)
    said = [[(word.text, word.speaker) for word in each.words] for each in (transcript, result)]
    assert said[0] == said[1]
    return result, {warning.code for warning in result.warnings}


def lie_within(words, span):
    starts = [word.span.start_ms for word in words]
    return starts == sorted(starts) and all(word.span.overlap_ms(span) for word in words)


def test_a_typed_transcript_is_timed_across_talk_that_it_leaves_out(engine, talk):
    samples, texts, spans = talk
    result, codes = aligned(f"Child: {texts[0]}.\nMother: {texts[2]}.", samples, engine)
    first = len(texts[0].split())
    assert lie_within(result.words[:first], spans[0])
    assert lie_within(result.words[first:], spans[2])
    assert not codes & {"transcript_mismatch", "transcript_partly_fits"}
    assert 100 < measure(result).syllables_per_minute < 400
    assert Kind.BLOCK in result.measured_kinds


def test_chat_keeps_its_own_events_and_is_timed_despite_wrong_bullets(engine, talk):
    samples, texts, spans = talk
    marked = texts[1].replace(" ", " ≠", 1)
    result, codes = aligned(f"*CHI:\t{marked} . \x150_900\x15", samples, engine)
    assert lie_within(result.words, spans[1])
    [event] = result.events
    assert (event.kind, event.word) == (Kind.BLOCK, 1)
    assert event.span.overlap_ms(result.words[1].span)
    assert "bullets_ignored" in codes


def test_another_recordings_transcript_gets_a_warning_and_no_times(engine, talk):
    samples, texts, _ = talk
    result, codes = aligned(texts[3], samples, engine)
    assert "transcript_mismatch" in codes
    assert not any(word.span for word in result.words)
    assert measure(result).counts[Kind.BLOCK] is None


@pytest.mark.parametrize("text", ["hello there", "xxx", "*CHI:\tyes . \x159000_9500\x15"])
def test_silence_fits_no_transcript(engine, text):
    _, codes = aligned(text, np.zeros(SAMPLE_RATE, np.float32), engine)
    assert "transcript_mismatch" in codes


def test_a_short_clip_that_is_partly_misheard_is_still_timed(engine):
    text = "I want the big yellow ball"
    result, _ = aligned(text, synthetic_speech(text), engine)
    assert all(word.span for word in result.words)


def test_tidied_captions_give_only_their_speakers_and_verbatim_ones_their_words(
    analyser, talk, tmp_path
):
    samples, texts, spans = talk
    path = write_media(tmp_path / "call.wav", samples)
    # Kit's last three words are missing, as if the captions had dropped them.
    said = [texts[0], " ".join(texts[1].split()[:-3]), texts[2]]
    captions = "WEBVTT\n\n" + "\n\n".join(
        f"{hms(span.start_ms, '.')} --> {hms(span.end_ms, '.')}\n<v {name}>{text}."
        for name, text, span in zip(["Jo", "Kit", "Jo"], said, spans, strict=True)
    )
    found = {}
    for verbatim in (None, True):
        analysis = analyser.analyse(path, transcript=captions, patient="Kit", verbatim=verbatim)
        own = [word for word in analysis.words if word.speaker is Speaker.PATIENT]
        assert lie_within(own, spans[1])
        found[verbatim] = len(own), {warning.code for warning in analysis.warnings}
    assert found[None][0] == pytest.approx(len(texts[1].split()), abs=1)
    assert found[None][1] & {"words_heard_afresh", "several_voices", "not_verbatim"} == {
        "words_heard_afresh"
    }
    assert found[True][0] == len(said[1].split())
