"""Uploads a patient list and answers its preview, sending what a browser would."""

import io

import xlsxwriter
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from webapp.patients.models import Patient


def upload(client, content):
    content = content.encode() if isinstance(content, str) else content
    return client.post(reverse("import_patients"), {"file": SimpleUploadedFile("list", content)})


def selects(shown):
    form = BeautifulSoup(shown.text, "html.parser").select_one("main form")
    by_id = {each["id"]: each for each in form.select("select")}
    labels = [each for each in form.select("label[for]") if each["for"] in by_id]
    return form, {label.get_text(): by_id[label["for"]] for label in labels}


def _selected(select):
    return select.select_one("option[selected]") or select.option


def answers(shown):
    """What each list on the page says, by its label."""
    return {label: _selected(each).get_text() for label, each in selects(shown)[1].items()}


def update(client, shown, chosen=(), **more):
    """`chosen` has, by a list's label, the start of the option to choose."""
    form, lists = selects(shown)
    sent = {each["name"]: each["value"] for each in form.select("[type=hidden], [checked]")}
    sent |= {each["name"]: _selected(each)["value"] for each in form.select("select")}
    for label, text in dict(chosen).items():
        options = lists[label].select("option")
        option = next(each for each in options if each.get_text().startswith(text))
        sent[lists[label]["name"]] = option["value"]
    return client.post(reverse("import_patients"), sent | more)


def confirm(client, shown, chosen=(), **more):
    return update(client, shown, chosen, confirm="", **more)


def add(client, content):
    return confirm(client, upload(client, content))


def stored():
    return list(Patient.objects.values_list("name", "birth_date", "languages", "record_number"))


def workbook(*fillers, **options):
    """Each function fills one sheet. The writer is not the library that Hearken reads with."""
    saved = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "m/d/yy", **options}
    with xlsxwriter.Workbook(saved, options) as book:
        for fill in fillers:
            fill(book, book.add_worksheet())
    return saved.getvalue()


def rows(*lines):
    def fill(book, sheet):
        for at, line in enumerate(lines):
            sheet.write_row(at, 0, line)

    return fill
