import pytest
from django.urls import reverse
from django.utils import timezone

from ml.types import InputError
from tests.clinic import (
    make_draft,
    make_member,
    reject_event,
    send_to_supervisor,
    sign,
    signed_in,
    speech,
    token_of,
    with_token,
)
from tests.inbox import lists
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.recordings.models import Sample
from webapp.review import countersigning
from webapp.review.models import CountersignRequest, SignOff
from webapp.review.result import result_of

BOTH_NAMES = "Test student (student), countersigned by Test supervisor"


@pytest.fixture
def sample(session):
    return make_draft(session, speech(20, repeated=3))


@pytest.fixture
def asked(sample, student, supervisor):
    assert "Waiting for Test supervisor" in text_of(press(signing_form(student, sample)))
    return CountersignRequest.objects.get()


def signing_form(user, sample):
    return open_form(signed_in(user), reverse("sign_off", args=[sample.pk]))


def press(form, **typed):
    return form.send(counts_unchecked="on", follow=True, **typed)


def api_result(user, sample):
    answer = with_token(token_of(user)).get(reverse("api_sample", args=[sample.pk]))
    return answer.json()["result"]


def test_a_students_result_is_a_draft_until_it_is_countersigned(team, sample, asked, supervisor):
    assert not SignOff.objects.exists()
    assert api_result(team.admin, sample)["status"] == "draft"
    assert list(countersigning.waiting_for(supervisor)) == [asked]
    assert f"Signed by {BOTH_NAMES}" in text_of(press(signing_form(supervisor, sample)))
    signature = api_result(team.admin, sample)["signature"]
    assert (signature["by"], signature["student"]) == ("Test supervisor", "Test student")
    assert not countersigning.waiting_for(supervisor)


def test_a_student_signs_nothing_even_if_also_marked_a_supervisor(team, sample, student):
    student.is_supervisor = True
    student.save()
    with pytest.raises(InputError, match="signed by a supervisor"):
        sign(sample, by=student)
    page = text_of(press(signing_form(student, sample), supervisor=student.pk))
    assert "Your clinic has no supervisor" in page
    assert not SignOff.objects.exists()
    assert not CountersignRequest.objects.exists()


def test_only_a_supervisor_answers_a_student(team, sample, asked, student):
    answer = press(signing_form(team.clinician, sample), countersigns=asked.pk)
    assert "only a supervisor can sign it" in text_of(answer)
    assert not SignOff.objects.exists()
    for member in (student, team.clinician):
        assert signed_in(member).post(reverse("send_back", args=[asked.pk])).status_code == 403


@pytest.mark.parametrize("change", ["edited", "sent again"])
def test_a_supervisor_countersigns_only_what_they_saw(sample, asked, student, supervisor, change):
    left_open = signing_form(supervisor, sample)
    if change == "edited":
        reject_event(sample, by=student)
    else:
        send_to_supervisor(sample, by=student, supervisor=supervisor)
    page = text_of(press(left_open))
    assert "while the page was open" in page
    assert ("It has changed since Test student sent it" in page) == (change == "edited")
    assert not SignOff.objects.exists()


def test_work_sent_back_returns_with_its_comment(sample, asked, student, supervisor):
    form = open_form(signed_in(supervisor), reverse("send_back", args=[asked.pk]))
    assert "Say what the student should change" in text_of(form.send())
    form.send(comment="Hear <b>line 2</b> again.")
    assert not countersigning.waiting_for(supervisor)
    assert lists(student) == {"Sent back by a supervisor": [asked]}
    for name in ("sample", "review", "sign_off"):
        page = signed_in(student).get(reverse(name, args=[sample.pk]))
        assert "Hear &lt;b&gt;line 2&lt;/b&gt; again." in page.text
    press(signing_form(student, sample))
    assert "Sent back by a supervisor" not in lists(student)
    assert countersigning.waiting_for(supervisor).count() == 1


def test_work_that_was_countersigned_meanwhile_is_not_sent_back(sample, asked, supervisor):
    form = open_form(signed_in(supervisor), reverse("send_back", args=[asked.pk]))
    press(signing_form(supervisor, sample))
    page = text_of(form.send(comment="Too late."))
    assert "nothing was done" in page
    assert "Too late." in page
    assert CountersignRequest.objects.get().stage == "countersigned"


def test_a_students_amendment_leaves_the_signed_version_standing(sample, student, supervisor):
    sign(sample)
    reject_event(sample, by=student)
    press(signing_form(student, sample), amendment_reason="One was a pause.")
    assert result_of(Sample.objects.get()).measures.stuttered_syllables == 3
    press(signing_form(supervisor, sample))
    signed = result_of(Sample.objects.get()).sign_off
    assert (signed.version, signed.measures.stuttered_syllables) == (2, 2)
    assert (signed.signatories, signed.amendment_reason) == (BOTH_NAMES, "One was a pause.")


def test_what_someone_signed_before_they_were_marked_a_student_stays_signed(team, sample):
    sign(sample)
    team.clinician.is_student = True
    team.clinician.save()
    assert api_result(team.admin, sample)["status"] == "signed"


def test_work_passes_to_the_other_supervisors_when_its_own_leaves(team, asked, supervisor):
    other = make_member(team, "other", is_supervisor=True)
    assert not countersigning.waiting_for(other)
    supervisor.is_active = False
    supervisor.save()
    assert list(countersigning.waiting_for(other)) == [asked]


def test_an_excluded_sample_waits_for_nobody(asked, supervisor):
    Sample.objects.update(voided_at=timezone.now())
    assert not countersigning.waiting_for(supervisor)
