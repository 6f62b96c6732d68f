"""How each kind of event is shown. The letter means that colour never stands alone."""

from dataclasses import dataclass

from ml.types import Behaviour, Kind


@dataclass(frozen=True, slots=True)
class KindStyle:
    letter: str
    name: str
    example: str
    # The group that it is listed in. Each event's own class comes from `ml.measures`.
    is_stutter_like: bool


KINDS = {
    Kind.SOUND_REPETITION: KindStyle("S", "Sound repetition", "b- b- ball", True),
    Kind.PART_WORD_REPETITION: KindStyle("PW", "Part-word repetition", "any- anymore", True),
    Kind.WORD_REPETITION: KindStyle("W", "Word repetition", "my my ball", True),
    Kind.PROLONGATION: KindStyle("P", "Prolongation", "sssoup", True),
    Kind.BLOCK: KindStyle("B", "Block", "(stuck) ball", True),
    Kind.BROKEN_WORD: KindStyle("BW", "Broken word", "ye..llow", True),
    Kind.PHRASE_REPETITION: KindStyle("PH", "Phrase repetition", "it is it is", False),
    Kind.INTERJECTION: KindStyle("I", "Interjection", "um", False),
    Kind.REVISION: KindStyle("R", "Revision", "I want I need", False),
}
LONGER_WORD_REPETITION = KindStyle("W", "Longer word repetition", "maybe maybe", False)

BEHAVIOURS = {
    Behaviour.EYES: "Eye blinks or looking away",
    Behaviour.FACE: "Facial movements",
    Behaviour.HEAD: "Head movements",
    Behaviour.BODY: "Limb or body movements",
    Behaviour.SOUNDS: "Noises or breathing",
}
