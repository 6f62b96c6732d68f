"""Sets a PDF. All of its text reaches Typst as data, so none can act as markup."""

import json
from pathlib import Path
from typing import Any, Final

import typst

from ml.report import fonts, wording

# The archival standard embeds the fonts, and fails rather than print an empty box.
_STANDARD: Final = "a-2b"


def typeset(layout: str, data: dict[str, Any], languages: str = "") -> bytes:
    """`data` holds what the layout reads, and the `notices` that any PDF may have to add to."""
    missing: set[str] = set()
    data = _printable(data, missing)
    if missing:
        data["notices"].append(
            f"This report has no font for {wording.counted(len(missing), 'character')}. "
            f"Each is printed as its Unicode number, such as [U+{ord(min(missing)):04X}]."
        )
    data["fonts"] = fonts.families(languages)
    return typst.compile(
        Path(__file__).with_name(layout),
        font_paths=fonts.book(),
        sys_inputs={"report": json.dumps(data, ensure_ascii=False)},
        pdf_standards=_STANDARD,
    )


def as_png(svg: str, pixels_an_inch: int) -> bytes:
    layout = b"""#set page(width: auto, height: auto, margin: 0pt)
    #image(bytes(sys.inputs.svg), format: "svg")"""
    inputs = {"svg": in_report_font(svg)}
    return typst.compile(
        layout, font_paths=fonts.book(), sys_inputs=inputs, format="png", ppi=pixels_an_inch
    )


def in_report_font(svg: str) -> str:
    return svg.replace('font-family="', f'font-family="{fonts.FAMILY}, ', 1)


def _printable(value: Any, missing: set[str]) -> Any:
    if isinstance(value, dict):
        return {key: _printable(each, missing) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(each, missing) for each in value]
    return fonts.printable(value, missing) if isinstance(value, str) else value
