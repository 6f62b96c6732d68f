"""A transcript, analysed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from ml.counting.labels import in_order, with_labels
from ml.counting.message import FRAGMENT_REPETITIONS, REPETITIONS, intended_words
from ml.formats.plain import Typed
from ml.formats.spelling import is_filler
from ml.formats.transcript import Transcript, read_transcript
from ml.measures import measure
from ml.severity import size_warning
from ml.tagging.events import TEXT_KINDS, find_events
from ml.tagging.mazes import with_mazes
from ml.tagging.patterns import plain_form
from ml.tagging.tagger import Tagger
from ml.tagging.verbatim import verbatim_warnings
from ml.types import Analysis, Event, Kind, Notice, Span, Word

_NO_SPEECH = Notice("no_speech", "The patient says no words that can be counted.")


def analyse_transcript(
    transcript: Transcript | str,
    tagger: Tagger,
    patient: str | None = None,
    verbatim: bool | None = None,
) -> Analysis:
    """`patient` names a speaker. `verbatim` is whether the words are as said, if anyone knows."""
    transcript = read_transcript(transcript) if isinstance(transcript, str) else transcript
    read = transcript.words(patient)
    analysis = tagged(read, tagger) if isinstance(read, Typed) else _checked(read, tagger)
    doubts = verbatim_warnings(analysis, transcript.dialogue.layout, verbatim)
    measures = measure(analysis)
    size = size_warning(measures) if measures.words else _NO_SPEECH
    return replace(analysis, warnings=(*analysis.warnings, *doubts, *([size] if size else [])))


def tagged(typed: Typed, tagger: Tagger) -> Analysis:
    words = _whole_words_restored(typed.words)
    found = find_events(words, tagger, typed.pauses)
    marked = {(event.kind, event.word) for event in typed.events}
    events = in_order([*typed.events, *(e for e in found if (e.kind, e.word) not in marked)])
    if typed.mazes:
        events = in_order(with_mazes(words, events, typed.mazes))
    words, spans = _timed_turns_joined(words, typed.turn_spans)
    return Analysis(
        words=with_labels(_respelled(words, events), events),
        events=events,
        duration_ms=max((span.end_ms for span in spans.values()), default=None),
        utterance_spans=spans,
        measured_kinds=TEXT_KINDS,
        warnings=tuple(typed.warnings),
        models={"tagger": tagger.version},
    )


def _timed_turns_joined(
    words: list[Word], turn_spans: Mapping[int, Span]
) -> tuple[list[Word], dict[int, Span]]:
    """The sentences of a timed turn become one utterance, since only the whole has a time."""
    if not turn_spans:
        return words, {}
    joined: list[Word] = []
    spans = {}
    turns = groupby(
        words, lambda w: (turn_spans.get(w.utterance) or w.utterance, w.speaker, w.speaker_code)
    )
    for number, ((span, *_), turn) in enumerate(turns):
        joined += (replace(word, utterance=number) for word in turn)
        if isinstance(span, Span):
            spans[number] = span
    return joined, spans


def _whole_words_restored(words: Sequence[Word]) -> list[Word]:
    """In "I- I- I want" and "um- yes" the hyphen marks a break after a whole word."""
    restored = list(words)
    following = ""
    for at in reversed(range(len(words))):
        letters = words[at].text.rstrip("-")
        if at + 1 < len(words) and words[at + 1].utterance != words[at].utterance:
            following = ""
        is_aside = is_filler(letters.lower()) and not following.startswith(letters[0].lower())
        if words[at].is_fragment and (is_aside or letters.lower() == following):
            restored[at] = replace(words[at], text=letters)
        if not restored[at].is_fragment and not is_aside:
            following = plain_form(letters.lower())
    return restored


def _respelled(words: Sequence[Word], events: Sequence[Event]) -> list[Word]:
    """Fragments gain their hyphen, and "sssoup" becomes the word that was prolonged."""
    fragments = {
        index
        for event in events
        if event.kind in FRAGMENT_REPETITIONS or event.kind is Kind.PROLONGATION
        for index in event.extra
    }
    return [
        replace(
            word, text=f"{word.text.rstrip('-')}-" if at in fragments else plain_form(word.text)
        )
        for at, word in enumerate(words)
    ]


def _checked(chat: Analysis, tagger: Tagger) -> Analysis:
    """CHAT's marks are trusted, but a file with no [/] in it may never have been coded."""
    retracings = REPETITIONS - FRAGMENT_REPETITIONS
    if any(event.kind in retracings for event in chat.events):
        return chat
    words = [chat.words[index] for index in intended_words(chat)]
    unmarked = next((e for e in find_events(words, tagger) if e.kind in retracings), None)
    if unmarked is None:
        return chat
    example = " ".join(words[index].text for index in unmarked.extra * 2)
    message = (
        f"The transcript repeats words, as in “{example}”, but marks no repetition. "
        "In CHAT only those marked with [/] are counted."
    )
    return replace(chat, warnings=(*chat.warnings, Notice("unmarked_repetitions", message)))
