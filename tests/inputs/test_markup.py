"""A name or note that looks like a formula, HTML or typst stays text wherever it is shown."""

import csv
import io
import json
import zipfile
from html.parser import HTMLParser
from pathlib import Path

from django.urls import reverse

from hearken.cli import main
from tests import lists
from tests.clinic import make_draft, make_session, sign, signed_in, speech
from tests.reports import pages_of
from webapp.patients.models import Patient

MARKUP = "=1+1 <mark id=x>'\"</textarea> #panic() *a* $x$"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        assert ("id", "x") not in attributes
        if tag == "a":
            self.links.add(dict(attributes).get("href", "").partition("#")[0])

    def handle_data(self, data):
        self.text += data


def cells_of(content):
    return [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]


def imported_patient(client):
    table = io.StringIO()
    csv.writer(table).writerows([["Name", "Born"], [MARKUP, "2020-03-01"]])
    shown = lists.upload(client, table.getvalue())
    assert MARKUP in Page(shown.text).text
    lists.confirm(client, shown)
    return Patient.objects.get()


def test_markup_stays_text_on_every_page_and_export_that_links_lead_to(team):
    team.admin.name = team.clinic.name = MARKUP
    team.admin.save()
    team.clinic.save()
    client = signed_in(team.admin)
    session = make_session(team, imported_patient(client), notes=MARKUP, clinician=team.admin)
    sample = make_draft(session, speech(5, repeated=1), original_name=MARKUP)
    sign(sample, narrative=MARKUP)

    report = client.get(reverse("session_exports", args=[session.pk]), {"pdf": ""})
    assert " ".join(pages_of(report.content)).count(MARKUP) >= 3

    waiting, seen, showing = {"/patients/"}, set(), set()
    while waiting:
        seen.add(address := waiting.pop())
        answer = client.get(address, follow=True)
        if answer["Content-Type"].startswith("text/html"):
            page = Page(answer.text)
            waiting |= {link for link in page.links if link[:1] == "/" and "?" not in link} - seen
            showing |= {address} if MARKUP in page.text else set()
        elif answer["Content-Type"].startswith("text/csv"):
            assert not any(cell.startswith("=") for cell in cells_of(answer.getvalue()))
    assert {each.get_absolute_url() for each in (sample, session, session.patient)} <= showing

    export = client.get(reverse("export_person", args=[session.patient.pk]))
    with zipfile.ZipFile(io.BytesIO(export.getvalue())) as archive:
        (record,) = json.loads(archive.read("hearken-record/records/patients.patient.json"))
        trail = cells_of(archive.read("hearken-record/audit-trail.csv"))
    assert record["name"] == MARKUP
    assert any(MARKUP in cell for cell in trail)
    assert not any(cell.startswith("=") for cell in trail)


def test_markup_in_a_files_name_stays_text_in_what_the_command_writes(tmp_path):
    stem = MARKUP.replace("/", "")
    (path := tmp_path / f"{stem}.txt").write_text("we we go")
    formats = "csv,measures,pdf"
    assert main(["analyse", str(path), "--out", str(tmp_path), "--format", formats]) == 0
    for suffix in (".csv", ".measures.csv"):
        assert f"'{stem}" in cells_of(Path(tmp_path, stem + suffix).read_bytes())
    assert stem in " ".join(pages_of(Path(tmp_path, f"{stem}.pdf").read_bytes()))
