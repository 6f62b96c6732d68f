"""A made-up child's assessment, and reading its files."""

from datetime import date, timedelta
from io import BytesIO

import docx
from django.urls import reverse
from PIL import Image, ImageDraw

from tests.clinic import make_draft, make_patient, make_session, make_tap_count, sign, speech
from tests.reports import pages_of
from webapp.history.models import Questionnaire

WRITTEN = {
    "came_for": "Test Child’s parents would like talking to be easier, before school begins.",
    "history": "Stuttering began at about three. An uncle stuttered as a child.",
    "own_view": "“Sometimes my words get stuck. I like talking about trains.”",
    "level": "beginning",
    "narrative": "Repeats short words at the start of a turn, with some tension when asked a "
    "direct question.\nTalks readily, and has plenty to say.",
    "impact": "Has begun to let a sister answer at nursery.",
    "goals": "To say what they want, whether or not they stutter.",
    "recommendations": "Weekly visits with a parent.\nAllow time, and do not finish sentences.",
    "to_family": "The Test family\n1 Test Street",
    "to_school": "The class teacher\nTest School",
    "to_colleague": "The paediatrician\nTest Hospital",
}


def assessed_session(team):
    """A second visit, with two signed samples and one of every other record that a report has."""
    patient, by = make_patient(team, record_number="R-17"), {"added_by": team.clinician}
    sign(make_draft(make_session(team, patient, date=date(2024, 3, 4)), speech(320, repeated=30)))
    session = make_session(team, patient, notes="Secretnote")
    sign(make_draft(session, speech(300, repeated=12, blocks=3)))
    sign(make_draft(session, speech(400, repeated=8), task="monologue"))
    make_tap_count(session, 200, 9)
    for back, value in enumerate([4, 3, 5, 4], 1):
        day = session.date - timedelta(days=back)
        patient.daily_ratings.create(date=day, rater="parent", scale="0-9", value=value)
    patient.daily_ratings.create(
        date=session.date, rater="parent", topic="confidence", scale="0-9", value=7
    )
    scale = Questionnaire.objects.create(
        clinic=team.clinic, name="Test scale", lowest=0, highest=12, higher_is_better=False
    )
    patient.scores.create(questionnaire=scale, date=session.date, value=5, **by)
    goal = patient.goals.create(date=date(2024, 3, 4), text="Answer at circle time", **by)
    goal.ratings.create(date=session.date, value=3, **by)
    return session


def picture(kind="PNG", size=(400, 160), mode="RGB"):
    drawn = Image.new("RGB", size, "white")
    ImageDraw.Draw(drawn).ellipse((0, 0, *size), fill="teal")
    drawn.convert(mode).save(file := BytesIO(), kind)
    file.name = f"logo.{kind.lower()}"
    file.seek(0)
    return file


def file_of(client, session, suffix, **wishes):
    answer = client.get(reverse("session_exports", args=[session.pk]), {suffix: "", **wishes})
    assert answer.status_code == 200
    return answer.content


def pdf_text(client, session, keep=None, **wishes):
    return " ".join(pages_of(file_of(client, session, "pdf", **wishes), keep))


def word_file(client, session, **wishes):
    return docx.Document(BytesIO(file_of(client, session, "docx", **wishes)))


def word_text(file):
    page = file.sections[0]
    cells = [cell for table in file.tables for row in table.rows for cell in row.cells]
    parts = [*page.header.paragraphs, *file.paragraphs, *cells, *page.footer.paragraphs]
    return " ".join(" ".join(part.text for part in parts).split())
