"""The transcript as lines of marked-up words.

The markup is built here, since a template takes seconds over 30,000 words. Scripts read from it:
`data-word` (the index), `data-event`, `data-kind`, `data-class`, and `data-start` and `data-end`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from ml.counting.breakdown import Breakdown
from ml.counting.message import REPETITIONS, EventClass
from ml.counting.voices import place_of
from ml.terms import current
from ml.types import Analysis, Event, Kind, Miscue, MiscueKind, Span, Speaker
from webapp.analysis.kinds import BEHAVIOURS, KINDS

UNCOUNTED = "uncounted"
STUTTER_LIKE = "stutter-like"
TYPICAL = "typical"
VOLUNTARY = "voluntary"
GROUPS = {
    EventClass.STUTTER_LIKE: STUTTER_LIKE,
    EventClass.TYPICAL: TYPICAL,
    EventClass.VOLUNTARY: VOLUNTARY,
}


@dataclass(frozen=True, slots=True)
class Line:
    start_ms: int | None
    is_patient: bool
    is_left_out: bool
    html: SafeString


@dataclass(frozen=True, slots=True)
class Shown:
    """An event, with the words that it highlights and the word that its letter follows."""

    index: int
    event: Event
    group: str
    words: list[int]
    anchor: int


def lines_of(analysis: Analysis, breakdown: Breakdown) -> list[Line]:
    if not analysis.words:
        return []
    markup, lines = _Markup(analysis, breakdown), []
    turns = groupby(enumerate(analysis.words), lambda pair: (pair[1].utterance, pair[1].speaker))
    for (utterance, speaker), pairs in turns:
        indexes = [index for index, _ in pairs]
        span = analysis.words[indexes[0]].span or analysis.utterance_spans.get(utterance)
        start_ms = span.start_ms if span else None
        html, is_left_out = _join(markup.line(indexes)), analysis.words[indexes[0]].left_out
        lines.append(Line(start_ms, speaker is Speaker.PATIENT, is_left_out, html))
    return lines


def shown_events(analysis: Analysis, class_of: Callable[[Event], EventClass]) -> list[Shown]:
    return [_show(analysis, at, class_of(event)) for at, event in enumerate(analysis.events)]


class _Markup:
    def __init__(self, analysis: Analysis, breakdown: Breakdown) -> None:
        self._words = analysis.words
        shown = shown_events(analysis, breakdown.classes.__getitem__)
        # Where events share a word, a stutter's highlight wins, and then the narrower one's.
        by_rank = sorted(shown, key=lambda each: (each.group == STUTTER_LIKE, -len(each.words)))
        self._highlight = {word: each for each in by_rank for word in each.words}
        self._letters: dict[int, list[Shown]] = defaultdict(list)
        for each in shown:
            self._letters[each.anchor].append(each)
        self._before: dict[int, list[Miscue]] = defaultdict(list)
        self._after: dict[int, list[Miscue]] = defaultdict(list)
        for miscue in analysis.miscues:
            if miscue.word is None:
                self._after[len(self._words) - 1].append(miscue)
            else:
                side = self._before if miscue.kind is MiscueKind.SKIPPED else self._after
                side[miscue.word].append(miscue)

    def line(self, indexes: list[int]) -> Iterator[str]:
        for shown, members in groupby(indexes, self._highlight.get):
            run = list(members)
            # A miscue is no part of a stutter, so at a highlight's edge it stands outside.
            yield from map(_miscue, self._before[run[0]])
            inside = _join(self._run(run))
            if shown:
                inside = format_html(
                    '<mark class="highlight" data-kind="{}" data-class="{}" data-of="{}">{}</mark>',
                    shown.event.kind, shown.group, shown.index, inside,
                )  # fmt: skip
            yield inside
            yield from map(_miscue, self._after[run[-1]])

    def _run(self, run: list[int]) -> Iterator[str]:
        for index in run:
            if index != run[0]:
                yield from map(_miscue, self._before[index])
            word = self._words[index]
            letters = "".join(map(_letter, self._letters[index]))
            times, text = _times(word.span), escape(word.text)
            yield f'<span data-word="{index}"{times}>{text}</span>{letters}'
            if index != run[-1]:
                yield from map(_miscue, self._after[index])


def _show(analysis: Analysis, index: int, event_class: EventClass) -> Shown:
    event = analysis.events[index]
    words = set(event.extra)
    if event.word is None:
        return Shown(index, event, UNCOUNTED, sorted(words), place_of(analysis, event))
    # A phrase's last production is as long as each earlier one.
    is_phrase = event.kind is Kind.PHRASE_REPETITION
    length = max(1, len(event.extra) // max(1, event.units)) if is_phrase else 1
    words.update(range(event.word, min(event.word + length, len(analysis.words))))
    return Shown(index, event, GROUPS[event_class], sorted(words), max(words))


def _letter(shown: Shown) -> str:
    event, style = shown.event, KINDS[shown.event.kind]
    units = f"×{event.units}" if event.kind in REPETITIONS and event.units > 1 else ""
    name = f"{style.name}, {current().swap(shown.group)}" + (
        f", {event.units} units" if units else ""
    )
    notes = ["tension"] * event.tension + [BEHAVIOURS[each].lower() for each in event.behaviours]
    name += f", with {', '.join(notes)}" if notes else ""
    return format_html(
        '<span class="letter" role="img" aria-label="{name}" title="{name}" data-event="{index}" '
        'data-kind="{kind}" data-class="{group}"{times}>{letter}{units}</span>',
        name=name,
        index=shown.index,
        kind=event.kind,
        group=shown.group,
        times=_times(event.span),
        letter=style.letter,
        units=units + "+" * bool(notes),
    )


def _miscue(miscue: Miscue) -> str:
    label = "misread for" if miscue.kind is MiscueKind.MISREAD else miscue.kind.value
    expected = f" “{miscue.expected}”" if miscue.expected else ""
    return format_html('<span class="miscue">{}{}</span>', label, expected)


def _times(span: Span | None) -> str:
    if span is None:
        return ""
    return mark_safe(f' data-start="{span.start_ms:d}" data-end="{span.end_ms:d}"')


def _join(escaped: Iterable[str]) -> SafeString:
    return mark_safe(" ".join(escaped))
