"""The fonts that a PDF may use, which are the same on every machine, and what they can print."""

import unicodedata
from functools import cache
from importlib.resources import files
from pathlib import Path

import typst
from fontTools.ttLib import TTFont

FAMILY = "Noto Sans"
_FOLDERS = [Path(str(files(package))) for package in ("manimgx_fonts", "manimgx_fonts_cjk")]
# Joiners and the marks of direction change how their neighbours print, and have no shape.
_SHAPELESS = frozenset("\n\u200c\u200d\u200e\u200f")
# Controls, and formats such as overrides of direction, which could reorder the figures near them.
_DROPPED = frozenset({"Cc", "Cf", "Cs"})


@cache
def book() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False, font_paths=_FOLDERS)


def families(languages: str) -> list[str]:
    """In the order tried. Han characters take the shapes of the reader's own language."""
    regions = {"japanese": "JP", "korean": "KR", "cantonese": "HK"}
    region = next((code for name, code in regions.items() if name in languages.lower()), "SC")
    scripts = [name for name in book().families() if name.startswith("Noto") and "CJK" not in name]
    return [FAMILY, *sorted(set(scripts) - {FAMILY}), f"{FAMILY} CJK {region}"]


def printable(text: str, missing: set[str]) -> str:
    """The text, with a character that no font has spelt out as its code and added to `missing`."""
    if text.isascii() and text.isprintable():
        return text
    written, base = [], ""
    for letter in unicodedata.normalize("NFC", "\n".join(text.splitlines())):
        category = unicodedata.category(letter)
        if letter in _SHAPELESS:
            written.append(letter)
        elif letter.isspace():
            written.append(base := letter if letter == "\u00a0" else " ")
        elif category not in _DROPPED and "VARIATION SELECTOR" not in unicodedata.name(letter, ""):
            # A mark and the letter that bears it must come from one font.
            cluster = base + letter if category.startswith("M") else letter
            if _has_font(cluster):
                written.append(letter)
                base = cluster
            else:
                missing.add(letter)
                written.append(f"[U+{ord(letter):04X}]")
                base = "]"
    return "".join(written)


def _has_font(cluster: str) -> bool:
    codes = set(map(ord, cluster))
    return any(codes <= _characters(path) for path in _files())


@cache
def _files() -> list[Path]:
    """The large CJK file comes last, so that it is read only when it is needed."""
    found = [path for folder in _FOLDERS for path in sorted(folder.glob("*.tt[fc]"))]
    return [path for path in found if "Italic" not in path.name]


@cache
def _characters(path: Path) -> frozenset[int]:
    with TTFont(path, fontNumber=0, lazy=True) as font:
        return frozenset(font.getBestCmap())
