from dataclasses import replace
from datetime import date

import pytest
from django.urls import reverse

from ml.formats.chat import read_chat
from ml.formats.exports import FORMATS
from tests.clinic import make_draft, make_patient, make_sample, make_session, make_tap_count, speech
from tests.reports import edit, pages_of, sign
from tests.web.pages import text_of
from webapp.history.models import ChartNote
from webapp.patients.models import Patient

NARRATIVE = (
    "Test narrative. Repeats short words at the start of a turn, and blocks with visible tension "
    "when asked a direct question.\nIn class, allow time to answer, and do not finish sentences."
)


def pdf(client, name, *records, keep=None, **wishes):
    answer = client.get(reverse(name, args=[each.pk for each in records]), {"pdf": "", **wishes})
    assert answer["Content-Type"] == "application/pdf"
    assert "Child" not in answer["Content-Disposition"]
    return " ".join(pages_of(answer.content, keep))


def test_a_signed_report_has_the_patient_figures_narrative_and_signature(as_clinician, team):
    patient = make_patient(team, record_number="R-17")
    for month, repeated in ((2, 30), (4, 22)):
        earlier = make_session(team, patient, date=date(2024, month, 9))
        sign(make_draft(earlier, speech(320, repeated=repeated)))
    ChartNote.objects.create(
        patient=patient, date=date(2024, 3, 1), text="Therapy began علاج", added_by=team.clinician
    )
    sample = make_draft(make_session(team, patient), speech(300, repeated=12, blocks=3))
    sign(sample, level="beginning", narrative=NARRATIVE)
    text = pdf(as_clinician, "sample_exports", sample, keep="signed")
    for expected in (
        *("Test Child", "1 March 2020", "R-17", "1 June 2024, aged 4 years 3 months"),
        *("5.0% of syllables stuttered", "15 of 300 syllables, 95% interval 3.1 to 8.1"),
        *("Above the usual threshold", "Blocks 3", "Therapy began", "Beginning stuttering"),
        *("do not finish sentences", "Test clinician", "version 1"),
        *("word repetitions count towards %SS", "does not diagnose"),
    ):
        assert expected in text
    assert "DRAFT" not in text
    assert "cat cat" not in text


def test_a_signed_report_keeps_its_figures_through_an_amendment_and_a_new_rule(
    as_clinician, session, team
):
    sample = sign(make_draft(session, speech(100, repeated=4)))
    edit(sample, "change_event", event="e0", verdict="rejected")
    team.clinic.count_word_repetitions = False
    team.clinic.save()
    text = pdf(as_clinician, "sample_exports", sample)
    assert "4 of 100 syllables" in text
    assert "An amendment has been begun" in text
    sign(sample, amendment_reason="Test reason")
    text = pdf(as_clinician, "sample_exports", sample)
    assert "0 of 101 syllables" in text
    assert "It replaces version 1: Test reason" in text


def test_a_signed_report_shows_no_unsigned_count(as_clinician, session, team):
    sign(make_draft(session, speech(300, repeated=3)))
    make_draft(session, speech(200, repeated=50))
    make_draft(make_session(team, session.patient, date=date(2024, 1, 1)), speech(50))
    text = pdf(as_clinician, "session_exports", session)
    assert "3 of 300 syllables" in text
    assert "Left out of this report: 1 sample not yet signed" in text
    assert "DRAFT" not in text
    assert "Hollow marks" not in text
    text = pdf(as_clinician, "session_exports", session, drafts=1)
    assert "53 of 500 syllables" in text
    assert "DRAFT" in text
    assert "Hollow marks" in text


def test_a_clinician_can_add_the_transcript_without_what_they_left_out(as_clinician, session):
    said = (
        "*CHI:\tI [/] I want the ↫b-b↫ball . \x150_900\x15\n*MOT:\twhich one . \x15900_1500\x15\n"
    )
    said += "*CHI:\t&-um <it is> [/] it is s:o ≠big . \x151500_4000\x15\n*CHI:\tour address ."
    analysis = read_chat(said)
    sample, last = make_draft(session, analysis), len(analysis.words) - 1
    edit(sample, "assign", first=f"w{last - 1}", last=f"w{last}", voice=None)
    make_draft(session, speech(260, repeated=4), task="reading")
    make_draft(session, speech(20, repeated=4), task="monologue")
    text = pdf(as_clinician, "session_exports", session, keep="draft", transcript=1)
    assert "b- b- ball" in text
    assert "Other speaker: which one" in text
    assert "left out by the clinician" in text
    assert "address" not in text


def test_a_discharge_report_sets_two_sessions_side_by_side(as_clinician, session, team):
    later = make_session(team, session.patient, date=date(2025, 1, 15))
    sign(make_draft(session, speech(400, repeated=30, blocks=6)), level="beginning")
    sign(make_draft(session, speech(300, repeated=12), task="reading"))
    sample = make_draft(later, speech(400, repeated=4))
    make_tap_count(later, 200, 3)
    assert "DRAFT" in pdf(as_clinician, "discharge_exports", session, later)
    sign(sample, level="typical", narrative=NARRATIVE)
    text = pdf(as_clinician, "discharge_exports", later, session, keep="discharge")
    assert "went from 9.0% to 1.0%. The intervals do not overlap" in text
    assert "Conversation, counted live on 15 January 2025 with no recording: 1.5 %SS" in text
    assert "Typical disfluency" in text
    assert "Beginning" not in text
    assert "DRAFT" not in text


def test_no_change_is_given_between_different_counting_rules(as_clinician, session, team):
    sign(make_draft(session, speech(100, repeated=9)))
    team.clinic.count_word_repetitions = False
    team.clinic.save()
    later = make_session(team, session.patient, date=date(2025, 1, 15))
    sign(make_draft(later, speech(100, repeated=9)))
    text = text_of(as_clinician.get(reverse("discharge_exports", args=[session.pk, later.pk])))
    assert "cannot be compared" in text
    assert "went from" not in text


def test_two_patients_sessions_make_no_discharge_report(as_clinician, session, team):
    address = reverse("discharge_exports", args=[session.pk, make_session(team).pk])
    assert as_clinician.get(address).status_code == 404


def test_the_case_note_says_draft_until_the_sample_is_signed(as_clinician, session):
    sample = make_draft(session, speech(300, repeated=9))
    address = reverse("sample_exports", args=[sample.pk])
    assert as_clinician.get(address).context["note"].startswith("DRAFT")
    sign(sample, narrative="</textarea><b>Test</b>")
    answer = as_clinician.get(address)
    assert "3.0 %SS (9 of 300 syllables, 95% interval 1.6 to 5.6)" in answer.context["note"]
    assert "DRAFT" not in answer.context["note"]
    assert "<b>" not in answer.text


def test_the_demo_is_marked_synthetic_in_what_leaves_the_clinic(as_clinician, session):
    Patient.objects.update(is_demo=True)
    sample = make_draft(session, speech(5))
    assert "SYNTHETIC" in pdf(as_clinician, "sample_exports", sample)
    assert "synthetic" in as_clinician.get(reverse("sample_data", args=[sample.pk, "cha"])).text


@pytest.mark.parametrize("name", FORMATS)
def test_a_data_file_says_whether_it_is_signed_and_names_no_patient(name, as_clinician, session):
    sample = make_draft(session, speech(5, repeated=1), original_name="Test Child.wav")
    address = reverse("sample_data", args=[sample.pk, name])
    assert "-draft." in as_clinician.get(address)["Content-Disposition"]
    sign(sample)
    answer = as_clinician.get(address)
    assert "-signed-1." in answer["Content-Disposition"]
    assert "Child" not in answer["Content-Disposition"] + answer.text


def test_a_sample_with_no_times_explains_why_it_has_no_textgrid(as_clinician, session):
    untimed = speech(3)
    untimed = replace(untimed, words=tuple(replace(word, span=None) for word in untimed.words))
    address = reverse("sample_data", args=[make_draft(session, untimed).pk, "textgrid"])
    assert "needs the time of every word" in text_of(as_clinician.get(address, follow=True))


def test_a_session_that_is_still_being_analysed_has_no_report(as_clinician, session):
    make_sample(session)
    answer = as_clinician.get(reverse("session_exports", args=[session.pk]), follow=True)
    assert "no result to report yet" in text_of(answer)


def test_a_session_offers_its_report_once_there_is_one(team, as_clinician):
    session = make_session(team, make_patient(team))
    link = f'href="{reverse("session_exports", args=[session.pk])}"'
    assert link not in as_clinician.get(session.get_absolute_url()).text
    make_tap_count(session, 100, 19)
    assert link in as_clinician.get(session.get_absolute_url()).text
