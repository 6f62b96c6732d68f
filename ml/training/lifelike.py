"""Plants stutters as untidy as real ones, among the pauses, fillers and breaths of free talk.

A head that meets only tidy stutters learns their loud, identical copies, and takes any pause for
a block. These teach the heads alone, since many of their attempts are too slight to spell.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy import signal

from ml.acoustic.tracks import Track
from ml.audio.decode import SAMPLE_RATE
from ml.audio.windows import SAMPLES_PER_MS, cut, frame_levels
from ml.text.lexicon import FILLERS, VOWELS, onset_fragment, pronounce, syllable_count
from ml.training.example import Mark
from ml.training.forced_alignment import AlignedWord
from ml.training.sound_edits import (
    coloured,
    creaky,
    faded,
    noise_like,
    sped_up,
    stretched,
    swelling,
    wavering,
)
from ml.training.synthesiser import (
    ATTEMPT_MARK_MS,
    HISSES,
    HOLDABLE,
    PAUSE_MS,
    Planted,
    Tape,
    first_syllable_ms,
    vowel_ms,
)
from ml.types import Event, Kind, Span, Word

# Talk is quicker than reading aloud. The speech is given this share of its length.
READING_PACE = (0.65, 1.0)
STUTTERS_PER_WORD = (0.06, 0.22)
# Most stutters come as a phrase begins.
PHRASE_START_ODDS = 2.5
HESITATIONS_PER_WORD = 0.1
# Talk is full of quiet scraps that are no attempt at the next word: swallowed words, false starts.
MUMBLES_PER_WORD = 0.12
STRAYS_PER_WORD = 0.05
SMALL_WORD_MS = 260
ATTEMPT_COUNTS = (1, 2, 3, 4, 6, 9, 14)
ATTEMPT_COUNT_SHARES = (0.48, 0.24, 0.12, 0.07, 0.05, 0.03, 0.01)
FILLER_VOWELS = frozenset(("AH", "ER", "EH", "AA", "AE"))
MARGIN_MS = 250


def plant_lifelike(
    samples: np.ndarray, words: Sequence[AlignedWord], rng: np.random.Generator
) -> Planted:
    pace = rng.uniform(*READING_PACE)
    samples = swelling(stretched(samples, int(pace * len(samples)), grain_ms=24), rng)
    words = [at_pace(word, pace) for word in words]
    tape, rate = _LifelikeTape(samples, words, rng), rng.uniform(*STUTTERS_PER_WORD)
    tape.read_ms = max(0, words[0].span.start_ms - MARGIN_MS) if words else 0
    for index, word in enumerate(words):
        starts_phrase = not index or word.span.start_ms - tape.read_ms > PAUSE_MS
        tape.copy_gap(word.span.start_ms, is_inside=False)
        if index and rng.random() < HESITATIONS_PER_WORD * (1 + starts_phrase):
            tape.hesitate()
            starts_phrase = True
        can_stutter = word.text not in FILLERS and word.span.duration_ms >= 70
        if can_stutter and rng.random() < rate * (PHRASE_START_ODDS if starts_phrase else 0.7):
            tape.stutter(word, starts_phrase)
        elif can_stutter and rng.random() < MUMBLES_PER_WORD * (1 + starts_phrase):
            tape.mumble(word)
        else:
            if rng.random() < STRAYS_PER_WORD * (1 + starts_phrase):
                tape.stray(word)
            tape.say_fluently(word)
    tape.copy_gap(tape.read_ms + MARGIN_MS, is_inside=False)
    return tape.finish()


def at_pace(word: AlignedWord, pace: float) -> AlignedWord:
    span = Span(int(pace * word.span.start_ms), int(pace * word.span.end_ms))
    return replace(word, span=span, letters_ms=tuple(int(pace * ms) for ms in word.letters_ms))


class _LifelikeTape(Tape):
    def __init__(
        self, source: np.ndarray, words: Sequence[AlignedWord], rng: np.random.Generator
    ) -> None:
        super().__init__(source, rng)
        self.is_gated = False
        self.stock = [word for word in words if word.span.duration_ms >= 70]
        self.loud = float(np.percentile(frame_levels(source), 90))

    def hesitate(self) -> None:
        """A pause for thought, which is no stutter however long it lasts."""
        self._trail_off(self.rng.uniform(1.1, 2.0))
        self._rest(60, 450)
        for _ in range(self.rng.choice([0, 0, 0, 1, 1, 1, 2])):
            self._filler()
            self._rest(30, 500)
        if self.rng.random() < 0.3:
            self._rest(100, 1400)
        if self.rng.random() < 0.25:
            self._click()
            self._rest(30, 300)
        if self.rng.random() < 0.35:
            self._breath()
            self._rest(30, 200)

    def mumble(self, word: AlignedWord) -> None:
        """Said once, but quickly and quietly, and perhaps with a catch before or after it."""
        sound = cut(self.source, word.span)
        if self.rng.random() < 0.5:
            self._rest(20, 220)
        if word.span.duration_ms < SMALL_WORD_MS and self.rng.random() < 0.3:
            sound = creaky(sound, self.rng)
        sound = stretched(sound, int(len(sound) * self.rng.uniform(0.6, 1.1)), grain_ms=20)
        self.words.append(Word(word.text, span=self._voice(sound, self.rng.uniform(-14, 0))))
        self.read_ms = word.span.end_ms
        if self.rng.random() < 0.5:
            self._rest(20, 250)

    def stray(self, word: AlignedWord) -> None:
        """A scrap of some other word, which differs from an attempt only in its sound."""
        first = pronounce(word.text)[0]
        unlike = [
            other
            for other in self.stock
            if (phone := pronounce(other.text)[0]) != first and not {phone, first} <= VOWELS
        ]
        if unlike:
            other = unlike[self.rng.integers(len(unlike))]
            length_ms = min(other.span.duration_ms, int(self.rng.uniform(60, SMALL_WORD_MS)))
            self._rest(10, 200)
            self._voice(self._onset(other, length_ms), self.rng.uniform(-20, -2))
            self._rest(10, 300)

    def stutter(self, word: AlignedWord, starts_phrase: bool) -> None:
        ways: dict[Callable[[AlignedWord], None], float] = {
            self._repeat_onset: 5.0,
            self._repeat_syllable: 1.2 * (word.span.duration_ms >= 220),
            self._repeat_word: 2.2 if syllable_count(word.text) == 1 else 0.4,
            self._hold_onset: 2.5 * (pronounce(word.text)[0] in HOLDABLE),
            self._stick: 0.5 if starts_phrase else 1.0,
            self._struggle: 0.9,
        }
        shares = np.array(list(ways.values()))
        list(ways)[self.rng.choice(len(ways), p=shares / shares.sum())](word)

    def _repeat_onset(self, word: AlignedWord) -> None:
        start, first = self._begin()
        units = self._attempts(word, self.rng.choice(ATTEMPT_COUNTS, p=ATTEMPT_COUNT_SHARES))
        self._release(word, Kind.SOUND_REPETITION, start, units, first)

    def _repeat_syllable(self, word: AlignedWord) -> None:
        start, first = self._begin()
        is_long = syllable_count(word.text) > 1
        length = first_syllable_ms(word) if is_long else int(0.7 * word.span.duration_ms)
        units = self._attempts(word, self.rng.choice([1, 1, 1, 2, 3]), length)
        if is_long:
            self.marks.append(Mark(Track.WHOLE_SYLLABLE, self.marks[-1].span))
        kind = Kind.PART_WORD_REPETITION if is_long else Kind.SOUND_REPETITION
        self._release(word, kind, start, units, first)

    def _repeat_word(self, word: AlignedWord) -> None:
        start, first = self._begin()
        units, gap = int(self.rng.choice([1, 1, 1, 1, 2, 2, 3])), self._between(30, 600)
        for _ in range(units):
            copy = self._other(word, lambda other: other.text == word.text)
            sound = sped_up(cut(self.source, copy.span), self.rng.uniform(0.92, 1.08))
            # A word is longer before a pause than in a phrase.
            sound = stretched(sound, int(len(sound) * self._between(0.95, 1.9)), grain_ms=20)
            self.words.append(Word(word.text, span=self._voice(sound, self.rng.uniform(-7, 3))))
            self._rest(0.6 * gap, 1.4 * gap)
        if self.rng.random() < 0.15:
            self._filler()
            self._rest(30, 400)
        self._release(word, Kind.WORD_REPETITION, start, units, first)
        self.marks.append(Mark(Track.WORD_REPETITION, Span(start, self.now_ms)))

    def _hold_onset(self, word: AlignedWord) -> None:
        start = self.now_ms
        self._hold(word, self._between(220, 1400))
        self._release(word, Kind.PROLONGATION, start, 1, len(self.words))

    def _stick(self, word: AlignedWord) -> None:
        """A block that can be heard: the word begins, and only scraps of it get out."""
        start = self.now_ms
        self._voice(self._onset(word), self.rng.uniform(-20, -4))
        self._silence(word, self._between(450, 2400))
        self.marks.append(Mark(Track.BLOCK, Span(start, self.now_ms + 40)))
        self._release(word, Kind.BLOCK, start, 1, len(self.words))

    def _struggle(self, word: AlignedWord) -> None:
        """Attempts, then a held sound or a silence or a filler, then attempts again."""
        start, first = self._begin()
        units, middle, kind = self._attempts(word, int(self.rng.integers(1, 4))), self.now_ms, None
        if self.rng.random() < 0.5 and pronounce(word.text)[0] in HOLDABLE:
            kind = Kind.PROLONGATION
            self._hold(word, self._between(300, 1200))
        else:
            kind = Kind.BLOCK
            self._silence(word, self._between(500, 1800))
            self.marks.append(Mark(Track.BLOCK, Span(middle, self.now_ms + 40)))
        if self.rng.random() < 0.6:
            self._rest(20, 150)
            units += self._attempts(word, int(self.rng.integers(1, 4)))
        self._release(word, Kind.SOUND_REPETITION, start, units, first)
        self.events.append(Event(kind, len(self.words) - 1, span=Span(middle, self.now_ms)))

    def _begin(self) -> tuple[int, int]:
        """The time and the token at which a repetition begins."""
        if self.rng.random() < 0.5:
            self._trail_off(self.rng.uniform(1.0, 1.4))
            self._rest(20, 200)
        return self.now_ms, len(self.words)

    def _attempts(self, word: AlignedWord, count: int, length_ms: int | None = None) -> int:
        start, gap = self.now_ms, self._between(25, 380)
        decibels = self.rng.triangular(-14, -1, 3)
        is_creaky = pronounce(word.text)[0] in VOWELS and self.rng.random() < 0.4
        for _ in range(count):
            sound = sped_up(self._onset(word, length_ms), self.rng.uniform(0.9, 1.1))
            if self.rng.random() < 0.5:
                sound = stretched(sound, int(len(sound) * self._between(0.9, 1.9)), grain_ms=20)
            if self.rng.random() < 0.1:
                sound = 0.5 * noise_like(sound, len(sound), self.rng) * np.hanning(len(sound))
            sound = creaky(sound, self.rng) if is_creaky else sound
            span = self._voice(sound, decibels + self.rng.uniform(-4, 3))
            self.words.append(Word(onset_fragment(word.text), span=span))
            self.marks.append(
                Mark(Track.ATTEMPT, Span(span.start_ms, span.start_ms + ATTEMPT_MARK_MS))
            )
            self._rest(0.5 * gap, 1.6 * gap)
        self.marks.append(Mark(Track.SOUND_REPETITION, Span(start, self.now_ms + ATTEMPT_MARK_MS)))
        return int(count)

    def _onset(self, word: AlignedWord, length_ms: int | None = None) -> np.ndarray:
        """The word's first sound, or where there is one, the same sound from another word."""
        if length_ms is None:
            phones = pronounce(word.text)[: self.rng.integers(1, 3)]
            word = self._other(word, lambda other: pronounce(other.text)[: len(phones)] == phones)
            wished = vowel_ms(word) - word.span.start_ms + self.rng.uniform(-25, 70)
            # The closure of a stop is silent, so an attempt goes on until something is heard.
            levels = frame_levels(cut(self.source, word.span), 10)
            heard_ms = 10 * int(np.argmax(levels > 0.15 * levels.max()))
            length_ms = int(min(max(wished, heard_ms + 35, 45), 220, 0.8 * word.span.duration_ms))
        return cut(self.source, Span(word.span.start_ms, word.span.start_ms + length_ms))

    def _hold(self, word: AlignedWord, length_ms: float) -> None:
        first_sound_ms = (word.letters_ms[1:] or (word.span.end_ms,))[0] - word.span.start_ms
        end_ms = int(np.clip(first_sound_ms * self.rng.uniform(0.6, 0.95), 45, 130))
        sound = cut(
            self.source, Span(word.span.start_ms + end_ms // 5, word.span.start_ms + end_ms)
        )
        length = int(length_ms) * SAMPLES_PER_MS
        if pronounce(word.text)[0] in HISSES:
            held = noise_like(sound, length, self.rng)
        else:
            held = stretched(sound, length, int(self.rng.choice([16, 20, 24, 30])))
            held = creaky(held, self.rng) if self.rng.random() < 0.15 else held
        span = self._voice(wavering(held, self.rng), self.rng.uniform(-7, 3), out_ms=4)
        self.marks.append(Mark(Track.PROLONGATION, span))

    def _silence(self, word: AlignedWord, length_ms: float) -> None:
        scraps = int(self.rng.integers(0, 2 + int(length_ms) // 500))
        for number, share in enumerate(self.rng.dirichlet([2] * (scraps + 1))):
            if number:
                scrap = self._onset(word)[-int(self.rng.integers(20, 60)) * SAMPLES_PER_MS :]
                self._voice(creaky(scrap, self.rng), self.rng.uniform(-28, -12))
            self._rest(10 + share * length_ms, 20 + share * length_ms)

    def _filler(self) -> None:
        vowels = [word for word in self.stock if _first_vowel(word) in FILLER_VOWELS]
        if not vowels:
            return
        word = vowels[self.rng.integers(len(vowels))]
        syllable = cut(self.source, word.span)[: first_syllable_ms(word) * SAMPLES_PER_MS]
        loudest = 10 * int(frame_levels(syllable, 10).argmax())
        vowel = cut(syllable, Span(max(0, loudest - 30), loudest + 40))
        sound = stretched(vowel, int(self._between(110, 750)) * SAMPLES_PER_MS, grain_ms=24)
        sound = wavering(sped_up(sound, self.rng.uniform(0.86, 1.0)), self.rng, fall=0.08)
        text = str(self.rng.choice(["uh", "um"]))
        if text == "um":
            hum = signal.sosfilt(signal.butter(3, 380, fs=SAMPLE_RATE, output="sos"), sound)
            closed = np.clip(
                12 * (np.linspace(0, 1, len(sound)) - self.rng.uniform(0.4, 0.7)), 0, 1
            )
            sound = (1 - closed) * sound + closed * hum
        sound = creaky(sound, self.rng) if self.rng.random() < 0.25 else sound
        span = self._voice(faded(sound, 25, 70), self.rng.uniform(-14, -1))
        index = len(self.words)
        self.words.append(Word(text, span=span))
        self.events.append(Event(Kind.INTERJECTION, index, extra=(index,), span=span))
        self.marks.append(Mark(Track.INTERJECTION, span))

    def _breath(self) -> None:
        length = int(self.rng.uniform(220, 650)) * SAMPLES_PER_MS
        band = (self.rng.uniform(300, 1200), self.rng.uniform(2000, 5000))
        air = signal.sosfilt(
            signal.butter(2, band, "bandpass", fs=SAMPLE_RATE, output="sos"),
            self.rng.standard_normal(length),
        )
        self._voice(air / air.std() * self.loud * np.hanning(length), self.rng.uniform(-36, -18))

    def _click(self) -> None:
        """Lips that part, or a tap on the table."""
        decay = np.exp(-np.arange(50 * SAMPLES_PER_MS) / (self._between(1, 12) * SAMPLES_PER_MS))
        tap = coloured(self.rng.standard_normal(len(decay)), self.rng, 18) * decay * self.loud
        self._voice(tap, self.rng.uniform(-24, -2))

    def _trail_off(self, slowing: float) -> None:
        """Ends the last word as people do before a pause: slower, and dying away."""
        last = self.words[-1] if self.words else None
        if last is None or last.span is None or last.span.duration_ms < 60:
            return
        if last.span.end_ms != self.now_ms:
            return
        self.pieces = [piece for piece in self.pieces if len(piece)]
        sound = self.pieces.pop()
        self.now_ms -= len(sound) // SAMPLES_PER_MS
        kept = max(len(sound) // 3, len(sound) - 200 * SAMPLES_PER_MS)
        tail = stretched(sound[kept:], int(slowing * (len(sound) - kept)), grain_ms=20)
        tail = faded(tail, 1, int(self.rng.integers(20, 90)))
        self.words[-1] = replace(last, span=self._write(np.concatenate([sound[:kept], tail])))

    def _voice(self, sound: np.ndarray, decibels: float, out_ms: int | None = None) -> Span:
        """Over the room's own tone, so that a quiet sound leaves no hole in it."""
        gain = 10 ** (decibels / 20)
        sound = faded(coloured(sound, self.rng, 4), 4, out_ms or int(self._between(5, 50)))
        room = noise_like(self.room, len(sound), self.rng) * np.sqrt(max(0, 1 - gain**2))
        return self._write(gain * sound + room)

    def _other(self, word: AlignedWord, is_like: Callable[[AlignedWord], bool]) -> AlignedWord:
        alike = [word, *(other for other in self.stock if other is not word and is_like(other))]
        return alike[self.rng.integers(len(alike))] if self.rng.random() < 0.7 else word

    def _between(self, least: float, most: float) -> float:
        """Evenly on a log scale, as lengths in speech are spread."""
        return float(np.exp(self.rng.uniform(np.log(least), np.log(most))))


def _first_vowel(word: AlignedWord) -> str | None:
    return next((phone for phone in pronounce(word.text) if phone in VOWELS), None)
