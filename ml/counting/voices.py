"""Which voice says each word, and which of the voices is the patient's."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from ml.counting.labels import with_labels
from ml.types import Analysis, Event, InputError, Kind, Notice, Span, Speaker, Word

SEVERAL_VOICES = "several_voices"
ONE_VOICE = Notice(
    "one_voice_found",
    "Only one voice was found in this conversation, and no one has yet confirmed that all its "
    "words are the patient's.",
)
# The warnings that say that the patient was chosen by a guess.
GUESSES = frozenset({SEVERAL_VOICES, ONE_VOICE.code, "patient_guessed"})
# Long enough to know a voice by, and short enough to compare two.
MOMENT_MS = 4000


def with_voices(analysis: Analysis, voices: Sequence[int], patient: int = 0) -> Analysis:
    """The analysis with each word's voice, where 0 talks most, and one of them as the patient."""
    if not analysis.words:
        return analysis
    voices = _without_gaps(_with_fragments_joined(analysis, voices))
    count = len(set(voices))
    if patient not in voices:
        heard = "only one voice was" if count == 1 else f"{count} voices were"
        raise InputError(f"There is no voice {patient + 1}: {heard} found in the recording.")
    words = [
        replace(word, voice=voice, speaker=Speaker.PATIENT if voice == patient else Speaker.OTHER)
        for word, voice in zip(analysis.words, voices, strict=True)
    ]
    # One person who echoes another has repeated nothing, but the voices may be mistaken.
    echoes = [event for event in analysis.events if _is_echo(event, voices)]
    events = tuple(event for event in analysis.events if not _is_echo(event, voices))
    warnings = [warning for warning in analysis.warnings if warning.code != SEVERAL_VOICES]
    if count > 1:
        chosen = "The one that talks most" if patient == 0 else f"Voice {patient + 1}"
        message = f"The recording has {count} voices. {chosen} was taken as the patient."
        warnings.append(Notice(SEVERAL_VOICES, message))
    voiced = replace(
        analysis,
        words=with_labels(words, events) if echoes else tuple(words),
        events=events,
        suggestions=(*analysis.suggestions, *echoes),
        warnings=tuple(warnings),
    )
    return in_turns(voiced)


def in_turns(analysis: Analysis) -> Analysis:
    """The analysis with a new utterance at each change of speaker, numbered from 0."""
    words: list[Word] = []
    spans: dict[int, Span] = {}
    turns = groupby(analysis.words, lambda w: (w.utterance, w.voice, w.speaker, w.left_out))
    previous = None
    for number, ((utterance, *_), turn) in enumerate(turns):
        words += (w if w.utterance == number else replace(w, utterance=number) for w in turn)
        if utterance == previous:
            # The time of a whole utterance says nothing of how long its parts took.
            spans.pop(number - 1, None)
        elif utterance in analysis.utterance_spans:
            spans[number] = analysis.utterance_spans[utterance]
        previous = utterance
    return replace(analysis, words=tuple(words), utterance_spans=spans)


def as_conversation(analysis: Analysis) -> Analysis:
    """A conversation has two people, so if only the patient was heard, one may have been missed."""
    speakers = {word.speaker for word in analysis.words if not word.left_out}
    if needs_confirming(analysis) or speakers != {Speaker.PATIENT}:
        return analysis
    return replace(analysis, warnings=(*analysis.warnings, ONE_VOICE))


def needs_confirming(analysis: Analysis) -> bool:
    """Whether a clinician has yet to say which voice is the patient's."""
    return any(warning.code in GUESSES for warning in analysis.warnings)


def place_of(analysis: Analysis, event: Event) -> int:
    """The word that an event falls on or, where speech broke off, the last one before it."""
    if event.word is not None:
        return event.word
    if event.extra or event.span is None:
        return max(event.extra, default=len(analysis.words) - 1)
    return _last_word_by(analysis.words, event.span)


def is_patients(analysis: Analysis, event: Event) -> bool:
    if not analysis.words or (event.word is None and not event.extra and event.span is None):
        return True
    return analysis.words[place_of(analysis, event)].speaker is Speaker.PATIENT


def patient_only(analysis: Analysis) -> Analysis:
    """The analysis with every voice's words, and only the patient's events."""
    return replace(
        analysis,
        events=tuple(event for event in analysis.events if is_patients(analysis, event)),
        suggestions=tuple(event for event in analysis.suggestions if is_patients(analysis, event)),
    )


def moments(analysis: Analysis) -> dict[int, list[Word]]:
    """For each voice, some words to know it by: the start of its longest utterance."""
    longest: dict[int, list[Word]] = {}
    for (voice, _), turn in groupby(analysis.words, lambda word: (word.voice, word.utterance)):
        timed = [word for word in turn if word.span]
        if voice is not None and len(timed) > len(longest.get(voice, ())):
            longest[voice] = timed
    return {voice: _opening(words) for voice, words in sorted(longest.items())}


def span_of(words: Sequence[Word]) -> Span | None:
    return Span.covering(word.span for word in words)


def _last_word_by(words: Sequence[Word], moment: Span) -> int:
    """The last timed word that begins by then. Words are in order, but some may have no times."""

    def last_timed(at: int) -> tuple[int, Span]:
        timed = ((index, span) for index in range(at, -1, -1) if (span := words[index].span))
        return next(timed, (0, Span(0, 0)))

    after = bisect_right(range(len(words)), moment, key=lambda at: last_timed(at)[1])
    return last_timed(after - 1)[0]


def _opening(words: list[Word]) -> list[Word]:
    end_ms = words[0].span.start_ms + MOMENT_MS if words[0].span else 0
    return [word for word in words if word.span and word.span.start_ms < end_ms]


def _with_fragments_joined(analysis: Analysis, voices: Sequence[int]) -> list[int]:
    """A fragment is too short to tell a voice by, so it takes that of the word it leads to."""
    joined = [int(voice) for voice in voices]
    for event in analysis.events:
        for index in event.extra:
            word = analysis.words[index]
            if event.word is not None and (word.is_fragment or word.inferred):
                joined[index] = joined[event.word]
    return joined


def _without_gaps(voices: Sequence[int]) -> list[int]:
    """A voice that said only fragments has no words left, and gives up its number."""
    remaining = sorted(set(voices))
    return [remaining.index(voice) for voice in voices]


def _is_echo(event: Event, voices: Sequence[int]) -> bool:
    return (
        event.word is not None
        and event.kind in (Kind.WORD_REPETITION, Kind.PHRASE_REPETITION)
        and bool(event.extra)
        and all(voices[index] != voices[event.word] for index in event.extra)
    )
