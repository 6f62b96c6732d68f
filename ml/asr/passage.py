"""Decoding against a reading passage: where the decoder and the page differ, both are offered."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest

from ml.asr.lattice import Choice, Slot
from ml.asr.transcription import Guess
from ml.text.lexicon import FILLERS

# In nats. A word that is not on the page must fit the phones this much better to be a misreading.
MISREADING_COST = 4.0
# A word on the page that the decoder did not hear must fit this much better than nothing.
UNHEARD_COST = 1.0
# The decoder often writes a broken-off attempt as a small word of its own.
ADDED_WORD_SKIP_COST = 2.0
# A longer difference is talk or a skipped line, and stays as it was heard.
LONGEST_DIFFERENCE = 4
SHORTEST_ANCHOR = 2


def against_passage(slots: Sequence[Slot], passage: Sequence[str]) -> list[Slot]:
    texts = [slot.text for slot in slots]
    blocks = SequenceMatcher(None, texts, passage, autojunk=False).get_matching_blocks()[:-1]
    if not any(block.size >= SHORTEST_ANCHOR for block in blocks):
        return list(slots)
    first, last = blocks[0], blocks[-1]
    merged = _offer_both(slots[: first.a], passage[max(0, first.b - first.a) : first.b], texts)
    for block, following in pairwise(blocks):
        merged += slots[block.a : block.a + block.size]
        heard, written = (
            slots[block.a + block.size : following.a],
            passage[block.b + block.size : following.b],
        )
        merged += _offer_both(heard, written, texts)
    rest = slots[last.a + last.size :]
    merged += slots[last.a : last.a + last.size]
    return merged + _offer_both(rest, passage[last.b + last.size :][: len(rest)], texts)


def _offer_both(heard: Sequence[Slot], written: Sequence[str], texts: list[str]) -> list[Slot]:
    if max(len(heard), len(written)) > LONGEST_DIFFERENCE:
        return list(heard)
    slots = []
    for slot, word in zip_longest(heard, written):
        if slot is None:
            slots.append(Slot((Choice(Guess(word, 0.0), UNHEARD_COST),), skip_cost=0.0))
            continue
        # Fillers and second productions are what the passage is not expected to hold.
        is_disfluency = slot.text in FILLERS or texts.count(slot.text) > 1
        if word is not None:
            misread = replace(slot.choices[0], cost=0.0 if is_disfluency else MISREADING_COST)
            slot = replace(slot, choices=(misread, Choice(Guess(word, 0.0))))
        elif not is_disfluency:
            slot = replace(slot, skip_cost=ADDED_WORD_SKIP_COST)
        slots.append(slot)
    return slots
