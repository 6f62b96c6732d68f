"""ELAN's .eaf, and the choice of tiers that its tab-delimited export shares.

The XML is read here: pympi reads only from a path, and rustling never returns from a file whose
annotations refer to each other.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lxml import etree

from ml.formats import limits
from ml.formats.layouts.dialogue import Dialogue, Layout
from ml.text.typography import plain_typography
from ml.types import InputError, Turn

_OPENING = re.compile(r"\s*<(?:\?xml.{0,5000}?<)?ANNOTATION_DOCUMENT\b", re.DOTALL)
_NOT_SPEECH = re.compile(
    r"gestures?|gaze|notes?|comments?|com|translations?|ft|gloss(?:es)?|gls|ge|ipa|pho|phones?"
    r"|phonetics?|codes?|coding|d[iy]sfluenc(?:y|ies)|fluency|stutters?|events?|actions?|mor|gra"
    r"|pos|tasks?|activity|noises?|ref|behaviou?rs?|secondary"
)
_SPEECH = re.compile(r"tx|txt|text|transcript(?:ion)?|utterances?|utt|speech|orthography")


@dataclass(frozen=True, slots=True)
class Annotation:
    tier: str
    # Its speaker is the tier's participant, if it has one.
    turn: Turn


def is_elan(text: str) -> bool:
    return _OPENING.match(text) is not None


def read_elan(text: str) -> Dialogue:
    data = text.strip().encode()
    limits.check_xml(data)
    try:
        root = etree.fromstring(data, etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"This ELAN file is damaged, at line {error.lineno}.") from error
    slots = {
        slot.get("TIME_SLOT_ID"): int(value)
        for slot in root.iter("TIME_SLOT")
        if re.fullmatch(r"[0-9]{1,9}", value := slot.get("TIME_VALUE", ""))
    }
    times = {
        each.get("ANNOTATION_ID"): [slots.get(each.get(f"TIME_SLOT_REF{end}")) for end in (1, 2)]
        for each in root.iter("ALIGNABLE_ANNOTATION")
    }
    tiers = root.findall("TIER")
    # A dependent tier annotates its parent, unless the parent only numbers the utterances.
    spoken = {
        tier.get("TIER_ID")
        for tier in tiers
        if not tier.get("PARENT_REF") and not _is_named(tier.get("TIER_ID", ""), _NOT_SPEECH)
        if any(value.text for value in tier.iter("ANNOTATION_VALUE"))
    }
    annotations, left_out = [], []
    for tier in tiers:
        name, parent = tier.get("TIER_ID", ""), tier.get("PARENT_REF")
        if parent and (parent in spoken or not _is_named(name, _SPEECH)):
            left_out.append(f"The tier {name}")
            continue
        for each in tier.iterfind("ANNOTATION/*"):
            said = " ".join(plain_typography(each.findtext("ANNOTATION_VALUE", "")).split())
            start, end = times.get(
                each.get("ANNOTATION_REF", each.get("ANNOTATION_ID")), (None, None)
            )
            annotations.append(Annotation(name, Turn(tier.get("PARTICIPANT"), said, start, end)))
    dialogue = dialogue_of_tiers(annotations)
    return replace(dialogue, left_out=(*dialogue.left_out, *left_out))


def dialogue_of_tiers(annotations: Sequence[Annotation]) -> Dialogue:
    """A speaker goes by their name if they have one tier, and otherwise each tier by its own."""
    people = {
        each.tier: (each.turn.speaker or "").strip() for each in annotations if each.turn.text
    }
    others = {tier for tier in people if _is_named(tier, _NOT_SPEECH)}
    tiers_of = Counter(person for tier, person in people.items() if tier not in others)
    turns = [
        replace(each.turn, speaker=person if person and tiers_of[person] == 1 else each.tier)
        for each in annotations
        if each.turn.text and each.tier not in others
        for person in [people[each.tier]]
    ]
    left_out = tuple(f"The tier {tier}" for tier in people if tier in others)
    return Dialogue(Layout.ELAN, in_time_order(turns), left_out)


def in_time_order(turns: Sequence[Turn]) -> tuple[Turn, ...]:
    """A turn with no time stays after the one before it."""
    starts = [0]
    for turn in turns:
        starts.append(starts[-1] if turn.start_ms is None else turn.start_ms)
    return tuple(turns[at] for at in sorted(range(len(turns)), key=lambda at: starts[at + 1]))


def _is_named(tier: str, names: re.Pattern[str]) -> bool:
    return any(map(names.fullmatch, re.findall(r"[a-z]+", tier.lower())))
