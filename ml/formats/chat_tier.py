"""The words and events of one CHAT main tier."""

import re
from dataclasses import dataclass, field, replace

from ml.formats import limits
from ml.formats.chat_word import Item, read_word
from ml.formats.spelling import fragment_kind, starts_like
from ml.terms import worded
from ml.types import UNINTELLIGIBLE, Event, InputError, Kind, Span

NOTE_PREFIX = "% hearken "

# A bullet's delimiter is a control character, which editors show or paste in several ways.
_BULLET = re.compile(
    r'[\x15•·␕](?:%\w+:"[^"]{0,200}"_)?(\d{1,10})_(\d{1,10})-?[\x15•·␕]'
    r"|(?<!\S)(\d{1,10})_(\d{1,10})(?!\S)"
)
_PIECE = re.compile(r"\[[^\[\]]*\]|\+<|[<>\[\]]|[^\s<>\[\]]+")
_CODE = re.compile(r"\[[^\[\]]*\]")
# What ↫ and ≠ become in a file that is saved as ANSI.
_LOST_MARK = re.compile(r'(?<![+/!?."])\?[^\W\d_]\S{0,20}')
_TIER_NAME = re.compile(r"[*%]\w{3,5}:")
_PAUSE = re.compile(r"\([\d.:]+\)")
_TIMES = re.compile(r"[x×] ?(\d+)", re.IGNORECASE)
_REVISIONS = frozenset({"//", "///", "/-", "/?"})


@dataclass(slots=True)
class Tier:
    """Events and the keys of the other fields index `tokens`."""

    tokens: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    syllables: dict[int, int] = field(default_factory=dict)
    notes: list[tuple[int, str]] = field(default_factory=list)
    span: Span | None = None
    # Marked [e].
    excluded: set[int] = field(default_factory=set)


def read_tier(text: str) -> Tier:
    if lost := _LOST_MARK.search(_CODE.sub(" ", text)):
        raise InputError(
            worded(
                f"the marks ↫ and ≠ seem to have been lost in saving, as at “{lost[0]}”, so "
                "stutters would be missed. Go back to the original, and save it as UTF-8 "
                "and not ANSI"
            )
        )
    reader = _Reader()
    for piece in _PIECE.findall(_PAUSE.sub(" ", _BULLET.sub(" ", text))):
        reader.take(piece)
    tier = reader.finish()
    times = [int(time) for bullet in _BULLET.findall(text) for time in bullet if time]
    if times and times[-1] > times[0]:
        tier.span = Span(times[0], times[-1])
    return tier


class _Reader:
    """A code in square brackets applies to the scope before it: a word, or a group in < >."""

    def __init__(self) -> None:
        self.tier = Tier()
        self.open_groups: list[int] = []
        self.scope = range(0)
        self.coded = 0
        self.is_phonetic = False
        self.fillers: set[int] = set()
        self.claimed: set[int] = set()
        self.retraced: list[range] = []

    def take(self, piece: str) -> None:
        end = len(self.tier.tokens)
        if piece == "<":
            self.open_groups.append(end)
            if len(self.open_groups) > limits.MAX_NESTING:
                raise InputError(f"groups are nested more than {limits.MAX_NESTING} deep")
        elif piece == ">":
            if not self.open_groups:
                raise InputError("a > has no < before it")
            self.scope = range(self.open_groups.pop(), end)
        elif piece in "[]":
            raise InputError("a square bracket is not paired")
        elif piece.startswith("["):
            self._code(piece[1:-1].strip())
        elif _TIER_NAME.fullmatch(piece):
            raise InputError(f"“{piece}” must begin a line of its own")
        else:
            limits.check_word_length(piece)
            self._add(read_word(piece))
            self.is_phonetic = piece.endswith("@u")

    def finish(self) -> Tier:
        if self.open_groups:
            raise InputError("a < has no > after it")
        self._join_retracings()
        self._join_fragments()
        tokens = self.tier.tokens
        self.tier.events = [
            replace(event, word=None)
            if event.word is not None
            and event.kind is not Kind.REVISION
            and tokens[event.word] == UNINTELLIGIBLE
            else event
            for event in self.tier.events
        ]
        return self.tier

    def _add(self, item: Item) -> None:
        tier, start = self.tier, len(self.tier.tokens)
        if not item.tokens:
            return
        tier.tokens += item.tokens
        limits.check_word_count(len(tier.tokens))
        self.scope = range(start, len(tier.tokens))
        for event in item.events:
            extra = tuple(start + index for index in event.extra)
            word = None if event.word is None else start + event.word
            tier.events.append(replace(event, word=word, extra=extra))
            (self.fillers if event.kind is Kind.INTERJECTION else self.claimed).update(extra)
        if item.stands_alone:
            self.claimed.add(start)
        if item.syllables:
            tier.syllables[self.scope[-1]] = item.syllables

    def _code(self, code: str) -> None:
        tier, scope = self.tier, self.scope
        if not scope:
            return
        self.coded += len(scope)
        if self.coded > limits.MAX_NESTING * len(tier.tokens):
            raise InputError(f"words carry more than {limits.MAX_NESTING} codes each")
        said = self._content(scope)
        if code == "/":
            self.retraced.append(scope)
        elif code in _REVISIONS:
            revision = Event(Kind.REVISION, (said or scope)[0], extra=tuple(scope))
            if tier.events[-1:] != [revision]:  # which `&+k [//]` would give twice
                tier.events.append(revision)
        elif code == "e":
            tier.excluded.update(scope)
        elif times := _TIMES.fullmatch(code):
            self._repeat(times[1], said)
        elif code.startswith(NOTE_PREFIX):
            whole = [index for index in scope if not tier.tokens[index].endswith("-")]
            tier.notes.append(((whole or scope)[0], code.removeprefix(NOTE_PREFIX)))
        elif code.startswith(":") and self.is_phonetic and len(said) == 1:
            meant = re.findall(r"[^\W\d_]+(?:'\w+)?", code.partition("@")[0])
            tier.tokens[said[0]] = "-".join(meant) or tier.tokens[said[0]]

    def _repeat(self, figure: str, said: list[int]) -> None:
        if len(figure) > 3 or int(figure) > limits.MAX_REPEATS:
            raise InputError(f"[x {figure[:9]}] is over the limit of {limits.MAX_REPEATS} times")
        first = self.scope
        words = [self.tier.tokens[index] for index in said]
        filler = "" if said or first[-1] not in self.fillers else self.tier.tokens[first[-1]]
        for _ in range(int(figure) - 1):
            self.retraced.append(self.scope)
            self._add(read_word(f"&-{filler}") if filler else Item(words))
        self.scope = range(first.start, len(self.tier.tokens))

    def _content(self, scope: range) -> list[int]:
        tokens = self.tier.tokens
        return [at for at in scope if at not in self.fillers and not tokens[at].endswith("-")]

    def _join_retracings(self) -> None:
        """One event for each chain of [/], where CLAN counts one for each mark."""
        tokens = self.tier.tokens
        following: list[int | None] = [None] * (len(tokens) + 1)
        content = set(self._content(range(len(tokens))))
        for at in reversed(range(len(tokens))):
            following[at] = at if at in content else following[at + 1]

        # Inner retracings end first, so that `I [/] I` inside a group counts there as one word.
        taken: set[int] = set()
        chains: dict[tuple[int | None, tuple[str, ...]], Event] = {}
        for scope in dict.fromkeys(self.retraced):
            said = [at for at in self._content(scope) if at not in taken]
            if not said:
                continue
            taken.update(said)
            words = tuple(tokens[at].lower() for at in said)
            units = 1
            if len(set(words)) == 1:
                words, units = words[:1], len(words)
            is_cut_short = tokens[scope[-1]].endswith("-")
            is_word = len(words) == 1 and not is_cut_short
            kind = Kind.WORD_REPETITION if is_word else Kind.PHRASE_REPETITION
            earlier = chains.pop((said[0], words), Event(kind, None, 0))
            word = following[scope.stop]
            chains[word, words] = Event(kind, word, earlier.units + units, (*earlier.extra, *said))
            self.claimed.update(scope[-1:] if is_cut_short else ())

        last = {
            index: event.word
            for event in chains.values()
            if event.kind is Kind.WORD_REPETITION
            for index in event.extra
        }
        for event in chains.values():
            if event.kind is Kind.PHRASE_REPETITION and event.word in last:
                event = replace(event, word=last[event.word])
            self.tier.events.append(event)

    def _join_fragments(self) -> None:
        """Fragments typed as `b- b- ball` are a repetition, as `↫b-b↫ball` is."""
        tokens = [token.lower() for token in self.tier.tokens]
        abandoned = {e.extra[-1] for e in self.tier.events if e.kind is Kind.REVISION}
        attempts: dict[int, list[int]] = {}
        word = None
        for at in reversed(range(len(tokens))):
            if not tokens[at].endswith("-"):
                word = word if at in self.fillers else at
            elif at in self.claimed:
                continue
            elif (
                word is not None
                and at not in abandoned
                and starts_like(tokens[at][:-1], tokens[word])
            ):
                attempts.setdefault(word, []).append(at)
            else:
                word = None
        for word, extra in attempts.items():
            kind = fragment_kind([tokens[at] for at in extra], tokens[word])
            self.tier.events.append(Event(kind, word, len(extra), tuple(reversed(extra))))
