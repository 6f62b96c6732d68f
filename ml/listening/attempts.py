"""The words around a moment, each taken together with the attempts and marks that lead up to it."""

from collections import defaultdict
from dataclasses import dataclass

from ml.counting.message import EventClass, event_class, is_whole, last_productions
from ml.counting.voices import place_of
from ml.editing.edits import Verdict
from ml.editing.resolve import Resolved
from ml.editing.transcript import EditedTranscript
from ml.types import Span, Word

# No mark reaches this far from its word, so words further off are not looked at.
_LONGEST_STUTTER_MS = 60_000


@dataclass(frozen=True, slots=True)
class Attempt:
    word_id: str
    word: Word
    # From its first production or mark to its end.
    span: Span
    # The tokens that it is made of, in order.
    token_ids: list[str]
    before: Word | None
    # The ids of the stutter-like events that count on it, and of those that are only suggested.
    stutters: list[str]
    suggestions: list[str]

    @property
    def pause_ms(self) -> int:
        before = self.before.span if self.before else None
        return self.span.start_ms - before.end_ms if before else 0


def attempts_in(stretch: Span, transcript: EditedTranscript, resolved: Resolved) -> list[Attempt]:
    """In every voice, since a stutter can be heard in words that were given to the wrong one."""
    analysis, ids = resolved.analysis, resolved.word_ids
    words, later = analysis.words, last_productions(analysis)
    tokens: dict[int, list[int]] = defaultdict(list)
    for earlier, last in later.items():
        tokens[last].append(earlier)
    stutters: dict[int, list[str]] = defaultdict(list)
    times: dict[int, list[Span | None]] = defaultdict(list)
    for id_, event in zip(resolved.event_ids, analysis.events, strict=True):
        if event.word is not None and event_class(analysis, event) is EventClass.STUTTER_LIKE:
            at = later.get(event.word, event.word)
            stutters[at].append(id_)
            times[at].append(event.span)
    suggested = _suggestions(transcript)
    found = []
    for at, word in enumerate(words):
        if word.span and word.span.end_ms < stretch.start_ms - _LONGEST_STUTTER_MS:
            continue
        if at in later or not is_whole(word):
            continue
        own = sorted([*tokens.get(at, ()), at])
        offered = suggested.get(ids[at], {})
        spans = [*(words[each].span for each in own), *times.get(at, ()), *offered.values()]
        span = Span.covering(spans)
        if span and span.start_ms <= stretch.end_ms and span.end_ms >= stretch.start_ms:
            before = words[own[0] - 1] if own[0] else None
            token_ids = [ids[each] for each in own]
            found.append(
                Attempt(ids[at], word, span, token_ids, before, stutters[at], list(offered))
            )
        elif span and span.start_ms > stretch.end_ms + _LONGEST_STUTTER_MS:
            break
    return found


def _suggestions(transcript: EditedTranscript) -> dict[str, dict[str, Span | None]]:
    """By word id, the times of the stutters that are suggested on it, the likeliest first."""
    draft = transcript.base.analysis
    offered = [
        (id_, event)
        for id_, mark in transcript.marks.items()
        if mark.verdict is Verdict.SUGGESTED and (event := mark.drafted) and event.word is not None
        if event_class(draft, event) is EventClass.STUTTER_LIKE
    ]
    found: dict[str, dict[str, Span | None]] = defaultdict(dict)
    for id_, event in sorted(offered, key=lambda pair: -(pair[1].confidence or 0)):
        found[transcript.base.ids[place_of(draft, event)]][id_] = event.span
    return found
