"""Finds the speakers' names. Speech can look like a name, so the text is judged as a whole."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ml.formats.layouts.clocks import CLOCK, TIME, times_in
from ml.formats.layouts.rows import SENTENCE_ENDS, Row
from ml.formats.speakers import bare_name, has_role, is_formal_role, is_heading
from ml.formats.spelling import is_filler
from ml.text.lexicon import is_known
from ml.text.word_classes import EMPHATIC, FUNCTION_WORDS

# Someone who dials in goes by their number, perhaps with stars in it.
_PHONE = re.compile(r"\+?\d[\d ()*-]{6,18}\d")
_NAME = rf"(?P<name>{_PHONE.pattern}|[^\W_][^\t:?!\[\]<>*|]{{0,79}}?)"
_LEAD = r"[-*•>#_@ ]{0,4}"
# "Ann: hi", "**Ann (0:03):** hi", "[Ann]: hi", "Ann: 0:03 hi"
_COLON = re.compile(
    rf"{_LEAD}\[?{_NAME}\]?[*_]{{0,2}}"
    rf"(?:[-, ]{{1,3}}{TIME}| ?\[[^\[\]]{{0,40}}\])?[*_]{{0,2}} ?"
    r"(?<!\d(?=:\d)):(?!:)[*_]{0,2}"
)
# "Ann  0:03", "[Ann] 10:02:03"
_HEADER = re.compile(rf"{_LEAD}\[?{_NAME}\]?[*_]{{0,2}}[-–|•,\s]{{1,4}}{TIME}[*_]{{0,2}}")
_ALONE = re.compile(rf"{_LEAD}(?:\[|(\())?{_NAME}(?(1)\))[*_\]]{{0,2}}")
# "[Ann] hi", "(Ann) hi", "Ann - hi", "Ann   hi", "Ann 0:03 hi", "Q. hi"
_SET_APART = (
    re.compile(r"(?P<name>[A-Z])[.)]\s"),
    re.compile(rf"[\[(<]{_NAME}[\])>]\s"),
    re.compile(rf"\[\[{_NAME}\]\]"),
    re.compile(rf"{_LEAD}{_NAME}[*_]{{0,2}}(?:\s{{1,2}}{TIME}\s| [-–—>|] |—|\t|  )"),
)
_SLIP = re.compile(r"(?P<name>[A-Z]\w{0,30}(?: \d\d?)?)(?: ?;| [-–] |\.? )")
# "He said: go" opens with a clause, and "Speaker 2:" or "Ann Lee:" with a name.
_CLAUSE = re.compile(
    r"^(?:i|he|she|it|we|they|you|and|but|so|then) |\b(?:said|says|is|are|was|at|until|about)$"
)
_DATE = re.compile(rf"\d(?:\w\w)?(?: \w+)?[,/. -]+20\d\d\b|\b20\d\d[/-]?[01]\d|{CLOCK}")
_SOUNDS = re.compile(r"music|applause|laugh\w*|cough\w*|noise|silence|pause|block|stuck|inaudible")
_SENTENCE_END = re.compile(r"(?<!\.\w)(?<!Jr)[.,;-]$")
_LOWER_CASE_IN_NAMES = frozenset(
    {"de", "del", "da", "di", "van", "von", "der", "la", "le", "al", "bin", "and", "of", "&", "-"}
    | {"ipad", "iphone", "phone", "laptop", "tablet"}
)
# Will and May are people too.
_NEVER_NAMES = (FUNCTION_WORDS | EMPHATIC | {"well", "like", "right"}) - {"will", "may"}
_FIGURES = re.compile(r"[\d.:]*\d[\d.:]*")
_MOST_PLAIN_WORDS, _MOST_WORDS = 3, 10
# Of the lines that a layout would label, the share that must have a label.
_MOST = 0.6
# So many names need not recur, if every line opens with one.
_MOST_UNREPEATED = 3


@dataclass(frozen=True, slots=True)
class _Label:
    row: Row
    name: str
    rest: str = ""
    start_ms: int | None = None
    end_ms: int | None = None


def label(rows: Sequence[Row]) -> None:
    """Moves each name from its row's text to the row's `name`."""
    colons = _colon_labels(rows)
    if not any(row.name for row in rows):
        styles = (colons, _header_labels(rows), _lone_labels(rows), _set_apart_labels(rows))
        _apply(max(styles, key=len))
    # Whatever the layout, someone may have typed in a turn that it lacked.
    known = {row.name for row in rows}
    typed_in = [*colons, *(each for each in _set_apart(rows) if is_formal_role(each.name))]
    _apply([each for each in typed_in if has_role(each.name) or each.name in known])
    known = {row.name for row in rows}
    slips = (e for row in rows if not row.name for e in _found(row, _SLIP.match(row.text)))
    _apply([each for each in slips if each.name in known and _is_slip(each)])


def _is_slip(label: _Label) -> bool:
    """Whether a speaker's name has lost its colon, and is not said, as in "Mum - look"."""
    if is_formal_role(label.name):
        return True
    is_set_apart = label.row.text[len(label.name) :].lstrip().startswith((";", "-", "–"))
    return (
        is_set_apart and len(label.name) > 1 and not (has_role(label.name) or _is_said_again(label))
    )


def is_titled(name: str) -> bool:
    """Whether it is written as names are, with capitals."""
    words = bare_name(name).split()
    return _PHONE.fullmatch(name) is not None or (
        any(word[0].isupper() or word.startswith("iP") for word in words)
        and all(
            not word[0].islower() or word.lower() in _LOWER_CASE_IN_NAMES or has_role(word)
            for word in words
        )
        and may_be_name(" ".join(words))
    )


def may_be_name(written: str) -> bool:
    """In any letter case."""
    plain = written.lower().strip(".")
    return plain not in _NEVER_NAMES and not (len(plain) > 1 and is_filler(plain))


def is_clause(opening: str) -> bool:
    is_name = is_titled(opening) and not opening.isupper()
    return _CLAUSE.search(opening.lower()) is not None and not is_name


def _apply(labels: Sequence[_Label]) -> None:
    for each in labels:
        row = each.row
        if row.name and not (row.text.endswith(each.rest) and len(row.text) > len(each.rest)):
            continue
        row.name, row.text = each.name, each.rest
        if each.start_ms is not None:
            row.start_ms, row.end_ms = each.start_ms, each.end_ms


def _found(row: Row, match: re.Match[str] | None) -> Iterator[_Label]:
    if not match:
        return
    name = match["name"].strip()
    if is_clause(name) or _DATE.search(name) or is_heading(name) or len(name.split()) > _MOST_WORDS:
        return
    if any(map(str.isalpha, name)) or _PHONE.fullmatch(name):
        times = times_in(match) if "start" in match.re.groupindex else ()
        yield _Label(row, name, row.text[match.end() :].strip(), *times)


def _colon_labels(rows: Sequence[Row]) -> list[_Label]:
    found = [
        each
        for row in rows
        for each in _found(row, _COLON.match(row.text) if ":" in row.text else None)
    ]
    found = _without_turn_numbers(found)
    uses = Counter(each.name.casefold() for each in found)

    def may_be_held(each: _Label) -> bool:
        """With no space after it, as in "s:oup", a colon may mark a held sound."""
        is_tight = each.rest[:1].islower() and each.row.text.endswith(f":{each.rest}")
        if not is_tight or has_role(each.name):
            return False
        is_familiar = uses[each.name.casefold()] > 1 and is_titled(each.name)
        is_split_word = is_known(
            (each.name.split()[-1] + each.rest.partition(" ")[0]).lower().strip(".,?!")
        )
        return is_split_word or not is_familiar

    labels = [each for each in found if not may_be_held(each)]
    has_capitals = any(is_titled(each.name) or each.name.isupper() for each in labels)

    def is_name(name: str) -> bool:
        words = bare_name(name).split()
        if is_titled(name) or (len(words) == 1 and (name.isupper() or has_role(name))):
            return True
        if uses[name.casefold()] > 1:
            return not any(word.lower() in FUNCTION_WORDS - {"the"} for word in words[1:])
        return not has_capitals and len(words) <= _MOST_PLAIN_WORDS

    in_cues = any(row.end_ms is not None for row in rows)
    labels = [
        each
        for each in labels
        if is_name(each.name)
        or (each.row.is_timed and in_cues and len(uses) < len(labels) and _is_short(each.name))
    ]
    first = next((row for row in rows if row.text), None)
    is_dialogue = len(labels) > 1 or any(e.row is first or has_role(e.name) for e in labels)
    return labels if is_dialogue else []


def _without_turn_numbers(labels: list[_Label]) -> list[_Label]:
    """As in "T1:", "C1:", "T2:", "C2:", where the same few people have ever new figures."""
    bare = [replace(each, name=_FIGURES.sub("", each.name).strip(" -")) for each in labels]
    are_numbered = all(
        _FIGURES.search(each.name) and not _PHONE.fullmatch(each.name) for each in labels
    )
    are_new = len({each.name for each in labels}) == len(labels)
    return (
        bare if are_numbered and are_new and 1 < len({e.name for e in bare}) < len(bare) else labels
    )


def _is_short(name: str) -> bool:
    words = bare_name(name).lower().split()
    return len(words) <= _MOST_PLAIN_WORDS and not FUNCTION_WORDS.intersection(words)


def _header_labels(rows: Sequence[Row]) -> list[_Label]:
    labels = [
        each
        for row in rows
        for each in _found(row, _HEADER.fullmatch(row.text) if ":" in row.text else None)
    ]
    uses = Counter(each.name for each in labels)
    labels = [e for e in labels if uses[e.name] > 1 or is_titled(e.name) or _is_short(e.name)]
    is_layout = len(labels) > 1 or any(
        is_formal_role(each.name) or re.search("\t|  ", each.row.text) for each in labels
    )
    return labels if is_layout else []


def _lone_labels(rows: Sequence[Row]) -> list[_Label]:
    """A name on a line of its own, perhaps with its time before or after it."""
    timed: list[_Label] = []
    untimed: list[_Label] = []
    padded = [Row("start"), *rows, Row(), Row()]
    for before, row, after, beyond in zip(padded, rows, padded[2:], padded[3:], strict=False):
        time_follows = after.is_time_alone and not (row.is_timed or before.is_time_alone)
        speech = beyond if time_follows else after
        if not speech.text or speech.is_timed or _SENTENCE_END.search(row.text):
            continue
        for each in _found(row, _ALONE.fullmatch(row.text)):
            if (is_titled(each.name) or _is_short(each.name)) and not _is_sound(each.name):
                has_time = time_follows or row.is_timed or before.is_time_alone
                (timed if has_time else untimed).append(each)
    uses = Counter(each.name for each in [*timed, *untimed])
    sure = [each for each in timed if is_titled(each.name) or uses[each.name] > 1]
    if sure and len(sure) >= _MOST * sum(row.is_timed for row in rows):
        return timed
    named = [
        each
        for each in [*timed, *untimed]
        if is_formal_role(each.name) or (is_titled(each.name) and uses[each.name] > 1)
    ]
    titled = [each for each in untimed if is_titled(each.name)]
    is_every_other = [each.row for each in titled] == list(rows[::2]) and all(
        row.text.endswith(SENTENCE_ENDS) for row in rows[1::2]
    )
    if is_every_other and 1 < len({each.name for each in titled}) <= _MOST_UNREPEATED:
        return titled
    return named if _is_cast(named, len(rows) // 3) else []


def _set_apart(rows: Sequence[Row]) -> list[_Label]:
    return [
        each
        for row in rows
        for each in _found(row, next(filter(None, (s.match(row.text) for s in _SET_APART)), None))
        if not _is_sound(each.name) and each.rest
    ]


def _set_apart_labels(rows: Sequence[Row]) -> list[_Label]:
    found = _set_apart(rows)
    # "Ann - Ann went" is a repetition, unless Ann opens other lines too.
    uses = Counter(each.name for each in found if not _is_said_again(each))

    def is_name(name: str) -> bool:
        if len(name) == 1:
            return name.isupper()
        is_familiar = uses[name] > 1 and _is_short(name) and may_be_name(name)
        return uses[name] > 0 and (is_titled(name) or is_formal_role(name) or is_familiar)

    labels = [each for each in found if is_name(each.name)]
    lines = sum(bool(row.text) for row in rows)
    is_every_line = len(labels) == uses.total() == lines and 1 < len(uses) <= _MOST_UNREPEATED
    return labels if is_every_line or _is_cast(labels, lines) else []


def _is_said_again(label: _Label) -> bool:
    return label.rest.lower().startswith(label.name.lower())


def _is_cast(labels: Sequence[_Label], lines: int) -> bool:
    """Whether a few names take turns all through the text."""
    names = {each.name for each in labels}
    recur = len(labels) >= max(_MOST * lines, 1.5 * len(names))
    return len(names) > 1 and (recur or any(map(is_formal_role, names)))


def _is_sound(name: str) -> bool:
    return _SOUNDS.fullmatch(name.lower()) is not None
