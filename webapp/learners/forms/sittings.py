from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from django import forms
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db.models import QuerySet

from ml.audio.probe import probe
from ml.formats import transcript
from ml.grading.language.scale import cefr
from ml.report.grade_content import LEVELS
from ml.types import InputError
from webapp.accounts.models import Clinic
from webapp.core.forms import DateField, validate_past
from webapp.core.submissions.edits import EditForm
from webapp.learners import stages
from webapp.learners.forms.candidates import CandidateFilter
from webapp.learners.models import Answer, Decision, Sitting, SpeakingTest

# A whole interview may stand as one free answer.
LONGEST_UPLOAD_MINUTES = 30
CONFIRM, NO_LEVEL = "confirm", "none"


class ResultsFilter(CandidateFilter):
    test = forms.ModelChoiceField(SpeakingTest.objects.none(), required=False, empty_label="Any")
    stage = forms.ChoiceField(
        label="Status", required=False, choices=[("", "Any"), *stages.Stage.choices]
    )

    def __init__(self, *args: Any, clinic: Clinic) -> None:
        super().__init__(*args, clinic=clinic)
        self.fields["test"].queryset = clinic.speaking_tests.all()  # type: ignore[attr-defined]
        self._clinic = clinic

    def sittings(self, among: QuerySet[Sitting]) -> QuerySet[Sitting]:
        among = among.filter(candidate__in=self.candidates(self._clinic.candidates.all()))
        if test := self.cleaned_data.get("test"):
            among = among.filter(test=test)
        stage = self.cleaned_data.get("stage")
        return stages.at(among, stage) if stage else among


class AnswerFile(forms.FileField):
    """Cleans to the file and its length in milliseconds, which a transcript does not have."""

    default_error_messages = {"empty": "This file is empty."}

    def clean(self, data: Any, initial: Any = None) -> Any:
        upload: TemporaryUploadedFile | None = super().clean(data)
        try:
            return upload and (upload, _length_ms(Path(upload.temporary_file_path())))
        except InputError as refusal:
            raise forms.ValidationError(str(refusal)) from None


def _length_ms(path: Path) -> int | None:
    if transcript.is_transcript(path):
        transcript.open_transcript(path).words()
        return None
    if (length_ms := probe(path).duration_ms) > LONGEST_UPLOAD_MINUTES * 60_000:
        raise InputError(f"An answer can last up to {LONGEST_UPLOAD_MINUTES} minutes. Trim it.")
    return length_ms


class UploadForm(EditForm, forms.Form):
    date = DateField(label="Day of the test", validators=[validate_past])

    def __init__(self, data: Mapping[str, Any] | None, files: Any, *, sitting: Sitting) -> None:
        super().__init__(data, files, initial={"date": sitting.date})
        self._answers = {f"answer_{each.position}": each for each in sitting.answers.all()}
        for name, answer in self._answers.items():
            if answer.takes_upload:
                label = f"{answer.position}. {answer.text}"
                self.fields[name] = AnswerFile(label=label, required=False)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"answer": answer, "field": self[name] if name in self.fields else None}
            for name, answer in self._answers.items()
        ]

    def usable_files(self) -> Iterator[tuple[Answer, TemporaryUploadedFile, int | None]]:
        """Even when another was refused, since a browser forgets which files were chosen."""
        for name, answer in self._answers.items():
            if given := self.cleaned_data.get(name):
                file, length_ms = given
                yield answer, file, length_ms


class DecisionForm(forms.Form):
    level = forms.ChoiceField(label="Your grade", error_messages={"required": "Choose a grade."})
    comment = forms.CharField(
        required=False,
        max_length=4000,
        widget=forms.Textarea(attrs={"rows": 3}),
        help_text="It is printed on the report. If you set the grade, say why.",
    )
    attempt = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Mapping[str, Any] | None, *, attempt: int, can_confirm: bool) -> None:
        super().__init__(data, initial={"attempt": attempt})
        self.fields["level"].choices = [  # type: ignore[attr-defined]
            ("", "Choose"),
            *[(CONFIRM, "Confirm the software's grade")] * can_confirm,
            *((str(level), f"Set level {level} ({cefr(level)})") for level in LEVELS),
            (NO_LEVEL, "No level can be given"),
        ]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors and data["level"] != CONFIRM and not data["comment"]:
            self.add_error("comment", "Say why you set this grade.")
        return data

    @property
    def decision(self) -> Decision:
        level = self.cleaned_data["level"]
        return Decision(
            is_confirmation=level == CONFIRM,
            level=int(level) if level.isdigit() else None,
            comment=self.cleaned_data["comment"],
        )


class AgreementForm(forms.Form):
    agrees = forms.BooleanField(
        label="I agree. If I am under 16, my parent or guardian agrees too.",
        error_messages={"required": "Tick the box to agree. If you do not, tell your teacher."},
    )
