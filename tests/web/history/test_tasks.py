"""Correcting a sample's task, and splitting a recording into tasks."""

import json

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from ml.counting.voices import with_voices
from ml.reading.passages import PASSAGES
from ml.types import Event, Kind, Span
from tests.clinic import confirm_voice, make_draft, sign, token_of, with_token
from tests.reports import pages_of
from tests.review import edit, heard, reject
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.analysis import drafts
from webapp.jobs import lifecycle
from webapp.privacy.erasure import erase
from webapp.recordings.models import Sample
from webapp.review import editing, listening
from webapp.review.reanalysis import analyse_again
from webapp.review.result import result_of, totals_of
from webapp.review.signing import review_in_hand

# The second line begins at 2.4 s, and the third at 4.8 s.
VISIT = with_voices(
    heard(
        "I I went to the park | the *c- cat sat on mats | and so we went home",
        Event(Kind.WORD_REPETITION, 1, 1, (0,)),
        Event(Kind.SOUND_REPETITION, 8, 1, (7,)),
        Event(Kind.BLOCK, 11),
    ),
    [0] * 17,
)
READING = {"task": "reading", "passage": "own", "passage_text": "The cat sat on rugs."}


@pytest.fixture
def sample(session):
    return make_draft(session, VISIT, seconds=7, original_name="visit.wav")


def fresh(sample):
    return Sample.objects.get(pk=sample.pk)


def form_of(client, name, sample):
    return open_form(client, reverse(name, args=[sample.pk]))


def split(client, sample, at_ms=2400, **second):
    fields = {f"second-{name}": value for name, value in (second or READING).items()}
    form_of(client, "split_sample", sample).send(at_ms=at_ms, **fields)
    return sample.session.samples.get(part_start_ms=at_ms)


def counts(session):
    """From stored sums, which must be what each sample's own page works out."""
    found = []
    for each in sorted(totals_of(session.samples.all()), key=lambda each: each.task):
        review = review_in_hand(Sample.objects.get(pk=each.sample_id))
        assert editing.revision_of(review).measures.tally == each.measures.tally
        found.append((each.task, each.measures.stuttered_syllables, each.measures.syllables))
    return found


def save(sample, *edits):
    return editing.save_edits(review_in_hand(fresh(sample)), edits, by=sample.added_by)


def test_a_corrected_task_keeps_the_edits_and_gains_its_miscues(as_clinician, sample):
    save(sample, reject("e2"))
    form_of(as_clinician, "correct_task", sample).send(reason="A slip", **READING)
    assert counts(sample.session) == [("reading", 2, 15)]
    assert "rugs" in [miscue.expected for miscue in fresh(sample).job.draft.analysis.miscues]
    record = text_of(as_clinician.get(sample.session.patient.get_absolute_url()))
    assert "Task corrected: Conversation sample" in record

    form_of(as_clinician, "correct_task", sample).send(reason="Again", task="monologue")
    assert not result_of(fresh(sample)).analysis.miscues
    assert as_clinician.get(reverse("sample_audio", args=[sample.pk])).status_code == 200


def test_one_voice_needs_confirming_only_while_the_task_is_conversation(as_clinician, session):
    sample = make_draft(session, VISIT, seconds=7, task="monologue", people=None)
    for task, is_confirmed in (("conversation", False), ("monologue", True)):
        form_of(as_clinician, "correct_task", sample).send(reason="A slip", task=task)
        assert result_of(fresh(sample)).voices_confirmed is is_confirmed


def test_a_signed_sample_moves_to_its_task_as_it_was_signed_and_is_not_split(as_clinician, sample):
    splitting = form_of(as_clinician, "split_sample", sample)
    sign(sample)
    signed = list(sample.sign_offs.values())
    answer = splitting.send(at_ms=2400, **{"second-task": "reading"}, follow=True)
    assert "cannot be split" in text_of(answer)
    form_of(as_clinician, "correct_task", sample).send(reason="A slip", task="monologue")
    assert list(sample.sign_offs.values()) == signed
    assert counts(sample.session) == [("monologue", 3, 15)]


def test_a_page_left_open_overwrites_no_colleagues_correction(as_clinician, as_admin, sample):
    left_open = [form_of(as_clinician, name, sample) for name in ("correct_task", "split_sample")]
    form_of(as_admin, "correct_task", sample).send(reason="A slip", task="monologue")
    stored = default_storage.listdir("originals")
    typed = {"reason": "Mine", "task": "reading", "at_ms": 2400, "second-task": "reading"}
    for form in left_open:
        assert "changed while this page was open" in text_of(form.send(**typed, follow=True))
    assert counts(sample.session) == [("monologue", 3, 15)]
    assert default_storage.listdir("originals") == stored


def test_the_parts_share_out_every_syllable_and_keep_the_edits(as_clinician, sample):
    save(sample, reject("e2"), edit("retype", first="w5", last="w5", typed="p-p-park"))
    old_desk = reverse("review_edits", args=[sample.pk, sample.job.draft_id])
    listening.record(sample, sample.added_by, [Span(0, 3000)])
    reading = split(as_clinician, sample)
    assert listening.heard_by(reading, sample.added_by) == [Span(0, 3000)]
    assert counts(sample.session) == [("conversation", 2, 5), ("reading", 1, 10)]
    split(as_clinician, reading, 4800, task="monologue")
    three = [("conversation", 2, 5), ("monologue", 0, 5), ("reading", 1, 5)]
    assert counts(sample.session) == three

    save(sample, edit("assign", first="w0", last="w16", voice=0))
    assert as_clinician.post(old_desk, {"edits": json.dumps([reject("e0")])}).status_code == 404
    analyse_again(fresh(reading))
    drafts.store(lifecycle.claim_next("recording", "test"), fresh(reading), VISIT)
    editing.work_on(editing.shared_review(fresh(reading), fresh(reading).job.draft_id))
    assert counts(sample.session) == [*three[:2], ("reading", 2, 5)]


def test_reports_exports_and_the_api_give_each_part_at_the_files_own_times(
    team, as_clinician, sample
):
    reading, api = split(as_clinician, sample), with_token(token_of(team.clinician))
    results = api.get(reverse("api_session", args=[sample.session_id])).json()
    assert [(each["task"], each["measures"]["syllables"]) for each in results["pooled"]] == [
        ("conversation", 5),
        ("reading", 10),
    ]
    assert [each["part"] for each in results["samples"]] == [
        {"start_ms": 0, "end_ms": 2400},
        {"start_ms": 2400, "end_ms": None},
    ]
    export = as_clinician.get(reverse("sample_data", args=[reading.pk, "json"])).json()
    assert [event["start_ms"] for event in export["events"]] == [2800, 4400]
    assert "park" not in json.dumps(export)
    report = as_clinician.get(reverse("sample_exports", args=[reading.pk]), {"pdf": ""})
    assert "0:02 to the end of its recording" in " ".join(pages_of(report.content))
    page = text_of(as_clinician.get(reading.get_absolute_url()))
    assert "visit.wav, 0:02 to the end" in page
    assert "The same file is also" not in page


def test_a_part_keeps_its_sound_when_the_other_is_erased(as_clinician, sample):
    sound, original = sample.job.draft.playback.read(), sample.original.read()
    reading = split(as_clinician, sample)
    erase(fresh(sample))
    assert (reading.job.draft.playback.read(), reading.original.read()) == (sound, original)


def test_a_part_that_is_a_conversation_in_one_voice_needs_confirming(team, as_clinician, session):
    sample = make_draft(session, VISIT, seconds=7, task="monologue", people=None)
    talk = split(as_clinician, sample, task="conversation")
    assert [result_of(fresh(each)).voices_confirmed for each in (sample, talk)] == [True, False]
    confirm_voice(talk, by=team.clinician)
    assert sign(talk).measures.syllables == 10


def test_a_sample_that_is_being_analysed_is_not_split(as_clinician, sample):
    analyse_again(sample)
    fields = {"second-task": "reading", "second-passage": PASSAGES[0].slug}
    answer = form_of(as_clinician, "split_sample", sample).send(at_ms=2400, **fields, follow=True)
    assert "being analysed" in text_of(answer)
    assert Sample.objects.count() == 1
