"""A report on a page."""

from dataclasses import astuple, replace

from django.utils.safestring import SafeString, mark_safe

from ml.report.content import Report
from ml.report.document import Block, Bullets, Facts, Heading
from ml.report.readers import Reader, document_for, sections
from ml.report.xhtml import write_xhtml


def preview(report: Report) -> SafeString:
    """A colleague's, which has all that the others have."""
    document = document_for(Reader.COLLEAGUE, report)
    facts = Facts((("Name", report.subject), *document.facts, *_addressees(report)))
    return mark_safe(write_xhtml([facts, *document.blocks, *_visit(report)]))


def preview_of_the_rest(report: Report) -> SafeString:
    """Of a draft with no samples, and without its judgement. It is empty if that leaves nothing."""
    blocks = sections(Reader.COLLEAGUE, replace(report, judgements=(), left_out=0))
    facts = (*report.worksheet, *_addressees(report))
    return mark_safe(write_xhtml([*blocks, *[Facts(facts)] * bool(facts), *_visit(report)]))


def _visit(report: Report) -> list[Block]:
    lines = tuple(line for part in astuple(report.visit) for line in part)
    return [Heading("Only in the SOAP note"), Bullets(lines)] if lines else []


def _addressees(report: Report) -> list[tuple[str, str]]:
    every = ((f"To the {each}", getattr(report.account, f"to_{each}")) for each in Reader)
    return [pair for pair in every if pair[1]]
