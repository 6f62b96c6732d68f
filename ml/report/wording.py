"""The sentences that the formats of a report share."""

from collections.abc import Iterable, Iterator
from datetime import date

from ml.measures import Measures, wilson_interval
from ml.report.content import Figures, Rating, Report, Section, Signature, TapTotal
from ml.severity import (
    ADULT_AGE_MONTHS,
    FEWEST_SYLLABLES,
    SHORT_SAMPLE,
    THRESHOLD_PERCENT_SS,
    Range,
    is_above_threshold,
    size_warning,
)
from ml.terms import worded
from ml.types import Kind, Notice

NOT_MEASURED = "not measured"
NO_DIAGNOSIS = "Hearken screens and measures. It does not diagnose."
SYNTHETIC = "The voice is synthetic, and no real person is described."
OVERRULED = "Voluntary, or judged not stuttered"
LOW_COUNT = "A low count does not rule out stuttering."
DRAFT_INTERVAL = (
    "A draft interval allows for the software's errors as well as the sample's size, and is meant "
    "to hold a person's count nine times in ten."
)

TERMS = (
    "%SS is the percentage of syllables that were stuttered. Repeated sounds, syllables and short "
    "words, prolongations (held sounds), blocks (stoppages) and broken words are stutter-like. "
    "Repeated phrases, interjections such as “um” and revisions are typical of all speakers. "
    "Weighted SLD counts stutter-like disfluencies per 100 syllables, and gives more weight to "
    "longer repetitions, prolongations and blocks. A repetition's units are its extra productions."
)
INTERVALS = (
    "A 95% interval (Wilson's) allows for the size of the sample, and not for errors of counting "
    "or for change from day to day."
)

# These warnings quote the transcript, which a report holds only on request.
_QUOTING = {
    "unmarked_repetitions": "The transcript repeats words, but marks no repetition.",
    "patient_guessed": "The speaker who talks most was taken as the patient.",
    "notes_left_out": "Notes in brackets were not counted as speech.",
}


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def age(months: int | None) -> str:
    if months is None:
        return "age unknown"
    years, rest = divmod(months, 12)
    is_exact = rest and months < ADULT_AGE_MONTHS
    return f"aged {counted(years, 'year')}" + (f" {counted(rest, 'month')}" if is_exact else "")


def figure(value: float | None, decimals: int = 1) -> str:
    return NOT_MEASURED if value is None else f"{value:,.{decimals}f}"


def seconds(milliseconds: float | None) -> str:
    return NOT_MEASURED if milliseconds is None else f"{milliseconds / 1000:.1f} s"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def kind_name(kind: Kind) -> str:
    return kind.replace("part_", "part-").replace("_", " ")


def kind_count(measures: Measures, kind: Kind) -> str:
    count = measures.named_counts[kind]
    if not measures.syllables or count is None:
        return NOT_MEASURED
    return f"{count:,}" if kind in measures.measured_kinds else f"at least {count:,}"


def overruled(measures: Measures) -> int:
    return sum(measures.overruled.values())


def interval(measures: Measures) -> str:
    ends = measures.shown_interval
    return f"{ends[0]:.1f} to {ends[1]:.1f}" if ends else NOT_MEASURED


def share(measures: Measures) -> str:
    if not measures.syllables:
        return "The sample has no syllables"
    return (
        f"{measures.stuttered_syllables:,} of {counted(measures.syllables, 'syllable')}, "
        f"{measures.interval_name} {interval(measures)}"
    )


def range_and_reason(figures: Figures) -> tuple[str, str]:
    """The range and what it means, or that there is none and why."""
    severity = figures.severity
    if severity.range is None:
        return "No severity range is given.", " ".join(
            worded(each.message) for each in severity.withheld
        )
    lies = "includes" if severity.range is Range.NEAR else f"lies wholly {severity.range}"
    return (
        f"{severity.range.capitalize()} the usual threshold of {THRESHOLD_PERCENT_SS:g} %SS.",
        f"The interval {lies} it.",
    )


def rule(count: Measures | TapTotal) -> str:
    verb = "count" if count.count_word_repetitions else "do not count"
    return f"One-syllable word repetitions {verb} towards %SS."


def tap_line(total: TapTotal) -> str:
    low, high = wilson_interval(total.stuttered_syllables, total.syllables)
    return (
        f"{total.task}, counted live on {day(total.day)} with no recording: "
        f"{figure(total.percent_ss)} %SS ({total.stuttered_syllables:,} of "
        f"{counted(total.syllables, 'syllable')}, 95% interval {low:.1f} to {high:.1f}). "
        + rule(total)
    )


def rating_line(rating: Rating) -> str:
    return f"{rating.name} {rating.when}: {rating.value:g} ({rating.scale})."


def intervals_overlap(first: Measures, last: Measures) -> bool:
    if not (first.shown_interval and last.shown_interval):
        return False
    lows, highs = zip(first.shown_interval, last.shown_interval, strict=True)
    return max(lows) <= min(highs)


def unlike_places(section: Section) -> str:
    """Of a comparison, to follow another sentence. Nothing is said of a place that nobody gave."""
    first, last = (" and ".join(each.places) for each in section.figures)
    if not (first and last) or first == last:
        return ""
    return worded(
        f" The two were made in different places ({first}, then {last}), and stuttering often "
        "differs from one place to another."
    )


def has_low_count(report: Report) -> bool:
    tapped = (wilson_interval(tap.stuttered_syllables, tap.syllables) for tap in report.tap_totals)
    return any(low <= THRESHOLD_PERCENT_SS for low, _ in tapped) or not all(
        is_above_threshold(each.measures) for each in report.figures
    )


def notices(report: Report) -> Iterator[str]:
    if not report.is_signed:
        yield "DRAFT. A clinician has not signed this report. Do not base a decision on it."
    if report.is_synthetic:
        yield f"SYNTHETIC DEMO. {SYNTHETIC}"
    yield from map(report.terms.swap, report.notices)


def change(section: Section) -> str:
    """How %SS moved between a comparison's two sessions."""
    first, last = (figures.measures for figures in section.figures)
    if first.count_word_repetitions != last.count_word_repetitions:
        return "The two were counted under different rules, so their %SS cannot be compared."
    if not (first.shown_interval and last.shown_interval):
        return "One of the two has no syllables, so no change can be given."
    verdict = (
        "The intervals overlap, so samples of this size may differ that much by chance."
        if intervals_overlap(first, last)
        else worded("The intervals do not overlap, though stuttering also varies from day to day.")
    )
    unlike = first.measured_kinds != last.measured_kinds
    return (
        worded("Stuttered syllables ")
        + f"went from {figure(first.percent_ss)}% to {figure(last.percent_ss)}%. "
        + verdict
        + (" The same kinds of event were not looked for in both." if unlike else "")
        + unlike_places(section)
    )


def remarks(report: Report) -> Iterator[str]:
    """Whatever bears on how far the figures can be trusted, each with what it is about."""
    if has_low_count(report):
        yield worded(LOW_COUNT)
    if any(each.measures.percent_ss_draft_interval for each in report.figures):
        yield DRAFT_INTERVAL
    if report.left_out:
        yield f"Left out of this report: {counted(report.left_out, 'sample')} not yet signed."
    yield from map(worded, report.remarks)
    found = [
        (each.title if len(report.sections) == 1 else f"{section.title}, {each.title}", notice)
        for section in report.sections
        for each in section.figures
        for notice in _cautions(each)
    ] + [
        (sample.title, notice)
        for sample in report.samples
        for notice in sample.warnings
        # A pool's size is judged as a whole.
        if notice.code != SHORT_SAMPLE
    ]
    for about, notice in found:
        yield worded(notice.message if len(report.samples) == 1 else f"{about}: {notice.message}")


def unquoted(warnings: Iterable[Notice]) -> tuple[Notice, ...]:
    return tuple(Notice(each.code, _QUOTING.get(each.code, each.message)) for each in warnings)


def _cautions(figures: Figures) -> tuple[Notice, ...]:
    """The severity rules caution only where they give a range."""
    if figures.severity.range or figures.measures.syllables < FEWEST_SYLLABLES:
        return figures.severity.cautions
    return tuple(filter(None, [size_warning(figures.measures)]))


def method(report: Report) -> Iterator[str]:
    if report.samples:
        yield " ".join([_how_counted(report), *_how_checked(report)])
        yield worded(TERMS)
    if report.tap_totals:
        yield (
            worded(
                "A live count is the percentage of syllables stuttered (%SS), as a clinician "
                "tapped them while listening. It cannot be checked against a recording."
            )
        )
    if report.ratings or report.scores:
        yield "Ratings and scores are as each person gave them."
    limits = [INTERVALS] if report.samples or report.tap_totals else []
    if report.samples:
        limits.append(
            f"The threshold of {THRESHOLD_PERCENT_SS:g} %SS comes from preschool children's "
            "conversation."
        )
    yield " ".join([*limits, NO_DIAGNOSIS])


def _how_counted(report: Report) -> str:
    sources = sorted({"a recording" if s.is_recording else "a transcript" for s in report.samples})
    checked = (
        "A clinician then reviewed it, and could correct any word or event."
        if all(sample.signature for sample in report.samples)
        else "Such drafts have errors, which a clinician corrects before signing."
    )
    return worded(
        f"The Hearken software drafted each count from {' or '.join(sources)} of the speech. "
        f"{checked} Only the speaker taken as the patient is counted, and only the intended "
        "message: fillers and extra productions add no syllables."
    )


def _how_checked(report: Report) -> Iterator[str]:
    for sample in report.samples:
        if not (signature := sample.signature):
            yield f"{sample.title}: a draft count."
            continue
        name = " and ".join(filter(None, [signature.student, signature.name]))
        checked = f"{sample.title}: version {signature.version} of its count, accepted by {name}."
        yield f"{checked} {worded(sample.how_checked)}".strip()


def signer(signature: Signature) -> str:
    return ", ".join(filter(None, [signature.name, signature.title]))


def signature_details(signature: Signature) -> Iterator[str]:
    act = "Countersigned" if signature.student else "Signed"
    about = f" ({signature.subject})" if signature.subject else ""
    yield f"{act} on {day(signature.at)}, version {signature.version}{about}."
    if signature.student:
        yield f"Prepared by {signature.student}, a student clinician."
    if signature.amendment_reason:
        yield f"It replaces version {signature.version - 1}: {signature.amendment_reason}"
