"""Which parts of a report each reader gets, and in what order."""

from collections.abc import Iterable, Iterator
from datetime import date
from enum import StrEnum

from ml.report import plain_words, tables, wording
from ml.report.content import Judgement, Rating, Report, Signature
from ml.report.document import (
    Block,
    Bullets,
    Document,
    Facts,
    Heading,
    Letterhead,
    Paragraph,
    Picture,
    Signed,
    Transcript,
)
from ml.terms import using, worded


class Reader(StrEnum):
    FAMILY = "family"
    # As the family, but with no history, record number or chart, which a school has no need of.
    SCHOOL = "school"
    COLLEAGUE = "colleague"


def document_for(
    reader: Reader,
    report: Report,
    printed: date | None = None,
    letterhead: Letterhead | None = None,
    transcripts: Iterable[Transcript] = (),
) -> Document:
    is_plain = reader is not Reader.COLLEAGUE
    born = wording.day(report.born) if report.born else ""
    details = {
        "Date of birth": born,
        "Record number": report.record_number * (reader is not Reader.SCHOOL),
    }
    with using(report.terms):
        blocks = (*sections(reader, report), *_appendix(report, is_plain))
        marked = tuple(transcripts)
    return Document(
        title=report.title,
        subject=report.subject,
        born=born,
        clinic=report.clinic,
        addressee=getattr(report.account, f"to_{reader}"),
        facts=(*(pair for pair in details.items() if pair[1]), *report.facts),
        notices=tuple(wording.notices(report)),
        blocks=blocks,
        is_signed=report.is_signed,
        is_synthetic=report.is_synthetic,
        is_plain=is_plain,
        printed=wording.day(printed) if printed else "",
        letterhead=letterhead or Letterhead(),
        transcripts=marked,
    )


def sections(reader: Reader, report: Report) -> Iterator[Block]:
    account, is_plain = report.account, reader is not Reader.COLLEAGUE
    contents: dict[str, Iterable[Block]] = {
        "Reason for coming": _paragraphs(account.came_for),
        "History": () if reader is Reader.SCHOOL else _paragraphs(account.history),
        "In their own words" if is_plain else worded("The patient’s own view"): _paragraphs(
            account.own_view
        ),
        "What we found" if is_plain else "Findings": _findings(report, reader),
        "Everyday life" if is_plain else "Impact": [
            *_paragraphs(account.impact),
            *_ratings(each for each in report.ratings if not each.is_severity),
            *_ratings(report.scores),
        ],
        "Goals": [*_paragraphs(account.goals), *_bullets(report.goals)],
        "What we recommend" if is_plain else "Recommendations": _paragraphs(
            account.recommendations
        ),
        "Signature": map(_signed, report.signatures),
    }
    for title, content in contents.items():
        if blocks := list(content):
            yield Heading(title)
            yield from blocks


def _appendix(report: Report, is_plain: bool) -> Iterator[Block]:
    if is_plain:
        yield Paragraph(plain_words.method(report), is_small=True)
        return
    yield from tables.in_detail(report)
    yield Heading("Method")
    yield from (Paragraph(text, is_small=True) for text in wording.method(report))


def _findings(report: Report, reader: Reader) -> Iterator[Block]:
    is_plain = reader is not Reader.COLLEAGUE
    for judgement in report.judgements:
        yield from _judgement(judgement, is_plain, is_alone=len(report.judgements) == 1)
    if is_plain:
        yield from plain_words.findings(report)
    else:
        yield from tables.summary(report)
        yield from _bullets(wording.tap_line(each) for each in report.tap_totals)
    yield from _ratings(each for each in report.ratings if each.is_severity)
    if not is_plain:
        yield from _bullets(wording.remarks(report), is_small=True)
    for chart in report.charts:
        if not is_plain or (chart.is_of_ratings and reader is Reader.FAMILY):
            yield Heading(chart.title, level=2)
            yield Picture(chart.svg, f"A chart: {chart.title}")
            yield from (Paragraph(note, is_small=True) for note in chart.notes)


def _judgement(judgement: Judgement, is_plain: bool, *, is_alone: bool) -> Iterator[Block]:
    if judgement.sample and not is_alone:
        yield Heading(judgement.sample, level=2)
    level = [("Level", judgement.level)] if judgement.level and not is_plain else []
    if pairs := (*level, *judgement.scores):
        yield Facts(pairs)
    yield from _paragraphs(judgement.narrative)
    if judgement.level and is_plain:
        yield Paragraph(plain_words.level(judgement.level))


def _signed(signature: Signature) -> Signed:
    return Signed(wording.signer(signature), tuple(wording.signature_details(signature)))


def _ratings(ratings: Iterable[Rating]) -> list[Bullets]:
    return _bullets(map(wording.rating_line, ratings))


def _bullets(lines: Iterable[str], *, is_small: bool = False) -> list[Bullets]:
    items = tuple(lines)
    return [Bullets(items, is_small)] if items else []


def _paragraphs(text: str) -> list[Paragraph]:
    return [Paragraph(line.strip()) for line in text.splitlines() if line.strip()]
