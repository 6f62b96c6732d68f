"""The part of Whisper's vocabulary that spells words: no digits, punctuation or symbols.

Leaving the rest out makes the decoder write numbers as they were spoken.
"""

import re
from collections.abc import Sequence

import torch
from tokenizers import Tokenizer

from ml.asr.whisper import Weights

WORD_START = "Ġ"
_SPELLS_WORDS = re.compile(f"{WORD_START}?[A-Za-z']+")
_PREFIX = ("<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>")


class Vocabulary:
    def __init__(self, weights: Weights) -> None:
        self.tokenizer = Tokenizer.from_file(str(weights.folder / "tokenizer.json"))
        numbers = self.tokenizer.get_vocab()
        self.prefix = [numbers[token] for token in _PREFIX]
        self.end = numbers["<|endoftext|>"]
        self.pieces = {n: piece for piece, n in numbers.items() if _SPELLS_WORDS.fullmatch(piece)}
        # The decoder's outputs, in order. The first ends the text.
        self.outputs = torch.tensor([self.end, *sorted(self.pieces)])
        languages = weights.settings("generation_config.json")["lang_to_id"]
        self.languages = torch.tensor(sorted(languages.values(), key=lambda n: n != self.prefix[1]))

    def encode(self, words: Sequence[str]) -> list[int]:
        """Each word as Whisper best knows it, which for a name is with a capital."""
        tokens = []
        for word in words:
            spellings = (
                [word.capitalize()] if re.match("i('|$)", word) else [word, word.capitalize()]
            )
            options = (
                self.tokenizer.encode(f" {s}", add_special_tokens=False).ids for s in spellings
            )
            tokens += [token for token in min(options, key=len) if token in self.pieces]
        return tokens
