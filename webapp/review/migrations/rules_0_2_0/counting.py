"""What 0.2.0 made of each word and event of an analysis in JSON format 1."""

from collections import Counter, defaultdict
from itertools import islice

from . import Json
from .syllables import FILLERS, syllables_of

FRAGMENTS = frozenset({"sound_repetition", "part_word_repetition"})
REPETITIONS = FRAGMENTS | {"word_repetition", "phrase_repetition"}
DYSRHYTHMIC = frozenset({"prolongation", "block", "broken_word"})
_JUDGED = {"stuttered": "stutter_like", "not_stuttered": "typical", "voluntary": "voluntary"}


def events_of(document: Json) -> list[Json]:
    others = {event["place"]: event for event in document.get("other_events", ())}
    own = document["events"][::-1]
    return [others.get(place) or own.pop() for place in range(len(own) + len(others))]


def is_fragment(word: Json) -> bool:
    return word["text"].endswith("-")


def details_of(words: list[Json], events: list[Json]) -> Json:
    classes = [_class_of(words, event) for event in events]
    later, counted, stutters = _last_productions(words, events), [], defaultdict(list)
    for event, found in zip(events, classes, strict=True):
        at: int = later.get(event["word"]) or event["word"]
        is_stutter = found == "stutter_like"
        is_own = _is_own(words, event["word"]) and _is_own(words, at)
        counted.append(is_own and (_is_whole(words[at]) or not is_stutter))
        if counted[-1] and is_stutter:
            stutters[at, min(event["syllable"], syllables_of(words[at]) - 1)].append(event)
    extra = {at for event in events if _is_own(words, event["word"]) for at in event["extra"]}
    stuttered = {at for at, _ in stutters}

    def is_intended(at: int, word: Json) -> bool:
        is_spare = at in extra or word["text"].lower() in FILLERS
        return _is_own(words, at) and _is_whole(word) and (at in stuttered or not is_spare)

    return {
        "events": list(zip(classes, counted, strict=True)),
        "syllables": [syllables_of(word) * is_intended(at, word) for at, word in enumerate(words)],
        "stuttered": [
            {
                "word": word,
                "syllable": syllable,
                "kinds": sorted({event["kind"] for event in on_it}),
                "is_word_repetition_alone": all(
                    event["kind"] == "word_repetition" and not event["judgement"] for event in on_it
                ),
            }
            for (word, syllable), on_it in stutters.items()
        ],
        "longest": _longest(stutters),
    }


def overruled(events: list[Json], details: Json) -> dict[str, int]:
    """0.2.0 told these apart in a page's table, and not in its sums."""
    stutters_kinds = FRAGMENTS | DYSRHYTHMIC | {"word_repetition"}
    return Counter(
        event["kind"]
        for event, (found, is_counted) in zip(events, details["events"], strict=True)
        if is_counted and event["judgement"] and found != "stutter_like"
        if found == "voluntary" or event["kind"] in stutters_kinds
    )


def _is_own(words: list[Json], at: int | None) -> bool:
    return at is not None and words[at]["speaker"] == "patient"


def _is_whole(word: Json) -> bool:
    return not is_fragment(word) and word["text"] != "xxx"


def _class_of(words: list[Json], event: Json) -> str:
    if event["judgement"]:
        return _JUDGED[event["judgement"]]
    is_stutter = event["kind"] in FRAGMENTS | DYSRHYTHMIC
    if event["kind"] == "word_repetition":
        repeated = event["extra"][:1] if event["word"] is None else [event["word"]]
        is_stutter = all(syllables_of(words[at]) == 1 for at in repeated)
    return "stutter_like" if is_stutter else "typical"


def _last_productions(words: list[Json], events: list[Json]) -> dict[int, int]:
    later: dict[int, int] = {}
    for event in events:
        last: int = event["word"]
        if event["kind"] not in REPETITIONS or not _is_own(words, last):
            continue
        places = {}
        if event["kind"] == "phrase_repetition":
            reach = 3 * sum(not is_fragment(words[at]) for at in event["extra"])
            said = (at for at in range(last, len(words)) if not is_fragment(words[at]))
            places = {words[at]["text"].lower(): at for at in reversed(list(islice(said, reach)))}
        for at in event["extra"]:
            if at < last:
                place = places.get(words[at]["text"].lower(), last)
                later[at] = min(place, later.get(at, place))
    for at in sorted(later, reverse=True):
        later[at] = later.get(later[at], later[at])
    return later


def _longest(stutters: dict[tuple[int, int], list[Json]]) -> list[Json]:
    found: list[Json] = []
    for (word, _), events in stutters.items():
        if timed := [event for event in events if event.get("end_ms") is not None]:
            span = {
                "start_ms": min(event["start_ms"] for event in timed),
                "end_ms": max(event["end_ms"] for event in timed),
            }
            found.append({"word": word, "kinds": [event["kind"] for event in events], "span": span})
    found.sort(key=lambda each: (each["span"]["start_ms"] - each["span"]["end_ms"], each["word"]))
    return found[:3]
