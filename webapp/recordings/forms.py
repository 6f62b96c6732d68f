from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from django import forms
from django.core.files.base import ContentFile, File
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.utils.datastructures import MultiValueDict
from django.utils.dateformat import format as format_date

from ml.audio.container import MAX_BYTES, MAX_HOURS
from ml.audio.probe import probe
from ml.formats import limits
from ml.formats.named_speakers import speaker_called
from ml.formats.transcript import (
    SUFFIXES,
    Transcript,
    is_transcript,
    open_transcript,
    read_transcript,
)
from ml.reading.miscues import check_passage
from ml.reading.passages import PASSAGES
from ml.types import InputError
from webapp.accounts.models import User
from webapp.core import locks
from webapp.core.forms import explained
from webapp.core.terms import worded_lazy
from webapp.jobs.models import Source
from webapp.patients.access import visible_to
from webapp.recordings import calls
from webapp.recordings.models import Place, Sample, Task
from webapp.recordings.services import checksum_of, uploads_of

PASSAGES_BY_SLUG = {passage.slug: passage for passage in PASSAGES}
OWN_PASSAGE = "own"

SIZE_LIMIT = f"{MAX_BYTES // 2**30} GiB"
TOO_LARGE = f"This file is larger than the limit of {SIZE_LIMIT}. Trim it, or save only its sound."
FORMATS = "text, Word, captions (.vtt, .srt), CHAT, ELAN or SALT"
# Only the page's list has this limit, since each file is sent by itself.
MOST_FILES = 500
ONE_FILE = (
    "A sample takes one file. Send each by itself, or give those of one call as `call_files`."
)
NOT_BOTH = (
    "Give a file or a typed transcript, not both. "
    "The words of a recording go under “A transcript of this recording”."
)


def place_field(initial: str = "") -> forms.ChoiceField:
    return forms.ChoiceField(
        label="Where was it made?",
        required=False,
        choices=[*Place.choices, ("", "Not known")],
        initial=initial,
    )


def transcript_in(file: TemporaryUploadedFile | None, text: str) -> Transcript:
    return open_transcript(Path(file.temporary_file_path())) if file else read_transcript(text)


class TaskFields(forms.Form):
    """The task and, for a reading, its passage."""

    task = forms.ChoiceField(
        choices=[
            (Task.CONVERSATION, explained("Conversation", "Talk or play with someone else")),
            (Task.READING, explained("Reading", "A passage read aloud")),
            (Task.MONOLOGUE, explained("Monologue", "A story, picture or topic, alone")),
        ],
        widget=forms.RadioSelect,
        initial=Task.CONVERSATION,
    )
    passage = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Not given"),
            *((passage.slug, f"{passage.title} ({passage.audience})") for passage in PASSAGES),
            (OWN_PASSAGE, "Another passage, which I will paste"),
        ],
        help_text="With the passage, Hearken also shows misread, skipped and added words.",
    )
    passage_text = forms.CharField(
        label="Text of the passage",
        required=False,
        widget=forms.Textarea(attrs={"rows": 5}),
    )

    def clean(self) -> dict[str, Any]:
        if not self.errors and self._passage_slug == OWN_PASSAGE:
            with self._refusing("passage_text"):
                check_passage(self.cleaned_data["passage_text"])
        return self.cleaned_data

    @property
    def chosen_passage(self) -> tuple[str, str]:
        """Its title and text, both empty where there is none."""
        if self._passage_slug == OWN_PASSAGE:
            return "Pasted passage", self.cleaned_data["passage_text"]
        passage = PASSAGES_BY_SLUG.get(self._passage_slug)
        return (passage.title, passage.text) if passage else ("", "")

    @property
    def _passage_slug(self) -> str:
        return self.cleaned_data["passage"] if self.cleaned_data["task"] == Task.READING else ""

    @contextmanager
    def _refusing(self, field: str) -> Iterator[None]:
        try:
            yield
        except InputError as refusal:
            self.add_error(field, str(refusal))


class SampleForm(TaskFields):
    """Takes a file or typed text, and refuses what the worker could not analyse."""

    place = place_field(initial=Place.CLINIC)
    people = forms.TypedChoiceField(
        label="How many people speak in the recording?",
        required=False,
        choices=[
            ("", "Not sure"),
            (1, worded_lazy("Only the patient")),
            (2, "Two"),
            (3, "Three"),
            (4, "Four"),
        ],
        coerce=int,
        empty_value=None,
        help_text="If you say, Hearken is less likely to miss someone who says little.",
    )
    file = forms.FileField(
        label="Recording or transcript file",
        required=False,
        help_text=f"Audio or video of up to {MAX_HOURS} hours and {SIZE_LIMIT}, "
        f"or a transcript: {FORMATS}. You can choose up to {MOST_FILES} at once.",
        error_messages={"empty": "This file is empty."},
        widget=forms.FileInput(
            attrs={
                "data-max-bytes": MAX_BYTES,
                "data-too-large": TOO_LARGE,
                "data-call-too-large": calls.CALL_TOO_LARGE,
                "data-max-files": MOST_FILES,
                "data-transcripts": " ".join(SUFFIXES),
                "data-transcript-bytes": limits.MAX_BYTES,
            }
        ),
    )
    # The page's script asks this, and then sends each as `file` or all as `call_files`.
    several = forms.ChoiceField(
        label="What are these files?",
        required=False,
        choices=[
            ("separate", explained("Separate samples", "Each is counted by itself")),
            ("call", explained("One call", "A file for each person. They must start together")),
        ],
        widget=forms.RadioSelect,
    )
    call_files = calls.CallFilesField(label="Or one call, a file for each person", required=False)
    text = forms.CharField(
        label="Or type or paste a transcript",
        required=False,
        help_text="Write every word as it was said: my my my b-b-ball, um, and sssoup. "
        "Or paste one from Teams, Zoom, Otter or Word.",
        widget=forms.Textarea(attrs={"rows": 5, "spellcheck": "false"}),
    )
    transcript_file = forms.FileField(
        label="Its transcript, as a file",
        required=False,
        help_text=f"It may be {FORMATS}.",
        error_messages={"empty": "This file is empty."},
    )
    transcript_text = forms.CharField(
        label="Or paste its words",
        required=False,
        widget=forms.Textarea(attrs={"rows": 4, "spellcheck": "false"}),
    )
    add_again = forms.BooleanField(label="Add this file again all the same", required=False)
    patient_code = forms.CharField(
        label=worded_lazy("The patient's speaker code"),
        required=False,
        max_length=limits.MAX_NAME_LENGTH,
        help_text=worded_lazy(
            "Only where neither their name nor a code such as CHI shows who the patient is."
        ),
    )
    verbatim = forms.NullBooleanField(
        label="Does the transcript have every word as it was said?",
        required=False,
        widget=forms.RadioSelect(choices=[("true", "Yes"), ("false", "No, it may be tidied")]),
    )

    def __init__(self, *args: Any, user: User, patient_name: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The sample that the clinic has already made from this file, if any.
        self.earlier: Sample | None = None
        self._user, self._patient_name = user, patient_name
        self._checksum = ""
        # Of a call's own files, any of which may be a sample already.
        self._part_checksums: list[str] = []
        self._call: TemporaryUploadedFile | None = None
        # The transcript that comes with a recording.
        self.companion: Transcript | None = None

    def clean_patient_code(self) -> str:
        return self.cleaned_data["patient_code"].strip("*:")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        super().clean()
        if isinstance(self.files, MultiValueDict) and len(self.files.getlist("file")) > 1:
            self.add_error("file", ONE_FILE)
        elif data["call_files"]:
            with self._refusing("call_files"):
                self._join_call()
        if self.has_error("file") or self.has_error("call_files"):
            return data
        if data["file"] and data["text"]:
            self.add_error("text", NOT_BOTH)
        elif not (data["file"] or data["text"]):
            self.add_error("file", "Choose a file, or type a transcript below.")
        else:
            with self._refusing("call_files" if self._call else "file" if data["file"] else "text"):
                self._check_content()
            self._check_companion()
            self._check_repeat()
        return data

    def close(self) -> None:
        """Removes the joined call, if it has not been stored. Django removes what was uploaded."""
        if self._call:
            self._call.close()

    def is_still_valid(self) -> bool:
        """In the transaction that adds the sample, since the same file may have come meanwhile."""
        if self._checksum:
            locks.hold(f"upload {self._checksum}")
            self._refuse_repeat()
        return self.is_valid()

    def describe(self, sample: Sample) -> Sample:
        """Fill in what the form says of the sample."""
        data = self.cleaned_data
        sample.task, sample.source = data["task"], self._source
        sample.original_name = data["file"].name if data["file"] else ""
        sample.place, sample.people = data["place"], data["people"]
        sample.sha256 = self._checksum
        sample.transcript = self.companion.text if self.companion else ""
        if sample.transcript or not sample.is_recording:
            sample.patient_code, sample.verbatim = data["patient_code"], data["verbatim"]
        sample.passage_title, sample.passage_text = self.chosen_passage
        return sample

    @property
    def content(self) -> File:
        data = self.cleaned_data
        return data["file"] or ContentFile(data["text"].encode())

    @cached_property
    def _source(self) -> Source:
        if self._uploaded and not is_transcript(self._uploaded):
            return Source.RECORDING
        return Source.TRANSCRIPT

    @property
    def _uploaded(self) -> Path | None:
        """Where the upload lies, under a temporary name that keeps its extension."""
        upload: TemporaryUploadedFile | None = self.cleaned_data["file"]
        return Path(upload.temporary_file_path()) if upload else None

    def _join_call(self) -> None:
        data = self.cleaned_data
        if data["file"] or data["text"]:
            raise InputError("Give the files of a call alone, with no other file or typed text.")
        files = calls.by_checksum(data["call_files"])
        self._part_checksums = list(files)
        data["file"] = self._call = calls.joined(list(files.values()))

    def _check_content(self) -> None:
        path, data = self._uploaded, self.cleaned_data
        if path and self._source == Source.RECORDING:
            probe(path)
        else:
            self._check_transcript(transcript_in(data["file"], data["text"]))

    def _check_transcript(self, transcript: Transcript) -> None:
        """Unless a speaker is given, one who has the patient's name is the patient."""
        data = self.cleaned_data
        named = data["patient_code"] or speaker_called(self._patient_name, transcript) or ""
        data["patient_code"] = named
        transcript.words(named or None)

    def _check_companion(self) -> None:
        """The transcript that comes with a recording."""
        data = self.cleaned_data
        file, text = data["transcript_file"], data["transcript_text"]
        if self.errors or not (file or text):
            return
        with self._refusing("transcript_file" if file else "transcript_text"):
            if self._source != Source.RECORDING:
                raise InputError("This goes with a recording, and the sample is a transcript.")
            if file and text:
                raise InputError("Give the transcript as a file or pasted, not both.")
            self.companion = transcript_in(file, text)
            self._check_transcript(self.companion)

    def _check_repeat(self) -> None:
        if self.errors or not self._uploaded:
            return
        self._checksum = checksum_of(self.cleaned_data["file"])
        self._refuse_repeat()

    def _refuse_repeat(self) -> None:
        visible = visible_to(self._user, "session__patient")
        found = (
            uploads_of(checksum, self._user.clinic).filter(visible).first()
            for checksum in (self._checksum, *self._part_checksums)
        )
        self.earlier = next(filter(None, found), None)
        if self.earlier and not self.cleaned_data["add_again"]:
            session = self.earlier.session
            is_whole = self.earlier.sha256 == self._checksum
            what = (
                ("This call" if self._call else "This file") if is_whole else "One of these files"
            )
            self.add_error(
                "add_again",
                f"{what} is already in the session of {format_date(session.date, 'j M Y')} "
                f"for {session.patient.name}. If it was filed wrongly, move that sample.",
            )


class PreviewForm(forms.Form):
    """The transcript alone, which the upload page sends ahead of the sample."""

    file = forms.FileField(required=False)
    text = forms.CharField(required=False)
    patient_code = forms.CharField(required=False, max_length=limits.MAX_NAME_LENGTH)
    verbatim = forms.NullBooleanField(required=False, widget=forms.TextInput)
    has_recording = forms.BooleanField(required=False)

    def transcript(self) -> Transcript | None:
        """None if there is none, as when the file is a misnamed recording."""
        file, text = self.cleaned_data["file"], self.cleaned_data["text"]
        is_sample = file and not self.cleaned_data["has_recording"]
        if is_sample and not is_transcript(Path(file.temporary_file_path())):
            return None
        return transcript_in(file, text) if file or text else None
