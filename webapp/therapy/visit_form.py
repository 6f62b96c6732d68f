"""All that a clinician notes at a visit, saved in one step."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django import forms
from django.http import QueryDict
from django.urls import reverse

from webapp.accounts.models import User
from webapp.core.forms import DateField
from webapp.history.models import DailyRating, Goal, GoalRating, Rater, Scale, Topic
from webapp.history.weeks import eve_of
from webapp.patients import care
from webapp.patients.care_forms import check_may_set, validate_due
from webapp.patients.forms import notes_field
from webapp.patients.models import CareStatus, Patient, PatientSession
from webapp.records import corrections, deletion
from webapp.therapy.entry_forms import goal_rating_field
from webapp.therapy.visits import Visit
from webapp.therapy.week_form import WeekForm, cell_input

USUAL_GAPS = (1, 2, 4)


@dataclass(frozen=True, slots=True)
class GoalInput:
    goal: Goal
    field: forms.BoundField
    before: GoalRating | None


class VisitForm(WeekForm):
    def __init__(self, data: QueryDict | None, *, visit: Visit, user: User) -> None:
        self.visit, self.session, self._user = visit, visit.session, user
        self.has_plan = visit.is_latest or "due_on" in (data or ())
        today = self.session.date
        self._goals = {
            f"goal_{each.goal.pk}": each
            for each in visit.goals
            if each.is_open
            or (each.latest and each.latest.date == today)
            or f"goal_{each.goal.pk}" in (data or ())
        }
        self._rated_goals = {
            name: each.latest
            for name, each in self._goals.items()
            if each.latest and each.latest.date == today
        }
        super().__init__(data, patient=self.session.patient, last=eve_of(today))

    def make_fields(self) -> dict[str, forms.Field]:
        fields = super().make_fields()
        fields["clinicians_rating"] = forms.IntegerField(
            label="Your severity rating at this session", required=False, widget=cell_input()
        )
        for name, each in self._goals.items():
            fields[name] = goal_rating_field(
                label=each.goal.text, required=False, widget=cell_input()
            )
        fields["notes"] = notes_field()
        if self.has_plan:
            unset = [] if self.patient.status else [("", "Not set")]
            fields["status"] = forms.ChoiceField(
                choices=[*unset, *CareStatus.choices], required=False
            )
            fields["due_on"] = DateField(
                label="Next due", required=False, validators=[validate_due]
            )
        return fields

    def other_values(self) -> dict[str, Any]:
        return {
            **{name: each.value for name, each in self._rated_goals.items()},
            "notes": self.session.notes,
            "status": self.patient.status,
            "due_on": self.patient.due_on,
        }

    @property
    def clinicians_scale(self) -> Scale | None:
        stored = self.visit.clinicians_rating
        return Scale(stored.scale) if stored else self.shown_scale

    @property
    def can_score(self) -> bool:
        return self._user.clinic.questionnaires.filter(is_retired=False).exists()

    @property
    def next_page(self) -> str:
        """A goal or a score is added on its own page, which leads back to the visit."""
        if (then := self.data.get("then")) in ("add_goal", "add_score"):
            return f"{reverse(then, args=[self.patient.pk])}?visit={self.session.pk}"
        return self.session.get_absolute_url()

    @property
    def goal_inputs(self) -> list[GoalInput]:
        inputs = []
        for name, each in self._goals.items():
            earlier = [rating for rating in each.ratings if rating.date < self.session.date]
            inputs.append(GoalInput(each.goal, self[name], earlier[-1] if earlier else None))
        return inputs

    @property
    def gaps(self) -> list[tuple[int, date]]:
        """Weeks to offer until the next visit, each with its date."""
        check, weeks = self.visit.check, set(USUAL_GAPS)
        if check and check.maintenance:
            weeks |= {each.weeks_after for each in check.maintenance.planned[:2]}
        return [(each, self.session.date + timedelta(weeks=each)) for each in sorted(weeks)]

    def clean_status(self) -> str:
        if (status := self.cleaned_data["status"]) != self.patient.status:
            check_may_set(status, self._user)
        return status

    def clean_due_on(self) -> date | None:
        due = self.cleaned_data["due_on"]
        if due and due != self.patient.due_on and due <= self.session.date:
            raise forms.ValidationError("Give a date after this session.")
        return due

    def save(self, *, by: User) -> None:
        super().save(by=by)
        sent = {name: value for name, value in self.cleaned_data.items() if name in self.data}
        for name in self._goals.keys() & sent.keys():
            self._rate_goal(name, sent[name], by)
        if "notes" in sent:
            PatientSession.objects.filter(pk=self.session.pk).update(notes=sent["notes"])
        if "due_on" in sent:
            Patient.objects.filter(pk=self.patient.pk).update(due_on=sent["due_on"])
        if status := sent.get("status"):
            care.set_status(self.patient, status, by=by)

    def _cells(self) -> Iterator[tuple[str, DailyRating]]:
        yield from super()._cells()
        new = self.new_rating(self.session.date, Rater.CLINICIAN, Topic.SEVERITY)
        new.session = self.session
        yield "clinicians_rating", self.visit.clinicians_rating or new

    def _rate_goal(self, name: str, value: int | None, by: User) -> None:
        rating, session = self._rated_goals.get(name), self.session
        if rating is None:
            if value is not None:
                goal = self._goals[name].goal
                goal.ratings.create(session=session, date=session.date, value=value, added_by=by)
        elif value is None:
            deletion.delete(rating, by=by)
        elif value != rating.value:
            was, rating.value = rating.value, value
            corrections.save_correction(rating, f"the value was {was}", by=by)
