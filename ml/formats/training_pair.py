"""A recording and its labels, made fit to leave a clinic: only the patient's counted speech."""

import wave
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import IO

from ml.counting.speaking_time import LONGEST_PAUSE_MS
from ml.counting.voices import patient_only, place_of, span_of
from ml.formats.exports import textgrid_bytes
from ml.types import UNINTELLIGIBLE, Analysis, Span, Speaker

# Kept on each side of the patient's speech, since a word's edges are not exact.
MARGIN_MS = 200
# A word or two that a clinician typed in lie near their neighbours. More could be anywhere.
MOST_UNTIMED_WORDS = 3
_BLOCK_BYTES = 2**20


def labelled_part(analysis: Analysis) -> Analysis:
    """With the text of every word that is not to be learnt from taken out."""
    words = []
    for is_timed, group in groupby(analysis.words, lambda word: word.span is not None):
        run = list(group)
        is_placed = is_timed or len(run) <= MOST_UNTIMED_WORDS
        words += [
            word
            if is_placed and word.speaker is Speaker.PATIENT
            else replace(word, text=UNINTELLIGIBLE, speaker=Speaker.OTHER, syllables=None)
            for word in run
        ]
    return patient_only(replace(analysis, words=tuple(words)))


def labels(analysis: Analysis) -> bytes:
    return textgrid_bytes(labelled_part(analysis))


def audible(analysis: Analysis) -> list[Span]:
    """The patient's turns, less every moment at which something else may have been said."""
    analysis = labelled_part(analysis)
    spans = [[word.span] if word.span else [] for word in analysis.words]
    for event in analysis.events:
        if event.span and spans:
            spans[place_of(analysis, event)].append(event.span)
    kept: list[Span] = []
    for speaker, group in groupby(range(len(spans)), lambda at: analysis.words[at].speaker):
        turn = list(group)
        if speaker is Speaker.PATIENT and (own := sorted(s for at in turn for s in spans[at])):
            stretches = _joined(own, LONGEST_PAUSE_MS)
            # Next to another's words, whose times may be loose or unknown, there is no margin.
            start = own[0].start_ms if turn[0] else 0
            end = stretches[-1].end_ms + (MARGIN_MS if turn[-1] == len(spans) - 1 else 0)
            kept += [
                Span(max(start, each.start_ms - MARGIN_MS), min(end, each.end_ms + MARGIN_MS))
                for each in stretches
            ]
    others = groupby(analysis.words, lambda word: word.speaker)
    barred = [span_of(list(turn)) for speaker, turn in others if speaker is Speaker.OTHER]
    return list(_without(_joined(sorted(kept)), _joined(sorted(filter(None, barred)))))


def _joined(spans: Sequence[Span], gap_ms: int = 0) -> list[Span]:
    joined: list[Span] = []
    for span in spans:
        is_near = joined and span.start_ms - joined[-1].end_ms <= gap_ms
        joined.append(joined.pop().cover(span) if is_near else span)
    return joined


def _without(spans: Sequence[Span], barred: Sequence[Span]) -> Iterator[Span]:
    waiting = list(reversed(barred))
    for span in spans:
        start = span.start_ms
        while waiting and waiting[-1].start_ms < span.end_ms:
            if waiting[-1].start_ms > start:
                yield Span(start, waiting[-1].start_ms)
            start = max(start, waiting[-1].end_ms)
            if waiting[-1].end_ms > span.end_ms:
                break
            waiting.pop()
        if start < span.end_ms:
            yield Span(start, span.end_ms)


def silenced(playback: IO[bytes], kept: Sequence[Span]) -> Iterator[bytes]:
    """The WAV that Hearken made for playing, which has no tags, silent outside these spans."""
    with wave.open(playback) as sound:
        header_size, width = playback.tell(), sound.getsampwidth()
        bytes_per_ms, size = sound.getframerate() * width // 1000, sound.getnframes() * width
    playback.seek(0)
    yield playback.read(header_size)
    edges = [min(size, ms * bytes_per_ms) for span in kept for ms in (span.start_ms, span.end_ms)]
    position = 0
    for number, edge in enumerate([*edges, size]):
        while position < edge:
            length = min(_BLOCK_BYTES, edge - position)
            block = playback.read(length)
            yield block if number % 2 else bytes(length)
            position += length
