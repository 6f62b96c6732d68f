"""Key presses at the desk, and what a signature says of how much was heard."""

import json
from io import BytesIO
from uuid import uuid4

import pytest
from pypdf import PdfReader

from tests.clinic import make_draft
from tests.review import conversation, edit, reject
from tests.web.test_review import Reviewer
from webapp.review.models import Listening, LoggedEdit, SignOff

CONFIRM = edit("choose_patient", voice=0)


@pytest.fixture
def ann(team, session):
    """Her sample lasts 8.8 s. The other voice has the first 2.4, and stutters end by 6.4."""
    reviewer = Reviewer(team.clinician, make_draft(session, conversation(), seconds=1))
    reviewer.send(CONFIRM)
    return reviewer


def hear(reviewer, *spans):
    return reviewer.post("review_heard", spans=json.dumps(spans))


def press(action, down_ms, **fields):
    return {"id": uuid4().hex[:20], "action": action, "down_ms": down_ms, **fields}


def test_a_press_that_is_sent_twice_is_logged_once_as_the_edits_that_it_meant(ann):
    held = press("mark", 7400, up_ms=8600)
    for _ in range(2):
        assert "4 of 12 syllables" in ann.send(held)["totals"]
    logged = [row.edit["action"] for row in LoggedEdit.objects.all()]
    assert logged == ["choose_patient", "add_event", "change_event"]


def test_a_press_is_placed_after_an_undo_that_was_sent_with_it(ann):
    rejected = reject("e3")
    news = ann.send(rejected, edit("undo", edit=rejected["id"]), press("reject", 7000))
    assert news["log"][-1]["event"] == "e3"


def test_a_reject_with_no_mark_before_it_says_so_and_changes_nothing(ann):
    early = press("reject", 1000)
    assert "nothing was rejected" in ann.send(early)["refused"][early["id"]]
    assert LoggedEdit.objects.count() == 1


def test_marks_never_heard_or_decided_are_signed_only_after_a_question(ann):
    hear(ann, [2000, 3500])
    ann.send(reject("e2"))
    page = ann.sign(counts_unchecked="")
    assert "1 drafted stutter has not been heard or decided. Count it anyway?" in page
    assert "You have heard 19% of the patient’s part" in page
    assert not SignOff.objects.exists()
    assert "1 drafted stutter is counted without having been heard or decided." in ann.sign()


def test_a_signature_and_its_report_keep_what_had_been_heard_by_then(ann):
    hear(ann, [2200, 5000])
    hear(ann, [4000, 6600])
    said = "Test clinician heard 66% of the patient’s part of the recording."
    assert said in ann.sign(counts_unchecked="")
    hear(ann, [0, 8800])
    assert said in ann.read()
    report = ann.client.get(ann.url("sample_exports"), {"pdf": ""}).getvalue()
    text = " ".join(page.extract_text() for page in PdfReader(BytesIO(report)).pages)
    assert said in " ".join(text.split())


def test_what_a_colleague_heard_is_not_put_down_to_the_signer(ann, team):
    hear(Reviewer(team.admin, ann.sample), [0, 8800])
    page = ann.read("sign_off")
    assert "You have heard none" in page
    assert "3 drafted stutters have not been heard" in page


@pytest.mark.parametrize("spans", ["", "{", "[[1]]", '[["a", 2]]', "[[0.5, 1e999]]", "[" * 5000])
def test_a_list_of_stretches_that_makes_no_sense_is_refused(ann, spans):
    assert ann.post("review_heard", spans=spans).status_code == 400


def test_nothing_is_heard_outside_the_recording(ann):
    hear(ann, [-5, 100], [9, 3], [8000, 10**12])
    assert Listening.objects.get().spans == [[0, 100], [8000, 8800]]
