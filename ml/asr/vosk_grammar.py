"""A passage with stutters added by rule, from which Vosk estimates a bigram language model."""

from collections.abc import Callable, Sequence

from ml.text.lexicon import FILLERS, onset_fragment, syllable_fragment

# How models spell the word that stands for any other.
UNKNOWN_WORDS = ("[unk]", "<unk>", "<UNK>")

# Each departure is listed once a word, so this sets the odds of reading on fluently: about even.
_FLUENT_COPIES = 12
_LONGEST_REPEATED_PHRASE = 3
_COMMON_FILLERS = ("um", "uh", "er")


class StutterGrammar:
    def __init__(self, passage_words: Sequence[str], knows: Callable[[str], bool]) -> None:
        """`knows` tells whether a word is in the model's vocabulary, which cannot be added to."""
        self._knows = knows
        self._unknown = next(filter(knows, UNKNOWN_WORDS), UNKNOWN_WORDS[0])
        self._words = [word if knows(word) else self._unknown for word in passage_words]
        self._attempts = {word: self._attempts_at(word) for word in self._words}

    @property
    def known_share(self) -> float:
        return 1 - self._words.count(self._unknown) / len(self._words)

    def phrases(self) -> list[str]:
        words = self._words
        fillers = [filler for filler in _COMMON_FILLERS if self._knows(filler)]
        phrases = [words] * _FLUENT_COPIES
        for index, word in enumerate(words):
            before, after = words[max(0, index - 1) : index], words[index + 1 : index + 2]
            phrases += [[*before, each, each, word] for each in self._attempts[word]]
            for length in range(1, _LONGEST_REPEATED_PHRASE + 1):
                if index + length <= len(words):
                    phrases.append(words[index : index + length] * 2)
            phrases += [[*before, filler, word] for filler in fillers]
            phrases.append([*before, *after])  # skipped
            phrases.append([*before, self._unknown, *after])  # misread
        return [" ".join(phrase) for phrase in phrases if phrase]

    def with_fragments(self, tokens: Sequence[str]) -> list[str]:
        """Writes `ba ba ball` as `b- b- ball`. A word of the passage is never a fragment."""
        written, target = [], ""
        for token in reversed(tokens):
            fragment = self._attempts.get(target, {}).get(token)
            if fragment and token not in self._attempts:
                written.append(fragment)
                continue
            written.append(token)
            if token not in FILLERS:
                target = token
        return written[::-1]

    def _attempts_at(self, word: str) -> dict[str, str]:
        """The vocabulary's words that sound like a start on this one, each with its fragment."""
        if word == self._unknown:
            return {}
        onset, syllable = onset_fragment(word), syllable_fragment(word)
        attempts = {syllable[:-1]: syllable, onset[:-1]: onset}
        if word[0] not in "aeiou":
            # A repeated consonant is mostly followed by a schwa, whatever the word's own vowel.
            attempts |= {onset[:-1] + schwa: onset for schwa in ("a", "uh")}
        return {
            token: fragment
            for token, fragment in attempts.items()
            if token != word and token not in FILLERS and self._knows(token)
        }
