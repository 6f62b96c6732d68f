"""Switching assessing on, and building a test."""

import pytest
from django.urls import reverse

from tests import learners
from tests.clinic import make_team, signed_in
from tests.web.access_rules import learners as rules
from tests.web.pages import text_of
from webapp.learners import building, standard, urls
from webapp.learners.forms.tests import QuestionForm
from webapp.learners.models import LearnerSettings, Question, SpeakingTest
from webapp.learners.sections import Section


def addresses(team):
    values = rules.values(team, None)
    found = []
    for url in urls.urlpatterns:
        known = values | values.get(url.name, {})
        arguments = {name: known[name] for name in url.pattern.converters}
        if url.name != "learner_settings":
            found.append((url.name, arguments, reverse(url.name, kwargs=arguments)))
    return found


def statuses(client, address):
    return {client.get(address).status_code, client.post(address).status_code} - {405}


def add(client, test, section, text, answer=20):
    data = {"text": text, "thinking_seconds": 5, "answer_seconds": answer}
    return client.post(reverse("add_question", args=[test.pk, section]), data)


def test_a_clinic_sees_nothing_of_it_until_an_admin_switches_it_on():
    admin = signed_in(make_team("south.example").admin)
    assert "/learners/" not in admin.get(reverse("patients")).text
    assert admin.get(reverse("learner_queue")).status_code == 404
    for _ in range(2):
        admin.post(reverse("learner_settings"), {"is_on": "on"})
    assert 'href="/learners/"' in admin.get(reverse("patients")).text
    assert text_of(admin.get(reverse("speaking_tests"))).count(f"{standard.TITLE} 15 ") == 1


def test_switching_it_off_closes_every_page_and_link_and_deletes_nothing(team, as_admin):
    found = addresses(team)
    as_admin.post(reverse("learner_settings"), {})
    for name, _, address in found:
        assert statuses(as_admin, address) == {404}, name
    LearnerSettings.objects.update(is_on=True)
    assert "Secretname" in text_of(as_admin.get(reverse("learner_results")))


def test_another_clinic_that_assesses_too_sees_none_of_this_one(team):
    found, other = addresses(team), make_team("south.example")
    learners.switch_on(other)
    outsider = signed_in(other.admin)
    for name, arguments, address in found:
        if not arguments:
            assert b"Secretname" not in outsider.get(address).content, name
        elif "token" not in arguments:
            assert statuses(outsider, address) == {404}, name
    theirs = {"test": team.clinic.speaking_tests.first().pk, "way": "link"}
    refused = outsider.post(reverse("set_test", args=[learners.make_candidate(other).pk]), theirs)
    assert "Select a valid choice" in text_of(refused)


def test_the_shipped_test_passes_the_builders_own_checks(team):
    questions = list(team.clinic.speaking_tests.get().questions.all())
    assert {question.section for question in questions} == set(Section.values)
    assert not building.advice_on(questions)
    for question in questions:
        assert not QuestionForm(question.wording(), instance=question).errors


def test_an_assessor_builds_a_test_whose_sections_come_in_order(as_clinician):
    as_clinician.post(reverse("speaking_tests"), {"title": "Mine"})
    test = SpeakingTest.objects.get(title="Mine")
    add(as_clinician, test, Section.FREE, "Talk about sport.")
    add(as_clinician, test, Section.SHORT, "Where is <b>home</b>?")
    add(as_clinician, test, Section.SHORT, "Who is there?")
    last = Question.objects.get(text="Who is there?")
    for _ in range(2):
        as_clinician.post(reverse("move_question", args=[last.pk]), {"up": ""})
    texts = [question.text for question in test.questions.all()]
    assert texts == ["Who is there?", "Where is <b>home</b>?", "Talk about sport."]
    page = text_of(as_clinician.get(test.get_absolute_url()))
    assert "Where is <b>home</b>?" in page
    assert "their level will be uncertain" in page


@pytest.mark.parametrize(
    ("section", "text", "seconds", "problem"),
    [
        (Section.FREE, "Talk about sport.", 19, "greater than or equal to 20"),
        (Section.FREE, "Talk about sport.", 61, "less than or equal to 60"),
        (Section.SHORT, "???", 15, "English words"),
        (Section.SHORT, "你好", 15, "English words"),
        (Section.READING, "word " * 30, 10, "a beginner reads about 15 in 10 seconds"),
    ],
)
def test_a_question_that_could_not_be_graded_fairly_is_refused(
    team, as_clinician, section, text, seconds, problem
):
    test = learners.make_test(team, questions=())
    assert problem in text_of(add(as_clinician, test, section, text, seconds))
    assert not test.questions.exists()


def test_a_full_test_takes_no_more_questions(team, as_clinician):
    test = learners.make_test(team, questions=[(1, "Why?")] * building.MOST_QUESTIONS)
    assert "up to 40 questions" in text_of(add(as_clinician, test, 1, "How?"))


def test_a_copy_is_edited_apart_from_its_model(team, as_clinician):
    model = learners.make_test(team)
    taken = as_clinician.post(reverse("speaking_tests"), {"title": "placement"})
    assert "Another test has this title" in text_of(taken)
    as_clinician.post(reverse("speaking_tests"), {"title": "Copy", "model": model.pk})
    copy = SpeakingTest.objects.get(title="Copy")
    as_clinician.post(reverse("delete_question", args=[copy.questions.first().pk]))
    assert (copy.questions.count(), model.questions.count()) == (2, 3)


def test_a_result_keeps_its_questions_when_the_test_is_edited_or_deleted(team, as_clinician):
    sitting = learners.make_result(team)
    sitting.test.questions.update(text="Changed")
    as_clinician.post(reverse("delete_speaking_test", args=[sitting.test_id]))
    assert not SpeakingTest.objects.filter(title="Placement").exists()
    assert "3. Talk about your home town." in text_of(as_clinician.get(sitting.get_absolute_url()))
