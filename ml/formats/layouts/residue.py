"""Refuses a transcript whose speech, once it is read, still holds names, times or markup."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ml.formats.layouts.clocks import CLOCK
from ml.formats.layouts.dialogue import Dialogue
from ml.formats.layouts.labels import is_clause, is_titled, may_be_name
from ml.formats.speakers import has_role, is_formal_role
from ml.types import InputError

# Nobody says these.
_MARKUP = re.compile(
    r"-->|\d:\d\d:\d\d|\d:\d\d[.,]\d{2,3}\b"
    r'|"\w{1,30}" ?: ?["\[{\d]|</(?:p|div|span|li|td|tr|v|[Tt]urn)>|<br ?/?>'
    r"|\b[\da-f]{8}-[\da-f]{4}-|^(?:File type|xmin|text) = |^\[Script Info\]"
)
# A line or two with these may be speech.
_CLOCK = re.compile(rf"(?<![a-z] ){CLOCK}|^\d+\.\d+\s+\d+\.\d+")
_COLUMNS = re.compile(r'</\w{1,30}>|\S[\t|]+\S| \| |^[\w ]{1,30}[,;]\d[\d.:]*[,;]|"[,;]"')
_OPENING = re.compile(
    r"[\[(<*]{0,2}([^\W\d_]\w{0,30}(?: \d\d?)?)(?:\W{1,4}[A-Z\d]|[,;]\w| ?[=/>~]+ ?\w)"
)
# "Pat; hi", "pat - hi", "Pat Lee = hi"
_ODD_LABEL = re.compile(
    r"([^\W\d_]\w{1,30}(?: [A-Z\d]\w{0,30})?)(?: ?(?:[;=>~|)\t]|[-=]>)| [-–—/] |  )\s*\S"
)
_BEFORE_COLON = re.compile(r"([^:.?!]{2,100}):(?: \S|$)")
# With any number that tells one speaker from another.
_WORD = re.compile(r"(?<!\w)[^\W\d_][\w']*(?: \d\d?\b)?")
_WORD_BEFORE_COLON = re.compile(r"(?<=\s)([^\W\d_]\w{0,30}(?: \d\d?)?): ")
_MOST_IN_CAST, _LEAST_CAST_SHARE = 3, 0.8
_FEWEST_SIGNS = 3


def check_understood(dialogue: Dialogue) -> Dialogue:
    lines = [line for turn in dialogue.turns for line in turn.text.split("\n")]
    if example := next(_unread(lines, dialogue), None):
        raise InputError(
            f"The layout of this transcript is not understood: “{' '.join(example[:60].split())}” "
            "would be counted as speech. Put each turn on a line of its own, after its speaker's "
            "name and a colon, as in “Child: we we went”."
        )
    return dialogue


def _unread(lines: Sequence[str], dialogue: Dialogue) -> Iterator[str]:
    yield from filter(_MARKUP.search, lines)
    for sign in (_CLOCK, _COLUMNS):
        found = list(filter(sign.search, lines))
        if len(found) >= max(min(_FEWEST_SIGNS, len(lines)), len(lines) / 4, 2):
            yield found[0]
    prefixes = Counter(found[1] for found in map(_BEFORE_COLON.match, lines) if found)
    for prefix, count in prefixes.most_common(_FEWEST_SIGNS):
        if count >= max(2, len(lines) / 5) and not is_clause(prefix):
            yield prefix
    if len(dialogue.speakers) < 2:
        yield from _opening_with_names(lines)
        yield from _oddly_labelled(lines)
        speaker = next(iter(dialogue.speakers), None)
        yield from _run_into_one(lines, speaker) if speaker else _taking_turns(lines)


def _run_into_one(lines: Sequence[str], speaker: str) -> Iterator[str]:
    """As in "Ann: what then Sam: we we went", where pasting lost the ends of the lines."""
    for line in lines:
        if (at := line.find(f" {speaker}: ")) >= 0:
            yield line[at:]
        for found in _WORD_BEFORE_COLON.finditer(line):
            if is_titled(found[1]) and (len(lines) == 1 or is_formal_role(found[1])):
                yield line[found.start() :]


def _taking_turns(lines: Sequence[str]) -> Iterator[str]:
    """Whatever follows them, two or three words that open the lines in turn are names."""
    for each in (lines, lines[::2], lines[1::2]):  # they may have lines of their own
        firsts = list(map(_first_word, each))
        uses = Counter(word for word in firsts if word and may_be_name(word))
        cast = {word for word, count in uses.most_common(_MOST_IN_CAST) if count > 1}
        if len(cast) > 1 and sum(map(uses.__getitem__, cast)) >= _LEAST_CAST_SHARE * len(each):
            yield from (line for line, word in zip(each, firsts, strict=True) if word in cast)


def _first_word(line: str) -> str:
    """Or nothing, if it is a first try at the next."""
    first, second, *_ = *_WORD.findall(line[:200]), "", ""
    return "" if second.lower().startswith(first.lower()) else first


def _opening_with_names(lines: Sequence[str]) -> Iterator[str]:
    """As in "Ann What did you do?", where nothing sets a name apart."""
    opened = [(found[1], line) for line in lines if (found := _OPENING.match(line))]
    uses = Counter(name for name, _ in opened if is_titled(name) or has_role(name))
    recurring = {name for name, count in uses.items() if count > 1 or is_formal_role(name)}
    share = sum(uses[name] for name in recurring) / max(1, len(lines))
    roles = {word for line in lines if is_formal_role(word := line.split(" ", 1)[0].strip(",.;"))}
    if len(roles) > 1:
        yield from (line for line in lines if line.startswith(tuple(roles)))
    elif len(recurring) > 1 and share >= 0.5:
        yield from (line for name, line in opened if name in recurring)


def _oddly_labelled(lines: Sequence[str]) -> Iterator[str]:
    """In so short a dialogue no name recurs, but each line sets one apart."""
    found = [_ODD_LABEL.match(line) if _first_word(line) else None for line in lines]
    names = {each[1] for each in found if each}
    if all(found) and 1 < len(names) <= _MOST_IN_CAST and all(map(may_be_name, names)):
        yield lines[0]
