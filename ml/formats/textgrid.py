"""Praat TextGrids, with a `words` tier and an `events` tier.

The intervals of a tier cannot overlap, so those that would go on `events 2`, `events 3` and so on.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import groupby, pairwise
from pathlib import Path

from praatio import textgrid

from ml.counting.labels import with_labels
from ml.counting.voices import patient_only
from ml.formats.decoding import decode
from ml.formats.guessed_times import with_guessed_times
from ml.formats.textgrid_events import EventLabels, normalise
from ml.formats.textgrid_tiers import Grid, Interval, read_grid
from ml.types import Analysis, Event, InputError, Kind, Span, Speaker, Word

# Three hours of words take about 6 MB, and twice that as UTF-16.
MAX_BYTES = 64 * 1024**2

_WORD_TIERS = {Speaker.PATIENT: "words", Speaker.OTHER: "other words"}
_EVENTS, _UTTERANCES, _NOT_MEASURED = "events", "utterances", "not measured"
_GUESSED = "guessed times"
# With no utterances tier, a pause this long begins a new utterance.
_UTTERANCE_PAUSE_MS = 1000
# What forced aligners and transcribers put where there is no word.
_NOT_A_WORD = re.compile(r"sil|sp|spn|<.*>|\[.*\]|\{.*\}|[\W_]*")
_WORD = re.compile(r"\W*?(?P<text>\w(?:\S*\w)?-?)[^\w\s]*(?: syllables=(?P<syllables>\d\d?))?")


def has_times(analysis: Analysis) -> bool:
    return not analysis.words or any(word.span for word in analysis.words)


def write_textgrid(analysis: Analysis, path: Path) -> None:
    """Raises InputError if the words have no times."""
    if not has_times(analysis):
        raise InputError("A TextGrid needs the time of every word, and a transcript has none.")
    untimed = [at for at, word in enumerate(analysis.words) if word.span is None]
    analysis = replace(patient_only(analysis), words=tuple(with_guessed_times(analysis.words)))
    timed = [(word.span, word) for word in analysis.words if word.span]
    labels = EventLabels(analysis.words)
    own = [_on_patients_words(event, analysis) for event in analysis.events]
    events = [(_drawable(span), event) for event in own if (span := _extent(event, analysis))]
    tiers = {
        name: [(_drawable(span), _word_label(w)) for span, w in timed if w.speaker is speaker]
        for speaker, name in _WORD_TIERS.items()
    }
    tiers[_EVENTS] = [(span, labels.write(event, span)) for span, event in events]
    tiers[_UTTERANCES] = _utterance_intervals(timed)
    tiers[_GUESSED] = [(_drawable(timed[at][0]), timed[at][1].text) for at in untimed]
    ends = [span.end_ms for intervals in tiers.values() for span, _ in intervals]
    end_ms = max(1, analysis.duration_ms or 0, *ends)
    if unmeasured := [kind for kind in Kind if kind not in analysis.measured_kinds]:
        tiers[_NOT_MEASURED] = [(Span(0, end_ms), ", ".join(unmeasured))]
    grid = textgrid.Textgrid(0, end_ms / 1000)
    for name, intervals in tiers.items():
        if intervals or name in (_WORD_TIERS[Speaker.PATIENT], _EVENTS):
            for number, layer in enumerate(_layers(intervals), 1):
                entries = [(s.start_ms / 1000, s.end_ms / 1000, label) for s, label in layer]
                title = name if number == 1 else f"{name} {number}"
                grid.addTier(textgrid.IntervalTier(title, entries, 0, end_ms / 1000))
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


def read_textgrid(path: Path) -> Analysis:
    """Raises InputError, naming the cause."""
    grid = _open(path)
    names = [tier.name for tier in grid.tiers]
    for needed in (_WORD_TIERS[Speaker.PATIENT], _EVENTS):
        if needed not in map(_role, names):
            raise InputError(
                f'The TextGrid has no tier named "{needed}". Its tiers are: {", ".join(names)}.'
            )
    words = _read_words(grid)
    labels = EventLabels(words)
    events = tuple(labels.read(label, span) for span, label in _intervals(grid, _EVENTS))
    unmeasured = {
        normalise(name) for _, label in _intervals(grid, _NOT_MEASURED) for name in label.split(",")
    }
    return Analysis(
        words=with_labels(words, events),
        events=events,
        duration_ms=grid.duration_ms,
        measured_kinds=frozenset(kind for kind in Kind if kind not in unmeasured)
        | {event.kind for event in events},
    )


def _on_patients_words(event: Event, analysis: Analysis) -> Event:
    """A clinician may have given one of an event's productions to another voice."""
    extra = (at for at in event.extra if analysis.words[at].speaker is Speaker.PATIENT)
    return replace(event, extra=tuple(extra))


def _extent(event: Event, analysis: Analysis) -> Span | None:
    words = [analysis.words[index] for index in (*event.extra, event.word) if index is not None]
    spans = [event.span] if event.span else [word.span for word in words if word.span]
    return reduce(Span.cover, spans) if spans else None


def _drawable(span: Span) -> Span:
    return Span(span.start_ms, max(span.end_ms, span.start_ms + 1))


def _word_label(word: Word) -> str:
    return word.text if word.syllables is None else f"{word.text} syllables={word.syllables}"


def _utterance_intervals(timed: list[tuple[Span, Word]]) -> list[Interval]:
    intervals = []
    for _, group in groupby(timed, lambda pair: pair[1].utterance):
        spans, words = zip(*group, strict=True)
        intervals.append((_drawable(reduce(Span.cover, spans)), " ".join(w.text for w in words)))
    return intervals


def _layers(intervals: Iterable[Interval]) -> list[list[Interval]]:
    layers: list[list[Interval]] = [[]]
    for span, label in sorted(intervals):
        free = (each for each in layers if not each or each[-1][0].end_ms <= span.start_ms)
        if (layer := next(free, None)) is None:
            layers.append(layer := [])
        layer.append((span, label))
    return layers


def _open(path: Path) -> Grid:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"The TextGrid is larger than the limit of {MAX_BYTES >> 20} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from error
    return read_grid(decode(content).text)


def _role(tier_name: str) -> str:
    name = " ".join(tier_name.lower().replace("_", " ").split()).rstrip("0123456789 ")
    return f"{name}s" if name.endswith(("word", "event", "utterance")) else name


def _intervals(grid: Grid, role: str) -> list[Interval]:
    intervals = []
    for tier in grid.tiers:
        if _role(tier.name) != role:
            continue
        if tier.intervals is None:
            raise InputError(f'The tier "{tier.name}" must be an interval tier, not a point tier.')
        intervals += tier.intervals
    return sorted(intervals)


def _read_words(grid: Grid) -> list[Word]:
    timed = sorted(
        (pair for speaker in _WORD_TIERS for pair in _timed_words(grid, speaker)),
        key=lambda pair: pair[0],
    )
    starts = [span.start_ms for span, _ in _intervals(grid, _UTTERANCES)]

    def begins_utterance(before: Span, span: Span) -> bool:
        if not starts:
            return span.start_ms - before.end_ms >= _UTTERANCE_PAUSE_MS
        places = {bisect_right(starts, s.middle_ms) for s in (before, span)}
        return len(places) > 1

    words = [word for _, word in timed[:1]]
    for (before, last), (span, word) in pairwise(timed):
        is_new = word.speaker is not last.speaker or begins_utterance(before, span)
        words.append(replace(word, utterance=words[-1].utterance + is_new))
    return words


def _timed_words(grid: Grid, speaker: Speaker) -> Iterator[tuple[Span, Word]]:
    for span, label in _intervals(grid, _WORD_TIERS[speaker]):
        plain = " ".join(label.lower().replace("’", "'").split())
        if _NOT_A_WORD.fullmatch(plain):
            continue
        if not (match := _WORD.fullmatch(plain)):
            raise InputError(
                f'The interval at {span.start_ms / 1000:g} s holds "{label[:60]}". '
                "Give each word or fragment an interval of its own."
            )
        syllables = int(match["syllables"]) if match["syllables"] else None
        yield span, Word(match["text"], speaker=speaker, span=span, syllables=syllables)
