"""WebVTT and SRT, as Teams, Zoom, YouTube and Whisper write them."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from ml.counting.speaking_time import LONGEST_PAUSE_MS
from ml.formats.layouts.clocks import CLOCK, milliseconds
from ml.formats.layouts.dialogue import Dialogue, Layout
from ml.formats.layouts.lines import dialogue_of
from ml.formats.layouts.rows import SENTENCE_ENDS, Row
from ml.types import InputError, Turn

_TIMING = re.compile(rf"({CLOCK})[ \t]{{0,4}}-->[ \t]{{0,4}}({CLOCK})(?:[ \t]+\w+:\S+){{0,9}}")
_CUE_ID = re.compile(r"[\da-f/-]*\d[\da-f/-]{0,60}|[\w/-]{1,20}-\d+")
# Webex names the speaker in a cue's id.
_NAMING_ID = re.compile(r'\d{1,9} "([^"<>]{1,200})" \(\d{1,20}\)')
_ASIDE = re.compile(r"(?:WEBVTT|NOTE)(?:\s|$)|STYLE$|REGION$")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?\s+([^<>]{1,200})>")
# For Teams' empty one, which is not the last speaker's.
_UNKNOWN_VOICE = "<v Unknown speaker>"
_TAG = re.compile(
    r"</?(?:[vcibu]|font|lang|ruby|rt)\b[^<>]{0,200}>|<[\d:.]{5,14}>|\{\\[^{}]{0,80}\}"
)
_WORD_TIME = re.compile(r"<[\d:.]{5,14}>")
_NEW_SPEAKER = re.compile(r"(?:>>|[-–] ?(?=\w))\s*")
# A caption on screen has no more lines than this.
_MOST_SHOWN = 4
# Fewer words than this, again in the next cue, may well have been said again.
_FEWEST_ROLLED_WORDS = 3
_ADJOINING_MS = 50

Cue = list[Row]


def is_captions(text: str) -> bool:
    head = [line.strip() for line in text.lstrip()[:5000].split("\n")]
    return head[0].startswith("WEBVTT") or any(map(_TIMING.fullmatch, head))


def read_captions(lines: Sequence[str]) -> Dialogue:
    title, document, ending = _as_webvtt([line.strip() for line in lines])
    try:
        captions = webvtt.from_string(document, strict=True).captions
    except (MalformedCaptionError, MalformedFileError) as error:
        raise InputError(f"These captions cannot be read. {str(error)[:200]}") from error
    cues = [_cue(caption) for caption in captions]
    may_lack_repeats = _unroll(cues, has_word_times=_WORD_TIME.search(document) is not None)
    rows = [row for cue in cues for row in cue]
    unnamed = [row for cue in cues for row in _changes_of_speaker(cue)]
    for row in unnamed:
        row.text = _NEW_SPEAKER.sub("", row.text, count=1)
    rows += [Row(line, follows_blank=True) for line in ending]
    dialogue = dialogue_of(rows, Layout.CAPTIONS)
    if sum(not row.name for row in unnamed) > 1:
        raise InputError(
            "These captions mark where the speaker changes, with “>>” or a dash, but not who "
            "speaks. Put a name at each mark, as in “Child:”, or add the recording alone."
        )
    turns = tuple(_run_together(dialogue.turns))
    left_out = (*title, *dialogue.left_out)
    return replace(dialogue, turns=turns, left_out=left_out, may_lack_repeats=may_lack_repeats)


def _as_webvtt(lines: Sequence[str]) -> tuple[list[str], str, list[str]]:
    """The lines before the cues, the cues as strict WebVTT, and any paragraphs after them.

    Pasting adds blank lines or loses them, and a parser would then drop words in silence.
    """
    filled = [(at, line) for at, line in enumerate(lines) if line]
    title: list[str] = []
    cues: list[list[str]] = []
    breaks: list[tuple[int, int]] = []
    is_aside = False
    for (at, line), (next_at, following) in pairwise([*filled, (-1, "")]):
        follows_blank = at == 0 or not lines[at - 1]
        is_bare = bool(cues) and len(cues[-1]) == 1
        if timing := _TIMING.fullmatch(line):
            cues.append([" --> ".join(map(_stamp, timing.groups()))])
            cues[-1] += (
                [f"<v {voice[1]}>"] if at and (voice := _NAMING_ID.fullmatch(lines[at - 1])) else []
            )
            is_aside = False
        elif "-->" in line:
            raise InputError(f"Line {at + 1}: the times in “{line[:60]}” cannot be read.")
        elif (
            _TIMING.fullmatch(following)
            and (
                (follows_blank and next_at == at + 1 and not (is_bare and " " in line))
                or (not is_bare and _CUE_ID.fullmatch(line[:80]))
            )
        ) or (is_aside := (_ASIDE.match(line) is not None if follows_blank else is_aside)):
            continue
        elif cues:
            breaks += [(len(cues), len(cues[-1]))] if follows_blank and not is_bare else []
            cues[-1].append(line)
        else:
            title.append(line)
    ending = []
    if breaks and breaks[0][0] == len(cues):
        cues[-1], ending = cues[-1][: breaks[0][1]], cues[-1][breaks[0][1] :]
    return title, "\n\n".join(["WEBVTT", *map("\n".join, cues)]), ending


def _stamp(clock: str) -> str:
    seconds, ms = divmod(milliseconds(clock), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{ms:03}"


def _cue(caption: webvtt.Caption) -> Cue:
    """Its times, and then its lines. The library's own `text` would join two voices."""
    start_ms, end_ms = caption.start_time.in_milliseconds(), caption.end_time.in_milliseconds()
    rows = [Row(start_ms=start_ms, end_ms=end_ms)]
    for line in caption.lines:
        parts = [None, *_VOICE.split(line.replace("<v >", _UNKNOWN_VOICE))]
        for voice, marked in zip(parts[::2], parts[1::2], strict=True):
            text = " ".join(html.unescape(_TAG.sub("", marked or "")).split())
            if text or voice:
                rows.append(Row(text, voice and html.unescape(voice).strip()))
    return rows


def _changes_of_speaker(cue: Cue) -> list[Row]:
    marked = [row for row in cue if _NEW_SPEAKER.match(row.text)]
    return marked if len(marked) > 1 else [row for row in marked if row.text[0] == ">"]


def _unroll(cues: list[Cue], has_word_times: bool) -> bool:
    """Rolling captions show each line again until it scrolls away.

    Returns whether the words that this takes out may instead have been said again.
    """
    shown_again = [0, *(_words_shown_again(before, cue) for before, cue in pairwise(cues))]
    clear = sum(count >= _FEWEST_ROLLED_WORDS for count in shown_again)
    if not (clear and has_word_times) and clear < max(2, len(cues) / 3):
        return False
    for cue, count in zip(cues, shown_again, strict=True):
        for row in cue[1:]:
            words = row.text.split()
            row.text, count = " ".join(words[count:]), max(0, count - len(words))
    scrolled = sum(len(cue) > 2 and not cue[1].text and bool(cue[-1].text) for cue in cues)
    return not has_word_times and scrolled < 2


def _words_shown_again(before: Cue, cue: Cue) -> int:
    if (cue[0].start_ms or 0) - (before[0].end_ms or 0) > _ADJOINING_MS:
        return 0
    words = [word for row in cue for word in row.text.split()]
    last = before[1:][-_MOST_SHOWN:]
    endings = ([word for row in last[at:] for word in row.text.split()] for at in range(len(last)))
    return next((len(ending) for ending in endings if words[: len(ending)] == ending), 0)


def _run_together(cues: Sequence[Turn]) -> Iterator[Turn]:
    """A cue ends where the screen is full, which may be in the middle of a stutter."""
    run: list[Turn] = []
    for cue, following in zip_longest(cues, cues[1:]):
        run.append(cue)
        if not (following and _runs_on(cue, following)):
            text = " ".join(each.text.replace("\n", " ") for each in run)
            yield replace(run[0], text=text, end_ms=cue.end_ms)
            run = []


def _runs_on(cue: Turn, following: Turn) -> bool:
    if cue.speaker != following.speaker:
        return False
    if cue.text.endswith((",", "-", "...")):
        return True
    pause_ms = (following.start_ms or 0) - (cue.end_ms or 0)
    return not cue.text.rstrip('"”').endswith(SENTENCE_ENDS) and pause_ms <= LONGEST_PAUSE_MS
