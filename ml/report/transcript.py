"""The marked transcript, as lines of runs that each format lays out."""

from collections import defaultdict
from itertools import groupby
from typing import Any

from ml.counting.breakdown import Breakdown
from ml.counting.labels import LABEL_OF
from ml.counting.message import REPETITIONS, EventClass
from ml.counting.voices import place_of
from ml.report.document import Transcript
from ml.report.wording import kind_name
from ml.terms import worded
from ml.types import Analysis, Event, Kind, Speaker

LETTERS = {**LABEL_OF, Kind.BLOCK: "B", Kind.BROKEN_WORD: "BW", Kind.REVISION: "R"}
LEGEND = (
    ", ".join(f"{LETTERS[kind]} {kind_name(kind)}" for kind in Kind)
    + ". Filled or bold letters are stutter-like. ×2 means two extra productions."
)
LEFT_OUT = "[left out by the clinician]"


def marked(title: str, analysis: Analysis, breakdown: Breakdown) -> Transcript:
    """`analysis` has only the patient's events."""
    return Transcript(f"Transcript: {title}", worded(LEGEND), _lines(analysis, breakdown))


def _lines(analysis: Analysis, breakdown: Breakdown) -> list[dict[str, Any]]:
    """A run is some words, then the letters of the events that fall on the last of them."""
    words = analysis.words
    letters = defaultdict(list)
    for event in analysis.events:
        letters[place_of(analysis, event)].append(_letter(event, breakdown))
    lines = []
    for (utterance, speaker, left_out), turn in groupby(
        range(len(words)), lambda at: (words[at].utterance, words[at].speaker, words[at].left_out)
    ):
        places = list(turn)
        runs, waiting = [], []
        for at in places:
            waiting.append(words[at].text)
            if at in letters or at == places[-1]:
                runs.append([" ".join(waiting), letters.get(at, [])])
                waiting = []
        span = words[places[0]].span or analysis.utterance_spans.get(utterance)
        lines.append(
            {
                "time": f"{span.start_ms // 60_000}:{span.start_ms // 1000 % 60:02}"
                if span
                else "",
                "is_other": speaker is not Speaker.PATIENT and not left_out,
                "runs": [[LEFT_OUT, []]] if left_out else runs,
            }
        )
    return lines


def _letter(event: Event, breakdown: Breakdown) -> list[Any]:
    """Its text, and whether it is filled."""
    found, is_counted = breakdown.classes[event], event in breakdown.counted
    text = LETTERS[event.kind]
    if event.kind in REPETITIONS and event.units > 1:
        text += f"×{event.units}"
    if found is EventClass.VOLUNTARY:
        text += " voluntary"
    elif not is_counted:
        text += " not counted"
    return [str(text), is_counted and found is EventClass.STUTTER_LIKE]
