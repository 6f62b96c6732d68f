"""A draft from words and made-up head scores."""

from dataclasses import replace

import numpy as np

from ml.acoustic.hearing import SILENT, Hearing
from ml.acoustic.tracks import LABELLED_TRACKS, Track
from ml.asr.encoder import FRAME_MS
from ml.asr.phones import SYMBOLS
from ml.asr.recogniser import HeardWord
from ml.fusion.assembly import assemble
from ml.fusion.proposals import plain_words, propose
from ml.options import ModelSet
from ml.tagging import load_tagger
from ml.training.fusion import UNTRAINED
from ml.types import Span

FUSION = dict.fromkeys(LABELLED_TRACKS, UNTRAINED)


def draft(words, *rises, vowels_ms=(), voices=()):
    phones = np.full((3000, len(SYMBOLS)), SILENT)
    phones[[ms // FRAME_MS for ms in vowels_ms], SYMBOLS["AY"]] = 0
    tracks = np.full((1500, len(Track)), -6, np.float32)
    for track, start_ms, end_ms, score in rises:
        tracks[start_ms // 40 : end_ms // 40, track] = score
    heard = tuple(HeardWord(text, Span(start, end), 0.9, 0.9) for text, start, end in words)
    hearing = Hearing(heard, tracks, phones, (Span(0, 60_000),), 1.0)
    said = plain_words(heard)
    said[: len(voices)] = (replace(w, voice=v) for w, v in zip(said, voices, strict=False))
    return assemble(said, propose(hearing, load_tagger(ModelSet.FULL.folder)), FUSION)
