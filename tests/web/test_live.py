"""Recording in the room: what arrives is kept once, is found again, and obeys the privacy rules."""

import io
import random
import zipfile
from dataclasses import replace
from itertools import cycle

import pytest
from django.urls import reverse
from django.utils import timezone

from ml.measures import measure
from ml.options import ModelSet
from ml.reading.passages import PASSAGES
from tests.clinic import (
    confirm_voice,
    make_patient,
    make_sample,
    make_session,
    reject_event,
    signed_in,
    speech,
)
from tests.live import Recorder
from tests.media import babble
from tests.training import keep_models
from tests.web.open_form import forms_in
from webapp.analysis import drafts
from webapp.audit.models import AuditEntry
from webapp.benchmarks.live.sound import as_a_browser_records
from webapp.core.files import stored_names
from webapp.core.periodic import run_hourly_work
from webapp.jobs import lifecycle, queues
from webapp.jobs.models import Queue
from webapp.live import following, receiving, tapping
from webapp.live.models import Chunk, LiveJob, LiveRecording
from webapp.patients import consent
from webapp.patients.models import PatientSession, Use
from webapp.privacy import erasure, export
from webapp.recordings.models import Sample
from webapp.records import corrections
from webapp.review.result import result_of
from workers import live, scratch
from workers.analysis_request import Analysed
from workers.clinic_models import packed

SOUND = as_a_browser_records(babble(3))
HALF = len(SOUND) // 2


@pytest.fixture
def patient(team):
    return make_patient(team)


@pytest.fixture
def recorder(as_clinician, patient):
    return Recorder(as_clinician, patient, SOUND)


@pytest.fixture
def abandoned(recorder, clock):
    recorder.send(0, HALF, taps="700-780")
    clock.advance(seconds=5)
    return recorder


def test_pieces_that_are_lost_repeated_or_out_of_order_make_the_very_file(recorder, patient):
    chance, received = random.Random(0), 0
    while received < len(SOUND) - 6000:
        start = max(0, received + chance.randint(-2000, 1000))
        end = start + chance.randint(0, 5000)
        expected = max(received, end) if start <= received else received
        received = recorder.send(start, end).json()["received"]
        assert received == expected
    assert not PatientSession.objects.exists()

    first, again = (recorder.stop(received, activity=PASSAGES[0].slug).json() for _ in range(2))
    sample = Sample.objects.get()
    assert first["url"] == again["url"] == sample.get_absolute_url()
    assert sample.original.read() == SOUND
    assert (sample.task, sample.passage_text) == ("reading", PASSAGES[0].text)
    assert (sample.session.patient, sample.session.date) == (patient, timezone.localdate())
    assert sample.original_name.endswith(".webm")
    assert (sample.job.status, Chunk.objects.count()) == ("queued", 0)


def test_a_visits_recordings_and_tap_counts_share_one_session_that_is_not_the_familys(
    team, patient, as_clinician
):
    home = make_session(team, patient, date=timezone.localdate())
    Sample.objects.filter(pk=make_sample(home).pk).update(added_by=None)
    counter = reverse("tap_counter_today", args=[patient.pk])
    assert counter in as_clinician.get(patient.get_absolute_url()).text
    count = {"count_id": as_clinician.get(counter).context["id"], "task": "reading"}
    count |= {"syllables": 9, "stuttered_syllables": 1, "duration_ms": 5}
    for _ in range(2):
        as_clinician.post(counter, count)
        Recorder(as_clinician, patient, SOUND).stop()
    visit = patient.sessions.exclude(pk=home.pk).get()
    assert (visit.samples.count(), visit.tap_counts.count()) == (2, 1)


def test_sound_from_another_take_another_member_or_after_the_end_is_refused(team, abandoned):
    assert abandoned.send(HALF, key="0" * 32).status_code == 409
    own, abandoned.client = abandoned.client, signed_in(team.admin)
    assert abandoned.send(HALF).status_code == 404
    abandoned.client.post(abandoned.url("finish_recording"))
    abandoned.client = own
    assert abandoned.stop(HALF).json() == {"problem": receiving.ENDED}
    assert Sample.objects.get().original.read() == SOUND[:HALF]


@pytest.mark.parametrize("bad", [{"taps": "1-2,x"}, {"activity": "song"}, {"offset": -1}])
def test_a_malformed_delivery_adds_nothing(recorder, bad):
    assert recorder.send(**bad).status_code == 422
    assert recorder.row.received == 0


def test_what_is_no_sound_makes_no_sample_and_says_why(recorder):
    recorder.sound = b"\0\1" * 500
    assert "not a recording" in recorder.stop().json()["problem"]
    assert not Sample.objects.exists()
    assert not PatientSession.objects.exists()


def test_an_abandoned_recording_is_found_again_and_can_be_continued(abandoned, patient):
    client = abandoned.client
    for page in (patient.get_absolute_url(), reverse("inbox")):
        assert abandoned.url("live_recording") in client.get(page).text
    following_page = client.post(abandoned.url("finish_recording"), {"go_on": ""}, follow=True)
    assert following_page.context["starts_now"]
    assert following_page.context["recording"].session == Sample.objects.get().session
    assert abandoned.row.taps == [[700, 780]]
    assert "not stopped" not in client.get(reverse("inbox")).text


@pytest.mark.parametrize("action", ["finish_recording", "discard_recording"])
def test_a_recording_under_way_cannot_be_ended_from_another_page(recorder, action):
    recorder.send(0, HALF)
    assert "still being recorded" in recorder.client.post(recorder.url(action), follow=True).text
    assert recorder.stop(HALF).json()["url"]


def test_after_a_week_it_becomes_a_sample_of_its_own_day_and_an_empty_one_goes(
    abandoned, patient, clock
):
    Recorder(abandoned.client, patient, b"")
    day = timezone.localdate()
    clock.advance(days=6)
    run_hourly_work()
    assert LiveRecording.unfinished().count() == 2
    clock.advance(days=2)
    run_hourly_work()
    assert (Sample.objects.get().session.date, LiveRecording.objects.count()) == (day, 1)


def test_a_withdrawal_of_consent_ends_it_and_leaves_only_discarding(team, abandoned, patient):
    consent.withdraw(patient, [Use.RECORDING], by=team.admin)
    client = abandoned.client
    assert abandoned.send(HALF).json() == {"problem": consent.REFUSED}
    for url in (abandoned.url("finish_recording"), reverse("record_patient", args=[patient.pk])):
        assert consent.REFUSED in client.post(url, follow=True).text
    assert (Sample.objects.count(), LiveRecording.objects.count()) == (0, 1)
    client.post(abandoned.url("discard_recording"))
    assert not LiveRecording.objects.exists()
    assert not Chunk.objects.exists()


def test_it_follows_a_merge_is_exported_as_a_file_and_is_erased(team, abandoned, patient):
    kept = make_patient(team, "Test Twin")
    corrections.merge(kept, patient, by=team.admin)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(export.as_zip(kept, team.admin))))
    (name,) = [name for name in archive.namelist() if name.endswith(".webm")]
    assert archive.read(name) == SOUND[:HALF]

    passes = scratch.begin_passes(abandoned.id)
    erasure.erase(kept)
    assert not passes.exists()
    assert not Chunk.objects.exists()
    assert not LiveJob.objects.exists()
    assert abandoned.send(HALF).status_code == 404


def test_a_moved_sample_keeps_its_taps_when_the_wrong_patient_is_erased(team, recorder, patient):
    recorder.stop(taps="700-780")
    session = make_session(team, make_patient(team, "Test Other"))
    corrections.move(Sample.objects.get(), session, reason="Wrong child", by=team.admin)
    erasure.erase(patient)
    assert recorder.row.taps == [[700, 780]]
    assert f"originals/{recorder.id}" in stored_names()
    erasure.erase(session.patient)
    assert not LiveRecording.objects.exists()
    assert f"originals/{recorder.id}" not in stored_names()


def test_the_trail_has_its_start_and_end_and_not_each_piece(recorder, patient):
    recorder.send(0, HALF)
    assert AuditEntry.objects.filter(person_id=patient.pk).count() == 1
    recorder.stop(HALF)
    assert sorted(AuditEntry.objects.filter(person_id=patient.pk).values_list("what")) == [
        ("a record, by beginning a recording",),
        ("a session, by adding a recording",),
    ]


def test_the_count_follows_and_the_worker_rests_between_drafts(recorder, clock):
    assert recorder.send(0, 100, length_ms=500).json()["count"] is None
    assert not queues.oldest_waiting(Queue.RECORDING)
    recorder.send(100, 200)
    claim = lifecycle.claim_next(Queue.RECORDING, "test")
    following.store(claim, speech(10, blocks=1), following.LEAST_REST)
    count = recorder.send(200, 300, length_ms=4000, taps="9-9 800-900 3500-3600").json()["count"]
    assert count == {
        "drafted_ms": 3000,
        "syllables": 10,
        "percent_ss": 10,
        "percent_ss_by_taps": 20,
    }
    assert not queues.oldest_waiting(Queue.RECORDING)
    clock.advance(seconds=7)
    recorder.send(300, 400, length_ms=11_000)
    assert isinstance(queues.oldest_waiting(Queue.RECORDING), LiveJob)

    passes = scratch.begin_passes(recorder.id)
    recorder.stop(400, length_ms=12_000)
    job = queues.oldest_waiting(Queue.RECORDING)
    assert (job, job.length_ms) == (Sample.objects.get().job, pytest.approx(0, abs=100))
    scratch.remove_abandoned()
    assert passes.exists()
    drafts.store(lifecycle.claim(job, "test"), job.sample, speech(10))
    scratch.remove_abandoned()
    assert not passes.exists()


def test_the_count_in_the_room_is_made_with_the_clinics_own_models(team, recorder, tmp_path):
    own = keep_models(team.clinic, [], packed(ModelSet.OPEN.folder), is_chosen=True)
    used = []

    def run(request):
        used.append(request.options.models.name)
        return Analysed(speech(3))

    recorder.send(0, 200)
    live.attempt(lifecycle.claim_next(Queue.RECORDING, "test"), tmp_path, run)
    assert used == [str(own.pk)]


@pytest.fixture
def tapped(recorder):
    """Of 40 words, the draft has blocks on the last two. The 11th and the last were tapped."""
    recorder.stop(taps="3900-3980 12600-12680")
    sample, claim = Sample.objects.get(), lifecycle.claim_next(Queue.RECORDING, "test")
    draft = speech(40, blocks=2)
    texts = cycle(["cats", "chase", "small", "mice"])
    draft = replace(draft, words=tuple(replace(word, text=next(texts)) for word in draft.words))
    drafts.store(claim, sample, draft, first_edits=tapping.place_taps)
    return Sample.objects.get()


def stuttered_words(sample):
    analysis = result_of(Sample.objects.get(pk=sample.pk)).analysis
    assert measure(analysis).syllables == 40
    return sorted(event.word for event in analysis.events)


def only_taps_form(client, sample):
    forms = forms_in(client.get(sample.get_absolute_url()))
    return next((form for form in forms if form.action.endswith("/taps/")), None)


def test_taps_are_in_the_count_at_once_and_can_be_made_the_whole_of_it(team, tapped, as_clinician):
    assert stuttered_words(tapped) == [10, 38, 39]
    page = as_clinician.get(tapped.get_absolute_url()).text
    for words in ("agrees on 1 word.", "not in the draft: 1", "and not tapped: 1"):
        assert words in page
    assert only_taps_form(as_clinician, tapped) is None

    confirm_voice(tapped, by=team.clinician)
    signing = reverse("sign_off", args=[tapped.pk])
    assert as_clinician.get(signing).context["coverage"].unchecked_marks == 1
    only_taps_form(as_clinician, tapped).send()
    assert as_clinician.get(signing).context["coverage"].percent == 100
    assert stuttered_words(tapped) == [10, 39]
    assert only_taps_form(as_clinician, tapped) is None


def test_counting_only_the_taps_from_a_stale_page_changes_nothing(team, tapped, as_clinician):
    confirm_voice(tapped, by=team.clinician)
    form = only_taps_form(as_clinician, tapped)
    reject_event(tapped, 1, by=team.admin)
    form.send()
    assert stuttered_words(tapped) == [10, 38]
    assert tapping.CHANGED in as_clinician.get(tapped.get_absolute_url()).text


def test_taps_in_the_other_part_of_a_split_recording_add_nothing(recorder):
    recorder.stop(taps="3900-3980 12600-12680")
    Sample.objects.update(part_end_ms=6000, people=1)
    sample, claim = Sample.objects.get(), lifecycle.claim_next(Queue.RECORDING, "test")
    drafts.store(claim, sample, speech(40), first_edits=tapping.place_taps)
    analysis = result_of(Sample.objects.get()).analysis
    assert len(analysis.events) == 1
    assert all(word.left_out for word in analysis.words[20:])
