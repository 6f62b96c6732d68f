"""Makes the demo recording."""

import re
from pathlib import Path

import av
import numpy as np

from ml.audio.decode import SAMPLE_RATE
from ml.text.spoken import spoken_words
from ml.training.cache import Cache
from ml.training.forced_alignment import align
from ml.training.synthesiser import plant
from ml.training.voices import DEMO_VOICE, speak
from ml.types import Kind

# A word is followed by the kind of stutter to plant on it.
SCRIPT = (
    "Last summer[prolongation] my brother and I decided to build[sound_repetition] a small boat.",
    "We[word_repetition] had never made anything like it before, um, so we borrowed a book from "
    "the library.",
    "The first job was to find enough wood, and that took[block] nearly a month.",
    "A neighbour gave us some old planks[sound_repetition] from behind her garage.",
    "Every Saturday we measured, cut and sanded until it[phrase_repetition] was too dark to see.",
    "My brother wanted to paint it yellow, but[word_repetition] I thought that green would look "
    "better on the water.",
    "In the end we carried it down to the river on a beautiful[part_word_repetition] morning in "
    "September.",
    "It floated[prolongation] for about twenty minutes, uh, and then the water began to come in.",
    "Our mother took a photograph[sound_repetition] of us standing in the mud.",
    "It is hanging in the kitchen now, where everybody can see it.",
    "We laughed all the way home, and we are already planning[block] another one for next year.",
)
BITS_PER_SECOND = 24_000


def make_demo(target: Path, cache: Cache, rng: np.random.Generator) -> None:
    sentences = []
    for line in SCRIPT:
        text = re.sub(r"\[\w+\]", "", line)
        plan = {
            n: Kind(m[1])
            for n, word in enumerate(line.split())
            if (m := re.search(r"\[(\w+)", word))
        }
        samples = speak(text, DEMO_VOICE, cache)
        sentences.append(
            plant(samples, align(samples, spoken_words(text), cache), plan, rng).samples
        )
    frame = av.AudioFrame.from_ndarray(np.concatenate(sentences)[None], "flt", "mono")
    frame.sample_rate = SAMPLE_RATE
    with av.open(target, "w", format="ogg") as file:
        stream = file.add_stream("libopus", SAMPLE_RATE, layout="mono", bit_rate=BITS_PER_SECOND)
        assert isinstance(stream, av.AudioStream)
        file.mux([*stream.encode(frame), *stream.encode(None)])
