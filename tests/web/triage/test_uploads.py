"""An upload in parts, through whatever a network does to it."""

from datetime import timedelta

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.db import transaction
from django.test import Client
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.media import babble
from tests.referrals import make_referral, send, send_part, sound_file
from webapp.core.files import stored_names
from webapp.portal import periodic, uploads
from webapp.portal.models import Part, Upload
from webapp.portal.uploads import PART_BYTES
from webapp.privacy.erasure import erase
from webapp.recordings.models import Sample
from webapp.triage.models import FamilyLink, Submission

THREE_PARTS = sound_file(np.tile(babble(2), 36))


@pytest.fixture
def link(team, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return make_referral(team)


@pytest.fixture
def url(link):
    return link.url("family_upload", "play")


def ask(url, size=None, **more):
    query = {"key": "k", "size": size or len(THREE_PARTS), **more}
    return Client().post(url, query_params=query)


@settings(
    max_examples=12,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), max_size=6))
def test_parts_repeated_cut_short_or_out_of_order_still_give_the_file_once(url, requests):
    with transaction.atomic():
        for number, is_cut in requests:
            offset = number * PART_BYTES
            part = THREE_PARTS[offset : offset + PART_BYTES]
            Client().post(
                f"{url}?key=k&size={len(THREE_PARTS)}&offset={offset}",
                part[:-7] if is_cut else part,
                content_type="application/octet-stream",
            )
        while "url" not in (answer := ask(url).json()):
            send_part(url, "k", THREE_PARTS, answer["received"])
        with Sample.objects.get().original.open() as stored:
            assert stored.read() == THREE_PARTS
        assert not list(stored_names("uploads"))
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    "options",
    [
        {"name": "chrome.webm", "codec": "libopus", "rate": 48_000},
        {"name": "firefox.ogg", "codec": "libopus", "rate": 48_000},
        {"name": "safari.mp4", "codec": "aac", "options": {"movflags": "frag_keyframe+empty_moov"}},
    ],
    ids=lambda options: options["name"],
)
def test_each_browsers_format_is_taken_and_heard(link, options):
    assert "url" in send(link, sound_file(babble(6), seekable=False, **options)).json()
    submission = Submission.objects.get()
    assert submission.duration_ms == pytest.approx(6000, abs=200)
    assert submission.audible_ms > 2000


def test_a_server_that_died_after_storing_the_sample_does_not_store_it_twice(link, url):
    content = sound_file()
    ask(url, len(content))
    upload = Upload.objects.get()
    uploads.add_part(link, upload, 0, content)
    part = Part.objects.get()
    assert "url" in ask(url, len(content)).json()
    # As the rows stood just before the upload was marked accepted.
    part.save(force_insert=True)
    with default_storage.open(part.file.name, "wb") as file:
        file.write(content)
    Upload.objects.update(is_accepted=False, joining_until=timezone.now() + timedelta(minutes=1))
    assert ask(url, len(content)).json()["received"] == len(content)
    Upload.objects.update(joining_until=timezone.now())
    assert "url" in ask(url, len(content)).json()
    assert Sample.objects.count() == 1


def test_a_file_that_is_no_recording_is_refused_by_name_and_not_kept(link):
    assert "PDF" in send(link, b"%PDF-1.7 a letter").json()["problem"]
    assert not Upload.objects.exists()
    assert not list(stored_names())


def test_a_disk_that_cannot_be_written_loses_nothing_that_had_arrived(url, tmp_path):
    for offset in (0, PART_BYTES):
        send_part(url, "k", THREE_PARTS, offset)
    (tmp_path / "originals").touch()
    assert send_part(url, "k", THREE_PARTS, 2 * PART_BYTES).status_code == 507
    (tmp_path / "originals").unlink()
    assert "url" in ask(url).json()
    assert Sample.objects.get().original.size == len(THREE_PARTS)


def test_too_large_a_file_is_refused_before_any_of_it_is_sent(url):
    assert "limit of 2,048 MiB" in ask(url, FamilyLink.FILE_BYTES + 1).json()["problem"]
    assert not Upload.objects.exists()


def test_a_link_cannot_start_uploads_without_end(url):
    codes = [ask(url, key=number).status_code for number in range(uploads.NEW_UPLOADS.most + 1)]
    assert codes == [200] * uploads.NEW_UPLOADS.most + [429]
    assert ask(url, key=0).status_code == 200


def test_one_link_cannot_add_to_anothers_upload(team, url):
    send_part(url, "k", THREE_PARTS, 0)
    assert ask(make_referral(team).url("family_upload", "play")).json()["received"] == 0
    assert ask(url).json()["received"] == PART_BYTES


@pytest.mark.parametrize("ending", ["stale", "abandoned", "erased"])
def test_half_an_upload_does_not_stay(link, url, ending):
    send_part(url, "k", THREE_PARTS, 0)
    periodic.hourly()
    assert len(list(stored_names())) == 1
    if ending == "stale":
        Upload.objects.update(touched_at=timezone.now() - uploads.STALE_AFTER)
        periodic.hourly()
    elif ending == "abandoned":
        ask(url, abandon=1)
    else:
        erase(link.patient)
    assert not list(stored_names())
    assert not Upload.objects.exists()
