"""Synthetic speech from piper's voices."""

import gzip
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.signal import resample_poly

from ml.audio.decode import SAMPLE_RATE
from ml.models.downloads import fetch_model
from ml.text.lexicon import is_known
from ml.text.spoken import spoken_words
from ml.training.cache import Cache

REPOSITORY = "rhasspy/piper-voices"
# Never trained on, so that the demo shows what the models do with a voice new to them.
DEMO_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium"
# With the number of sentences that each says. The second is slow to run.
TRAINING_VOICES = {
    "en/en_US/john/medium/en_US-john-medium": 110,
    "en/en_GB/cori/high/en_GB-cori-high": 16,
}
SENTENCE_WORDS = range(8, 19)
SENTENCES_TRIED = 1300


@cache
def _load(voice: str) -> Any:
    import onnxruntime
    from piper import PiperVoice

    onnxruntime.set_seed(0)
    folder = fetch_model(REPOSITORY, (f"{voice}.onnx", f"{voice}.onnx.json"))
    return PiperVoice.load(folder / f"{voice}.onnx")


def speak(text: str, voice: str, store: Cache) -> np.ndarray:
    def synthesise() -> np.ndarray:
        chunks = list(_load(voice).synthesize(text))
        rest = np.zeros(chunks[0].sample_rate // 4)
        sound = np.concatenate(
            [part for chunk in chunks for part in (rest, chunk.audio_float_array, rest)]
        )
        return 0.5 * resample_poly(sound, SAMPLE_RATE, chunks[0].sample_rate).astype(np.float32)

    return store.array("voices", [voice.encode(), text.encode()], synthesise)


def hesitant_sentences(data: Path, count: int, rng: np.random.Generator) -> list[str]:
    """Treebank sentences with fillers put in, which no openly licensed recording here has."""
    treebank = data / "treebanks" / "ewt.conllu.gz"
    if not treebank.exists():
        return []
    with gzip.open(treebank, "rt", encoding="utf-8") as file:
        texts = [line.removeprefix("# text = ") for line in file if line.startswith("# text = ")]
    sentences = []
    for text in map(str, rng.choice(texts, size=SENTENCES_TRIED)):
        words = spoken_words(text)
        if len(words) in SENTENCE_WORDS and all(map(is_known, words)):
            for _ in range(rng.choice([0, 1, 1, 2])):
                place = int(rng.integers(len(words)))
                words.insert(place, str(rng.choice([", um,", ", uh,", "um,", "uh"])))
            sentences.append(" ".join(words).replace(" ,", ",").strip(", ") + ".")
    return sentences[:count]
