import json
import re

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from ml.types import Kind
from ml.video.picture import video_type
from tests.clinic import make_draft, signed_in, speech
from tests.media import babble, write_media
from tests.review import conversation, edit, mark, reject
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.analysis import drafts
from webapp.jobs import lifecycle
from webapp.recordings.models import Sample
from webapp.review.models import LoggedEdit, Review, SignOff
from webapp.review.reanalysis import analyse_again
from webapp.review.result import result_of, totals_of
from webapp.review.status import ReviewStatus, has_status, listed

CONFIRM = edit("choose_patient", voice=0)


class Reviewer:
    def __init__(self, user, sample):
        self.client, self.sample, self.draft_id = signed_in(user), sample, sample.job.draft_id

    def url(self, name, *more):
        return reverse(name, args=[self.sample.pk, *more])

    def read(self, name="sample", *more):
        return text_of(self.client.get(self.url(name, *more), follow=True))

    def post(self, name, *more, **fields):
        return self.client.post(self.url(name, *more), fields, follow=True)

    def send(self, *edits, **fields):
        return self.post("review_edits", self.draft_id, edits=json.dumps(edits), **fields).json()

    def rate(self, *edits):
        return self.post("second_rating_edits", edits=json.dumps(edits)).json()

    def state(self):
        page = self.client.get(self.url("sign_off"))
        return page.context["form"].initial["state"]

    def sign(self, state=None, **fields):
        shown = self.client.get(self.url("sign_off")).context["assessment"]
        given = {"counts_unchecked": "on"}
        given |= {"assessment_state": shown.state} if shown.was_shown else {}
        return text_of(self.post("sign_off", state=state or self.state(), **(given | fields)))


@pytest.fixture
def sample(session):
    """3 stuttered syllables in 212."""
    return make_draft(session, conversation(20), seconds=1)


@pytest.fixture
def ann(team, sample):
    return Reviewer(team.clinician, sample)


@pytest.fixture
def ben(team, sample):
    return Reviewer(team.admin, sample)


def counts(sample):
    """What lists say of a sample, which must be what its own page and the reports say."""
    row = Sample.objects.filter(pk=sample.pk)
    fresh = listed(row).get()
    (status,) = (each for each in ReviewStatus if row.filter(has_status(each)).exists())
    brief, whole = result_of(fresh), result_of(Sample.objects.get(pk=sample.pk))
    assert (brief.status, brief.measures) == (status, whole.measures)
    (totals,) = totals_of(row)
    assert vars(totals).items() <= vars(brief).items()
    return brief.status, brief.measures.stuttered_syllables


def test_several_voices_give_no_range_and_no_signature_until_one_is_confirmed(ann, sample):
    assert "No severity range is given" in ann.read()
    assert "Confirm which is the patient’s" in ann.sign()
    assert not SignOff.objects.exists()
    page = text_of(ann.post("choose_patient", ann.draft_id, voice=0))
    assert "Near the usual threshold" in page
    assert "Which voice" not in page
    assert "1 of 5 syllables" in text_of(ann.post("choose_patient", ann.draft_id, voice=1))


def test_an_edit_sent_twice_is_applied_once(ann):
    word = edit("insert_word", word="w8", before=False, text="just")
    ann.send(word)
    answer = ann.send(word, word)
    assert [each["id"] for each in answer["log"]] == [word["id"]]
    assert "3 of 213 syllables" in answer["totals"]


def test_two_clinicians_lose_nothing_and_each_undoes_only_one_edit(ann, ben, sample):
    first = reject("e2")
    ann.send(first)
    assert len(ben.send(reject("e3"), after=0)["log"]) == 2
    assert counts(sample) == ("in_review", 1)
    ann.send(edit("undo", edit=first["id"]))
    assert counts(sample) == ("in_review", 2)
    assert "Draft, in review" in ben.read()
    assert "Signed" not in ben.read()


def test_a_bad_edit_is_refused_by_name_and_the_rest_are_saved(ann, sample):
    bad = edit("change_word", word="w8", syllables=0)
    assert ann.send(bad, reject("e3"))["refused"] == {
        bad["id"]: "A word has from 1 to 30 syllables."
    }
    assert counts(sample) == ("in_review", 2)


@pytest.mark.parametrize("body", ["{", "{}", "[1]", "[" * 100_000, json.dumps([CONFIRM] * 401)])
def test_a_malformed_batch_saves_nothing(ann, body):
    assert ann.post("review_edits", ann.draft_id, edits=body).status_code == 400
    assert not LoggedEdit.objects.exists()


def test_a_typed_word_stays_text_on_every_page(ann):
    ann.send(CONFIRM, edit("change_word", word="w12", text="</script><b>"))
    for name in ("review", "sample", "sign_off"):
        assert "<b>" not in ann.client.get(ann.url(name)).text


def test_another_samples_draft_cannot_be_edited_through_this_one(ann, session):
    other = make_draft(session, speech(3))
    assert ann.post("review_edits", other.job.draft_id).status_code == 404


def test_a_signature_freezes_the_result_with_its_counting_rule(team, ann, sample):
    ann.send(CONFIRM, edit("change_event", event="e2", tension=True, behaviours=["eyes"]))
    before = ann.read("sign_off")
    for expected in ["Preschool signs", "Tension 1 event", "3 drafted stutters have not been"]:
        assert expected in before
    page = ann.sign(level="borderline", narrative="Easy repetitions.")
    for expected in ["Signed by Test clinician", "Borderline", "Easy repetitions."]:
        assert expected in page
    team.clinic.count_word_repetitions = False
    team.clinic.save()
    assert counts(sample) == ("signed", 3)
    with pytest.raises(TypeError):
        SignOff.objects.get().save()


def test_a_kind_that_nothing_looked_for_is_measured_only_if_the_signer_checked(ann, sample):
    ann.send(CONFIRM, edit("add_event", kind="broken_word", first="w20", last="w20"))
    page = ann.sign(checked=["revision"])
    assert "Broken word ye..llow not measured (1 marked)" in page
    assert "Revision I want I need 0" in page
    assert Kind.BROKEN_WORD not in SignOff.objects.get().counted.analysis.measured_kinds


@pytest.mark.parametrize("change", ["edit", "rule", "age", "signature"])
def test_nobody_signs_what_they_did_not_see(team, ann, ben, sample, change):
    ann.send(CONFIRM)
    seen, patient = ann.state(), sample.session.patient
    if change == "edit":
        ben.send(reject("e3"))
    elif change == "rule":
        team.clinic.count_word_repetitions = False
        team.clinic.save()
    elif change == "age":
        patient.birth_date = None
        patient.save()
    else:
        ben.sign()
    page = ann.sign(seen, narrative="Not to be lost.")
    assert "nothing was signed" in page
    assert "Not to be lost." in page
    assert not SignOff.objects.filter(signed_by=team.clinician).exists()


def test_an_amendment_is_a_new_version_and_the_old_one_stands_until_it_is_signed(ann, ben, sample):
    ann.send(CONFIRM)
    ann.sign(narrative="Parent worry")
    ben.send(reject("e3"))
    assert counts(sample) == ("amending", 3)
    assert "Say why" in ben.sign()
    page = ben.sign(amendment_reason="Not held.")
    assert "version 2" in page
    assert "Parent worry" not in page
    assert counts(sample) == ("signed", 2)
    earlier = ann.read("signed_version", 1)
    assert "since amended" in earlier
    assert "3 of 212 syllables" in earlier


def test_discarding_an_amendment_brings_back_what_was_signed(ann, sample):
    signed = reject("e3")
    ann.send(CONFIRM, signed)
    ann.sign()
    ann.send(edit("undo", edit=signed["id"]), reject("e1"), reject("e2"))
    open_form(ann.client, ann.url("discard_amendment")).send()
    assert counts(sample) == ("signed", 2)
    assert "2 of 212 syllables" in ann.send()["totals"]


def test_discarding_asks_first_and_drops_no_edit_that_it_did_not_name(ann, ben, sample):
    ann.send(CONFIRM)
    ann.sign()
    ben.send(reject("e1"))
    assert "Test admin 1 edit" in ann.read("discard_amendment")
    asked = open_form(ann.client, ann.url("discard_amendment"))
    ben.send(reject("e2"))
    answer = text_of(asked.send(follow=True))
    assert "it was not discarded" in answer
    assert "Test admin 2 edits" in answer
    assert counts(sample) == ("amending", 3)


def test_sign_pressed_twice_signs_once_and_says_so(ann):
    ann.send(CONFIRM)
    form = open_form(ann.client, ann.url("sign_off"))
    for _ in range(2):
        assert "Signed by Test clinician" in text_of(form.send(counts_unchecked="on", follow=True))
    assert SignOff.objects.count() == 1


def analysed_again(sample, analysis):
    assert analyse_again(sample)
    drafts.store(lifecycle.claim_next(sample.source, "test"), sample, analysis)
    return Sample.objects.get(pk=sample.pk).job.draft_id


def test_analysing_again_keeps_edits_and_offers_the_new_draft(ann, sample):
    ann.send(reject("e3"))
    newer = analysed_again(sample, speech(50, blocks=9))
    assert counts(sample) == ("in_review", 2)
    assert "Review the newer draft" in ann.read()
    ann.post("use_draft", newer)
    assert counts(sample) == ("draft", 9)
    assert "Go back to that review" in ann.read()
    ann.post("use_draft", ann.draft_id)
    assert counts(sample) == ("in_review", 2)


def test_edits_made_offline_outlive_a_new_analysis(ann, sample):
    analysed_again(sample, speech(50, blocks=9))
    assert counts(sample) == ("draft", 9)
    ann.send(reject("e3"))
    assert counts(sample) == ("in_review", 2)


@pytest.fixture
def asked(team, ann):
    ann.send(CONFIRM, reject("e3"), edit("change_word", word="w8", text="firstword"))
    ann.sign(narrative="Firstnarrative", level="advanced")
    ann.post("ask_second_rating", rater=team.admin.pk)
    return Review.objects.get(rater=team.admin)


def test_a_blind_rater_sees_nothing_of_the_first_rating_anywhere(ann, ben, asked, sample):
    session = sample.session
    addresses = [
        *(ann.url(name) for name in ("sample", "review", "sign_off", "sample_exports")),
        ann.url("signed_version", 1),
        ann.url("review_edits", ann.draft_id),
        ann.url("agreement", asked.pk),
        ann.url("second_rating_edits"),
        "/sessions/",
        session.get_absolute_url(),
        session.patient.get_absolute_url(),
    ]

    def secrets_seen(reviewer):
        pages = "".join(reviewer.client.get(url, follow=True).text for url in addresses)
        return set(re.findall(r"firstword|Firstnarrative|Advanced stut|2 of 213|>0\.9<", pages))

    assert len(secrets_seen(ann)) == 5
    assert not secrets_seen(ben)


def test_a_finished_rating_shows_both_their_agreement_and_changes_no_result(
    ann, ben, asked, sample
):
    assert "before you finish" in text_of(ben.post("finish_second_rating"))
    # The repeated "I", and "sand".
    ben.rate(CONFIRM, mark("word_repetition", "w5"), mark("prolongation", "w11"))
    assert "not withdrawn" in text_of(ann.post("withdraw_second_rating", asked.pk))
    ben.post("finish_second_rating")
    assert "is finished" in str(ben.rate(mark("block", "w6"))["refused"])
    for reviewer in (ann, ben):
        page = reviewer.read("agreement", asked.pk)
        assert "0.50 kappa" in page
        assert "Sound repetition Not stuttered" in page
        assert "Not stuttered Prolongation" in page
    assert counts(sample) == ("signed", 2)


def test_someone_who_worked_on_a_sample_cannot_rate_it_blind(team, ann, ben):
    ben.send(CONFIRM)
    ann.sign()
    for member in (team.admin, team.clinician, team.coordinator):
        ann.post("ask_second_rating", rater=member.pk)
    assert not Review.objects.exclude(rater=None).exists()


def test_a_list_takes_three_queries_however_long(ann, session, django_assert_num_queries):
    ann.send(CONFIRM)
    ann.sign()
    for _ in range(3):
        make_draft(session, speech(3))
    with django_assert_num_queries(3):
        statuses = [result_of(each, session.clinician).status for each in listed(Sample.objects)]
    assert statuses == ["signed", "draft", "draft", "draft"]


def test_a_video_is_served_in_ranges_and_a_sound_has_none(ann, sample, tmp_path):
    assert ann.client.get(ann.url("sample_video")).status_code == 404
    film = write_media(tmp_path / "a.webm", babble(1), codec="libopus", rate=48000, video="libvpx")
    assert video_type(write_media(tmp_path / "a.m4a", babble(1), codec="aac")) == ""
    sample.original.save("film", ContentFile(film.read_bytes()))
    sample.drafts.update(video_type=video_type(film))
    part = ann.client.get(ann.url("sample_video"), headers={"Range": "bytes=10-19"})
    assert (part.status_code, part["Content-Type"]) == (206, "video/webm")
    assert part.getvalue() == film.read_bytes()[10:20]
