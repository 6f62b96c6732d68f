"""Adding candidates, and getting their answers by a link or by upload."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from tests import learners
from tests.clinic import signed_in
from tests.web.pages import text_of
from webapp.core.files import stored_names
from webapp.learners import grades, sittings
from webapp.learners.models import Candidate, Decision, GradingJob, LearnerSettings, Sitting


def links_in(page):
    return re.findall(r"/speak/[\w-]+/", page.text)


def invite(client, candidate, test, **fields):
    data = {"test": test.pk, "way": "link", **fields}
    return links_in(client.post(reverse("set_test", args=[candidate.pk]), data))[0]


def send(link, number, content=None, key=None, browser=None):
    content = content or learners.sound()
    address = f"{link}{number}/send/?key={key or number}&size={len(content)}&offset=0"
    browser = browser or Client(enforce_csrf_checks=True)
    return browser.post(address, content, content_type="application/octet-stream")


def upload(client, sitting, files, **fields):
    chosen = {f"answer_{n}": SimpleUploadedFile(*file) for n, file in files.items()}
    data = {"date": "2024-06-01", **chosen, **fields}
    return client.post(reverse("upload_answers", args=[sitting.pk]), data, follow=True)


@pytest.fixture
def link(team, as_clinician):
    return invite(as_clinician, learners.make_candidate(team), learners.make_test(team))


@pytest.fixture
def begun(client, link):
    client.post(link, {"agrees": "on"})
    return link


def test_nothing_is_recorded_until_the_candidate_agrees(client, link):
    LearnerSettings.objects.update(notice="We keep recordings for a year.")
    assert "Tick the box" in text_of(client.post(link))
    assert "What did you do" not in client.get(link).text
    assert "agree to be recorded" in send(link, 1).json()["problem"]
    assert client.post(link, {"agrees": "on"})["Location"] == f"{link}microphone/"
    assert "We keep recordings for a year." in Sitting.objects.get().agreed_to


def test_the_link_opens_where_the_candidate_left_off_and_the_last_answer_hands_it_in(client, begun):
    for number in (1, 2, 3):
        assert f"Question {number} of 3" in text_of(client.get(begun))
        assert not GradingJob.objects.exists()
        assert send(begun, number).json() == {"url": begun}
    assert GradingJob.objects.get().length_ms == 6000
    learners.finish(Sitting.objects.get())
    page = text_of(client.get(begun))
    assert "The test is finished" in page
    assert "5.2" not in page


def test_an_answer_cannot_be_given_twice(client, begun):
    first = learners.sound(2)
    for _ in range(2):
        send(begun, 1, first, browser=client)
    assert "not kept" not in text_of(client.get(begun))
    assert send(begun, 1, learners.sound(3), key="again", browser=client).json() == {"url": begun}
    assert "Question 1 already had an answer" in text_of(client.get(begun))
    assert Sitting.objects.get().answers.first().original.read() == first


@pytest.fixture
def graded_in_mid_answer(client, begun):
    send(begun, 1)
    client.post(f"{begun}2/start/")
    sittings.hand_in(Sitting.objects.get())
    return learners.finish(Sitting.objects.get())


def test_an_answer_begun_before_the_assessor_graded_is_graded_too(
    client, begun, graded_in_mid_answer
):
    send(begun, 2, browser=client)
    assert Sitting.objects.get().grade is None
    assert GradingJob.objects.values_list("status", "length_ms").get() == ("queued", 4000)
    assert "answers to 2 of its 3 questions" in text_of(client.get(begun))
    send(begun, 3, browser=client)
    assert "question 3 arrived, so it was not kept" in text_of(client.get(begun))


def test_an_answer_that_comes_after_the_decision_is_said_not_to_be_kept(
    client, team, begun, graded_in_mid_answer
):
    sitting, decision = graded_in_mid_answer, Decision(is_confirmation=True, by=team.clinician)
    grades.decide(sitting, decision, attempt=sitting.job.attempt)
    send(begun, 2, browser=client)
    assert "question 2 arrived, so it was not kept" in text_of(client.get(begun))
    assert Sitting.objects.get().document == sitting.document


def test_what_is_not_a_recording_is_refused_and_the_question_stays_open(client, begun):
    assert send(begun, 1, b"not sound" * 100).status_code == 422
    assert send(begun, 10**30).status_code == 404
    assert "Question 1 of 3" in text_of(client.get(begun))


def test_a_candidate_who_stutters_gets_twice_the_time(client, begun):
    assert 'data-max-seconds="20"' in client.get(begun).text
    Candidate.objects.update(stutters=True)
    assert 'data-max-seconds="40"' in client.get(begun).text


def test_a_question_can_be_read_only_by_starting_it_in_its_turn(client, link):
    assert client.post(f"{link}1/start/").status_code == 404
    client.post(link, {"agrees": "on"})
    first, second, _ = Sitting.objects.get().answers.all()
    assert first.text not in text_of(client.get(link))
    assert client.post(f"{link}2/start/").status_code == 404
    assert client.post(f"{link}1/start/").json() == {"text": first.text}
    send(link, 1)
    assert client.post(f"{link}1/start/").status_code == 404
    assert client.post(f"{link}2/start/").json() == {"text": second.text}


def test_the_assessor_sees_that_a_question_was_begun_again(client, begun, as_clinician):
    for _ in range(3):
        client.post(f"{begun}1/start/")
    sitting = Sitting.objects.get()
    learners.answer_all(sitting)
    learners.finish(sitting)
    assert "Begun 3 times" in text_of(as_clinician.get(sitting.get_absolute_url()))


def test_a_new_link_ends_the_old_one_and_keeps_the_answers(client, begun, as_clinician):
    send(begun, 1)
    sitting = Sitting.objects.get()
    again = invite(as_clinician, sitting.candidate, sitting.test)
    assert client.get(begun).status_code == 404
    assert "Question 2 of 3" in text_of(client.get(again))


def test_after_a_revoked_link_the_candidate_is_asked_to_agree_again(client, begun, as_clinician):
    sitting = Sitting.objects.get()
    as_clinician.post(reverse("revoke_test_link", args=[sitting.pk]))
    assert send(begun, 1).status_code == 404
    again, *_ = links_in(as_clinician.post(reverse("new_test_link", args=[sitting.pk])))
    assert "I agree" in text_of(client.get(again))


def test_a_link_runs_out(client, link, clock):
    clock.advance(days=15)
    assert client.get(link).status_code == 404


def test_setting_an_edited_test_again_gives_its_new_questions(link, as_clinician):
    sitting = Sitting.objects.get()
    sitting.test.questions.filter(section=1).update(text="Who are you?")
    invite(as_clinician, sitting.candidate, sitting.test)
    assert Sitting.objects.get().answers.first().text == "Who are you?"


def test_a_coordinator_pastes_a_class_and_sets_it_a_test(team, settings, mailoutbox):
    settings.HEARKEN_SENDS_EMAIL = True
    coordinator, test = signed_in(team.coordinator), learners.make_test(team)
    people = "Name\tEmail\r\nLearner, Test\r\n\r\nZoë Test\tzoe@school.example\tS-12\r\n"
    for group in ("Class 3B", "class  3b"):
        coordinator.post(reverse("add_candidate_group"), {"group": group, "people": people})
    assert list(Candidate.objects.values_list("name", "reference", "email", "group")) == [
        ("Learner, Test", "", "", "Class 3B"),
        ("Zoë Test", "S-12", "zoe@school.example", "Class 3B"),
    ]
    assert "Learner, Test" not in text_of(coordinator.get(reverse("candidates"), {"q": "zoe"}))
    chosen = {"test": test.pk, "candidates": [c.pk for c in Candidate.objects.all()], "by_email": 1}
    links = links_in(coordinator.post(f"{reverse('set_group_test')}?group=Class+3B", chosen))
    assert "for Learner, Test" in text_of(Client().get(links[0]))
    (email,) = mailoutbox
    assert links[1] in email.body


def test_namesakes_are_both_added_and_a_repeated_line_once(as_clinician):
    def add(*lines):
        data = {"group": "A", "people": "\n".join(lines)}
        return text_of(as_clinician.post(reverse("add_candidate_group"), data, follow=True))

    first, second = "Test Li\ta@school.example", "Test Li\tb@school.example"
    assert "Added 2 candidates. Already in the group, or listed twice: 1" in add(
        first, "Test Wu", first
    )
    assert "Added 2 candidates" in add(second, "test li", "Test Wu\tS1", "Test Wu\tS2")
    assert sorted(Candidate.objects.values_list("name", "reference", "email")) == [
        ("Test Li", "", "a@school.example"),
        ("Test Li", "", "b@school.example"),
        ("Test Wu", "S1", ""),
        ("Test Wu", "S2", ""),
    ]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("Test\tLearner", "Line 2 should have the full name in one column"),
        ("Test Learner test@school.example", "Line 2 should have the full name in one column"),
        ("Test Learner\ttest@", "Line 2, email"),
        ("x" * 201, "Line 2, name"),
    ],
)
def test_a_pasted_line_that_could_be_misread_adds_nobody(as_clinician, line, problem):
    data = {"group": "A", "people": f"Test One\n{line}"}
    assert problem in text_of(as_clinician.post(reverse("add_candidate_group"), data))
    assert not Candidate.objects.exists()


def test_an_assessor_uploads_every_answer_at_once(team, as_clinician):
    sitting, sound = learners.make_sitting(team), learners.sound()
    files = {1: ("a.wav", sound), 2: ("b.wav", sound), 3: ("c.txt", b"I live by the sea.")}
    assert "Being graded" in text_of(upload(as_clinician, sitting, files, grade=""))
    assert [each.duration_ms for each in sitting.answers.all()] == [2000, 2000, None]
    assert str(Sitting.objects.get().date) == "2024-06-01"


def test_one_bad_file_is_named_and_the_others_are_kept(team, as_clinician):
    sitting = learners.make_sitting(team)
    files = {1: ("a.wav", learners.sound()), 2: ("b.wav", b"")}
    page = text_of(upload(as_clinician, sitting, files, grade=""))
    assert "This file is empty" in page
    assert "Saved A recording of 0:02" in page
    assert not GradingJob.objects.exists()


def test_there_is_nothing_to_grade_without_an_answer(team, as_clinician):
    page = upload(as_clinician, learners.make_sitting(team), {}, grade="")
    assert "no answer to grade" in text_of(page)


def test_an_upload_replaces_an_upload_but_never_the_candidates_own_recording(team, as_clinician):
    sitting = learners.make_sitting(team)
    learners.answer_all(sitting, 1)
    upload(as_clinician, sitting, {2: ("a.txt", b"first")})
    before = set(stored_names("answers"))
    upload(as_clinician, sitting, {1: ("a.txt", b"forged"), 2: ("a.txt", b"second")})
    own, replaced, _ = sitting.answers.all()
    assert (own.is_recording, replaced.original.read()) == (True, b"second")
    assert len(set(stored_names("answers"))) == len(before)
