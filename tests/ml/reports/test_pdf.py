from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.demo import DEMO_RECORDING
from ml.formats.chat import read_chat
from ml.report import case_note, fonts
from ml.report.drafts import draft_document, draft_report
from ml.report.pdf import write_pdf
from ml.report.transcript import LETTERS
from ml.types import Analysis, Kind, Notice
from tests.reports import pages_of
from webapp.analysis.kinds import KINDS

SAID = read_chat("*CHI:\tmy [/] my ↫z-z↫zebra is s:ad .\n*MOT:\tpoor creature .")
NAMES = {
    "Latin": "Zoë Nguyễn-Łukasz",
    "Cyrillic": "Даша Ђорђевић",
    "Greek": "Ελένη Παππά",
    "Arabic": "مُحَمَّد الأحمد",
    "Urdu": "عائشہ چوہدری",
    "Hebrew": "נֹעָה כהן",
    "Devanagari": "लक्ष्मी त्रिपाठी",
    "Bengali": "শ্রেয়া দাস",
    "Gurmukhi": "ਹਰਪ੍ਰੀਤ ਕੌਰ",
    "Gujarati": "પ્રિયા પટેલ",
    "Tamil": "கார்த்திக்",
    "Telugu": "శ్రీనివాస్",
    "Kannada": "ಲಕ್ಷ್ಮಿ",
    "Malayalam": "കൃഷ്ണൻ",
    "Sinhala": "ප්\u200dරියා",
    "Thai": "สมศักดิ์ ใจดี",
    "Chinese": "王小明 陳美麗",
    "Japanese": "𠮷田 さくら",
    "Korean": "김서연",
    "Amharic": "አበበ",
    "Armenian": "Անահիտ",
}


def report(analysis=SAID, source=Path(__file__), with_transcript=False, **fields):
    return replace(draft_document(analysis, source, date(2025, 1, 2), with_transcript), **fields)


def note(analysis):
    return " ".join(case_note.objective(draft_report(analysis, Path(__file__))))


def text_of(report, name=None):
    return " ".join(pages_of(write_pdf(report), name))


def test_a_name_in_any_common_script_prints():
    text = text_of(report(subject=NAMES["Arabic"], facts=tuple(NAMES.items())), "scripts")
    assert "no font" not in text
    for script in ("Latin", "Cyrillic", "Greek", "Chinese", "Japanese", "Korean"):
        assert NAMES[script] in text


def test_a_character_with_no_font_is_spelt_out_and_the_report_says_so():
    text = text_of(report(subject="Test ཀ"))
    assert "Test [U+0F40]" in text
    assert "no font for 1 character" in text


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.text(max_size=200) | st.text("aب王ก😀 \n\u200d\u0301\u064e\u093f\u0e31\u20e3\u3099"))
def test_no_text_can_stop_a_report_or_print_an_empty_box(text):
    # The PDF standard that is used raises an error for an empty box.
    assert write_pdf(report(subject=text, facts=((text, text),))).startswith(b"%PDF")


def test_markup_in_a_name_prints_as_typed():
    name = '#read("report.typ") *a* $x$ <b> ] \\'
    assert name in text_of(report(subject=name))


def test_a_direction_override_cannot_reverse_the_figures_after_it():
    assert fonts.printable("Test\u202e 12", set()) == "Test 12"


def test_every_page_of_a_draft_says_so():
    long = read_chat("*CHI:\tmy [/] my zebra is sad .\n" * 120)
    pages = pages_of(write_pdf(report(long, with_transcript=True)))
    assert len(pages) > 3
    assert all("DRAFT" in page for page in pages)


def test_what_was_said_is_printed_only_on_request():
    warned = replace(SAID, warnings=(Notice("notes_left_out", "Text such as (zebra) was left."),))
    assert "zebra" not in text_of(report(warned)) + note(warned)
    assert "z- z- zebra S×2" in text_of(report(with_transcript=True))


def test_a_silent_sample_has_no_figure_of_nought():
    text = text_of(report(Analysis()))
    assert "Blocks not measured" in text
    assert "Stutter-like events not measured" in text
    assert "0.0" not in text


@pytest.mark.parametrize(("marked", "shown"), [("", "not measured"), ("≠", "at least 1")])
def test_a_kind_that_nobody_looked_for_has_no_plain_count(marked, shown):
    analysis = replace(read_chat(f"*CHI:\ta {marked}ball ."), measured_kinds={Kind.INTERJECTION})
    assert f"Blocks {shown}" in text_of(report(analysis))


def test_a_draft_in_another_language_gives_that_as_a_reason_for_having_no_range():
    foreign = replace(SAID, warnings=(Notice("other_language", "Test."),))
    assert "does not seem to be in English" in note(foreign)


def test_the_demo_recording_is_marked_synthetic():
    assert "SYNTHETIC" in text_of(report(source=DEMO_RECORDING))


def test_the_report_and_the_page_use_the_same_letters():
    assert {kind: style.letter for kind, style in KINDS.items()} == LETTERS
