"""What a home link asks its holder."""

from datetime import date
from typing import Any

from django import forms

from webapp.core.forms import explained
from webapp.core.terms import worded_lazy
from webapp.history.models import Rater, Scale, Topic
from webapp.portal import codes
from webapp.triage.models import FamilyLink

# To a parent, and to someone who rates their own speech.
QUESTIONS = {
    Topic.SEVERITY: (
        worded_lazy("How much did your child stutter, over the whole day?"),
        worded_lazy("How much did you stutter, over the whole day?"),
    ),
    Topic.EASE: ("How easy was talking for your child?", "How easy was talking for you?"),
    Topic.CONFIDENCE: (
        "How confident did your child seem when talking?",
        "How confident did you feel when talking?",
    ),
    Topic.AVOIDANCE: (
        "How much did your child avoid words or talking?",
        "How much did you avoid words or talking?",
    ),
    Topic.PRACTICE: ("Did you practise together?", "Did you practise?"),
}


class RatingForm(forms.Form):
    """Has a field for each topic that the link asks about. Any of them may be left out."""

    # A date and not "today", so that a page left open past midnight means what it says.
    date = forms.TypedChoiceField(
        label="Which day?",
        coerce=date.fromisoformat,
        widget=forms.RadioSelect,
        error_messages={"invalid_choice": "That day has passed. Choose one of these."},
    )
    comment = forms.CharField(
        label="Comment (optional)",
        required=False,
        max_length=200,
        help_text="Up to 200 characters. Someone at the clinic reads it, though not at once.",
        widget=forms.Textarea(attrs={"rows": 3}),
    )

    def __init__(self, *args: Any, link: FamilyLink, days: list[Any], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.setdefault("date", days[0].isoformat())
        names = dict(zip(days, ("Today", "Yesterday"), strict=False))
        self.fields["date"].choices = [  # type: ignore[attr-defined]
            (day.isoformat(), explained(names.get(day, f"{day:%A}"), f"{day.day} {day:%B}"))
            for day in days
        ]
        self.topics, self._scale = link.asked, link.scale
        for topic in self.topics:
            self.fields[topic.value] = _question(topic, link)
        self.order_fields(["date", *self.topics])

    @property
    def values(self) -> dict[Topic, int]:
        given = {topic: self.cleaned_data.get(topic) for topic in self.topics}
        return {topic: value for topic, value in given.items() if value is not None}

    def clean_comment(self) -> str:
        return " ".join(self.cleaned_data["comment"].split())

    def clean(self) -> None:
        if self.values and self.data.get("scale", self._scale) != self._scale:
            raise forms.ValidationError(
                "Your clinic has just changed the scale. Check your answers, and send them again."
            )
        if not (self.errors or self.values or self.cleaned_data["comment"]):
            self.add_error(self.topics[0], "Choose an answer, or write a comment.")


def _question(topic: Topic, link: FamilyLink) -> forms.TypedChoiceField:
    steps, (low, high) = Scale(link.scale).steps, topic.ends
    is_scaled = topic is not Topic.PRACTICE
    return forms.TypedChoiceField(
        label=QUESTIONS[topic][link.rater == Rater.PATIENT],
        choices=[(step, str(step)) for step in steps] if is_scaled else [(1, "Yes"), (0, "No")],
        help_text=f"{steps[0]} is “{low}”, and {steps[-1]} is “{high}”." if is_scaled else "",
        coerce=int,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )


class CodeForm(forms.Form):
    code = forms.CharField(
        label="Your code",
        max_length=40,
        help_text=f"The {codes.DIGITS} digits that your clinician gave you.",
        widget=forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "off"}),
        error_messages={"required": "Enter your code."},
    )

    def clean_code(self) -> str:
        digits = "".join(str(int(c)) for c in self.cleaned_data["code"] if c.isdecimal())
        if len(digits) != codes.DIGITS:
            raise forms.ValidationError(f"The code has {codes.DIGITS} digits.")
        return digits
