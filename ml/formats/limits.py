"""The largest transcripts that are read. Three hours of speech is about 30,000 words."""

from ml.types import InputError

# A CHAT file with every dependent tier takes about 150 bytes a word.
MAX_BYTES = 10 * 2**20
MAX_WORDS = 100_000
MAX_WORD_LENGTH = 200
MAX_NESTING = 20
MAX_REPEATS = 100
MAX_NAME_LENGTH = 100
MAX_SPEAKERS = 100
MAX_LINES = 2 * MAX_WORDS
# Word's own transcripts take some ten tags and attributes a word.
MAX_XML_BYTES = 40 * 2**20
MAX_XML_NODES = 1_500_000
# Subtitles of one word each come to this many pieces between spaces.
_PIECES_PER_WORD = 5


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The transcript is over the limit of {MAX_BYTES // 2**20} MB.")


def check_bulk(text: str) -> None:
    """Before the slow work. Blank lines, names and subtitles' times are not words."""
    most_pieces = _PIECES_PER_WORD * (MAX_WORDS + 1)
    check_word_count(len(text.split(maxsplit=most_pieces)) // _PIECES_PER_WORD)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"The transcript has more than {MAX_LINES:,} lines, which is the limit.")


def check_xml(xml: bytes) -> None:
    """A few bytes of entities can stand for gigabytes, and neither Word nor ELAN declares any."""
    if len(xml) > MAX_XML_BYTES or xml.count(b"<") + xml.count(b"=") > MAX_XML_NODES:
        raise InputError(
            f"The file's XML is over the limit of {MAX_XML_BYTES // 2**20} MB, or of "
            f"{MAX_XML_NODES:,} tags and attributes."
        )
    if b"<!DOCTYPE" in xml or b"\0" in xml:
        raise InputError("The file's XML declares entities or is not UTF-8, so it is not read.")


def check_word_count(count: int) -> None:
    if count > MAX_WORDS:
        raise InputError(f"The transcript has more than {MAX_WORDS:,} words, which is the limit.")


def check_word_length(word: str) -> None:
    if len(word) > MAX_WORD_LENGTH:
        raise InputError(
            f"“{word[:20]}…” runs for more than {MAX_WORD_LENGTH} characters without a space."
        )
