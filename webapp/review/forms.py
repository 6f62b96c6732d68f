import json
from collections.abc import Set
from typing import Annotated, Any

from django import forms
from pydantic import Field, StrictInt, TypeAdapter

from ml.editing.edits import Edit
from ml.terms import worded
from ml.types import Kind, Span
from webapp.accounts.models import User
from webapp.analysis.kinds import KINDS
from webapp.recordings.models import Sample
from webapp.review import blindness, countersigning, ratings

# The page sends a long offline spell's edits in batches of half this.
MAX_EDITS_AT_ONCE = 400
MAX_BATCH_CHARACTERS = 1000 * MAX_EDITS_AT_ONCE
MAX_COMMENT = 5000
# Far more separate stretches than anyone plays in a sitting.
MAX_HEARD_SPANS = 10_000

_HEARD: TypeAdapter[list[tuple[int, int]]] = TypeAdapter(
    Annotated[list[tuple[StrictInt, StrictInt]], Field(max_length=MAX_HEARD_SPANS)]
)


class ExchangeForm(forms.Form):
    """What the desk sends: how much of the log it has, and any edits of its own."""

    after = forms.IntegerField(min_value=0, max_value=2**31 - 1, required=False)
    edits = forms.CharField(max_length=MAX_BATCH_CHARACTERS, required=False)

    def clean_edits(self) -> list[Edit]:
        try:
            edits = json.loads(self.cleaned_data["edits"] or "[]")
        except (ValueError, RecursionError) as error:
            raise forms.ValidationError("The edits are not JSON.") from error
        if not isinstance(edits, list) or len(edits) > MAX_EDITS_AT_ONCE:
            raise forms.ValidationError(f"Send a list of at most {MAX_EDITS_AT_ONCE} edits.")
        if not all(isinstance(edit, dict) and isinstance(edit.get("id"), str) for edit in edits):
            raise forms.ValidationError("Every edit needs an id.")
        return edits


class HeardForm(forms.Form):
    """The stretches that a page has played, as JSON pairs of milliseconds."""

    spans = forms.CharField(max_length=MAX_BATCH_CHARACTERS)

    def __init__(self, *args: Any, duration_ms: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._duration_ms = duration_ms

    def clean_spans(self) -> list[Span]:
        try:
            pairs = _HEARD.validate_json(self.cleaned_data["spans"])
        except ValueError as error:
            raise forms.ValidationError("Send a list of starts and ends.") from error
        spans = (Span(max(start, 0), min(end, self._duration_ms)) for start, end in pairs)
        return [span for span in spans if span.duration_ms > 0]


class VoiceForm(forms.Form):
    """The numbers of the patient's voices, with spaces between."""

    voice = forms.RegexField(r"^[0-9]{1,2}( [0-9]{1,2})*\Z")

    def clean_voice(self) -> list[int]:
        return [int(number) for number in self.cleaned_data["voice"].split()]


class SignOffForm(forms.Form):
    state = forms.CharField(widget=forms.HiddenInput)
    checked = forms.TypedMultipleChoiceField(
        label="I checked the whole sample for",
        help_text="No detector looked for these. Any that you leave unticked stays “not measured”.",
        coerce=Kind,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    amendment_reason = forms.CharField(
        label="Reason for the amendment",
        max_length=500,
        error_messages={"required": "Say why the signed version is being amended."},
    )
    counts_unchecked = forms.BooleanField(
        error_messages={"required": "Check them in the review, or tick this to count them."}
    )

    def __init__(
        self, *args: Any, unmeasured: Set[Kind], amends: bool, unchecked: int, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        checked = self.fields["checked"]
        assert isinstance(checked, forms.ChoiceField)
        checked.choices = [(kind, f"{KINDS[kind].name}s") for kind in Kind if kind in unmeasured]
        if not unmeasured:
            del self.fields["checked"]
        if not amends:
            del self.fields["amendment_reason"]
        them = worded("this stutter") if unchecked == 1 else worded(f"these {unchecked} stutters")
        self.fields["counts_unchecked"].label = f"Yes, count {them} unchecked"
        if not unchecked:
            del self.fields["counts_unchecked"]


class SupervisionForm(forms.Form):
    """Goes inside any form that signs. `review/parts/countersign.html` shows it.

    A student gives `supervisor`. Anyone else gives `countersigns`, for `countersigning.settle`.
    """

    supervisor = forms.ModelChoiceField(
        User.objects.none(),
        empty_label=None,
        error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose a supervisor."),
    )
    countersigns = forms.CharField(required=False)

    def __init__(
        self, data: Any, *, subject: countersigning.Subject, user: User, state: str
    ) -> None:
        super().__init__(data)
        self.user, self.request = user, countersigning.latest(subject)
        self.has_changed_since = bool(self.request and self.request.state != state)
        self.hindrance = countersigning.hindrance(user, self.request)
        if not user.is_student:
            del self.fields["supervisor"]
            return
        del self.fields["countersigns"]
        field = self.fields["supervisor"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = countersigning.supervisors_for(user)
        field.initial = self.request and self.request.supervisor_id

    @property
    def is_countersigning(self) -> bool:
        return bool(self.request and countersigning.may_answer(self.user, self.request))

    @property
    def students_values(self) -> dict[str, Any]:
        """To fill the form with. One person's word that they checked is not another's."""
        values = dict(self.request.values) if self.request else {}
        if self.request and self.request.student_id != self.user.pk:
            values.pop("checked", None)
        return values

    @property
    def kinds_checked(self) -> list[str]:
        checked = self.request.values.get("checked", ()) if self.request else ()
        return [f"{KINDS[Kind(kind)].name.lower()}s" for kind in checked]


class SendBackForm(forms.Form):
    comment = forms.CharField(
        label="What should they change?",
        help_text="It is in no report.",
        widget=forms.Textarea(attrs={"rows": 5}),
        max_length=MAX_COMMENT,
        error_messages={"required": "Say what the student should change."},
    )


class RaterForm(forms.Form):
    rater = forms.ChoiceField(label="Second clinician")

    def __init__(self, *args: Any, sample: Sample, asker: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.raters = {str(each.pk): each for each in ratings.possible_raters(sample)}
        seen = blindness.openers(sample) | {asker.pk} if self.raters else set()
        field = self.fields["rater"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [
            (key, f"{each.name} (has opened it, so not blind)" if each.pk in seen else each.name)
            for key, each in sorted(self.raters.items(), key=lambda pair: pair[1].pk in seen)
        ]

    def clean_rater(self) -> User:
        return self.raters[self.cleaned_data["rater"]]
