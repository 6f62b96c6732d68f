import io
import zipfile
from datetime import date

import openpyxl
import pytest

from ml.formats import xlsx_rows
from tests.lists import add, answers, confirm, rows, stored, update, upload, workbook
from tests.web.pages import text_of
from webapp.history.models import OutsideCount
from webapp.patients.models import Patient

BORN = date(2020, 4, 3)
PLAIN = rows(["Name", "DOB"], ["Ida Test", BORN])
SHEET = "xl/worksheets/sheet1.xml"


def altered(part, change, compression=zipfile.ZIP_DEFLATED):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(PLAIN))) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            new.writestr(
                name, change(old.read(name)) if name == part else old.read(name), compression
            )
    return saved.getvalue()


def replaced(old, new, part=SHEET):
    return altered(part, lambda xml: xml.replace(old, new))


@pytest.mark.parametrize(
    "content",
    [
        workbook(PLAIN),
        workbook(PLAIN, date_1904=True),
        workbook(PLAIN, in_memory=False, constant_memory=True),
        workbook(
            rows(["Caseload"], [], ["", "Name", "DOB"], ["", " Ida\u00a0Test\u200b", "3 Apr 2020"])
        ),
        workbook(rows(), rows(["How to fill this in"], ["Patient"]), PLAIN),
        replaced(b'ref="A1:B2"', b'ref="A1"'),
        replaced(b"</sheetData>", b'<row r="99999"><c r="XFD99999" s="1"/></row></sheetData>'),
    ],
    ids=["plain", "1904", "inline strings", "title", "third sheet", "wrong size", "far cell"],
)
def test_a_real_date_needs_no_question(content, as_clinician):
    add(as_clinician, content)
    assert stored() == [("Ida Test", BORN, [], "")]


@pytest.mark.parametrize(
    ("value", "layout", "text"),
    [
        ("00420", "General", "00420"),
        (420, "000000", "000420"),
        (9990000001, "General", "9990000001"),
        (7700900001, r"00000\ 000000", "07700900001"),
        (0.062, "0.0%", "6.2%"),
        (6.2, '0.0"%"', "6.2"),
        (0.1 + 0.2, "General", "0.3"),
        (12345678901234567, "0", "1.23E+16"),
    ],
)
def test_a_number_keeps_its_zeros_and_gains_no_digits(value, layout, text):
    def fill(book, sheet):
        sheet.write(0, 0, value, book.add_format({"num_format": layout}))

    assert xlsx_rows.read_workbook(workbook(fill))[0].rows == {1: [text]}


def test_merged_cells_and_formulas_are_read_as_they_are_seen(as_clinician, team):
    def fill(book, sheet):
        sheet.merge_range("A1:G1", "Fluency caseload")
        for cells, text in {"A2:B2": "Parent", "C2:D2": "Child", "E2:E3": "Clinician"}.items():
            sheet.merge_range(cells, text)
        sheet.write_row("A3", ["Name", "Phone", "Name", "DOB"])
        sheet.write_row("F3", ["Reading %SS", "Date"])
        sheet.merge_range("A4:G4", "Mondays")
        sheet.write_row("A5", ["Uma Other", "0100", "", BORN])
        sheet.write_formula("C5", '="Ida"&" Test"', None, "Ida Test")
        sheet.merge_range("E5:E6", "Test clinician")
        sheet.write_formula("F5", "=31/500", book.add_format({"num_format": "0.0%"}), 0.062)
        sheet.write("G5", date(2024, 1, 5))
        sheet.write("C6", "Eli Test")
        sheet.set_row(5, options={"hidden": True})
        sheet.write_row("A8", ["Total", 2])

    shown = upload(as_clinician, workbook(fill))
    assert "The sheet hides 1 of these rows" in text_of(shown)
    assert "Row 4 is taken for a title or note" in text_of(shown)
    confirm(as_clinician, shown)
    assert list(Patient.objects.values_list("name", "clinician", "contacts__name")) == [
        ("Eli Test", team.clinician.pk, None),
        ("Ida Test", team.clinician.pk, "Uma Other"),
    ]
    assert OutsideCount.objects.get().percent_ss == 6.2


def test_a_formula_with_no_result_or_an_error_is_named(as_clinician):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["Name", "Languages"], ["Ida Test", "=Z1"], ["Eli Test", "#REF!"]):
        book.active.append(row)
    book.save(saved)
    text = text_of(add(as_clinician, saved.getvalue()))
    assert "Row 2: Languages: its formula has no saved result" in text
    assert "Row 3: Languages: it shows the error #REF!" in text


def test_another_sheet_can_be_chosen_and_a_hidden_one_is_not_the_guess(as_clinician):
    def hidden(book, sheet):
        rows(["DOB", "Name"], [BORN, "Eli Test"])(book, sheet)
        sheet.hide()

    def shown_first(book, sheet):
        PLAIN(book, sheet)
        sheet.activate()

    shown = upload(as_clinician, workbook(hidden, shown_first))
    assert answers(shown)["Sheet"] == "Sheet2"
    confirm(as_clinician, update(as_clinician, shown, {"Sheet": "Sheet1 (hidden)"}))
    assert stored() == [("Eli Test", BORN, [], "")]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: workbook(rows()), "empty"),
        (lambda: workbook(PLAIN)[:-200], "damaged"),
        (lambda: altered(SHEET, lambda xml: xml[:-40]), "damaged"),
        (lambda: altered(SHEET, bytes, zipfile.ZIP_BZIP2), "damaged"),
        (lambda: replaced(b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'), "damaged"),
        (lambda: altered(SHEET, lambda xml: xml + b" " * 2**25), "limit of 30 MB"),
        (lambda: altered("xl/styles.xml", lambda xml: xml + b" " * 2**22), "4 MB of styles"),
        (lambda: workbook(rows(["Name"], *[["x" * 30_000]] * 300)), "8,000,000 characters"),
        (
            lambda: replaced(b"</sheetData>", b'</sheetData><mergeCell ref="A2:A99999999"/>'),
            "8,000,000 characters",
        ),
        (lambda: workbook(rows(["Name", *"x" * 200], ["Ida Test", *"y" * 200])), "200 columns"),
    ],
    ids=range(10),
)
def test_a_workbook_that_is_damaged_or_too_large_is_refused(make, cause, as_clinician):
    assert cause in str(upload(as_clinician, make()).context["form"].errors)
