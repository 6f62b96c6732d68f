"""The two ways in which a file reaches Hearken. Each gives its analysis, or raises `Refused`."""

import io
import json
import wave
from contextlib import redirect_stderr, redirect_stdout

import pytest
from django.urls import reverse

from hearken.cli import main
from ml.formats.analysis_json import from_dict
from tests.jobs import run_waiting
from tests.web.pages import text_of
from webapp.recordings.models import Sample


class Refused(Exception):
    """Holds the message that the user is shown."""


class Page:
    """Uploads the file, lets a worker analyse it, and reads what a clinician then gets."""

    def __init__(self, client, session, runner):
        self._client, self._runner = client, runner
        self.address = reverse("add_sample", args=[session.pk])
        # The last results page, as its reader sees it.
        self.text = ""

    def analyse(self, path):
        with path.open("rb") as file:
            answer = self._client.post(self.address, {"task": "monologue", "file": file})
        if answer.status_code == 200:
            (message,) = answer.context["form"].errors["file"]
            assert message in text_of(answer)
            assert not Sample.objects.exists()
            raise Refused(message)
        sample = Sample.objects.latest("created_at")
        run_waiting(self._runner)
        self.text = text_of(self._client.get(answer["Location"]))
        analysis = from_dict(self._get("sample_data", sample, "json").json())
        assert all(word.text.rstrip("-") in self.text for word in analysis.words)
        if sample.is_recording:
            self._check_playback(sample, analysis.duration_ms)
        return analysis

    def _check_playback(self, sample, duration_ms):
        whole = self._get("sample_audio", sample).getvalue()
        with wave.open(io.BytesIO(whole)) as sound:
            assert 1000 * sound.getnframes() / sound.getframerate() == pytest.approx(
                duration_ms, abs=1
            )
        middle = len(whole) // 2
        part = self._get("sample_audio", sample, Range=f"bytes={middle}-")
        assert (part.status_code, part.getvalue()) == (206, whole[middle:])

    def _get(self, name, sample, *more, **headers):
        return self._client.get(reverse(name, args=[sample.pk, *more]), headers=headers)


class Command:
    """One run of `hearken analyse` over all the files, since it loads the models each time."""

    def __init__(self, paths, out):
        self._out = out
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as complaints:
            status = main(["analyse", *map(str, paths), "--out", str(out)])
        lines = complaints.getvalue().splitlines()
        self._refusals = {
            path: line.removeprefix(f"{path}: ")
            for path in paths
            for line in lines
            if line.startswith(f"{path}: ")
        }
        assert status == (1 if self._refusals else 0), lines

    def analyse(self, path):
        result = self._out / f"{path.stem}.json"
        if path in self._refusals:
            assert not result.exists()
            raise Refused(self._refusals[path])
        return from_dict(json.loads(result.read_bytes()))
