"""A video that browsers cannot play, from its draft to its erasure."""

import io
import zipfile

import pytest
from django.urls import reverse

from ml.video.copy import write_copy
from tests.film_drafts import make_film_draft
from tests.films import write_film
from tests.jobs import run_oldest
from tests.web.pages import text_of
from webapp.core.files import stored_names
from webapp.jobs import lifecycle
from webapp.jobs.models import Queue
from webapp.operations import schema
from webapp.operations.inventory import named_files
from webapp.privacy import erasure, export
from webapp.records import tasks
from webapp.video.models import VideoJob
from workers import video

in_a_folder = pytest.mark.parametrize("storage", ["folder"], indirect=True)


def copy_here(folder, meanwhile=lambda: None):
    """The next job's attempt, in this process."""

    def run(request):
        made = write_copy(
            request.path, request.target, lambda _: None, must_encode=request.must_encode
        )
        meanwhile()
        return made

    video.attempt(lifecycle.claim_next(Queue.VIDEO, "test"), folder, run)


def copies_stored():
    return [name for name in stored_names() if "/video-" in name]


def url(name, sample):
    return reverse(name, args=[sample.pk])


@pytest.fixture
def sample(storage, session, tmp_path):
    return make_film_draft(session, write_film(tmp_path / "xvid.avi"))


def test_the_draft_comes_first_and_the_picture_follows(as_clinician, sample, runner):
    page = text_of(as_clinician.get(sample.get_absolute_url()))
    assert "Unreviewed draft" in page
    assert "The picture is being made ready" in page
    assert as_clinician.get(url("sample_video", sample)).status_code == 404

    assert run_oldest(runner, Queue.VIDEO)

    assert as_clinician.get(url("sample_video_state", sample)).json()["is_ready"]
    part = as_clinician.get(url("sample_video", sample), headers={"Range": "bytes=4-7"})
    assert (part["Content-Type"], part.getvalue()) == ("video/mp4", b"ftyp")
    archive = b"".join(export.as_zip(sample.session.patient, sample.added_by))
    (name,) = copies_stored()
    assert f"{export.FOLDER}/files/{name}" in zipfile.ZipFile(io.BytesIO(archive)).namelist()
    assert name in named_files(schema.models_at(schema.applied()))  # all that a backup takes
    erasure.erase(sample.session.patient)
    assert not copies_stored()
    assert not VideoJob.objects.exists()


@in_a_folder
def test_a_failure_is_shown_beside_the_draft_and_can_be_tried_again(as_clinician, sample):
    lifecycle.fail(lifecycle.claim_next(Queue.VIDEO, "test"), "It is damaged.")
    page = text_of(as_clinician.get(sample.get_absolute_url()))
    assert "Unreviewed draft" in page
    assert "The picture could not be made ready. It is damaged." in page
    as_clinician.post(url("copy_video", sample))
    assert as_clinician.get(url("sample_video_state", sample)).json()["is_coming"]


def test_an_earlier_sample_gets_one_copy_however_often_it_is_asked(as_clinician, session, tmp_path):
    sample = make_film_draft(session, write_film(tmp_path / "mpeg4.mp4"), "video/mp4")
    assert not VideoJob.objects.exists()
    for _ in range(2):
        as_clinician.post(url("copy_video", sample))
    copy_here(tmp_path)
    as_clinician.post(url("copy_video", sample))
    assert VideoJob.objects.get().status == "done"
    assert b"avc1" in as_clinician.get(url("sample_video", sample)).getvalue()


@in_a_folder
def test_a_copy_that_is_made_again_takes_the_place_of_the_first(as_clinician, sample, tmp_path):
    copy_here(tmp_path)
    first = copies_stored()
    as_clinician.post(url("copy_video", sample))
    copy_here(tmp_path)
    assert copies_stored() == [VideoJob.objects.get().copy.name] != first


@pytest.mark.parametrize("is_made", [True, False])
@in_a_folder
def test_removing_the_recording_takes_its_copy_even_one_being_made(sample, tmp_path, is_made):
    def remove():
        erasure.remove_recordings([sample])

    copy_here(tmp_path, meanwhile=(lambda: None) if is_made else remove)
    if is_made:
        assert copies_stored()
        remove()
    assert not copies_stored()
    assert not VideoJob.objects.exists()


@in_a_folder
def test_each_part_of_a_split_video_has_its_own_copy(as_clinician, sample, tmp_path):
    choices = tasks.TaskChoice("conversation"), tasks.TaskChoice("monologue")
    rest = tasks.split(sample, 1800, *choices, seen=tasks.state_of(sample), by=sample.added_by)
    copy_here(tmp_path)
    copy_here(tmp_path)
    erasure.erase(sample)
    assert len(copies_stored()) == 1
    assert as_clinician.get(url("sample_video", rest)).status_code == 200
