"""Findings for a family or a school: no abbreviation, interval or threshold."""

from collections.abc import Iterator

from ml.counting.message import DYSRHYTHMIC
from ml.measures import Measures
from ml.report import wording
from ml.report.content import SUMMARY, Figures, Report, Section, TapTotal
from ml.report.document import Block, Bullets, Paragraph
from ml.severity import ADVISED_SYLLABLES, NOT_VERBATIM, OTHER_LANGUAGE
from ml.terms import worded
from ml.types import Kind

_HEARD = {
    "repeated sounds or parts of words": (Kind.SOUND_REPETITION, Kind.PART_WORD_REPETITION),
    "repeated words": (Kind.WORD_REPETITION,),
    "stretched sounds": (Kind.PROLONGATION,),
    "blocks (moments when a word does not come out at once)": (Kind.BLOCK,),
    "stops in the middle of a word": (Kind.BROKEN_WORD,),
}
_DURING = {
    "Conversation": "In conversation",
    "Reading": "When reading aloud",
    "Monologue": "When speaking at length",
}
VARIES = (
    "Stuttering varies from day to day and from place to place. A count does not show how "
    "speaking feels, or how well a person communicates."
)
MULTILINGUAL = (
    "Children who speak more than one language often repeat and hesitate more, whether or not "
    "they stutter, so the count alone says less."
)


def level(name: str) -> str:
    return (
        f"The clinician’s term for this pattern is “{name.lower()}”. It describes speech as it is "
        "now, and not the person or their abilities."
    )


def findings(report: Report) -> Iterator[Block]:
    is_dated = any(section.title != SUMMARY for section in report.sections)
    counts = [line for section in report.sections for line in _section(section, is_dated)]
    for each in report.tap_totals:
        is_another_day = any(other.day != report.day for other in report.tap_totals)
        opening = f"{_occasion(each, is_dated or is_another_day)}, counted live"
        counts.append(f"{opening}: {_share(each)}.")
    if not counts:
        return
    yield Paragraph(
        worded("We counted syllables (the beats of a word), and how many were stuttered.")
    )
    yield Bullets(tuple(counts))
    latest = [each.measures for each in report.figures if each.day == report.day]
    if heard := _heard(latest, "At the later session we" if is_dated else "We"):
        yield Paragraph(heard)
    yield Paragraph(worded(" ".join([VARIES, *_cautions(report)])))


def method(report: Report) -> str:
    made = []
    if report.samples:
        checked = "a clinician could correct it" if report.is_signed else "it may have errors"
        made.append(f"A computer program made a first count, and {checked}.")
    if report.tap_totals:
        made.append("A live count is one that a clinician made as they listened.")
    if report.left_out:
        made.append(f"This report leaves out {wording.counted(report.left_out, 'sample')}.")
    if report.samples or report.tap_totals:
        made.append("A count is not a diagnosis.")
    return " ".join([*made, "Please ask us about anything that is unclear."])


def _section(section: Section, is_dated: bool) -> list[str]:
    lines = [f"{_occasion(each, is_dated)}: {_share(each.measures)}." for each in section.figures]
    if section.is_comparison:
        first, last = (each.measures for each in section.figures)
        if first.count_word_repetitions != last.count_word_repetitions:
            lines[-1] += " The two were counted in different ways, so they cannot be compared."
        elif wording.intervals_overlap(first, last):
            lines[-1] += " A difference of this size could be chance."
        lines[-1] += wording.unlike_places(section)
    return lines


def _occasion(count: Figures | TapTotal, is_dated: bool) -> str:
    when = f" on {wording.day(count.day)}" if is_dated and count.day else ""
    return _DURING.get(count.task, "In the sample") + when


def _share(count: Measures | TapTotal) -> str:
    percent = count.percent_ss
    if percent is None:
        return "there was no speech to count"
    if not percent:
        return f"none of {count.syllables:,}"
    return f"{'fewer than 1' if percent < 1 else f'about {int(percent + 0.5)}'} in every 100"


def _heard(every: list[Measures], who: str) -> str:
    names = [
        name
        for name, kinds in _HEARD.items()
        if any(each.named_counts[kind] for each in every for kind in kinds)
    ]
    if not names:
        return ""
    listed = f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
    longest = max((length for each in every for length in each.longest_ms), default=0)
    lasted = worded(f" The longest stutter lasted {longest / 1000:.1f} seconds.") if longest else ""
    return f"{who} heard {listed}.{lasted}"


def _cautions(report: Report) -> Iterator[str]:
    if wording.has_low_count(report):
        yield wording.LOW_COUNT
    sizes = [each.measures.syllables for each in report.figures]
    if min([*sizes, *(each.syllables for each in report.tap_totals)]) < ADVISED_SYLLABLES:
        yield "A count from a short sample is only a rough guide."
    reasons = {reason.code for each in report.figures for reason in each.severity.withheld}
    if "multilingual_child" in reasons:
        yield MULTILINGUAL
    if OTHER_LANGUAGE in reasons:
        yield "The program that counted is made for English, and a sample seemed not to be."
    if NOT_VERBATIM.code in reasons:
        yield worded(
            "The written record that was counted may leave stutters out, so the count may be low."
        )
    elif any(not each.measures.measured_kinds >= DYSRHYTHMIC for each in report.figures):
        yield "Some kinds of stutter could not be counted, so the count may be low."
