import io
import zipfile
from datetime import date

import pytest
from django.urls import reverse

from ml.types import InputError
from tests.assessments import WRITTEN, assessed_session, pdf_text
from tests.clinic import (
    agree_to_exports,
    make_draft,
    make_member,
    make_patient,
    make_tap_count,
    reject_event,
    sign,
    sign_assessment,
    signed_in,
    speech,
    token_of,
    with_token,
)
from tests.referrals import make_referral
from tests.web.open_form import forms_in, open_form
from tests.web.pages import text_of
from webapp.assessment import versions
from webapp.assessment.models import Assessment, SignedAssessment
from webapp.history.models import Goal
from webapp.patients.models import Patient, PatientSession
from webapp.privacy import erasure, export
from webapp.records import corrections
from webapp.review import ratings
from webapp.review.models import SignOff

UNCHECKED = {"counts_unchecked": "on"}


def form(client, name, record):
    return open_form(client, reverse(name, args=[record.pk]))


def signature(team, sample):
    answer = with_token(token_of(team.clinician)).get(f"/api/v1/samples/{sample.pk}").json()
    found = answer["result"]["signature"]
    return answer["result"]["status"], found and (found["level"], found["narrative"])


@pytest.fixture
def sample(session):
    return make_draft(session, speech(300, repeated=9))


def test_one_click_signs_a_sessions_only_sample_and_its_assessment(as_clinician, team, sample):
    page = form(as_clinician, "sign_off", sample)
    page.send(level="beginning", narrative="Test words", **UNCHECKED)
    assert signature(team, sample) == ("signed", ("beginning", "Test words"))
    assert not SignOff.objects.get().has_findings
    assert versions.standing(sample.session).version == 1
    assert "Test words" in text_of(as_clinician.get(sample.get_absolute_url()))

    reject_event(sample)
    form(as_clinician, "sign_off", sample).send(amendment_reason="Test reason", **UNCHECKED)
    text = pdf_text(as_clinician, sample.session)
    for expected in ("8 of 301", "Test words", "It replaces version 1: Test reason"):
        assert expected in text


def test_the_counts_can_be_signed_first_and_the_report_written_next(as_clinician, team, sample):
    page = form(as_clinician, "sign_off", sample)
    writing = page.send(narrative="Test words", then_write="", follow=True, **UNCHECKED)
    assert signature(team, sample) == ("signed", (None, ""))
    reading = forms_in(writing)[0].send(level="borderline", follow=True)
    forms_in(reading)[0].send()
    assert signature(team, sample) == ("signed", ("borderline", "Test words"))


def test_one_click_signs_no_section_that_the_page_did_not_show(as_clinician, as_admin, sample):
    page = form(as_clinician, "sign_off", sample)
    form(as_admin, "write_assessment", sample.session).send(recommendations="Unseen advice")
    again = page.send(narrative="Test words", **UNCHECKED)
    assert not SignOff.objects.exists()
    assert all(each in text_of(again) for each in ("nothing was signed", "Unseen advice"))
    forms_in(again)[0].send()
    report = SignedAssessment.objects.get().report
    assert report.account.recommendations == "Unseen advice"
    assert report.judgements[0].narrative == "Test words"


def test_a_sample_that_comes_meanwhile_leaves_what_was_typed_as_a_draft(as_clinician, sample):
    page = form(as_clinician, "sign_off", sample)
    make_draft(sample.session, speech(50), task="reading")
    assert "Test words" in page.send(narrative="Test words", follow=True, **UNCHECKED).text
    assert (SignOff.objects.count(), SignedAssessment.objects.count()) == (1, 0)


def test_several_samples_are_signed_first_and_share_one_level(as_admin, team, sample):
    session, other = sample.session, make_draft(sample.session, speech(50), task="reading")
    page = form(as_admin, "sign_off", sample)
    assert not page.tag.select("[name=level], [name=narrative]")
    page.send(**UNCHECKED)
    reading = form(as_admin, "write_assessment", session).send(level="beginning", follow=True)
    assert "Sign the counts of Reading, 1 June 2024" in text_of(reading)
    with pytest.raises(InputError, match="must be signed first"):
        sign_assessment(session)
    sign(other)
    form(as_admin, "sign_assessment", session).send()
    assert {signature(team, each) for each in (sample, other)} == {("signed", ("beginning", ""))}
    agree_to_exports(session.patient)
    assert as_admin.get(reverse("research_csv")).getvalue().count(b"signed,beginning") == 2


@pytest.mark.parametrize("change", ["words", "taps", "rating", "name", "signature"])
def test_nobody_signs_an_assessment_that_they_did_not_see(as_clinician, team, session, change):
    Assessment.objects.create(session=session, narrative="Test words")
    page = form(as_clinician, "sign_assessment", session)
    ratings_of = session.patient.daily_ratings
    {
        "words": lambda: Assessment.objects.update(impact="Other words"),
        "taps": lambda: make_tap_count(session, 100, 3),
        "rating": lambda: ratings_of.create(
            date=session.date, rater="parent", scale="0-9", value=8
        ),
        "name": lambda: Patient.objects.update(name="Test Other"),
        "signature": lambda: sign_assessment(session, by=team.admin),
    }[change]()
    assert "nothing was signed" in text_of(page.send())
    assert not SignedAssessment.objects.filter(signed_by=team.clinician).exists()


def test_a_signed_version_freezes_all_that_it_shows(as_admin, team):
    session = assessed_session(team)
    as_admin.post(reverse("letterhead"), {"address": "2 Test Road"})
    signed = sign_assessment(session, **WRITTEN)

    def shown():
        page = as_admin.get(reverse("session_exports", args=[session.pk]))
        return pdf_text(as_admin, session), page.context["note"]

    def is_behind():
        page = as_admin.get(reverse("session_exports", args=[session.pk]))
        return "have changed since version 1" in text_of(page)

    before = shown()
    assert not is_behind()
    as_admin.post(reverse("letterhead"), {"address": "3 Other Road"})
    form(as_admin, "write_assessment", session).send(narrative="Later words", level="advanced")
    Goal.objects.update(text="Another goal")
    session.patient.daily_ratings.update(value=9)
    PatientSession.objects.update(notes="Later notes")
    team.clinic.members.update(name="Test renamed", title="Another title")
    assert shown() == before
    assert is_behind()
    with pytest.raises(TypeError):
        signed.save()

    page = form(as_admin, "sign_assessment", session)
    assert "Say why" in text_of(page.send())
    page.send(amendment_reason="Test reason")
    assert all(each in pdf_text(as_admin, session) for each in ("Later words", "3 Other Road"))
    first = pdf_text(as_admin, session, version=1)
    assert all(each in first for each in ("SUPERSEDED", "plenty to say", "2 Test Road"))


def test_every_reader_is_told_what_has_changed_since(as_clinician, team, sample):
    session = sample.session
    sign(sample, narrative="Test words")
    reject_event(sample)
    sign(sample, amendment_reason="Test reason")
    Patient.objects.update(name="Test Corrected")
    text = pdf_text(as_clinician, session, reader="family")
    assert all(each in text for each in ("counts have changed", "has been corrected", "Test Child"))
    corrections.void(sample, reason="Another child", by=team.clinician)
    assert versions.standing(session) is None
    assert "DRAFT" in pdf_text(as_clinician, session)
    assert "WITHDRAWN" in pdf_text(as_clinician, session, version=1)


def test_samples_that_were_signed_with_their_own_findings_keep_them(as_clinician, team, sample):
    session, other = sample.session, make_draft(sample.session, speech(50), task="reading")
    scores = [{"name": "Test scale", "score": "2.4"}]
    for each, level in ((sample, "beginning"), (other, "intermediate")):
        rows = SignOff.objects.filter(pk=sign(each).pk)
        rows.update(level=level, narrative=f"Old {each.task}", impact_scores=scores)
    text = pdf_text(as_clinician, session)
    assert all(each in text for each in ("Old conversation", "Old reading", "Test scale 2.4"))
    assert "DRAFT" not in text

    writing = form(as_clinician, "write_assessment", session)
    begun = [writing.values[name] for name in ("level", "narrative", "impact")]
    assert begun == ["", "Old conversation\r\nOld reading", "Test scale: 2.4"]
    forms_in(writing.send(level="beginning", narrative="New", follow=True))[0].send()
    assert "Intermediate" not in pdf_text(as_clinician, session)
    assert signature(team, other) == ("signed", ("intermediate", "Old reading"))


@pytest.mark.parametrize("page", ["sign_off", "sign_assessment"])
def test_a_students_assessment_is_a_draft_until_it_is_countersigned(team, as_admin, sample, page):
    session = sample.session
    student = make_member(team, "student", is_student=True)
    supervisor = make_member(team, "supervisor", is_supervisor=True)
    subject = sample if page == "sign_off" else session
    if page == "sign_assessment":
        sign(sample)
    form(signed_in(student), "write_assessment", session).send(narrative="Test words")
    form(signed_in(student), page, subject).send(**UNCHECKED)
    with pytest.raises(InputError, match="student"):
        sign_assessment(session, by=student)
    form(as_admin, page, subject).send(**UNCHECKED)
    assert not SignedAssessment.objects.exists()
    text = pdf_text(as_admin, session)
    assert "DRAFT" in text or "Test words" not in text

    Assessment.objects.update(narrative="Changed words")
    countersigning = form(signed_in(supervisor), page, subject)
    assert "It has changed since" in countersigning.tag.text
    countersigning.send(**UNCHECKED)
    text = pdf_text(as_admin, session, reader="family")
    assert "Test supervisor Countersigned on" in text
    assert "Prepared by Test student" in text
    assert "DRAFT" not in text


def test_a_blind_rater_gets_nothing_of_the_assessment(team, as_admin, session):
    sample = make_draft(session, speech(3), seconds=1)
    other = make_draft(session, speech(50), task="reading")
    sign(other)
    ratings.ask(sign(sample, narrative="Secretwords"), team.admin)
    for name in ("session_exports", "session_fhir", "write_assessment", "worksheet"):
        assert as_admin.get(reverse(name, args=[session.pk])).status_code == 403
    for address in (session.get_absolute_url(), other.get_absolute_url()):
        assert "Secretwords" not in as_admin.get(address).text


def test_the_history_starts_from_the_referral_until_it_is_saved(as_clinician, team):
    referral = make_referral(team, family_history="yes", remarks="Test remark")
    session = referral.patient.sessions.create(date=date(2024, 6, 1))
    writing = form(as_clinician, "write_assessment", session)
    assert "Someone else in the family has stuttered" in writing.values["history"]
    assert "Test remark" in writing.values["history"]
    assert not Assessment.objects.exists()
    writing.send(history="")
    assert form(as_clinician, "write_assessment", session).values["history"] == ""


def test_two_writers_keep_each_others_sections(as_clinician, as_admin, session):
    first, second = (form(each, "write_assessment", session) for each in (as_clinician, as_admin))
    first.send(impact="First impact", narrative="First narrative")
    assert "First narrative" in text_of(second.send(narrative="Second narrative"))
    second.send(goals="Second goals")
    stored = Assessment.objects.values_list("impact", "narrative", "goals").get()
    assert stored == ("First impact", "First narrative", "Second goals")


def test_the_worksheet_has_the_sessions_three_longest_with_their_sound(as_clinician, session):
    make_draft(session, speech(8, blocks=2), seconds=3)
    reading = make_draft(session, speech(4, repeated=1), seconds=2, task="reading")
    page = as_clinician.get(reverse("worksheet", args=[session.pk]))
    for expected in ("Draft counts", "1 of 4 syllables 25.0 %SS", "Mean of these: 0.4 s"):
        assert expected in text_of(page)
    assert f'{reverse("sample_audio", args=[reading.pk])}#t=0.00,1.60"' in page.text
    assert "from 0 to 99" in text_of(forms_in(page)[0].send(total_score=210))
    forms_in(page)[0].send(concomitants="Looks away", concomitants_score=0)
    assert "Physical concomitants score 0" in pdf_text(as_clinician, session)


def exported(patient, team):
    archive = zipfile.ZipFile(io.BytesIO(b"".join(export.as_zip(patient, team.admin))))
    return b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".json"))


def test_an_assessment_is_exported_merged_and_erased_with_its_patient(team, session):
    sign_assessment(session, narrative="Secretwords")
    kept = make_patient(team, "Test Kept")
    corrections.merge(kept, session.patient, by=team.admin)
    session.refresh_from_db()
    assert versions.standing(session).narrative == "Secretwords"
    assert exported(kept, team).count(b"Secretwords") == 2
    erasure.erase(kept)
    assert (Assessment.objects.count(), SignedAssessment.objects.count()) == (0, 0)


def test_a_moved_session_takes_no_signed_report_that_names_its_old_patient(team, session):
    sign_assessment(session, narrative="Test words")
    first, other = session.patient, make_patient(team, "Test Other")
    PatientSession.objects.update(patient=other)
    session.refresh_from_db()
    assert versions.standing(session) is None
    assert b"Test Child" not in exported(other, team)
    erasure.erase(first)
    assert (Assessment.objects.count(), SignedAssessment.objects.count()) == (1, 0)


def test_a_change_of_the_clinics_words_is_no_change_to_an_assessment(team, session):
    session.patient.daily_ratings.create(date=session.date, rater="parent", scale="0-9", value=3)
    sign_assessment(session, level="beginning")
    team.clinic.word_for_stutter = "stammer"
    team.clinic.save()
    page = signed_in(team.admin).get(reverse("session_exports", args=[session.pk]))
    assert not page.context["has_newer_draft"]
