from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import QuerySet

from ml.types import InputError
from webapp.accounts.models import Clinic, User
from webapp.core import mail
from webapp.core.forms import explained
from webapp.core.submissions.edits import EditForm
from webapp.core.terms import worded_lazy
from webapp.learners.models import Candidate, SpeakingTest
from webapp.learners.pasted_list import PastedLine, read_pasted
from webapp.learners.sections import STUTTERING_TIME_FACTOR
from webapp.patients.models import searchable

# A year group. Their links are made, and emailed, while the page waits.
MOST_AT_ONCE = 200
BY_LINK, BY_UPLOAD = "link", "upload"


def groups_of(clinic: Clinic) -> list[str]:
    named = clinic.candidates.exclude(group="").order_by("group")
    return list(named.values_list("group", flat=True).distinct())


def _as_known(group: str, clinic: Clinic) -> str:
    """So that "class 3b" joins "Class 3B"."""
    group = " ".join(group.split())
    return next((each for each in groups_of(clinic) if each.casefold() == group.casefold()), group)


def _group_field(*, required: bool) -> forms.CharField:
    return forms.CharField(
        required=required,
        max_length=100,
        help_text="Such as a class. A group can be set a test, and exported, together.",
        widget=forms.TextInput(attrs={"list": "groups", "autocomplete": "off"}),
    )


class CandidateForm(EditForm, forms.ModelForm):
    name = forms.CharField(
        label="Full name", max_length=200, widget=forms.TextInput(attrs={"autocomplete": "off"})
    )
    group = _group_field(required=False)

    class Meta:
        model = Candidate
        fields = ["name", "reference", "email", "group", "stutters"]
        labels = {"stutters": worded_lazy("This candidate stutters")}
        help_texts = {
            "reference": "Such as a student number.",
            "stutters": worded_lazy(
                f"They get {STUTTERING_TIME_FACTOR} times as long to answer, and their "
                "stutters are left out of the grade. Changing this grades their drafts again."
            ),
        }

    def clean_group(self) -> str:
        return _as_known(self.cleaned_data["group"], self.instance.clinic)


class GroupForm(forms.Form):
    group = _group_field(required=True)
    people = forms.CharField(
        label="Candidates, one a line",
        max_length=MOST_AT_ONCE * 500,
        widget=forms.Textarea(attrs={"rows": 10, "spellcheck": "false"}),
        help_text="Type their names, or paste columns from a spreadsheet: the full name first, "
        "then a student number, an email address or both.",
    )

    def __init__(self, *args: Any, clinic: Clinic) -> None:
        super().__init__(*args)
        self._clinic = clinic

    def clean_group(self) -> str:
        return _as_known(self.cleaned_data["group"], self._clinic)

    def clean_people(self) -> list[Candidate]:
        try:
            lines = read_pasted(self.cleaned_data["people"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        if not 0 < len(lines) <= MOST_AT_ONCE:
            raise forms.ValidationError(f"Give from 1 to {MOST_AT_ONCE} candidates at a time.")
        return [self._candidate(line) for line in lines]

    def _candidate(self, line: PastedLine) -> Candidate:
        details = {"name": line.name, "email": line.email, "reference": line.reference}
        form = CandidateForm(details, instance=Candidate(clinic=self._clinic))
        for field, errors in form.errors.items():
            raise forms.ValidationError(f"Line {line.number}, {field}: {errors[0]}")
        return form.instance


class CandidateFilter(forms.Form):
    q = forms.CharField(label="Name or reference", required=False, max_length=200)
    group = forms.ChoiceField(required=False)

    def __init__(self, *args: Any, clinic: Clinic) -> None:
        super().__init__(*args)
        choices = [("", "Any"), *((group, group) for group in groups_of(clinic))]
        self.fields["group"].choices = choices  # type: ignore[attr-defined]

    def candidates(self, among: QuerySet[Candidate]) -> QuerySet[Candidate]:
        if not self.is_valid():
            return among.none()
        for term in searchable(self.cleaned_data["q"]).replace(",", " ").split():
            among = among.filter(search_text__contains=term)
        group = self.cleaned_data["group"]
        return among.filter(group=group) if group else among


class _CandidateChoice(forms.ModelMultipleChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        detail = obj.reference or obj.email
        return f"{obj.name} ({detail})" if detail else obj.name


class _SetTestForm(forms.Form):
    test = forms.ModelChoiceField(SpeakingTest.objects.none(), empty_label=None)
    by_email = forms.BooleanField(label="Send the link by email too", required=False, initial=True)

    def _offer(self, clinic: Clinic, *, has_email: bool) -> None:
        ready = clinic.speaking_tests.exclude(questions=None)
        self.fields["test"].queryset = ready  # type: ignore[attr-defined]
        if not (has_email and mail.is_set_up()):
            del self.fields["by_email"]


class SetTestForm(_SetTestForm):
    field_order = ["test", "way", "by_email"]
    way = forms.ChoiceField(
        label="How will they answer?",
        choices=[
            (BY_LINK, explained("By a link", "In a browser, on any phone or computer")),
            (BY_UPLOAD, explained("I will upload the answers", "Recordings or transcripts")),
        ],
        initial=BY_LINK,
        widget=forms.RadioSelect,
    )

    def __init__(self, *args: Any, candidate: Candidate, by: User) -> None:
        super().__init__(*args)
        self._offer(by.clinic, has_email=bool(candidate.email))
        if not by.is_clinical:
            del self.fields["way"]


class SetGroupTestForm(_SetTestForm):
    candidates = _CandidateChoice(
        Candidate.objects.none(),
        widget=forms.CheckboxSelectMultiple,
        help_text="Anyone who has a link to this test already gets a new one in its place.",
        error_messages={"required": "Choose at least one candidate."},
    )

    def __init__(
        self, data: Mapping[str, Any] | None, *, among: QuerySet[Candidate], clinic: Clinic
    ) -> None:
        super().__init__(data, initial={"candidates": among[:MOST_AT_ONCE]})
        self._offer(clinic, has_email=among.exclude(email="").exists())
        self.fields["candidates"].queryset = among  # type: ignore[attr-defined]

    def clean_candidates(self) -> QuerySet[Candidate]:
        if len(chosen := self.cleaned_data["candidates"]) > MOST_AT_ONCE:
            raise forms.ValidationError(f"Choose up to {MOST_AT_ONCE} at a time.")
        return chosen
