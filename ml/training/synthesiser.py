"""Plants stutters in fluent speech, and knows exactly where and what they are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ml.acoustic.tracks import Track
from ml.audio.windows import SAMPLES_PER_MS, cut, frame_levels
from ml.text.lexicon import (
    FILLERS,
    VOWELS,
    onset_fragment,
    pronounce,
    syllable_count,
    syllable_fragment,
)
from ml.training.example import Mark
from ml.training.forced_alignment import AlignedWord, letters_of
from ml.training.sound_edits import faded, noise_like, sped_up, stretched
from ml.types import Event, Kind, Span, Word

KIND_SHARES = {
    Kind.SOUND_REPETITION: 3.0,
    Kind.PART_WORD_REPETITION: 4.0,  # high, since few words are long enough
    Kind.WORD_REPETITION: 2.0,
    Kind.PHRASE_REPETITION: 0.8,
    Kind.PROLONGATION: 3.0,
    Kind.BLOCK: 2.5,
}
UNIT_SHARES = (0.42, 0.3, 0.17, 0.06, 0.02, 0.01, 0.01, 0.01)
HISSES = frozenset(("S", "SH", "F", "TH", "HH"))
HOLDABLE = HISSES | VOWELS | {"M", "N", "L", "R", "W", "Y", "V", "Z"}
# A gap longer than this is the speaker's own pause, where silence is not a block.
PAUSE_MS = 120
PHRASE_END_MS = 280
ATTEMPT_MARK_MS = 80
# Fluent words are cut out and put back this often, or a model would learn to hear the splice.
FLUENT_SPLICE_SHARE = 0.25
LONG_PAUSE_SHARE = 0.35


@dataclass(frozen=True, slots=True, eq=False)
class Planted:
    samples: np.ndarray
    words: tuple[Word, ...]
    events: tuple[Event, ...]
    marks: tuple[Mark, ...]


def can_plant(kind: Kind, words: Sequence[AlignedWord], index: int) -> bool:
    word = words[index]
    if word.text in FILLERS or word.span.duration_ms < 80:
        return False
    match kind:
        case Kind.SOUND_REPETITION:
            return word.span.duration_ms >= 160 and len(pronounce(word.text)) > 1
        case Kind.PART_WORD_REPETITION:
            return syllable_count(word.text) > 1 and word.span.duration_ms >= 300
        case Kind.PHRASE_REPETITION:
            return index + 1 < len(words) and _runs_on(word, words[index + 1])
        case Kind.PROLONGATION:
            return pronounce(word.text)[0] in HOLDABLE
        case Kind.BLOCK:
            return index > 0 and _runs_on(words[index - 1], word)
    return True


def _runs_on(word: AlignedWord, following: AlignedWord) -> bool:
    has_filler = word.text in FILLERS or following.text in FILLERS
    return following.span.start_ms - word.span.end_ms <= PAUSE_MS and not has_filler


def choose_stutters(
    words: Sequence[AlignedWord], per_syllable: float, rng: np.random.Generator
) -> dict[int, Kind]:
    """Kinds by word index, at about the given rate and never on neighbouring words."""
    wanted = max(1, round(per_syllable * sum(syllable_count(word.text) for word in words)))
    plan: dict[int, Kind] = {}
    taken: set[int] = set()
    for index in map(int, rng.permutation(len(words))):
        kinds = [kind for kind in KIND_SHARES if can_plant(kind, words, index)]
        if len(plan) == wanted or not kinds:
            continue
        shares = np.array([KIND_SHARES[kind] for kind in kinds])
        kind = kinds[rng.choice(len(kinds), p=shares / shares.sum())]
        covered = {index, index + 1} if kind is Kind.PHRASE_REPETITION else {index}
        if not covered & taken:
            plan[index] = kind
            taken |= {index - 1, *covered, max(covered) + 1}
    return plan


def plant(
    samples: np.ndarray,
    words: Sequence[AlignedWord],
    plan: Mapping[int, Kind],
    rng: np.random.Generator,
) -> Planted:
    tape = Tape(samples, rng)
    for index, word in enumerate(words):
        tape.copy_gap(word.span.start_ms, is_inside=index > 0)
        match plan.get(index):
            case Kind.SOUND_REPETITION | Kind.PART_WORD_REPETITION as kind:
                tape.repeat_part(word, kind)
            case Kind.WORD_REPETITION:
                tape.repeat_words([word])
            case Kind.PHRASE_REPETITION:
                tape.repeat_words(words[index : index + 2])
            case Kind.PROLONGATION:
                tape.prolong(word)
            case Kind.BLOCK:
                tape.block(word)
            case _:
                tape.say_fluently(word)
    tape.copy_gap(len(samples) // SAMPLES_PER_MS, is_inside=False)
    return tape.finish()


class Tape:
    """The new recording, written from start to end."""

    def __init__(self, source: np.ndarray, rng: np.random.Generator) -> None:
        self.source, self.rng = source, rng
        self.read_ms = self.now_ms = 0
        self.pieces: list[np.ndarray] = []
        self.words: list[Word] = []
        self.events: list[Event] = []
        self.marks: list[Mark] = []
        quietest = int(frame_levels(source, 60).argmin()) * 60
        self.room = cut(source, Span(quietest, quietest + 60))
        self.is_gated = rng.random() < 0.25  # many phones write silence as zeros

    def finish(self) -> Planted:
        samples = np.concatenate(self.pieces).astype(np.float32)
        return Planted(samples, tuple(self.words), tuple(self.events), tuple(self.marks))

    def copy_gap(self, until_ms: int, is_inside: bool) -> None:
        gap = cut(self.source, Span(self.read_ms, until_ms))
        is_phrase_end = is_inside and until_ms - self.read_ms >= PHRASE_END_MS
        if is_phrase_end and self.rng.random() < LONG_PAUSE_SHARE:
            self._write(gap[: len(gap) // 2])
            self._rest(200, 2400)
            gap = gap[len(gap) // 2 :]
        self._write(gap)

    def say_fluently(self, word: AlignedWord) -> None:
        sound = cut(self.source, word.span)
        if self.rng.random() < FLUENT_SPLICE_SHARE:
            if self.rng.random() < 0.3:
                self._rest(20, 110)
            sound = self._varied(sound)
        span = self._say(word, sound)
        if word.text in FILLERS:
            index = len(self.words) - 1
            self.events.append(Event(Kind.INTERJECTION, index, extra=(index,), span=span))
            self.marks.append(Mark(Track.INTERJECTION, span))

    def repeat_part(self, word: AlignedWord, kind: Kind) -> None:
        is_syllable = kind is Kind.PART_WORD_REPETITION
        length = first_syllable_ms(word) if is_syllable else self._onset_ms(word)
        text = syllable_fragment(word.text) if is_syllable else onset_fragment(word.text)
        start, first, units = self.now_ms, len(self.words), self._units()
        pace = self.rng.uniform(40, 220)
        for _ in range(units):
            end = word.span.start_ms + round(length * self.rng.uniform(0.9, 1.1))
            sound = self._varied(cut(self.source, Span(word.span.start_ms, end)))
            span = self._write(faded(sound, out_ms=int(self.rng.integers(5, 30))))
            self.words.append(Word(text, span=span))
            self.marks.append(
                Mark(Track.ATTEMPT, Span(span.start_ms, span.start_ms + ATTEMPT_MARK_MS))
            )
            self._rest(0.6 * pace, 1.4 * pace)
        stuck = Span(start, self.now_ms + ATTEMPT_MARK_MS)
        self.marks.append(Mark(Track.SOUND_REPETITION, stuck))
        if is_syllable:
            self.marks.append(Mark(Track.WHOLE_SYLLABLE, stuck))
        self._release(word, kind, start, units, extra_from=first)

    def repeat_words(self, words: Sequence[AlignedWord]) -> None:
        kind = Kind.WORD_REPETITION if len(words) == 1 else Kind.PHRASE_REPETITION
        units = self._units() if len(words) == 1 else int(self.rng.choice([1, 1, 1, 2]))
        start, first, pace = self.now_ms, len(self.words), self.rng.uniform(30, 280)
        for _ in range(units):
            speed = self.rng.uniform(0.93, 1.07)
            for word in words:
                sound = self._varied(cut(self.source, word.span), speed)
                self.words.append(Word(word.text, span=self._write(sound)))
            self._rest(0.6 * pace, 1.4 * pace)
        self._release(words[0], kind, start, units, extra_from=first)
        self.marks.append(Mark(Track.WORD_REPETITION, Span(start, self.now_ms)))

    def prolong(self, word: AlignedWord) -> None:
        sound = cut(self.source, word.span)
        first_sound_ms = (word.letters_ms[1:] or (word.span.end_ms,))[0] - word.span.start_ms
        end_ms = int(np.clip(first_sound_ms * self.rng.uniform(0.7, 1), 50, 140))
        begin, end = end_ms * SAMPLES_PER_MS // 5, end_ms * SAMPLES_PER_MS
        length = int(self.rng.triangular(380, 600, 1700)) * SAMPLES_PER_MS
        if pronounce(word.text)[0] in HISSES and self.rng.random() < 0.6:
            held = noise_like(sound[begin:end], length, self.rng)
        else:
            held = stretched(sound[begin:end], length, int(self.rng.choice([20, 24, 30, 40])))
        swell = np.interp(np.linspace(0, 3, length), range(4), self.rng.uniform(0.75, 1.2, 4))
        span = self._say(
            word, np.concatenate([sound[:begin], faded(held * swell, 2, 2), sound[end:]])
        )
        self.events.append(Event(Kind.PROLONGATION, len(self.words) - 1, span=span))
        held_until = span.start_ms + (begin + length) // SAMPLES_PER_MS
        self.marks.append(Mark(Track.PROLONGATION, Span(span.start_ms, held_until)))

    def block(self, word: AlignedWord) -> None:
        start = self.now_ms
        if self.rng.random() < 0.25:  # the first instant of the word escapes
            escape = cut(self.source, Span(word.span.start_ms, word.span.start_ms + 30))
            self._write(faded(escape) * self.rng.uniform(0.1, 0.5))
        self._rest(450, self.rng.choice([900, 1300, 2200]))
        self.marks.append(Mark(Track.BLOCK, Span(start, self.now_ms + 40)))
        self._release(word, Kind.BLOCK, start, 1, extra_from=len(self.words))

    def _release(
        self, word: AlignedWord, kind: Kind, start_ms: int, units: int, extra_from: int
    ) -> None:
        index = len(self.words)
        end_ms = self._say(word, faded(cut(self.source, word.span), out_ms=1)).end_ms
        extra = tuple(range(extra_from, index))
        self.events.append(Event(kind, index, units, extra, Span(start_ms, end_ms)))

    def _say(self, word: AlignedWord, sound: np.ndarray) -> Span:
        span = self._write(sound)
        self.words.append(Word(word.text, span=span))
        self.read_ms = word.span.end_ms
        return span

    def _write(self, sound: np.ndarray) -> Span:
        length_ms = len(sound) // SAMPLES_PER_MS
        self.pieces.append(sound[: length_ms * SAMPLES_PER_MS])
        self.now_ms += length_ms
        return Span(self.now_ms - length_ms, self.now_ms)

    def _rest(self, shortest_ms: float, longest_ms: float) -> None:
        length = int(self.rng.uniform(shortest_ms, longest_ms)) * SAMPLES_PER_MS
        if self.pieces:
            self.pieces[-1] = faded(self.pieces[-1], in_ms=1)
        self._write(np.zeros(length) if self.is_gated else noise_like(self.room, length, self.rng))

    def _varied(self, sound: np.ndarray, speed: float | None = None) -> np.ndarray:
        sound = sped_up(sound, speed or self.rng.uniform(0.93, 1.07))
        if self.rng.random() < 0.3:
            sound = stretched(sound, int(len(sound) * self.rng.uniform(0.95, 1.3)), grain_ms=20)
        return faded(sound) * 10 ** (self.rng.uniform(-4, 2) / 20)

    def _units(self) -> int:
        return 1 + int(self.rng.choice(len(UNIT_SHARES), p=UNIT_SHARES))

    def _onset_ms(self, word: AlignedWord) -> int:
        """The first consonants and perhaps a little of the vowel."""
        length = vowel_ms(word) - word.span.start_ms + self.rng.uniform(-10, 50)
        return int(np.clip(length, 65, max(70, min(190, 0.7 * first_syllable_ms(word)))))


def vowel_ms(word: AlignedWord) -> int:
    """When the word's first vowel is heard."""
    vowel = re.search("[aeiou]|(?<=.)y|$", letters_of(word.text))
    return word.letters_ms[min(vowel.start() if vowel else 0, len(word.letters_ms) - 1)]


def first_syllable_ms(word: AlignedWord) -> int:
    whole = word.span.duration_ms
    if syllable_count(word.text) == 1:
        return whole
    second = re.match("[^aeiouy]*[aeiouy]+[^aeiouy]*?(?=[^aeiouy][aeiouy])", letters_of(word.text))
    length = word.letters_ms[second.end()] - word.span.start_ms if second else whole // 2
    return int(np.clip(length, 150, 0.65 * whole))
