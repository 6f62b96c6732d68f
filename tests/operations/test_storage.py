"""The same behaviour from a folder and from a real S3 server."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client
from django.utils import timezone

from tests.clinic import make_draft, make_sample, make_session, signed_in, speech
from webapp.core.files import local_path, stored_names
from webapp.core.periodic import run_hourly_work
from webapp.privacy.erasure import erase
from webapp.recordings.models import Sample

pytestmark = pytest.mark.usefixtures("storage")


@pytest.fixture
def sample(team):
    return make_draft(make_session(team), speech(3), seconds=5)


def test_audio_comes_only_through_the_view_and_in_any_range(team, sample, storage):
    address, client = f"{sample.get_absolute_url()}audio/", signed_in(team.clinician)
    with sample.job.draft.playback.open() as stored:
        whole = stored.read()
    assert client.get(address).getvalue() == whole
    for asked, part in [("3-70000", whole[3:70001]), ("-5", whole[-5:]), ("9-", whole[9:])]:
        answer = client.get(address, headers={"Range": f"bytes={asked}"})
        assert (answer.status_code, answer.getvalue()) == (206, part)
    assert "?next=" in Client().get(address)["Location"]
    if storage == "S3":
        with pytest.raises(ValueError, match="access checks"):
            default_storage.url(sample.original.name)

    default_storage.delete(sample.job.draft.playback.name)
    assert client.get(address).status_code == 404


@pytest.mark.parametrize("text", ["", "one two"])
def test_a_stored_file_can_be_had_as_a_path_and_no_copy_stays(team, tmp_path, text):
    (scratch := tmp_path / "scratch").mkdir()
    with local_path(make_sample(make_session(team), text).original, scratch) as path:
        assert (path.suffix, path.read_text()) == (".txt", text)
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("storage", ["S3"], indirect=True)
def test_a_store_that_is_not_aws_is_sent_no_checksum_that_it_did_not_ask_for():
    headers = []
    default_storage.connection.meta.client.meta.events.register(
        "before-send.s3", lambda request, **_: headers.extend(request.headers)
    )
    # The larger goes in parts.
    for size in (5, 9 * 2**20):
        with default_storage.open(default_storage.save("file", ContentFile(bytes(size)))) as file:
            assert len(file.read()) == size
    assert "Authorization" in headers
    assert not [name for name in headers if "checksum" in name.lower() or "trailer" in name.lower()]


def test_erasure_leaves_no_file(sample):
    default_storage.save(f"playback/{sample.pk}/left-by-a-killed-attempt", ContentFile(b"sound"))
    assert len(list(stored_names())) == 3
    erase(sample.session.patient)
    assert not list(stored_names())


def test_the_hourly_work_purges_what_was_deleted_long_ago(sample):
    Sample.objects.update(deleted_at=timezone.now() - timedelta(days=31))
    run_hourly_work()
    assert not list(stored_names())
    assert not Sample.everything.exists()
