import os
import re
from datetime import date
from pathlib import Path

import pytest
from django.urls import reverse

from ml.types import Notice
from tests.assessments import (
    WRITTEN,
    assessed_session,
    file_of,
    pdf_text,
    picture,
    word_file,
    word_text,
)
from tests.clinic import (
    make_draft,
    make_patient,
    make_session,
    make_tap_count,
    sign,
    sign_assessment,
    speech,
)
from tests.reports import pages_of
from tests.web.open_form import forms_in
from tests.web.pages import text_of
from webapp.assessment.models import Assessment, Letterhead

JARGON = re.compile(r"%SS|SLD|interval|Wilson|threshold|Yairi|pooled|disfluenc")


@pytest.fixture
def signed(team, as_admin):
    team.clinician.title = "Speech and language therapist"
    team.clinician.save()
    address = "2 Test Road, Testtown\n01234 000000"
    as_admin.post(reverse("letterhead"), {"address": address, "logo": picture()})
    session = assessed_session(team)
    sign_assessment(session, naturalness=4, total_score=21, **WRITTEN)
    return session


def both_formats(client, session, reader, keep=None):
    if keep and (folder := os.environ.get("SCREENSHOTS")):
        Path(folder, f"{keep}.docx").write_bytes(file_of(client, session, "docx", reader=reader))
    word = word_text(word_file(client, session, reader=reader))
    return pdf_text(client, session, keep, reader=reader), word


def test_a_family_gets_plain_words_that_open_with_what_they_came_for(as_clinician, signed):
    assert len(pages_of(file_of(as_clinician, signed, "pdf", reader="family"))) <= 2
    for text in both_formats(as_clinician, signed, "family", keep="family"):
        in_order = [
            *("2 Test Road", "The Test family", "before school begins", "An uncle", "trains"),
            *("plenty to say", "beginning stuttering", "In conversation: about 5 in every 100"),
            *("averaged over 4 days: 4", "let a sister answer", "rating of confidence"),
            *("Test scale on 1 June 2024: 5", "circle time (rated 3 out of 10", "Weekly visits"),
            "Test clinician, Speech and language therapist",
        ]
        places = [text.index(each) for each in in_order]
        assert places == sorted(places)
        assert not JARGON.search(text)
        assert not re.search("DRAFT|UTC|Secretnote|Test School", text)


def test_a_school_gets_no_history_or_record_number(as_clinician, signed):
    for text in both_formats(as_clinician, signed, "school", keep="school"):
        assert "Test School" in text
        assert "Allow time" in text
        assert not re.search("An uncle|R-17|Test Street", text)


def test_a_colleague_gets_the_tables_and_method_and_one_level(as_clinician, signed):
    for text in both_formats(as_clinician, signed, "colleague", keep="colleague"):
        for expected in (
            *("Test Hospital", "15 of 300 syllables, 95% interval 3.1 to 8.1", "Blocks 3 0"),
            *("4.5 %SS (9 of 200", "Total score", "Wilson", "Syllables stuttered (%SS) over time"),
        ):
            assert expected in text
        assert text.count("Beginning stuttering") == 1
        assert not re.search("UTC|Secretnote", text)


def test_the_word_file_is_made_of_styles_tables_and_pictures(as_clinician, signed):
    file = word_file(as_clinician, signed)
    headings = [each.text for each in file.paragraphs if each.style.name == "Heading 1"]
    assert headings[:7] == [
        *("Reason for coming", "History", "The patient’s own view", "Findings"),
        *("Impact", "Goals", "Recommendations"),
    ]
    assert not any(run.font.size or run.font.bold for each in file.paragraphs for run in each.runs)
    assert (len(file.tables), len(file.inline_shapes)) == (3, 3)
    assert "An editable copy" in word_text(file)
    assert "Test" not in file.core_properties.title + file.core_properties.author


def test_the_soap_note_puts_each_section_in_its_place(as_clinician, signed):
    note = as_clinician.get(reverse("session_exports", args=[signed.pk])).context["note"]
    heading, *parts = re.split(r"\n\n[SOAP]: ", note)
    expected = ["before school", "5.0 %SS (15 of 300", "beginning stuttering", "Weekly visits"]
    assert [each in part for each, part in zip(expected, parts, strict=True)] == [True] * 4
    assert "Speech and language therapist. Signed on" in heading


@pytest.mark.parametrize("reader", ["family", "colleague"])
def test_a_draft_says_so_and_has_no_signature_though_its_counts_are_signed(
    as_clinician, session, reader
):
    sign(make_draft(session, speech(300, repeated=9)), narrative="Signed words")
    Assessment.objects.update(narrative="Later words")
    wishes = {"reader": reader, "drafts": 1}
    file = word_file(as_clinician, session, **wishes)
    note = as_clinician.get(reverse("session_exports", args=[session.pk]), wishes).context["note"]
    assert file.sections[0].header.paragraphs[0].text == "DRAFT"
    for text in (
        pdf_text(as_clinician, session, f"draft-{reader}", **wishes),
        word_text(file),
        note,
    ):
        assert "DRAFT" in text
        assert "Later words" in text
        assert not re.search("Signature|Signed", text)
    assert "Later words" not in pdf_text(as_clinician, session, reader=reader)


def test_a_chart_needs_two_dates_and_no_model_is_named(as_clinician, session, team):
    sign(make_draft(session, speech(300, repeated=9, models={"asr": "test@0123abcd"})))
    make_tap_count(session, 100, 3)
    session.patient.daily_ratings.create(date=session.date, rater="parent", scale="0-9", value=2)
    sign_assessment(session)
    assert not re.search("over time|0123abcd", pdf_text(as_clinician, session))


@pytest.mark.parametrize("record", ["taps", "rating"])
def test_a_tap_count_or_a_rating_alone_can_be_reported(as_clinician, session, record):
    if record == "taps":
        make_tap_count(session, 250, 2)
    else:
        session.patient.daily_ratings.create(
            date=session.date, rater="clinician", scale="0-9", value=0
        )
    assert "DRAFT" in pdf_text(as_clinician, session)
    (form,) = forms_in(as_clinician.get(reverse("sign_assessment", args=[session.pk])))[-1:]
    form.send()
    text = pdf_text(as_clinician, session, record, reader="family")
    expected = {"taps": "fewer than 1 in every 100", "rating": "stuttering on 1 June 2024: 0"}
    assert expected[record] in text
    assert not re.search("DRAFT|computer", text)


@pytest.mark.parametrize(
    ("warning", "languages", "caution"),
    [
        ("not_verbatim", ["English"], "may leave stutters out"),
        ("other_language", ["English"], "is made for English"),
        ("test", ["English", "Polish"], "more than one language"),
    ],
)
def test_a_family_is_told_why_a_count_says_less(as_clinician, team, warning, languages, caution):
    session = make_session(team, make_patient(team, languages=languages))
    make_draft(session, speech(300, warnings=(Notice(warning, "Test."),)))
    text = pdf_text(as_clinician, session, reader="family")
    assert all(each in text for each in (caution, "none of 300", "does not rule out"))


def test_a_familys_discharge_report_gives_both_days(as_clinician, signed, team):
    later = make_session(team, signed.patient, date=date(2025, 1, 15))
    sign(make_draft(later, speech(400, repeated=4)), narrative="Talks freely.")
    address = reverse("discharge_exports", args=[signed.pk, later.pk])
    answer = as_clinician.get(address, {"pdf": "", "reader": "family"})
    text = " ".join(pages_of(answer.content, "discharge-family"))
    for expected in ("before school", "1 June 2024: about 5 in", "15 January 2025: about 1 in"):
        assert expected in text
    assert not JARGON.search(text)
    assert not re.search("DRAFT|beginning|blocks", text)


def test_text_stays_text_in_every_format(as_clinician, session):
    typed = '<b>&amp;</b> #read("x") \x0b\x01\u202e\uffff end'
    sign_assessment(session, narrative=typed, to_colleague=typed, history="مرحبا")
    for text in both_formats(as_clinician, session, "colleague"):
        assert text.count('<b>&amp;</b> #read("x")') == 2
    page = as_clinician.get(reverse("session_exports", args=[session.pk]))
    assert "<b>" not in page.text


@pytest.mark.parametrize(("kind", "mode"), [("JPEG", "CMYK"), ("PNG", "P"), ("PNG", "LA")])
def test_a_logo_prints_however_it_was_saved(as_admin, session, kind, mode):
    as_admin.post(reverse("letterhead"), {"logo": picture(kind, (3000, 900), mode)})
    make_tap_count(session, 100, 1)
    assert b"/Subtype/Image" in file_of(as_admin, session, "pdf").replace(b" ", b"")


def test_a_logo_that_cannot_be_used_is_refused_and_the_address_is_kept(as_admin):
    cut_short = picture()
    cut_short.truncate(200)
    refusals = [
        (picture("GIF"), "Choose a PNG or JPEG"),
        (cut_short, "Choose a PNG or JPEG"),
        (picture(size=(5100, 5000), mode="1"), "over 25 megapixels"),
    ]
    for file, why in refusals:
        page = as_admin.post(reverse("letterhead"), {"address": "2 Test Road", "logo": file})
        assert why in text_of(page)
        assert "2 Test Road" in page.text
    assert not Letterhead.objects.exists()
