from typing import Any

from django import forms

from ml.counting.voices import span_of
from ml.formats.named_speakers import NamedSpeaker
from ml.types import Span, Word
from webapp.core.formatting import clock
from webapp.core.forms import explained
from webapp.core.submissions.edits import EditForm
from webapp.core.terms import worded_lazy
from webapp.recordings.forms import OWN_PASSAGE, PASSAGES_BY_SLUG, TaskFields, place_field
from webapp.recordings.models import Sample
from webapp.records.forms import ReasonForm
from webapp.records.tasks import TaskChoice, state_of

# Enough to find a line by.
QUOTED_WORDS = 8


class TaskForm(TaskFields):
    def __init__(
        self,
        *args: Any,
        sample: Sample,
        label: str = "Task",
        with_passage: bool = True,
        is_blank: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.with_passage = with_passage
        self.fields["task"].label = label
        self.fields["task"].error_messages["required"] = "Choose the task."
        self.initial["task"] = None if is_blank else sample.task
        if sample.passage_text:
            known = (k for k, each in PASSAGES_BY_SLUG.items() if each.text == sample.passage_text)
            slug = self.initial["passage"] = next(known, OWN_PASSAGE)
            self.initial["passage_text"] = sample.passage_text * (slug == OWN_PASSAGE)

    @property
    def choice(self) -> TaskChoice:
        return TaskChoice(self.cleaned_data["task"], *self.chosen_passage)


class PlaceForm(EditForm, forms.ModelForm):
    place = place_field()

    class Meta:
        model = Sample
        fields = ["place"]


class _SeenForm(forms.Form):
    seen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, sample: Sample, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen"] = state_of(sample)


class CorrectionForm(_SeenForm, ReasonForm):
    pass


class SplitForm(_SeenForm):
    at_ms = forms.TypedChoiceField(
        label="The line that begins the second task",
        coerce=int,
        error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose one of these lines."),
    )

    def __init__(self, *args: Any, lines: dict[int, list[Word]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(at_ms, _quoted(line)) for at_ms, line in lines.items()]
        self.fields["at_ms"].choices = [("", "Choose a line"), *choices]  # type: ignore[attr-defined]


class SpeakerForm(forms.Form):
    code = forms.ChoiceField(
        label=worded_lazy("The patient’s speaker"),
        widget=forms.RadioSelect,
        error_messages={"required": "Choose a speaker."},
    )

    def __init__(self, *args: Any, speakers: list[NamedSpeaker], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["code"].choices = [  # type: ignore[attr-defined]
            (each.code, explained(f"{each.code} {each.name}".strip(), f"“{each.opening}”"))
            for each in speakers
        ]


def _quoted(line: list[Word]) -> str:
    words = " ".join(word.text for word in line[:QUOTED_WORDS])
    start_ms = (span_of(line) or Span(0, 0)).start_ms
    return f"{clock(start_ms)} {words}{'…' * (len(line) > QUOTED_WORDS)}"
