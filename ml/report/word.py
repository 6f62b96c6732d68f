"""A stuttering report as a Word file. All of its look is in named styles, so it can be restyled."""

from datetime import UTC, datetime
from io import BytesIO

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from ml.report import logo
from ml.report.document import (
    Block,
    Bullets,
    Cards,
    Document,
    Facts,
    Heading,
    Paragraph,
    Picture,
    Signed,
    Table,
    Transcript,
    is_right_to_left,
    writable,
)
from ml.report.typesetting import as_png

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
EDITABLE = "An editable copy. The clinic holds the signed version."

_INK, _MUTED, _ACCENT, _DRAFT = map(RGBColor.from_string, ("1C2A30", "54646B", "14606B", "6B4A00"))
# Size, colour, boldness and the space beneath. A name that Word does not have is added.
_STYLES = {
    "Normal": (10.5, _INK, False, 6),
    "Title": (19, _INK, True, 8),
    "Subtitle": (11.5, _MUTED, False, 2),
    "Heading 1": (12.5, _ACCENT, True, 4),
    "Heading 2": (10.5, _INK, True, 3),
    "Header": (9, _DRAFT, True, 0),
    "Footer": (8.5, _MUTED, False, 0),
    "Clinic": (14, _ACCENT, True, 0),
    "Small": (8.5, _MUTED, False, 5),
    "Addressee": (10.5, _INK, False, 6),
    "Notice": (10.5, _DRAFT, True, 6),
    "Fact": (10.5, _INK, False, 1),
    "Table Text": (9.5, _INK, False, 0),
    "Table Figure": (9.5, _INK, False, 0),
}
_PAGE_MM, _MARGIN_MM = (210, 297), 20
_TEXT_MM = _PAGE_MM[0] - 2 * _MARGIN_MM
_CHART_DPI = 160


def write_docx(document: Document) -> bytes:
    file = docx.Document()
    _set_styles(file)
    _set_page(file, document)
    _opening(file, document)
    for block in document.blocks:
        _add_block(file, block)
    for transcript in document.transcripts:
        _add_transcript(file, transcript)
    # As in the PDF, these name nobody.
    about = file.core_properties
    about.title = document.title if document.is_signed else f"DRAFT {document.title}"
    about.author = about.comments = about.last_modified_by = ""
    about.created = about.modified = datetime.now(UTC)
    file.save(saved := BytesIO())
    return saved.getvalue()


def _set_styles(file: WordFile) -> None:
    styles = file.styles
    for name, (size, colour, is_bold, space) in _STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        font = styles[name].font
        font.size, font.color.rgb, font.bold, font.italic = Pt(size), colour, is_bold or None, False
        styles[name].paragraph_format.space_after = Pt(space)
    styles["Normal"].font.name = "Calibri"
    styles["Normal"].paragraph_format.line_spacing = 1.1
    for name in ("Heading 1", "Subtitle", "Addressee"):
        styles[name].paragraph_format.space_before = Pt(12)
    styles["Table Figure"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    for language in styles.element.xpath("//w:lang"):
        language.set(qn("w:val"), "en-GB")


def _set_page(file: WordFile, document: Document) -> None:
    page = file.sections[0]
    page.page_width, page.page_height = map(Mm, _PAGE_MM)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN_MM)
    stamps = {"DRAFT": not document.is_signed, "SYNTHETIC": document.is_synthetic}
    page.header.paragraphs[0].text = " · ".join(word for word, holds in stamps.items() if holds)
    born = f", born {document.born}" if document.born else ""
    copy = f"{EDITABLE}\n" if document.is_signed else ""
    footer = page.footer.paragraphs[0]
    footer.text = writable(
        f"{copy}{document.subject}{born} · Confidential · Printed {document.printed} · Page "
    )
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))


def _opening(file: WordFile, document: Document) -> None:
    if png := document.letterhead.logo:
        _add_picture(file, png, logo.width_mm(png), "The clinic's logo")
    lines = [
        (document.clinic, "Clinic"),
        (document.letterhead.address, "Small"),
        (document.addressee and f"To\n{document.addressee}", "Addressee"),
        (document.title, "Subtitle"),
        (document.subject, "Title"),
        *((notice, "Notice") for notice in document.notices),
    ]
    for text, style in lines:
        if text:
            _add(file, text, style)
    _add_block(file, Facts(document.facts))


def _add_block(file: WordFile, block: Block) -> None:
    match block:
        case Heading(text, level):
            _add(file, text, f"Heading {level}")
        case Paragraph(text, is_small):
            _add(file, text, "Small" if is_small else "Normal")
        case Bullets(items):
            for item in items:
                _add(file, item, "List Bullet")
        case Facts(pairs):
            for name, value in pairs:
                _add(file, value, "Fact", lead=f"{name}: ")
        case Table():
            _add_table(file, block)
        case Cards(cards):
            for card in cards:
                _add(file, card.text, "Normal", lead=f"{card.title}: ")
        case Picture(svg, description):
            _add_picture(file, as_png(svg, _CHART_DPI), _TEXT_MM, description)
        case Signed(name, details):
            _add(file, "\n".join(["", *details]), "Normal", lead=name)


def _add(file: WordFile, text: str, style: str, lead: str = "") -> WordParagraph:
    paragraph = file.add_paragraph(style=style)
    if lead:
        paragraph.add_run(writable(lead), "Strong")
    run = paragraph.add_run(writable(text).replace("\r\n", "\n"))
    if is_right_to_left(lead + text):
        paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
        run.font.rtl = True
    return paragraph


def _add_table(file: WordFile, table: Table) -> None:
    figures = len(table.header) - 1
    figure_mm = min(43, 90 / figures)
    widths = [Mm(_TEXT_MM - figures * figure_mm), *[Mm(figure_mm)] * figures]
    added = file.add_table(0, len(widths), "Light Shading")
    for look in added._tbl.xpath(".//w:tblLook"):
        look.attrib.update({qn("w:val"): "0620", qn("w:noHBand"): "1", qn("w:firstColumn"): "0"})
    for column, width in zip(added.columns, widths, strict=True):
        column.width = width
    for texts in (table.header, *table.rows):
        for place, (cell, text) in enumerate(zip(added.add_row().cells, texts, strict=True)):
            cell.text = text
            cell.paragraphs[0].style = file.styles["Table Figure" if place else "Table Text"]
    added.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    # Word joins two tables that have nothing between them.
    file.add_paragraph(style="Small")


def _add_picture(file: WordFile, png: bytes, width_mm: float, description: str) -> None:
    picture = file.add_picture(BytesIO(png), width=Mm(width_mm))
    picture._inline.docPr.set("descr", description)


def _add_transcript(file: WordFile, transcript: Transcript) -> None:
    _add(file, transcript.title, "Heading 1").paragraph_format.page_break_before = True
    _add(file, transcript.legend, "Small")
    for line in transcript.lines:
        opening = f"{line['time']}\t{'Other speaker: ' * line['is_other']}"
        paragraph = _add(file, opening, "Fact")
        for words, letters in line["runs"]:
            paragraph.add_run(writable(f"{words} "))
            for name, is_stutter_like in letters:
                paragraph.add_run(f"[{name}] ", "Strong" if is_stutter_like else None)
