"""A clinic's programmes and questionnaires."""

import re
from typing import Any

from django import forms
from django.db.models import Q

from webapp.core.submissions.edits import EditForm
from webapp.core.terms import worded_lazy
from webapp.history.models import Questionnaire, Score
from webapp.history.weeks import DAYS
from webapp.patients.models import Programme
from webapp.therapy.models import Criteria

# A chart's axis has room for four digits.
LARGEST_SCORE = 9999
MOST_GAPS, LONGEST_GAP = 24, 52
CRITERIA_FIELDS = [
    "visits_running",
    "days_rated",
    "days_without_stuttering",
    "parent_highest",
    "clinician_highest",
    "weeks_between_visits",
]


class NamedForm(EditForm, forms.ModelForm):
    def clean_name(self) -> str:
        name, own = self.cleaned_data["name"], self.instance
        others = type(own).objects.filter(clinic=own.clinic).exclude(pk=own.pk)
        if name.casefold() in (each.name.casefold() for each in others):
            raise forms.ValidationError("The clinic has one of this name already.")
        return name


class GapsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[int]:
        parts = re.findall(r"[^,;\s]+", super().clean(value))
        is_sound = all(each.isdecimal() and 1 <= int(each) <= LONGEST_GAP for each in parts)
        if not (is_sound and 1 <= len(parts) <= MOST_GAPS):
            raise forms.ValidationError(
                f"Give up to {MOST_GAPS} numbers from 1 to {LONGEST_GAP}, with commas between."
            )
        return [int(each) for each in parts]


class ProgrammeForm(NamedForm):
    has_criteria = forms.BooleanField(
        label="It runs on daily severity ratings, as the Lidcombe Program does",
        required=False,
        help_text="Each session then shows whether the criteria for maintenance are met.",
    )
    visits_running = forms.IntegerField(
        label="Sessions running that must meet the targets", min_value=1, max_value=12
    )
    days_rated = forms.IntegerField(
        label="Days that the parent must have rated, of the seven before a session",
        min_value=1,
        max_value=DAYS,
    )
    days_without_stuttering = forms.IntegerField(
        label=worded_lazy("Days of those with no stuttering, at least"), min_value=0, max_value=DAYS
    )
    parent_highest = forms.IntegerField(
        label="The parent’s highest rating",
        help_text=worded_lazy(
            "Where 0 is no stuttering. On the scale of 1 to 10, one more is allowed."
        ),
        min_value=0,
        max_value=9,
    )
    clinician_highest = forms.IntegerField(
        label="The clinician’s highest rating", min_value=0, max_value=9
    )
    weeks_between_visits = GapsField(label="Weeks between maintenance sessions", max_length=200)

    class Meta:
        model = Programme
        fields = ["name"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        stored = Criteria.objects.filter(programme=self.instance.pk).first()
        self.initial["has_criteria"] = stored is not None
        self.initial.update({name: getattr(stored or Criteria(), name) for name in CRITERIA_FIELDS})

    @property
    def criteria_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in CRITERIA_FIELDS]

    def clean(self) -> dict[str, Any]:
        if not self.cleaned_data.get("has_criteria"):
            # These are out of sight then.
            for name in CRITERIA_FIELDS:
                self.errors.pop(name, None)
        return self.cleaned_data

    def save(self, commit: bool = True) -> Programme:
        programme, data = super().save(), self.cleaned_data
        if data["has_criteria"]:
            figures = {name: data[name] for name in CRITERIA_FIELDS}
            Criteria.objects.update_or_create(programme=programme, defaults=figures)
        else:
            Criteria.objects.filter(programme=programme).delete()
        return programme


class QuestionnaireForm(NamedForm):
    lowest = forms.FloatField(
        label="Lowest score", min_value=-LARGEST_SCORE, max_value=LARGEST_SCORE
    )
    highest = forms.FloatField(
        label="Highest score", min_value=-LARGEST_SCORE, max_value=LARGEST_SCORE
    )
    higher_is_better = forms.TypedChoiceField(
        label="Direction",
        choices=[(False, "Lower is better"), (True, "Higher is better")],
        coerce=lambda text: text == "True",
        widget=forms.RadioSelect,
        error_messages={"required": "Choose which way is better."},
    )

    class Meta:
        model = Questionnaire
        fields = ["name", "lowest", "highest", "higher_is_better", "is_retired"]
        labels = {"is_retired": "No longer used"}
        help_texts = {
            "name": "Hearken keeps its name and scores, and none of its questions.",
            "is_retired": "It takes no new scores. Those that it has still show.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance._state.adding:
            del self.fields["is_retired"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "lowest" in data and "highest" in data:
            outside = Q(value__lt=data["lowest"]) | Q(value__gt=data["highest"])
            if data["highest"] - data["lowest"] < 1:
                self.add_error("highest", "This must be at least 1 above the lowest score.")
            elif Score.everything.filter(outside, questionnaire=self.instance.pk).exists():
                self.add_error("highest", "Some of its scores lie outside this range.")
        return data
