"""Labels for the stuttering clips, from their two transcripts and their clip labels.

The intended transcript often keeps a repetition or filler that the clip's label reports, so a
pattern in the verbatim words counts where either source vouches for it.
"""

from dataclasses import dataclass
from pathlib import Path

from rapidfuzz.distance import Indel

from ml.counting.labels import labels_for
from ml.formats.spelling import fragment_kind, is_filler, stands_alone
from ml.tagging.repeats import Repeat, find_repeats
from ml.tagging.verdicts import MARKERS
from ml.training.corpora import CONTRACTIONS, Corpus, read_rows
from ml.training.text.examples import Example
from ml.types import Event, Kind


@dataclass(frozen=True, slots=True)
class Clip:
    file: str
    speaker: str
    fold: str
    example: Example


def stuttering_examples(data: Path) -> list[Clip]:
    return [
        Clip(row["file"], row["speaker"], row["fold"], label_clip(row))
        for row in read_rows(data / Corpus.STUTTERING / "clips.csv")
        if row["verbatim"].strip()
    ]


def label_clip(row: dict[str, str]) -> Example:
    tokens, intended = (
        [CONTRACTIONS.get(word, word) for word in row[column].split()]
        for column in ("verbatim", "intended")
    )
    dropped = {edit.src_pos for edit in Indel.editops(tokens, intended) if edit.tag == "delete"}
    events = _interjections(tokens, dropped, row["interjection"] == "1")
    places = [at for at in range(len(tokens)) if not any(at in event.extra for event in events)]

    word = None
    for at in reversed(places):
        token = tokens[at]
        is_start = word is not None and token != tokens[word] and tokens[word].startswith(token)
        is_heard = row["sound_repetition"] == "1" and (at in dropped or not stands_alone(token))
        if word is not None and is_start and is_heard:
            events.append(Event(fragment_kind([token], tokens[word]), word, extra=(at,)))
        else:
            word = at

    def vouched_for(repeat: Repeat) -> Event | None:
        is_dropped = any(dropped.issuperset(copy) for copy in repeat.copies)
        return repeat.event if is_dropped or row["word_repetition"] == "1" else None

    places = [at for at in places if not any(at in event.extra for event in events)]
    events += find_repeats(tokens, places, vouched_for)
    return Example(tuple(tokens), tuple(labels_for(len(tokens), events)))


def _interjections(tokens: list[str], dropped: set[int], is_labelled: bool) -> list[Event]:
    found = [(at,) for at, token in enumerate(tokens) if is_filler(token)]
    needs_one = is_labelled and not found
    events = [Event(Kind.INTERJECTION, extra[0], extra=extra) for extra in found]
    for start in range(len(tokens)):
        for marker in MARKERS:
            extra = tuple(range(start, start + len(marker)))
            is_marker = tuple(tokens[start : start + len(marker)]) == marker
            if is_marker and (needs_one or dropped.issuperset(extra)):
                events.append(Event(Kind.INTERJECTION, start, extra=extra))
    return events
