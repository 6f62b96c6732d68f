"""The largest transcripts that are read. Three hours of speech is about 30,000 words."""

from ml.types import InputError

# A CHAT file with every dependent tier takes about 150 bytes a word.
MAX_BYTES = 10 * 2**20
MAX_WORDS = 100_000
MAX_WORD_LENGTH = 200
MAX_NESTING = 20
MAX_REPEATS = 100


def check_word_count(count: int) -> None:
    if count > MAX_WORDS:
        raise InputError(f"The transcript has more than {MAX_WORDS:,} words, which is the limit.")


def check_word_length(word: str) -> None:
    if len(word) > MAX_WORD_LENGTH:
        raise InputError(
            f"“{word[:20]}…” runs for more than {MAX_WORD_LENGTH} characters without a space."
        )
