"""Comments such as `ball [% hearken block judgement=voluntary]`, for what CHAT has no mark for."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ml.formats.chat_tier import NOTE_PREFIX
from ml.types import Event, InputError, Judgement, Kind, Word

UNMEASURED_COMMENT = "Hearken did not measure:"


def family(kind: Kind) -> Kind:
    """The kind whose mark this kind shares."""
    return Kind.SOUND_REPETITION if kind is Kind.PART_WORD_REPETITION else kind


def syllables_note(count: int) -> str:
    return f"[{NOTE_PREFIX}syllables={count}]"


def event_note(event: Event, offsets: Iterable[int] = ()) -> str:
    """`offsets` places the event's extra words, counted in whole words from the noted one."""
    fields = {
        "units": event.units if event.units != 1 else None,
        "syllable": event.syllable + 1 if event.syllable else None,
        "judgement": event.judgement,
        "extra": ",".join(map(str, offsets)),
    }
    stated = "".join(f" {name}={value}" for name, value in fields.items() if value)
    return f"[{NOTE_PREFIX}{event.kind}{stated}]"


def apply_notes(words: list[Word], events: list[Event], notes: Sequence[tuple[int, str]]) -> None:
    """Each note describes the next marked event of its kind on its word, or else adds one."""
    whole = [index for index, word in enumerate(words) if not word.is_fragment]
    marked = defaultdict(list)
    for number, event in enumerate(events):
        marked[event.word, family(event.kind)].append(number)
    for index, note in notes:
        try:
            if note.startswith("syllables="):
                words[index] = replace(words[index], syllables=_positive(note.partition("=")[2]))
                continue
            event = _noted_event(index, note, whole)
        except (ValueError, IndexError) as error:
            raise InputError(f"The comment [{NOTE_PREFIX}{note[:60]}] cannot be read.") from error
        if waiting := marked[index, family(event.kind)]:
            number = waiting.pop(0)
            events[number] = replace(event, extra=event.extra or events[number].extra)
        else:
            events.append(event)


def _noted_event(index: int, note: str, whole: list[int]) -> Event:
    kind, *pairs = note.split()
    fields = dict(pair.split("=") for pair in pairs)
    origin = bisect_left(whole, index)
    places = [origin + int(offset) for offset in fields.get("extra", "").split(",") if offset]
    if any(place < 0 for place in places):
        raise IndexError(note)
    return Event(
        Kind(kind),
        index,
        units=_positive(fields.get("units", "1")),
        extra=tuple(whole[place] for place in places),
        syllable=_positive(fields.get("syllable", "1")) - 1,
        judgement=Judgement(fields["judgement"]) if "judgement" in fields else None,
    )


def _positive(figure: str) -> int:
    if not 1 <= int(figure) <= 1000:
        raise ValueError(figure)
    return int(figure)
