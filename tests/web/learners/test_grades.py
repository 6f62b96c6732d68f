"""A result, the queue, an assessor's decision, and what is exported."""

import csv
import io
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from ml.grading.joining import join
from ml.grading.types import ReferralReason, Response, SpokenWord
from tests import learners
from tests.clinic import signed_in
from tests.learners import grade, make_result, response
from tests.reports import pages_of
from tests.web.pages import text_of
from webapp.audit.models import AuditEntry
from webapp.jobs import lifecycle
from webapp.learners import grades, sittings
from webapp.learners.models import Answer, Candidate, Decision, GradingJob, Sitting
from webapp.privacy.erasure import erase


@pytest.fixture
def draft(team):
    return make_result(team)


@pytest.fixture
def off_topic(team):
    said = [
        response(feedback=(learners.GRAMMAR,), on_topic=0.999),
        response("the train leaves at three", read_aloud=True),
        response(scores=learners.scores(0), on_topic=0.03, referrals=(ReferralReason.OFF_TOPIC,)),
    ]
    return make_result(team, grade(referrals=(ReferralReason.OFF_TOPIC,)), said)


def page_of(client, sitting):
    return text_of(client.get(sitting.get_absolute_url()))


def decide(client, sitting, level, comment="", attempt=None):
    attempt = attempt or GradingJob.objects.get(sitting=sitting).attempt
    data = {"level": level, "comment": comment, "attempt": attempt}
    return text_of(client.post(sitting.get_absolute_url(), data, follow=True))


def pdf_of(client, sitting, name=None):
    return pages_of(client.get(reverse("sitting_pdf", args=[sitting.pk])).content, name)


def rows_of(client, **chosen):
    text = client.get(reverse("learner_results_csv"), chosen).content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def queue_of(client):
    return text_of(client.get(reverse("learner_queue")))


def test_a_result_shows_the_level_its_doubt_the_scores_flags_and_feedback(off_topic, as_clinician):
    page = page_of(as_clinician, off_topic)
    for expected in (
        "Draft level 5.2 of 9, about CEFR A2",
        "90% interval 4.2 to 6.2 (CEFR A2 to B1), from 240",
        "Fluency 7.4 6.6 to 8.2",
        "Grammar: Check the tense. Try “I went to”. Hear “go”",
        "on topic: over 99%",
        "Off topic: no marks",
    ):
        assert expected in page
    audio = reverse("answer_audio", args=[off_topic.answers.first().pk])
    assert audio in as_clinician.get(off_topic.get_absolute_url()).text
    assert as_clinician.get(audio, headers={"Range": "bytes=0-3"}).getvalue() == b"RIFF"


def test_what_was_not_measured_says_so_everywhere_and_cannot_be_confirmed(team, as_clinician):
    silent = [response("", scores=None, referrals=(ReferralReason.SILENT,))] * 3
    sitting = make_result(
        team, grade(None, scores=None, referrals=(ReferralReason.SILENT,)), silent
    )
    page = page_of(as_clinician, sitting)
    assert "Draft level not measured" in page
    assert "Overall not measured" in page
    assert "Level not measured" in pdf_of(as_clinician, sitting)[0]
    (row,) = rows_of(as_clinician)
    assert (row["estimated_level"], row["total"], row["referred_for"]) == ("NA", "NA", "silent")
    assert "Select a valid choice" in decide(as_clinician, sitting, "confirm")


def test_a_grade_is_a_draft_everywhere_until_a_person_confirms_it(draft, as_clinician):
    assert "1 draft to confirm" in queue_of(as_clinician)
    assert all("DRAFT" in page for page in pdf_of(as_clinician, draft, "grade-draft"))
    assert [rows_of(as_clinician)[0][key] for key in ("is_draft", "level")] == ["TRUE", "NA"]
    page = decide(as_clinician, draft, "confirm")
    assert "Confirmed by Test clinician" in page
    assert "Draft" not in page
    printed = " ".join(pdf_of(as_clinician, draft))
    assert "Test clinician Confirmed this grade" in printed
    assert "DRAFT" not in printed
    assert [rows_of(as_clinician)[0][key] for key in ("is_draft", "level")] == ["FALSE", "5.2"]


def test_referred_work_waits_until_a_person_sets_the_grade_and_says_why(off_topic, as_clinician):
    assert ReferralReason.OFF_TOPIC.message in queue_of(as_clinician)
    assert "Say why you set this grade" in decide(as_clinician, off_topic, "7")
    page = decide(as_clinician, off_topic, "7", "Misheard the last question.")
    assert "7 of 9, about CEFR B1" in page
    assert "The software estimated 5.2" in page
    assert "Nothing is referred" in queue_of(as_clinician)
    first, answers = pdf_of(as_clinician, off_topic, "grade-set")
    assert "Level 7 of 9, about B1 Set by the assessor" in first
    assert "Misheard the last question." in first
    assert "Off topic: no marks" in answers
    assert "Check the tense. Try “I went to”." in answers


def test_a_test_with_unanswered_questions_is_referred(team, as_clinician):
    sitting = learners.make_sitting(team)
    learners.answer_all(sitting, 2)
    sittings.hand_in(sitting)
    learners.finish(sitting)
    assert "Some questions have no answer" in queue_of(as_clinician)
    assert "Not answered" in page_of(as_clinician, sitting)
    assert rows_of(as_clinician)[0]["referred_for"] == "unanswered"


def test_a_decided_grade_changes_only_by_reopening_which_keeps_it_on_record(
    draft, as_clinician, as_admin
):
    decide(as_clinician, draft, "4", "First thoughts.")
    assert "already confirmed or set" in decide(as_admin, draft, "8", "Mine.")
    as_admin.post(reverse("rule_on_topic", args=[draft.answers.first().pk]), {"fits": "no"})
    as_admin.post(reverse("grade_again", args=[draft.pk]))
    as_admin.post(reverse("cancel_grading", args=[draft.pk]))
    as_admin.post(reverse("delete_sitting", args=[draft.pk]))
    assert as_admin.get(reverse("delete_sitting", args=[draft.pk])).status_code == 302
    assert (GradingJob.objects.get().status, Decision.objects.get().level) == ("done", 4)
    as_admin.post(reverse("reopen_sitting", args=[draft.pk]))
    page = page_of(as_admin, draft)
    assert "Draft level 5.2" in page
    assert "Level 4, set by Test clinician" in page
    assert "Reopened by Test admin" in page


def test_nobody_confirms_a_grade_that_changed_after_they_saw_it(draft, as_clinician):
    sittings.hand_in(draft)
    assert grades.CHANGED in decide(as_clinician, draft, "confirm", attempt=1)
    learners.finish(draft, grade(2.0))
    page = decide(as_clinician, draft, "confirm", "Kept words", attempt=1)
    assert grades.CHANGED in page
    assert "Kept words" in page
    assert not Decision.objects.exists()


def test_a_ruling_on_the_topic_has_only_that_answer_graded_again(off_topic, as_clinician):
    last = off_topic.answers.last()
    as_clinician.post(reverse("rule_on_topic", args=[last.pk]), {"fits": "yes"})
    assert "Being graded" in page_of(as_clinician, off_topic)
    assert list(off_topic.answers.filter(document__isnull=True)) == [last]
    assert Sitting.objects.get().grade is None
    learners.finish(off_topic)
    assert "Test clinician ruled it on topic" in page_of(as_clinician, off_topic)


def test_marking_a_stutter_grades_drafts_again_and_warns_on_a_decided_grade(team, as_clinician):
    both = {"candidate": learners.make_candidate(team), "test": learners.make_test(team)}
    decided, draft = make_result(team, **both), make_result(team, **both)
    decide(as_clinician, decided, "confirm")
    edit = reverse("edit_candidate", args=[draft.candidate_id])
    as_clinician.post(edit, {"name": "Test Learner", "stutters": "on"})
    assert GradingJob.objects.get(status="queued").sitting == draft
    assert "Reopen the grade to have them graded again" in page_of(as_clinician, decided)
    as_clinician.post(reverse("reopen_sitting", args=[decided.pk]))
    assert GradingJob.objects.filter(status="queued").count() == 2


def test_work_begun_before_a_change_stores_nothing(team, tmp_path):
    sitting = learners.make_sitting(team)
    learners.answer_all(sitting)
    claim = lifecycle.claim_next("recording", "test")
    sitting.candidate.stutters = True
    sittings.save_candidate(sitting.candidate)
    (copy := tmp_path / "copy.wav").write_bytes(learners.sound())
    before = default_storage.listdir("answers")
    assert not grades.store(claim, sitting, grade(), {}, {sitting.answers.first().pk: copy})
    assert Sitting.objects.get().grade is None
    assert sorted(default_storage.listdir("answers")[1]) == sorted(before[1])


def test_when_grading_fails_a_person_can_try_again_or_listen_and_set_the_grade(team, as_clinician):
    sitting = learners.make_sitting(team)
    learners.answer_all(sitting)
    lifecycle.fail(lifecycle.claim_next("recording", "test"), "A model is missing.")
    assert "Not graded" in queue_of(as_clinician)
    as_clinician.post(reverse("grade_again", args=[sitting.pk]))
    lifecycle.fail(lifecycle.claim_next("recording", "test"), "Still missing.")
    assert "Still missing." in page_of(as_clinician, sitting)
    assert "No level given" in decide(as_clinician, sitting, "none", "Inaudible.")
    assert "No level given" in pdf_of(as_clinician, sitting)[0]


def test_cancelled_grading_stores_nothing_and_can_be_started_again(team, as_clinician):
    sitting = learners.make_sitting(team)
    learners.answer_all(sitting)
    claim = lifecycle.claim_next("recording", "test")
    as_clinician.post(reverse("cancel_grading", args=[sitting.pk]))
    assert not grades.store(claim, sitting, grade(), {}, {})
    assert "The grading was cancelled" in page_of(as_clinician, sitting)
    assert "Not graded" in queue_of(as_clinician)
    as_clinician.post(reverse("grade_again", args=[sitting.pk]))
    assert GradingJob.objects.get().status == "queued"


def test_the_report_keeps_text_as_text_and_does_not_tell_of_a_stutter(team, as_clinician):
    name = '#panic("x") *Test* 学生 \U0010fffd'
    words = (SpokenWord("b-", set_aside=True), SpokenWord("ball"))
    sitting = make_result(
        team,
        responses=[response(words=words, stutters=True)] * 3,
        candidate=learners.make_candidate(team, name, stutters=True),
    )
    printed = " ".join(pdf_of(as_clinician, sitting))
    assert '#panic("x") *Test* 学生 [U+10FFFD]' in printed
    assert "ball" in printed
    assert "b-" not in printed
    assert "stutter" not in printed.lower()
    assert "b- ball" in page_of(as_clinician, sitting)


def test_a_groups_results_export_with_those_who_have_not_answered(team, as_clinician):
    test = learners.make_test(team)
    for name, group in (("=1+1", "A"), ("Test Other", "B")):
        make_result(team, candidate=learners.make_candidate(team, name, group=group), test=test)
    learners.make_sitting(team, learners.make_candidate(team, "Test Late", group="A"), test)
    done, late = rows_of(as_clinician, group="A")
    assert (done["candidate"], done["estimated_level_low"], done["fluency"]) == (
        "'=1+1",
        "4.213",
        "7.4",
    )
    assert (late["status"], late["date"], late["estimated_level"]) == ("open", "NA", "NA")
    assert [row["candidate"] for row in rows_of(as_clinician, stage="open")] == ["Test Late"]
    assert not rows_of(as_clinician, group="No such group")


def test_the_history_shows_each_level_to_an_assessor_and_none_to_a_coordinator(team, as_clinician):
    both = {"candidate": learners.make_candidate(team), "test": learners.make_test(team)}
    decide(as_clinician, make_result(team, grade(3.1), **both), "4", "Better than it sounded.")
    make_result(team, grade(6.3), **both)
    history = page_of(as_clinician, both["candidate"])
    assert history.index("6.3 B1 (5.3 to 7.3)") < history.index("4 A2")
    seen = page_of(signed_in(team.coordinator), both["candidate"])
    assert seen.count("Handed in") == 2
    assert "B1" not in seen


def test_the_history_explains_its_marks_only_when_it_has_some(team, as_clinician):
    both = {"candidate": learners.make_candidate(team), "test": learners.make_test(team)}
    learners.make_sitting(team, **both)
    assert "A hollow mark" not in page_of(as_clinician, both["candidate"])
    make_result(team, **both)
    assert "A hollow mark" in page_of(as_clinician, both["candidate"])


@pytest.mark.parametrize(
    "name", ["learner_queue", "learner_results", "learner_results_csv", "candidates"]
)
def test_a_longer_list_takes_no_more_queries(
    name, team, as_clinician, django_assert_max_num_queries
):
    referred, test = grade(referrals=(ReferralReason.UNCERTAIN,)), learners.make_test(team)
    make_result(team, referred, test=test)
    with django_assert_max_num_queries(30) as few:
        as_clinician.get(reverse(name))
    count = len(few)
    for _ in range(3):
        make_result(team, referred, test=test)
    decide(as_clinician, Sitting.objects.first(), "confirm")
    with django_assert_max_num_queries(count):
        as_clinician.get(reverse(name))


def test_deleting_a_sitting_removes_its_files_and_keeps_the_candidate(draft, as_clinician):
    names = [answer.original.name for answer in draft.answers.all()]
    as_clinician.post(reverse("delete_sitting", args=[draft.pk]))
    assert (Sitting.objects.count(), Candidate.objects.count()) == (0, 1)
    assert not any(map(default_storage.exists, names))


def test_a_candidate_is_audited_exported_and_erased_like_anyone(team, as_admin):
    sitting = learners.make_sitting(team)
    sittings.issue_link(sitting, by=team.admin)
    learners.answer_all(sitting)
    learners.finish(sitting)
    decide(as_admin, sitting, "confirm")
    as_admin.get(reverse("answer_audio", args=[sitting.answers.first().pk]))
    pdf_of(as_admin, sitting)
    actions = AuditEntry.objects.filter(person_id=sitting.candidate_id).values_list(
        "action", flat=True
    )
    assert set(actions) == {"viewed", "changed", "played", "exported"}

    address = reverse("export_person", args=[sitting.candidate_id])
    archive = zipfile.ZipFile(io.BytesIO(as_admin.get(address).getvalue()))
    contents = [archive.read(name) for name in archive.namelist()]
    assert contents.count(learners.sound()) == 3
    assert any(b"park" in content for content in contents)

    names = [answer.original.name for answer in sitting.answers.all()]
    erase(sitting.candidate)
    assert not any(model.objects.exists() for model in (Candidate, Answer, Decision, GradingJob))
    assert not any(map(default_storage.exists, names))
    assert sitting.test.questions.count() == 3


def test_a_result_outlives_its_recordings_and_is_not_graded_again(draft, as_clinician):
    draft.answers.update(original="", playback="")
    as_clinician.post(reverse("rule_on_topic", args=[draft.answers.first().pk]), {"fits": "no"})
    page = page_of(as_clinician, draft)
    assert sittings.REMOVED in page
    assert "5.2 of 9" in page
    assert page.count("i go to the park") == 3
    audio = reverse("answer_audio", args=[draft.answers.first().pk])
    assert as_clinician.get(audio).status_code == 404


def test_a_mean_that_left_out_silence_says_so_and_stands_until_it_is_reopened(team, as_clinician):
    said = [response(), *[Response(referrals=(ReferralReason.SILENT,))] * 2]
    sitting = make_result(team, grade(referrals=(ReferralReason.SILENT,)), said)
    assert "Count them as 0" in page_of(as_clinician, sitting)
    decided = decide(as_clinician, sitting, "confirm")
    assert "left out the answers that are silent" in decided
    assert "Count them as 0" not in decided
    assert rows_of(as_clinician)[0]["total"] == "7.4"
    as_clinician.post(reverse("reopen_sitting", args=[sitting.pk]))
    learners.finish(sitting, join(said, None), said)
    assert "counts as 0" in page_of(as_clinician, sitting)
    assert rows_of(as_clinician)[0]["total"] == "2.47"
