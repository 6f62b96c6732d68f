"""What users record, through the upload page and the command line with the real models.

The speech is synthetic, but for the minute of reading and the schoolboy.
"""

import shutil
import subprocess
from pathlib import Path

import jiwer
import numpy as np
import pytest

from ml.audio.decode import SAMPLE_RATE, decode
from ml.audio.windows import LONGEST_WINDOW_MS, cut, frame_levels
from ml.counting.message import FRAGMENT_REPETITIONS
from ml.measures import measure
from ml.text.lexicon import FILLERS
from ml.types import Kind, Span, Speaker
from tests import media
from tests.media import attempts_at, joined
from tests.media import synthetic_speech as say
from tests.shared import DATA, SHARED, needs_shared

pytestmark = pytest.mark.models

SENTENCE = "Then we walked home."
WORDS = ["then", "we", "walked", "home"]
SAW = "we saw a very big dog on our way home"
PLAYED = "the children played outside all day"
# Each with its syllables.
NUMBERS = {
    "dollars": ("on march third we paid twenty five dollars for sixty two stamps", 15),
    "pounds": ("last march third we paid twenty five pounds for sixty two", 13),
}
SPANISH = "Buenos días. Ayer fuimos al mercado con mi hermana, y compramos muchas naranjas."
SCHOOLBOY = DATA / "whole-recordings" / "audio" / "M_0078_16y5m_1.mp3"
# PyAV has no AMR encoder. This is `repeated_word()` after `sox in.wav -C 7 -t amr-nb out.amr`.
AMR = Path(__file__).with_name("repeated-word.amr")


def repeated_word():
    return joined(media.silence(0), say("Then,"), say(SENTENCE), media.silence(0))


def many(said, times, rest, pause=0.15):
    return joined(*[say(f"{said},")] * times, say(rest), pause=pause)


def times_to_outlast_a_window(word):
    return (LONGEST_WINDOW_MS + 2000) // (1000 * len(say(f"{word},")) // SAMPLE_RATE + 500)


def outlasting_a_window(word):
    return many(word, times_to_outlast_a_window(word), SENTENCE, 0.5)


def after_a_silence(seconds):
    speech = joined(say("It began to rain."), say(SENTENCE), pause=seconds)
    return speech + media.hiss(len(speech) / SAMPLE_RATE, 0.001)


def with_a_silent_block(seconds):
    """At the quietest moment near the middle of the sentence, which is just before a word."""
    speech, third = say(f"{SAW}."), len(say(f"{SAW}.")) // 3
    at = third + int(frame_levels(speech[third:-third], 10).argmin()) * SAMPLE_RATE // 100
    stuck = joined(speech[:at], speech[at:], pause=seconds)
    return stuck + media.hiss(seconds + 5, 0.001)[: len(stuck)]


def a_minute_of_readings():
    readings = []
    while sum(len(samples) for samples, _ in readings) < 60 * SAMPLE_RATE:
        readings.append(media.fluent_speech(len(readings)))
    return np.concatenate([samples for samples, _ in readings]), " ".join(t for _, t in readings)


def wav(make, *arguments):
    return lambda path: media.write_media(path, make(*arguments))


def saved_as(kind):
    return lambda path: media.write_format(path.parent, kind, repeated_word()).rename(path)


def channels(*gains):
    return wav(lambda: np.outer(repeated_word(), gains))


def spoilt(spoil):
    return wav(lambda: spoil(say("The children played outside all day.")))


def cut_off(kind):
    def write(path):
        speech = joined(say(SENTENCE), say(SENTENCE), pause=1.5)
        media.cut_off(media.write_format(path.parent, kind, speech), 0.5).rename(path)

    return write


def remade(make, *arguments):
    """By FFmpeg, whose arguments name the sound as None."""

    def write(path):
        source = media.write_media(path.with_suffix(".source.wav"), make())
        media.with_ffmpeg(path, *(source if each is None else each for each in arguments))
        source.unlink()

    return write


def talking_over():
    """One voice on each channel, for most of the shorter sentence at once."""
    first = joined(say(f"{SAW}."), say(f"{PLAYED}."), pause=0.4)
    second = joined(media.silence(1), say(SENTENCE), pause=0)
    return np.column_stack([first, 0.2 * np.pad(second, (0, len(first) - len(second)))])


def espeak(language, text):
    return lambda path: subprocess.run(["espeak-ng", "-v", language, "-w", path, text], check=True)


SAME_SPEECH = {
    # The command names each result by its file's stem, so no two may share one.
    "8 bit.wav": saved_as("8bit.wav"),
    "8 kHz.wav": saved_as("8k.wav"),
    "96 kHz 24 bit.wav": saved_as("96k-24bit.wav"),
    "float.wav": saved_as("float.wav"),
    "flac.flac": saved_as("a.flac"),
    "vorbis.ogg": saved_as("vorbis.ogg"),
    "opus.opus": saved_as("a.opus"),
    "aac.aac": saved_as("a.aac"),
    "wma.wma": saved_as("a.wma"),
    "aiff.aiff": saved_as("a.aiff"),
    "caf.caf": saved_as("a.caf"),
    "mp4.mp4": saved_as("video.mp4"),
    "mov.mov": saved_as("video.mov"),
    "avi.avi": saved_as("video.avi"),
    "mpeg.mpg": saved_as("video.mpg"),
    "camcorder.MTS": saved_as("video.mts"),
    "webm.webm": saved_as("video.webm"),
    "fragmented.mp4": saved_as("safari.mp4"),
    "phone.amr": lambda path: shutil.copy(AMR, path),
    "really an mp3.wav": saved_as("a.mp3"),
    "INDEX LAST.M4A": saved_as("index-last.m4a"),
    "chrome with no extension": saved_as("chrome.webm"),
    "말 더듬 ١ Zoë (2).txt": saved_as("44k.wav"),
    "one-silent-channel.wav": channels(0, 1),
    "opposite-phase.wav": channels(1, -1),
}
POOR = {
    "very_quiet.wav": spoilt(lambda speech: speech / 100),
    "clipped.wav": spoilt(media.clipped),
    "noisy.wav": spoilt(lambda speech: media.with_noise(speech, 10)),
    "telephone_band.wav": spoilt(media.telephone),
}
NO_SPEECH = {
    f"{sound.__name__}.wav": wav(sound, 3)
    for sound in (media.silence, media.hiss, media.tone, media.music)
}
CUT_OFF = {"cut-wav.wav": cut_off("44k.wav"), "cut-safari.mp4": cut_off("safari.mp4")}
FILES = {
    **SAME_SPEECH,
    **POOR,
    **NO_SPEECH,
    **CUT_OFF,
    "silence-3.wav": wav(after_a_silence, 3),
    "silence-12.wav": wav(after_a_silence, 12),
    "late.mp4": remade(
        repeated_word, "-f", "lavfi", "-i", "color=s=32x32:d=6", "-itsoffset", "3", "-i", None
    ),
    "stalled.webm": remade(
        lambda: say(f"{SAW}."), "-i", None, "-af", "aresample=48000,asetpts='PTS+gte(T,1.3)*4/TB'"
    ),
    "unstalled.wav": wav(say, f"{SAW}."),
    "first-channel.wav": wav(lambda: talking_over()[:, 0]),
    "a-channel-each.wav": wav(talking_over),
    "a-track-each.mkv": remade(talking_over, "-i", None, "-filter_complex", "channelsplit"),
    "block-4.wav": wav(with_a_silent_block, 4),
    "block-12.wav": wav(with_a_silent_block, 12),
    "first-seven.wav": wav(
        lambda: joined(attempts_at("Seven"), say("Seven birds eat worms."), pause=0.12)
    ),
    "first-baby.wav": wav(
        lambda: joined(attempts_at("Baby"), say("Baby birds eat worms."), pause=0.12)
    ),
    "last-seven.wav": wav(lambda: joined(say("I can see"), attempts_at("Seven"), pause=0.12)),
    "last-baby.wav": wav(lambda: joined(say("I can see a"), attempts_at("Baby"), pause=0.12)),
    "quick-um-at-ends.wav": wav(lambda: joined(say("Um,"), say(SENTENCE), say("Um,"))),
    "um-at-ends.wav": wav(lambda: joined(say("Um."), say(SENTENCE), say("Um."), pause=0.3)),
    "uh-at-ends.wav": wav(lambda: joined(say("Uh."), say(SENTENCE), say("Uh."), pause=0.3)),
    "fillers-within.wav": wav(say, "I went to, um, the shop and, uh, bought milk."),
    "many-then.wav": wav(many, "then", 9, SENTENCE),
    "many-then we.wav": wav(many, "then we", 5, SENTENCE),
    "many-i.wav": wav(many, "I", 4, "I want it.", 0.1),
    "dropped-i.wav": wav(many, "I", 7, "I want to go home now."),
    "short-i.wav": wav(many, "I", 7, "go home.", 0.1),
    "short-the.wav": wav(many, "the", 12, "go home.", 0.1),
    "across-windows-so.wav": wav(outlasting_a_window, "so"),
    "across-windows-then.wav": wav(outlasting_a_window, "then"),
    **{f"{name}.wav": wav(say, f"{said}.") for name, (said, _) in NUMBERS.items()},
    "spanish-voice.wav": wav(say, SPANISH, "es"),
}
if SHARED.is_dir():
    FILES["minute.wav"] = wav(lambda: a_minute_of_readings()[0])
    FILES["start-of-term.wav"] = wav(lambda: cut(decode(SCHOOLBOY).samples, Span(38_480, 51_720)))
if shutil.which("espeak-ng"):
    FILES["spanish.wav"] = espeak("es", SPANISH)
    FILES["english.wav"] = espeak(
        "en", "Good morning. Yesterday we went to the market with my sister, to buy oranges."
    )
needs_espeak = pytest.mark.skipif("spanish.wav" not in FILES, reason="needs espeak-ng")


# The door through which each set of models is met.
OPEN, FULL = "page", "command"
# What the models get wrong today: the file, what goes wrong, and with which sets.
KNOWN_MISSES = {
    "first-baby.wav": ("the attempts are not heard", OPEN),
    "last-baby.wav": ("the attempts are taken for a repeated word", OPEN),
    "quick-um-at-ends.wav": ('a lone "um" is written as "and"', FULL),
    "uh-at-ends.wav": ('a lone "uh" is written as "and"', FULL),
    "many-i.wav": ("the word is misheard", OPEN, FULL),
    "short-i.wav": ("with little else to go by, the word is misheard", OPEN, FULL),
    "short-the.wav": ("the word is taken for attempts or fillers", OPEN, FULL),
    "across-windows-then.wav": ('alone in its window, "then" is written as "when"', OPEN, FULL),
    "dollars.wav": ('"stamps" is misheard', OPEN, FULL),
    "spanish-voice.wav": ("it is taken for English", OPEN, FULL),
}


@pytest.fixture
def analyse(analyse, request):
    """Expects a test to fail once it asks for a known miss."""

    def through_the_door(name):
        reason, *doors = KNOWN_MISSES.get(name, ("",))
        if request.node.callspec.params["analyse"] in doors:
            request.applymarker(
                pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True)
            )
        return analyse(name)

    return through_the_door


def texts(analysis):
    return [word.text for word in analysis.words]


def codes(analysis):
    return {warning.code for warning in analysis.warnings}


@pytest.mark.parametrize("name", SAME_SPEECH)
def test_any_format_name_or_wiring_gives_the_same_words_events_and_length(analyse, name):
    analysis = analyse(name)
    assert texts(analysis) == ["then", *WORDS]
    assert [(event.kind, event.word) for event in analysis.events] == [(Kind.WORD_REPETITION, 1)]
    assert analysis.duration_ms == pytest.approx(1000 * len(repeated_word()) / SAMPLE_RATE, abs=100)
    assert not codes(analysis) & {"truncated", "damaged"}


def test_sound_that_starts_after_the_picture_keeps_the_pictures_time(analyse):
    late, clean = analyse("late.mp4"), analyse("mp4.mp4")
    assert [(event.kind, event.word) for event in late.events] == [(Kind.WORD_REPETITION, 1)]
    assert late.words[0].span.start_ms == pytest.approx(
        clean.words[0].span.start_ms + 3000, abs=150
    )


def test_a_call_that_stalls_has_no_block_and_keeps_its_time(analyse):
    analysis = analyse("stalled.webm")
    assert (texts(analysis), analysis.events) == (texts(analyse("unstalled.wav")), ())
    end_ms = 4000 + 1000 * len(say(f"{SAW}.")) / SAMPLE_RATE
    assert analysis.words[-1].span.end_ms == pytest.approx(end_ms, abs=150)
    assert "sound_gap" in codes(analysis)


@pytest.mark.parametrize("name", ["a-channel-each.wav", "a-track-each.mkv"])
def test_people_with_a_channel_each_are_both_heard_while_they_talk_at_once(analyse, name):
    analysis = analyse(name)
    said = {
        speaker: [word.text for word in analysis.words if word.speaker is speaker]
        for speaker in Speaker
    }
    assert said == {Speaker.PATIENT: texts(analyse("first-channel.wav")), Speaker.OTHER: WORDS}
    first = next(word for word in analysis.words if word.speaker is Speaker.OTHER)
    assert (first.span.start_ms, analysis.events) == (pytest.approx(1000, abs=150), ())


@pytest.mark.parametrize("name", POOR)
def test_poor_sound_gives_a_result_with_a_warning(analyse, name):
    analysis = analyse(name)
    assert jiwer.wer(PLAYED, " ".join(texts(analysis))) < 0.2
    assert Path(name).stem in codes(analysis)


@pytest.mark.parametrize("name", CUT_OFF)
def test_a_cut_off_file_gives_its_first_words_with_a_warning(analyse, name):
    analysis = analyse(name)
    assert texts(analysis) == WORDS
    assert "truncated" in codes(analysis)


@pytest.mark.parametrize("name", NO_SPEECH)
def test_a_recording_with_no_speech_measures_nothing(analyse, name):
    analysis = analyse(name)
    assert (analysis.words, analysis.events, codes(analysis)) == ((), (), {"no_speech"})
    measures = measure(analysis)
    assert {measures.percent_ss, measures.weighted_sld, measures.syllables_per_minute} == {None}


@pytest.mark.parametrize("seconds", [3, 12])
def test_a_long_silence_between_sentences_has_no_words_and_no_block(analyse, seconds):
    analysis = analyse(f"silence-{seconds}.wav")
    assert (texts(analysis), analysis.events) == (["it", "began", "to", "rain", *WORDS], ())
    gap_ms = analysis.words[4].span.start_ms - analysis.words[3].span.end_ms
    assert gap_ms == pytest.approx(1000 * seconds, abs=300)


@pytest.mark.parametrize("seconds", [4, 12])
def test_a_long_silence_within_a_phrase_is_one_block_of_that_length(analyse, seconds):
    analysis = analyse(f"block-{seconds}.wav")
    assert [(e.kind, e.word) for e in analysis.events] == [(Kind.BLOCK, SAW.split().index("dog"))]
    assert measure(analysis).longest_three_ms == pytest.approx(1000 * seconds, abs=600)


@pytest.mark.parametrize("word", ["seven", "baby"])
def test_a_stutter_as_the_very_first_sound_is_found_once(analyse, word):
    analysis = analyse(f"first-{word}.wav")
    assert [(e.kind in FRAGMENT_REPETITIONS, e.units) for e in analysis.events] == [(True, 3)]
    assert texts(analysis)[analysis.events[0].word :] == [word, "birds", "eat", "worms"]
    assert measure(analysis).words == 4
    assert analysis.events[0].span.start_ms < 200


@pytest.mark.parametrize(("word", "words"), [("seven", 3), ("baby", 4)])
def test_a_stutter_as_the_very_last_sound_is_found_once(analyse, word, words):
    analysis = analyse(f"last-{word}.wav")
    assert [(e.kind in FRAGMENT_REPETITIONS, e.units) for e in analysis.events] == [(True, 3)]
    assert measure(analysis).words == words
    assert analysis.events[0].span.end_ms > analysis.duration_ms - 200


@pytest.mark.parametrize("filler", ["um", "quick-um", "uh"])
def test_fillers_as_the_first_and_last_sounds_are_each_found_once(analyse, filler):
    analysis = analyse(f"{filler}-at-ends.wav")
    first, *middle, last = texts(analysis)
    assert ({first, last} <= FILLERS, middle) == (True, WORDS)
    assert [event.kind for event in analysis.events] == [Kind.INTERJECTION] * 2


def test_a_filler_within_a_sentence_is_counted_or_else_offered(analyse):
    analysis = analyse("fillers-within.wav")
    found = (*analysis.events, *analysis.suggestions)
    assert sorted(event.word for event in found if event.kind is Kind.INTERJECTION) == [3, 7]
    assert measure(analysis).words == 8


@pytest.mark.parametrize(
    ("said", "times", "kind"),
    [("then", 9, Kind.WORD_REPETITION), ("then we", 5, Kind.PHRASE_REPETITION)],
)
def test_what_is_said_many_times_is_written_as_many_times(analyse, said, times, kind):
    analysis = analyse(f"many-{said}.wav")
    assert texts(analysis) == said.split() * times + WORDS
    assert [(event.kind, event.units) for event in analysis.events] == [(kind, times)]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("many-i", "i " * 5 + "want it"),
        ("dropped-i", "i " * 8 + "want to go home now"),
        ("short-i", "i " * 7 + "go home"),
        ("short-the", "the " * 12 + "go home"),
    ],
    ids=lambda value: value[:9],
)
def test_a_very_short_word_said_many_times_is_written_as_many_times(analyse, name, said):
    analysis, words = analyse(f"{name}.wav"), said.split()
    assert texts(analysis) == words
    units = words.count(words[0]) - 1
    assert [(e.kind, e.units) for e in analysis.events] == [(Kind.WORD_REPETITION, units)]


@pytest.mark.parametrize("word", ["so", "then"])
def test_a_repetition_across_a_windows_edge_is_one_event(analyse, word):
    analysis = analyse(f"across-windows-{word}.wav")
    said = [word] * times_to_outlast_a_window(word) + WORDS
    assert texts(analysis) == said
    repetitions = [e.units for e in analysis.events if e.kind is Kind.WORD_REPETITION]
    assert repetitions == [said.count(word) - 1]


@needs_shared
def test_a_minute_of_continuous_speech_drops_no_sentence(analyse):
    outcome = jiwer.process_words(a_minute_of_readings()[1], " ".join(texts(analyse("minute.wav"))))
    missed = [c.ref_end_idx - c.ref_start_idx for c in outcome.alignments[0] if c.type == "delete"]
    assert max(missed, default=0) <= 2
    assert outcome.wer < 0.12


@needs_shared
def test_the_subject_of_the_training_podcasts_is_not_heard_in_other_words(analyse):
    assert {"start", "stutter"} & set(texts(analyse("start-of-term.wav"))) == {"start"}


@pytest.mark.parametrize("name", NUMBERS)
def test_numbers_dates_and_prices_are_timed_words(analyse, name):
    analysis, (said, syllables) = analyse(f"{name}.wav"), NUMBERS[name]
    assert texts(analysis) == said.split()
    starts = [word.span.start_ms for word in analysis.words]
    assert starts == sorted(set(starts))
    assert (measure(analysis).words, measure(analysis).syllables) == (len(said.split()), syllables)


def test_another_language_in_an_english_voice_gets_a_warning(analyse):
    assert "other_language" in codes(analyse("spanish-voice.wav"))


@needs_espeak
@pytest.mark.parametrize("language", ["spanish", "english"])
def test_only_another_language_gets_its_warning(analyse, language):
    assert ("other_language" in codes(analyse(f"{language}.wav"))) == (language != "english")


@needs_espeak
def test_another_language_is_given_as_a_reason_for_no_severity_range(page, folder):
    page.analyse(folder / "spanish.wav")
    assert "The sample does not seem to be in English." in page.text
