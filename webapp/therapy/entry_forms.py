"""The forms that add or correct one dated entry. An import checks its rows with them too."""

from typing import Any

from django import forms
from django.db.models import Q

from webapp.core.forms import DateField, validate_past
from webapp.core.submissions.edits import EditForm
from webapp.core.terms import worded_lazy
from webapp.history.forms import MAX_TAPS
from webapp.history.models import (
    ChartNote,
    DailyRating,
    Goal,
    GoalRating,
    OutsideCount,
    Questionnaire,
    Rater,
    Scale,
    Score,
    Topic,
)
from webapp.patients.forms import DatedForm
from webapp.recordings.forms import place_field
from webapp.recordings.models import Task

CHOOSE_SCALE = "Choose the scale that the rating was given on."
SCALES = [("", "Choose a scale"), *Scale.choices]


def value_problem(value: int, topic: str, scale: str) -> str:
    if topic == Topic.PRACTICE:
        return "" if value in (0, 1) else "For practice, give 1 for done or 0 for not done."
    is_on_scale = value in Scale(scale).steps
    return "" if is_on_scale else f"On this scale, give a number from {Scale(scale).label}."


def goal_rating_field(**options: Any) -> forms.IntegerField:
    problem = f"Give a whole number from {Goal.STEPS[0]} to {Goal.STEPS[-1]}."
    return forms.IntegerField(
        min_value=Goal.STEPS[0],
        max_value=Goal.STEPS[-1],
        error_messages=dict.fromkeys(["min_value", "max_value", "invalid"], problem),
        **options,
    )


class EntryForm(EditForm, DatedForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if getattr(self.instance, "session_id", None):
            # It is the visit's own, and changes with the visit's date.
            for name in {"date", "rater", "topic"} & set(self.fields):
                del self.fields[name]


class DailyRatingForm(EntryForm):
    rater = forms.ChoiceField(label="Whose rating", choices=Rater, widget=forms.RadioSelect)
    topic = forms.ChoiceField(label="What was rated", choices=Topic)
    scale = forms.ChoiceField(choices=SCALES, required=False)
    value = forms.IntegerField(
        label="Rating",
        help_text=worded_lazy(
            "A scale starts at none: no stuttering, ease, confidence or avoidance. "
            "For practice, 1 is done and 0 is not."
        ),
    )

    class Meta:
        model = DailyRating
        fields = ["date", "rater", "topic", "scale", "value", "comment"]
        labels = {"comment": "Comment (optional)"}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        topic = data.get("topic", self.instance.topic)
        if topic == Topic.PRACTICE:
            data["scale"] = ""
        elif not data.get("scale"):
            self.add_error("scale", CHOOSE_SCALE)
            return data
        if "value" in data and (problem := value_problem(data["value"], topic, data["scale"])):
            self.add_error("value", problem)
        return data


class QuestionnaireChoice(forms.ModelChoiceField):
    def label_from_instance(self, questionnaire: Any) -> str:
        return f"{questionnaire.name} ({questionnaire.range})"


class ScoreForm(EntryForm):
    questionnaire = QuestionnaireChoice(
        Questionnaire.objects.none(), label="Questionnaire or scale", empty_label="Choose one"
    )

    class Meta:
        model = Score
        fields = ["date", "questionnaire", "value", "comment"]
        labels = {"value": "Score", "comment": "Comment (optional)"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        offered = Q(is_retired=False) | Q(pk=self.instance.questionnaire_id)
        own = self.instance.patient.clinic.questionnaires
        self.fields["questionnaire"].queryset = own.filter(offered)  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        chosen = data.get("questionnaire")
        if chosen and "value" in data and not chosen.lowest <= data["value"] <= chosen.highest:
            self.add_error("value", f"{chosen.name} runs from {chosen.range}.")
        return data


class GoalForm(EntryForm):
    date = DateField(label="Set on", validators=[validate_past])

    class Meta:
        model = Goal
        fields = ["text", "date", "status"]
        labels = {"text": "Goal"}
        help_texts = {"text": "In their own words, such as “Order for myself in a café”."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance._state.adding:
            del self.fields["status"]

    def clean_date(self) -> Any:
        day = super().clean_date()
        if GoalRating.objects.filter(goal=self.instance.pk, date__lt=day).exists():
            raise forms.ValidationError("The goal has a rating from before this date.")
        return day


class GoalRatingForm(EntryForm):
    value = goal_rating_field(
        label="Rating", help_text=f"0 is {Goal.ENDS[0]}, and 10 is {Goal.ENDS[1]}."
    )

    class Meta:
        model = GoalRating
        fields = ["date", "value"]

    def clean_date(self) -> Any:
        day = super().clean_date()
        if day < self.instance.goal.date:
            raise forms.ValidationError("This is before the goal was set.")
        return day


class OutsideCountForm(EntryForm):
    date = DateField(validators=[validate_past], help_text="The day the speech was sampled.")
    task = forms.ChoiceField(choices=Task, widget=forms.RadioSelect)
    place = place_field()
    percent_ss = forms.FloatField(label="%SS", min_value=0, max_value=100)
    syllables = forms.IntegerField(
        label="Syllables counted (optional)", required=False, min_value=1, max_value=MAX_TAPS
    )

    class Meta:
        model = OutsideCount
        fields = ["date", "task", "place", "percent_ss", "syllables", "source"]
        labels = {"source": "Who counted it, or where it is written (optional)"}


class NoteForm(EntryForm):
    class Meta:
        model = ChartNote
        fields = ["date", "text"]
        labels = {"text": "What happened"}
        help_texts = {"text": "Such as “Therapy began”. It also appears on a report’s chart."}
