"""A maze, in SALT, is what a transcriber put in brackets as no part of the message."""

from collections.abc import Sequence

from ml.counting.message import is_whole
from ml.formats.spelling import is_filler
from ml.tagging.verdicts import MARKERS
from ml.types import Event, Kind, Word


def with_mazes(
    words: Sequence[Word], events: Sequence[Event], mazes: Sequence[range]
) -> list[Event]:
    """The events, and one more for each maze that has words which none of them explains."""
    explained = {index for event in events for index in event.extra}
    in_mazes = {index for maze in mazes for index in maze}
    found = list(events)
    for maze in mazes:
        left = tuple(
            at
            for at in maze
            if at not in explained and is_whole(words[at]) and not is_filler(words[at].text.lower())
        )
        if left:
            # Fillers and fragments may stand between a maze and what it repeats.
            reach = range(maze.stop, min(len(words), maze.stop + 3 * len(left) + 3))
            utterance = words[left[0]].utterance
            after = [at for at in reach if at not in in_mazes and words[at].utterance == utterance]
            found.append(_event(words, left, after))
    return found


def _event(words: Sequence[Word], left: tuple[int, ...], after: Sequence[int]) -> Event:
    said = [words[at].text.lower() for at in left]
    following = [words[at].text.lower() for at in after]
    # A word that is said again, and so is no filler, comes first.
    for length in range(1, min(len(said), len(following), 12) + 1):
        units, rest = divmod(len(said), length)
        if not rest and said == following[:length] * units:
            kind = Kind.WORD_REPETITION if length == 1 else Kind.PHRASE_REPETITION
            return Event(kind, after[0], units, left)
    return Event(
        Kind.INTERJECTION if tuple(said) in MARKERS else Kind.REVISION, left[0], extra=left
    )
