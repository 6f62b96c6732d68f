"""One word as CHAT writes it, with the marks for the stutters inside it."""

import re
from collections.abc import Sequence

from ml.formats.chat_word import UNTRANSCRIBED
from ml.formats.limits import MAX_WORD_LENGTH
from ml.formats.spelling import is_filler, split_hyphens, vowel_groups
from ml.text.lexicon import onset_fragment
from ml.types import UNINTELLIGIBLE, Event, Kind

# Leaves room for the marks within the longest word that the reader takes.
_LONGEST_SPELLING = MAX_WORD_LENGTH // 4
_LONGEST_ATTEMPTS = MAX_WORD_LENGTH // 2


def spelling(text: str) -> str:
    """The letters of a word, with nothing that CHAT would read as a mark or as several words."""
    letters = re.sub(r"[^\w'-]|[\d_ˈˌːʰ]", "", text.replace(" ", "-"))[:_LONGEST_SPELLING]
    letters = re.sub(r"(['-])['-]+", r"\1", letters).strip("-")
    if not is_filler(letters.strip("'-").lower()):  # its apostrophe keeps "'er" a word
        letters = letters.strip("'-")
    if not letters:
        return "word"
    return letters if split_hyphens(letters) == [letters] else letters.replace("-", "_")


def with_stutters(letters: str, events: Sequence[Event], attempts: Sequence[str]) -> str:
    """`letters` with one mark for each kind in `events`, after its repeated `attempts`."""
    vowels = vowel_groups(letters)
    onset = len(onset_fragment(letters)) - 1
    marks: list[tuple[int, str]] = []
    for kind, mark in ((Kind.PROLONGATION, ":"), (Kind.BROKEN_WORD, "^")):
        event = next((event for event in events if event.kind is kind), None)
        if event is None:
            continue
        place = onset
        if vowels and (event.syllable or mark == "^"):
            place = vowels[min(event.syllable, len(vowels) - 1)].end()
        marks.append((place if mark == ":" else min(place, len(letters) - 1), mark))
    for place, mark in sorted(marks, reverse=True):
        letters = letters[:place] + mark + letters[place:] if place else letters
    repeated = "-".join(spelling(attempt).replace("-", "") for attempt in attempts)
    repeated = repeated[:_LONGEST_ATTEMPTS].strip("-")
    block = "≠" if any(event.kind is Kind.BLOCK for event in events) else ""
    return f"{block}↫{repeated}↫{letters}" if repeated else block + letters


def form_marker(text: str, letters: str) -> str:
    """The suffix that keeps a word from being read as a filler or as untranscribed."""
    if is_filler(letters.lower()):
        return "@i"
    return "@k" if letters.lower() in UNTRANSCRIBED and text != UNINTELLIGIBLE else ""
