"""An answer that comes as a transcript. It has words, but no sound to score."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

from ml.formats.transcript import open_transcript
from ml.grading.types import ReferralReason, Response, SpokenWord
from ml.text.lexicon import FILLERS, is_known
from ml.types import UNINTELLIGIBLE, Speaker

# Learners' names and home words leave nine in ten words English. The dictionary also lists up to
# half of the words of a French or Spanish text. Fewer words than this cannot tell.
LEAST_ENGLISH_SHARE, WORDS_TO_TELL_LANGUAGE = 0.65, 8
# Of the shorter of the text and the transcript.
LEAST_SHARE_OF_TEXT = 0.4


def written_response(path: Path, text: Sequence[str]) -> Response:
    """`text` is what was to be read aloud, if anything."""
    written = open_transcript(path)
    if not any(map(str.isalnum, written.text)):
        return Response(referrals=(ReferralReason.SILENT,))
    read = written.words()
    tokens = [word.text.lower() for word in read.words if word.speaker is Speaker.PATIENT]
    return Response(
        words=tuple(map(SpokenWord, tokens)),
        referrals=_referrals(tokens, text),
        warnings=tuple(read.warnings),
    )


def _referrals(tokens: Sequence[str], text: Sequence[str]) -> tuple[ReferralReason, ...]:
    words = [t for t in tokens if t not in FILLERS and t != UNINTELLIGIBLE and not t.endswith("-")]
    if not words:
        return (ReferralReason.SILENT,)
    if text:
        blocks = SequenceMatcher(None, text, words[: 2 * len(text)], False).get_matching_blocks()
        share = sum(block.size for block in blocks) / min(len(text), len(words))
        return (ReferralReason.NOT_THE_TEXT,) if share < LEAST_SHARE_OF_TEXT else ()
    is_latin = any(map(str.isascii, words))
    is_foreign = sum(map(is_known, words)) < LEAST_ENGLISH_SHARE * len(words)
    if not is_latin or (is_foreign and len(words) >= WORDS_TO_TELL_LANGUAGE):
        return (ReferralReason.OTHER_LANGUAGE,)
    return ()
