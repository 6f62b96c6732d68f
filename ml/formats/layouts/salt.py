"""SALT: its entries, and its marks respelled as a typed transcript would have them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ml.formats.layouts.clocks import CLOCK, milliseconds
from ml.formats.layouts.dialogue import Dialogue, Layout
from ml.formats.speakers import is_helper
from ml.text.lexicon import is_known
from ml.types import InputError, Turn

# Marks for the reader of words, from Unicode's private use area.
MAZE_OPENS, MAZE_CLOSES, NEXT_IS_HELD, NEXT_IS_REPEATED = "\ue000\ue001\ue002\ue003"

_SPEAKER_LINE = re.compile(r"^ ?\$ ?([^\W\d_][^\n.?!]{0,200})$", re.MULTILINE)
_ENTRY = re.compile(r"([^\W\d_])(?::\s*|\s+)(?=\S)")
_NOT_SPEECH = tuple("$+-=;:")
_TIME_LINE = re.compile(rf"-\s*({CLOCK})")
_ENDINGS = tuple(".?!~^>}")
_USUAL_SPEAKERS = {"C": "Child", "E": "Examiner", "P": "Parent", "M": "Mother"}
_ASIDE = re.compile(r"\{[^{}]{0,300}\}|(?<!\S)\d{0,2}:\d\d?(?![^\s)])")
_WORD = re.compile(r"(?<![\w*%/|'\]])([*%]?\w[\w'/|*-]{0,200})((?:\[[^\[\]]{0,80}\]){0,9})")
_CODE = re.compile(r"\[[^\[\]]{0,80}\]")
_HEAD = 3000


def is_salt(text: str) -> bool:
    """By its line of speakers or, where that was not copied, by its entries."""
    head = text.lstrip()[:_HEAD]
    lines = [line for line in head.split("\n")[:20] if line.strip() and not line[0].isspace()]
    entries = [line[0].upper() for line in lines if re.match(r"[^\W\d_][ \t]+\S", line)]
    if speakers := _SPEAKER_LINE.search(head):
        return speakers.start() == 0 or bool(entries)
    others = sum(line.startswith(_NOT_SPEECH) for line in lines)
    has_pair = {"C", "E"} <= set(entries) or ("C" in entries and others > 0)
    return has_pair and len(entries) + others == len(lines) and set(entries) <= set(_USUAL_SPEAKERS)


def read_salt(lines: Sequence[str]) -> Dialogue:
    listed = _SPEAKER_LINE.search("\n".join(lines).lstrip()[:_HEAD])
    names = [name.strip() for name in re.split("[,;]", listed[1]) if name.strip()] if listed else []
    speakers = {name[0].upper(): name for name in names} or _USUAL_SPEAKERS
    if names and len(speakers) < len(names):
        raise InputError("Two speakers on the SALT line that opens with $ have one initial.")
    entries: list[tuple[Turn, list[str]]] = []
    left_out, start_ms, is_open = [], None, False
    for number, raw in enumerate(lines, 1):
        line, entry = raw.strip(), _ENTRY.match(raw.strip())
        if time := _TIME_LINE.fullmatch(line):
            start_ms = milliseconds(time[1])
        elif entry and entry[1].upper() in speakers and not (is_open and raw[0].isspace()):
            entries.append((Turn(speakers[entry[1].upper()], "", start_ms), [line[entry.end() :]]))
            start_ms, is_open = None, not line.endswith(_ENDINGS)
        elif line.startswith(_NOT_SPEECH) and not (is_open and raw[0].isspace()):
            left_out += [line] if line[0] in "+=" else []
            is_open = False
        elif line and is_open:
            entries[-1][1].append(line)
            is_open = not line.endswith(_ENDINGS)
        elif line and (raw[0].isspace() or not entries) and not entry:
            left_out.append(line)
        elif line:
            raise InputError(
                f"Line {number}: in SALT an utterance opens with its speaker's initial, and "
                f"“{line[:30]}” opens with none of {', '.join(speakers)}."
            )
    turns = tuple(replace(turn, text=" ".join(parts)) for turn, parts in entries)
    return Dialogue(Layout.SALT, turns, tuple(left_out), min(speakers.values(), key=is_helper))


def as_typed(utterance: str) -> str:
    """Without its codes and morphemes' slashes, and with its mazes between marks."""
    text = _ASIDE.sub(" ", utterance)
    # Double brackets hold an aside that was said, and single ones a maze.
    text = re.sub(r"\(\(([^()]{0,300})\)\)", r", \1,", text)
    text = _CODE.sub(" ", _WORD.sub(_as_said, text))
    text = text.replace("(", f" {MAZE_OPENS} ").replace(")", f" {MAZE_CLOSES} ")
    return re.sub("[<>~^_]", " ", text)


def has_vague_codes(utterance: str) -> bool:
    """Whether it marks a disfluency and shows nothing of its kind."""
    return "[FL]" in utterance.upper() and "(" not in utterance


def _as_said(found: re.Match[str]) -> str:
    word, codes = found[1].partition("|")[0], found[2].upper()
    if word[0] in "*%":  # left unsaid, or a sound effect
        return ""
    stem, *endings = word.split("/")
    for ending in endings:
        stem = _inflected(stem, ending.lower())
    stem = "xxx" if re.fullmatch("[Xx]+", stem) else re.sub(r"(?<!\*)\*$", "-", stem)
    follows_maze = found.string[max(0, found.start() - 3) : found.start()].rstrip().endswith(")")
    marks = {
        "[FLB": "{block}",
        "[FLP": NEXT_IS_HELD,
        "[FLR": "" if follows_maze else NEXT_IS_REPEATED,
    }
    return " ".join([*(mark for code, mark in marks.items() if code in codes), stem])


def _inflected(stem: str, ending: str) -> str:
    """SALT keeps the root's spelling: bake/ed, run/ing, baby/s, go/3s, Dad/z."""
    ending = {"3s": "s", "z": "'s"}.get(ending, re.sub(r"^[hd](?=')", "", ending))
    if not (stem and ending) or ending[0] == "*":
        return stem
    if "'" in ending:
        return stem + ending
    spellings = [stem + ending, f"{stem}e{ending}", stem + stem[-1] + ending]
    if ending[0] in "ei" and stem.endswith("e"):
        spellings.insert(0, stem[:-1] + ending)
    if re.search("[^aeiou]y$", stem) and ending != "ing":
        spellings.insert(0, f"{stem[:-1]}i{'es' if ending == 's' else ending}")
    if ending == "s" and re.search("(?:[sxz]|[cs]h|[gd]o)$", stem):
        spellings.insert(0, f"{stem}es")
    return next(filter(is_known, spellings), spellings[0])
