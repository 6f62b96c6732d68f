"""Pins a transcript to its recording, so that only short stretches are left to be searched."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz.distance import LCSseq

from ml.asr.recogniser import HeardWord
from ml.counting.message import is_whole
from ml.text.lexicon import FILLERS, pronounce
from ml.types import Analysis, Span, Word

# Fewer words in a row match by chance, and so may a few more if no other run keeps step.
SHORTEST_RUN = 3
SURE_RUN = 6
STEP_WORDS = 15
# Bullets are set by hand.
BULLET_MARGIN_MS = 300


@dataclass(frozen=True, slots=True)
class Anchor:
    heard: HeardWord
    # With a matched neighbour on each side. At a run's edge it could be another production.
    is_firm: bool


@dataclass(frozen=True, slots=True)
class Stretch:
    """Words that must lie within a span."""

    indexes: range
    span: Span


def find_anchors(words: Sequence[Word], heard: Sequence[HeardWord]) -> dict[int, Anchor]:
    """The words that the recogniser also heard, in runs, by their index."""
    ours = [at for at, w in enumerate(words) if is_whole(w) and w.text.lower() not in FILLERS]
    theirs = [at for at, word in enumerate(heard) if word.text not in FILLERS]
    # The best match as a whole, so that a passage read five times is matched reading by reading.
    matches = LCSseq.editops(
        _runs([words[at].text for at in ours]), _runs([heard[at].text for at in theirs])
    )
    blocks = matches.as_matching_blocks()[:-1]
    pairs: dict[int, int] = {}
    last = (-1, -1)
    for number, (a, b, size) in enumerate(blocks):
        neighbours = [*blocks[max(0, number - 1) : number], *blocks[number + 1 : number + 2]]
        in_step = any(abs(other.b - other.a - (b - a)) <= STEP_WORDS for other in neighbours)
        length = size + SHORTEST_RUN - 1
        if in_step or length >= min(SURE_RUN, len(ours)):
            for pair in zip(ours[a : a + length], theirs[b : b + length], strict=True):
                if pair[0] > last[0] and pair[1] > last[1]:
                    pairs[pair[0]], last = pair[1], pair
    return {
        at: Anchor(heard[to], (pairs.get(at - 1), pairs.get(at + 1)) == (to - 1, to + 1))
        for at, to in pairs.items()
    }


def _runs(texts: Sequence[str]) -> list[str]:
    """By sound, so that "there" matches "their"."""
    sounds = [" ".join(pronounce(text)) for text in texts]
    return ["|".join(sounds[at : at + SHORTEST_RUN]) for at in range(len(texts) - SHORTEST_RUN + 1)]


def bullets_agree(analysis: Analysis, anchors: Mapping[int, Anchor]) -> bool:
    """False where, say, the recording was trimmed after it was transcribed."""
    inside = [
        _widened(bullet, analysis).overlap_ms(anchor.heard.span) > 0
        for index, anchor in anchors.items()
        if (bullet := analysis.utterance_spans.get(analysis.words[index].utterance))
    ]
    return 2 * sum(inside) >= len(inside)


def stretches(analysis: Analysis, anchors: Mapping[int, Anchor]) -> Iterator[Stretch]:
    """What lies between the firm anchors, kept within its bullet where it has one."""
    words, bullets = analysis.words, analysis.utterance_spans
    firm = {index: anchor.heard.span for index, anchor in anchors.items() if anchor.is_firm}

    def bullet_at(index: int) -> Span | None:
        return bullets.get(words[index].utterance) if 0 <= index < len(words) else None

    for (is_firm, bullet), run in groupby(range(len(words)), lambda i: (i in firm, bullet_at(i))):
        if is_firm:
            continue
        indexes = list(run)
        before, after = indexes[0] - 1, indexes[-1] + 1
        if bullet is None:
            earlier, later = bullet_at(before), bullet_at(after)
            end = later.start_ms if later else analysis.duration_ms or 0
            bullet = Span(earlier.end_ms if earlier else 0, end)
        within = _widened(bullet, analysis)
        start = max(within.start_ms, firm[before].end_ms) if before in firm else within.start_ms
        end = min(within.end_ms, firm[after].start_ms) if after in firm else within.end_ms
        yield Stretch(range(before + 1, after), Span(start, max(start, end)))


def _widened(bullet: Span, analysis: Analysis) -> Span:
    end = min(analysis.duration_ms or 0, bullet.end_ms + BULLET_MARGIN_MS)
    return Span(max(0, bullet.start_ms - BULLET_MARGIN_MS), end)
