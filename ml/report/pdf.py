"""A stuttering report as a PDF."""

from dataclasses import asdict, replace
from typing import Any

from ml.report import logo
from ml.report.document import Block, Document, Paragraph, Picture, is_right_to_left
from ml.report.typesetting import in_report_font, typeset


def write_pdf(document: Document) -> bytes:
    data = asdict(replace(document, blocks=()))
    letterhead = data.pop("letterhead")
    data |= {
        "address": letterhead["address"],
        "logo": list(letterhead["logo"]),
        "logo_mm": logo.width_mm(letterhead["logo"]) if letterhead["logo"] else 0,
        "blocks": [_tagged(block) for block in document.blocks],
    }
    return typeset("report.typ", data, dict(document.facts).get("Languages", ""))


def _tagged(block: Block) -> dict[str, Any]:
    data = asdict(block) | {"kind": type(block).__name__}
    if isinstance(block, Paragraph):
        data["is_rtl"] = is_right_to_left(block.text)
    elif isinstance(block, Picture):
        data["svg"] = in_report_font(block.svg)
    return data
