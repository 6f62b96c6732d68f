"""Plants silences in fluent reading: a long block, a break inside a word, and a long pause."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from ml.audio.windows import SAMPLES_PER_MS, cut, frame_levels
from ml.evaluation.drafts import Draft
from ml.evaluation.whole_scores import RIGHT_LENGTH
from ml.text.lexicon import syllable_count
from ml.training import corpora
from ml.training.dataset import Dataset
from ml.training.example import Example, Style
from ml.training.examples import seeded
from ml.training.forced_alignment import AlignedWord, align
from ml.training.sound_edits import faded, noise_like
from ml.training.synthesiser import PAUSE_MS, PHRASE_END_MS
from ml.types import Event, Kind, Span, Word

READINGS = 30
LONG_MS, BREAK_MS = (4000, 7000), (300, 900)
ROOM_MS = 60
# A pause is planted as an event of the one kind that no silence can be.
PAUSE = Kind.INTERJECTION


def planted_silences(data: Dataset) -> Iterator[Example]:
    """Each example's events are the silences themselves."""
    rows = (row for row in corpora.fluent_readings(data.folder) if row.fold in corpora.FOLDS)
    planted = (_planted(row, data) for row in rows)
    return islice(filter(None, planted), READINGS)


def _planted(row: corpora.Row, data: Dataset) -> Example | None:
    source, rng = row.samples, seeded(data.seed, "silences", row.path.name)
    places = _places(align(source, row.words, data.cache), rng)
    if not places:
        return None
    quietest = int(frame_levels(source, ROOM_MS).argmin()) * ROOM_MS
    room = cut(source, Span(quietest, quietest + ROOM_MS))
    pieces, events, read_ms, added_ms = [], [], 0, 0
    for at_ms, kind in sorted(places):
        length_ms = int(rng.uniform(*(BREAK_MS if kind is Kind.BROKEN_WORD else LONG_MS)))
        silence = noise_like(room, length_ms * SAMPLES_PER_MS, rng)
        pieces += [faded(cut(source, Span(read_ms, at_ms))), silence]
        events.append(Event(kind, None, span=Span(at_ms + added_ms, at_ms + added_ms + length_ms)))
        read_ms, added_ms = at_ms, added_ms + length_ms
    samples = np.concatenate([*pieces, faded(source[read_ms * SAMPLES_PER_MS :])], dtype=np.float32)
    words = tuple(map(Word, row.words))
    return Example(
        row.corpus, Style.PLANTED, row.speaker, row.fold, samples, words, events=tuple(events)
    )


def _places(words: Sequence[AlignedWord], rng: np.random.Generator) -> list[tuple[int, Kind]]:
    """One for each kind, well apart, or none at all."""
    gaps = [Span(a.span.end_ms, b.span.start_ms) for a, b in pairwise(words)]
    long_words = (word.span for word in words if syllable_count(word.text) > 1)
    choices = {
        PAUSE: [gap.middle_ms for gap in gaps if gap.duration_ms >= PHRASE_END_MS],
        Kind.BROKEN_WORD: [span.middle_ms for span in long_words],
        Kind.BLOCK: [gap.end_ms for gap in gaps if gap.duration_ms <= PAUSE_MS],
    }
    places: list[tuple[int, Kind]] = []
    for kind, times in choices.items():
        free = [ms for ms in times if all(abs(ms - taken) > 1000 for taken, _ in places)]
        if not free:
            return []
        places.append((int(rng.choice(free)), kind))
    return places


def silence_scores(drafts: Sequence[Draft]) -> dict[str, int]:
    def found(kind: Kind) -> Iterator[tuple[Span, list[Event]]]:
        for draft in drafts:
            (silence,) = (e.span for e in draft.example.events if e.kind is kind and e.span)
            events = (e for e in draft.analysis.events if e.word is not None)
            yield silence, [e for e in events if e.span and _covers(e.span, silence)]

    def is_timed(event: Event, silence: Span) -> bool:
        share = event.span.duration_ms / silence.duration_ms if event.span else 0
        return event.kind is Kind.BLOCK and RIGHT_LENGTH[0] <= share <= RIGHT_LENGTH[1]

    breaks = [{event.kind for event in events} for _, events in found(Kind.BROKEN_WORD)]
    return {
        "of_each_kind": len(drafts),
        "long_blocks_timed": sum(any(is_timed(e, s) for e in es) for s, es in found(Kind.BLOCK)),
        "long_pauses_flagged": sum(bool(events) for _, events in found(PAUSE)),
        "breaks_flagged": sum(map(bool, breaks)),
        "breaks_called_broken_words": sum(Kind.BROKEN_WORD in kinds for kinds in breaks),
    }


def _covers(span: Span, silence: Span) -> bool:
    return 2 * span.overlap_ms(silence) > silence.duration_ms
