"""A report's blocks as the plain XHTML that both a page and a FHIR narrative can hold."""

from collections.abc import Iterable
from html import escape

from ml.report.document import (
    Block,
    Bullets,
    Cards,
    Facts,
    Heading,
    Paragraph,
    Picture,
    Signed,
    Table,
    writable,
)


def write_xhtml(blocks: Iterable[Block]) -> str:
    return "".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return _tag(f"h{level + 2}", text)
        case Paragraph(text, is_small):
            return _tag("p", text, ' class="hint"' * is_small)
        case Bullets(items):
            return f"<ul>{''.join(_tag('li', item) for item in items)}</ul>"
        case Facts(pairs):
            return (
                f"<dl>{''.join(_tag('dt', name) + _tag('dd', said) for name, said in pairs)}</dl>"
            )
        case Table(header, rows):
            body = "".join(_row("td", cells) for cells in rows)
            return f"<table><thead>{_row('th', header)}</thead><tbody>{body}</tbody></table>"
        case Cards(cards):
            return "".join(_led(f"{card.title}:", card.text) for card in cards)
        case Picture():
            return _block(Paragraph("This chart is in the PDF and the Word file.", is_small=True))
        case Signed(name, details):
            return _led(f"{name}.", " ".join(details))


def _row(name: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(_tag(name, cell) for cell in cells)}</tr>"


def _led(lead: str, text: str) -> str:
    return f"<p>{_tag('strong', lead)} {escape(writable(text))}</p>"


def _tag(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escape(writable(text))}</{name}>"
