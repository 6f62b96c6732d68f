import subprocess
import sys

import pytest
from django.urls import reverse

from tests.clinic import make_draft, speech
from tests.server import CHECKOUT


@pytest.fixture
def fetch(session, as_clinician):
    address = reverse("sample_audio", args=[make_draft(session, speech(3), seconds=5).pk])
    return lambda asked="": as_clinician.get(address, headers={"Range": asked})


@pytest.mark.parametrize(
    ("asked", "part"),
    [
        ("bytes=0-0", slice(0, 1)),
        ("bytes=100-70000", slice(100, 70001)),
        ("bytes=70000-", slice(70000, None)),
        ("bytes=-10", slice(-10, None)),
        ("bytes=5-99999999", slice(5, None)),
    ],
)
def test_a_browser_can_seek(fetch, asked, part):
    whole, answer = fetch().getvalue(), fetch(asked)
    wanted = range(len(whole))[part]
    assert (answer.status_code, answer.getvalue()) == (206, whole[part])
    assert answer["Content-Range"] == f"bytes {wanted[0]}-{wanted[-1]}/{len(whole)}"
    assert answer["Content-Length"] == str(len(wanted))


def test_a_range_past_the_end_is_refused_and_an_unreadable_one_ignored(fetch):
    assert fetch("bytes=99999999-").status_code == 416
    for asked in ("bytes=-", "bytes=0-1,5-6", "lines=1-2"):
        assert fetch(asked).status_code == 200


def test_a_transcript_has_no_audio(session, as_clinician):
    sample = make_draft(session, speech(3))
    assert as_clinician.get(reverse("sample_audio", args=[sample.pk])).status_code == 404


def test_the_web_process_loads_no_model_library():
    code = (
        "import sys, webapp.wsgi, webapp.urls, workers.celery;"
        "print({'torch', 'sklearn', 'onnxruntime'} & set(sys.modules))"
    )
    ran = subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, capture_output=True, text=True)
    assert ran.stdout.strip() == "set()", ran.stderr
