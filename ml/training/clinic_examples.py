"""Turns a clinic's labelled recordings into examples, with a bag for every few seconds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ml.acoustic.tracks import Track
from ml.audio.decode import decode
from ml.audio.windows import LONGEST_WINDOW_MS, cut
from ml.fusion.candidate import TRACK_OF_KIND
from ml.training.corpora import Corpus
from ml.training.example import Bag, Example, Style
from ml.training.labelled_folder import LabelledRecording
from ml.types import Analysis, Label, Span, Speaker, Word

# Timed words are grouped to about the length of the public clips, so that scores compare.
BAG_MS = 3000
MARGIN_MS = 200
SHORTEST_EXAMPLE_MS = 400


@dataclass(slots=True)
class _Group:
    span: Span
    indexes: list[int]


def clinic_examples(recordings: Sequence[LabelledRecording]) -> Iterator[Example]:
    for recording in recordings:
        sound, analysis = decode(recording.path), recording.analysis
        tracks = _tracks_by_word(analysis)
        for groups in _pieces(_groups(analysis)):
            start = max(0, groups[0].span.start_ms - MARGIN_MS)
            end = min(sound.duration_ms, max(group.span.end_ms for group in groups) + MARGIN_MS)
            groups = [group for group in groups if group.span.start_ms < end - MARGIN_MS]
            if end - start < SHORTEST_EXAMPLE_MS or not groups:
                continue
            yield Example(
                Corpus.CLINIC,
                Style.PLAIN,
                f"clinic {recording.speaker}",
                recording.fold,
                cut(sound.samples, Span(start, end)).copy(),
                tuple(Word(analysis.words[i].text.lower()) for g in groups for i in g.indexes),
                tuple(_bag(group, tracks, start) for group in groups),
            )


def _groups(analysis: Analysis) -> list[_Group | None]:
    """None stands for another's speech, which no example may hold."""
    groups: list[_Group | None] = []
    for index, word in enumerate(analysis.words):
        span = word.span or analysis.utterance_spans.get(word.utterance)
        last = groups[-1] if groups else None
        if word.speaker is not Speaker.PATIENT or span is None:
            groups.append(None)
        elif last and (last.span == span or (word.span and _goes_on(analysis, last, span))):
            last.span = last.span.cover(span)
            last.indexes.append(index)
        else:
            groups.append(_Group(span, [index]))
    return groups


def _goes_on(analysis: Analysis, group: _Group, span: Span) -> bool:
    in_mid_stutter = analysis.words[group.indexes[-1]].label is not Label.NONE
    return in_mid_stutter or span.start_ms - group.span.start_ms < BAG_MS


def _pieces(groups: list[_Group | None]) -> Iterator[list[_Group]]:
    piece: list[_Group] = []
    for group in [*groups, None]:
        longest = LONGEST_WINDOW_MS - 2 * MARGIN_MS
        if piece and (group is None or group.span.end_ms - piece[0].span.start_ms > longest):
            yield piece
            piece = []
        if group:
            piece.append(group)


def _tracks_by_word(analysis: Analysis) -> dict[int | None, set[Track]]:
    tracks = defaultdict(set)
    for event in analysis.events:
        if event.kind in TRACK_OF_KIND:
            for index in (event.word, *event.extra):
                tracks[index].add(TRACK_OF_KIND[event.kind])
    return tracks


def _bag(group: _Group, tracks: Mapping[int | None, set[Track]], start_ms: int) -> Bag:
    span = Span(max(0, group.span.start_ms - start_ms), group.span.end_ms - start_ms)
    return Bag(span, frozenset(track for at in group.indexes for track in tracks.get(at, ())))
