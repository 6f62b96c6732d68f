"""What is measured of one piece of speech, against the words that it should hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from ml.asr.encoder import FRAME_MS
from ml.asr.graph import BLANK, Graph, Visit
from ml.asr.phones import symbols_of
from ml.asr.recogniser import Window
from ml.asr.timing import word_spans
from ml.grading.prosody import melody
from ml.text.lexicon import syllable_count
from ml.text.word_classes import FUNCTION_WORDS
from ml.types import Span

# The usual least silence that is heard as a pause, and as a long one.
PAUSE_SECONDS, LONG_PAUSE_SECONDS = 0.15, 0.5


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    # Rate, pauses, pitch and loudness, which hardly depend on the words being the right ones.
    delivery: np.ndarray
    # How well the sound bears the words out, by the phone model and by the decoder.
    agreement: np.ndarray
    # The mean and spread of the encoder's states.
    states: np.ndarray
    # A row for each word. Its times are its start and end in the recording, in milliseconds.
    word_measures: np.ndarray
    word_states: np.ndarray
    word_times: np.ndarray


def gather(
    window: Window, words: Sequence[str], phones: np.ndarray, expected: np.ndarray
) -> Evidence:
    """`phones` are the phone model's scores, and `expected` is from `Listener.expect`."""
    visits = _aligned(words, phones)
    cores = [Span(visit.onsets[0] * FRAME_MS, visit.end * FRAME_MS) for visit in visits]
    times = np.array([(s.start_ms, s.end_ms) for s in word_spans(window.samples, cores)])
    sounds = np.array([(n, symbol) for n, word in enumerate(words) for symbol in symbols_of(word)])
    onsets = np.array([onset for visit in visits for onset in visit.onsets])
    # Goodness of pronunciation: how far each sound's log probability is behind the best.
    astray = np.log1p(phones[onsets].max(1) - phones[onsets, sounds[:, 1]])
    steps = np.log1p(np.diff(onsets, append=times[-1, 1] // FRAME_MS).clip(min=0))
    by_word = np.column_stack(
        [
            np.log1p(np.abs(expected[:-1])),
            [
                _word_measures(visit, astray[sounds[:, 0] == n], times[n], phones)
                for n, visit in enumerate(visits)
            ],
        ]
    )
    beside = np.pad(by_word, ((1, 1), (0, 0)), mode="edge")
    shapes = [(np.log(len(symbols_of(word))), word in FUNCTION_WORDS) for word in words]
    delivery = {**_timing(words, times / 1000, steps), **melody(window.samples)}
    whole = [*_phone_errors(sounds[:, 1].tolist(), phones), np.log1p(abs(expected[-1, 0]))]
    states = window.states.flatten(1).float().numpy()
    frames = [slice(first, last + 1) for first, last in times // FRAME_MS]
    return Evidence(
        delivery=np.array(list(delivery.values())),
        agreement=np.array([*whole, *by_word.mean(0), *by_word.std(0)]),
        states=np.concatenate([states.mean(0), states.std(0)]).astype(np.float16),
        word_measures=np.column_stack([by_word, (beside[:-2] + beside[2:]) / 2, shapes]),
        word_states=np.array([states[each].mean(0) for each in frames], np.float16),
        word_times=times + window.span.start_ms,
    )


def _aligned(words: Sequence[str], phones: np.ndarray) -> list[Visit[str]]:
    graph: Graph[str] = Graph()
    last = graph.start
    for word in words:
        node = graph.add(word, symbols_of(word))
        graph.link(last, node)
        last = node
    return graph.best_path(phones, [(last, 0.0)]) or _spread(words, len(phones))


def _spread(words: Sequence[str], frames: int) -> list[Visit[str]]:
    """For a sound too short to hold the words: each gets its share, and no support."""
    starts = np.linspace(0, frames - 1, len(words), endpoint=False).astype(int).tolist()
    return [
        Visit(word, (start,) * len(symbols_of(word)), start, 0.0)
        for word, start in zip(words, starts, strict=True)
    ]


def _decoded(phones: np.ndarray) -> list[int]:
    best = phones.argmax(1)
    return best[(best != BLANK) & (np.diff(best, prepend=BLANK) != 0)].tolist()


def _word_measures(
    visit: Visit[str], astray: np.ndarray, times: np.ndarray, phones: np.ndarray
) -> list[float]:
    first, last = times // FRAME_MS
    decoded = _decoded(phones[first : last + 1])
    errors = Levenshtein.normalized_distance(symbols_of(visit.token), decoded)
    pace = np.log((last + 1 - first) / len(astray))
    return [astray.mean(), astray.max(), visit.support, errors, pace]


def _phone_errors(wanted: Sequence[int], phones: np.ndarray) -> list[float]:
    """The share of sounds that are wrong, how many there are for each wanted, and their doubt."""
    decoded = _decoded(phones)
    return [
        Levenshtein.normalized_distance(wanted, decoded),
        np.log((len(decoded) + 1) / (len(wanted) + 1)),
        np.log1p(-phones.max(1).sum() / (len(decoded) + 1)),
    ]


def _timing(words: Sequence[str], seconds: np.ndarray, steps: np.ndarray) -> dict[str, float]:
    """`steps` are the logarithms of the times from each sound to the next."""
    syllables = sum(map(syllable_count, words))
    lengths = np.diff(seconds)[:, 0] + FRAME_MS / 1000
    gaps = np.append(seconds[1:, 0] - seconds[:-1, 1], 0).clip(min=0)
    whole = lengths.sum() + gaps.sum()
    return {
        "words": np.log(len(words)),
        "duration": np.log(whole),
        "speaking rate": np.log(syllables / whole),
        "articulation rate": np.log(syllables / lengths.sum()),
        "paused share": gaps.sum() / whole,
        "pauses a word": np.mean(gaps > PAUSE_SECONDS),
        "long pauses a word": np.mean(gaps > LONG_PAUSE_SECONDS),
        "longest pause": np.log(gaps.max() + PAUSE_SECONDS),
        "run length": np.log(syllables / (1 + np.sum(gaps > PAUSE_SECONDS))),
        "usual sound length": np.median(steps),
        "spread of sound lengths": steps.std(),
        "longest sound": steps.max(),
    }
