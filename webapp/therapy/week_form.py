"""A week of ratings as rows of seven cells, to type in from paper or to put right."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.dateformat import format as format_date

from ml.terms import worded
from webapp.accounts.models import User
from webapp.core.forms import DateField, validate_past
from webapp.core.submissions.edits import EditForm
from webapp.history.models import DailyRating, Rater, Scale, Topic
from webapp.history.weeks import Row, row_label, week_of
from webapp.patients.models import Patient
from webapp.records import corrections, deletion
from webapp.therapy.entry_forms import CHOOSE_SCALE, SCALES, value_problem

HOME_RATERS = (Rater.PARENT, Rater.PATIENT)
# What was rated this lately gets a row even in a week when it was not.
LATELY = timedelta(weeks=5)
# From this age, a person is taken to rate their own speech until their record shows otherwise.
SELF_RATING_MONTHS = 12 * 12
MOVED = "The date was changed while you had this open. Check each day, and save again."

RowKey = tuple[Rater, Topic]


@dataclass(frozen=True, slots=True)
class InputRow:
    label: str
    topic: Topic
    cells: list[tuple[date, forms.BoundField]]
    # What is stored, by scale.
    stored: list[Row]


def usual_scale(patient: Patient) -> Scale | None:
    """That of the latest rating from home, or else the clinician's."""
    ratings = patient.daily_ratings.exclude(scale="").values_list("scale", flat=True)
    found = ratings.exclude(rater=Rater.CLINICIAN).last() or ratings.last()
    return Scale(found) if found else None


def usual_rater(patient: Patient) -> Rater:
    is_older = (patient.age_months or 0) >= SELF_RATING_MONTHS
    return Rater.PATIENT if is_older else Rater.PARENT


def cell_input(**attributes: str) -> forms.TextInput:
    return forms.TextInput({"inputmode": "numeric", "class": "cell", **attributes})


class WeekChoice(forms.Form):
    last = DateField(label="Week ending", validators=[validate_past])
    rater = forms.ChoiceField(label="Whose", choices=[(r.value, r.label) for r in HOME_RATERS])
    topic = forms.ChoiceField(label="What was rated", choices=Topic)
    scale = forms.ChoiceField(choices=SCALES, required=False)


class WeekForm(EditForm, forms.Form):
    """A stored rating keeps its own scale. A new one takes the scale that the page showed."""

    def __init__(
        self,
        data: QueryDict | None,
        *,
        patient: Patient,
        last: date,
        scale: str = "",
        with_row: RowKey | None = None,
    ) -> None:
        self.patient, self.last = patient, last
        known = scale or usual_scale(patient)
        self.asks_scale = not known
        shown = data.get("scale") if data is not None else known
        self.shown_scale = Scale(shown) if shown in Scale.values else None
        ratings = patient.daily_ratings.filter(date__range=(last - LATELY, last))
        self._lately = list(ratings.filter(rater__in=HOME_RATERS))
        self.week = week_of(self._lately, last)
        self._keys = self._row_keys(data, with_row)
        # Each cell's field, with the rating that it holds or would hold.
        self._ratings = dict(self._cells())
        self.base_fields = self.make_fields()  # type: ignore[misc]
        stored = {name: each.value for name, each in self._ratings.items()}
        super().__init__(data, initial=stored | self.other_values(), auto_id="visit_%s")
        self.fields["scale"].show_hidden_initial = False

    def make_fields(self) -> dict[str, forms.Field]:
        cells = {name: _cell_field(each) for name, each in self._ratings.items()}
        return {"scale": forms.ChoiceField(choices=SCALES, required=False), **cells}

    def other_values(self) -> dict[str, Any]:
        return {}

    @property
    def has_ratings_lately(self) -> bool:
        return bool(self._lately)

    @property
    def rows(self) -> list[InputRow]:
        return [
            InputRow(
                row_label(*key),
                key[1],
                [(day, self[_name(key, place)]) for place, day in enumerate(self.week.days)],
                [row for row in self.week.rows if (row.rater, row.topic) == key],
            )
            for key in self._keys
        ]

    @property
    def refused_cells(self) -> list[forms.BoundField]:
        return [cell for row in self.rows for _, cell in row.cells if cell.errors]

    def clean(self) -> dict[str, Any]:
        if self.data.get("last") != self.last.isoformat():
            raise forms.ValidationError(MOVED)
        born = self.patient.birth_date
        for name, rating, value in list(self._changes()):
            if value is None:
                continue
            if rating.topic != Topic.PRACTICE and not rating.scale:
                self.asks_scale = True
                self.errors["scale"] = self.error_class([CHOOSE_SCALE])
            elif born and rating.date < born:
                self.add_error(name, worded("This is before the patient's date of birth."))
            elif problem := value_problem(value, rating.topic, rating.scale):
                self.add_error(name, problem)
        return self.cleaned_data

    def save(self, *, by: User) -> None:
        """In the transaction that made the form, with the patient locked."""
        for _, rating, value in list(self._changes()):
            was = rating.value
            if value is None:
                # Or an earlier rating of the same day would show in the emptied cell.
                same = {"date": rating.date, "rater": rating.rater, "topic": rating.topic}
                for each in self.patient.daily_ratings.filter(**same):
                    deletion.delete(each, by=by)
            elif rating._state.adding:
                rating.value, rating.added_by = value, by
                rating.save()
            else:
                rating.value = value
                corrections.save_correction(rating, f"the value was {was}", by=by)

    def new_rating(self, day: date, rater: Rater, topic: Topic) -> DailyRating:
        scale = "" if topic is Topic.PRACTICE else self.shown_scale or ""
        return DailyRating(patient=self.patient, date=day, rater=rater, topic=topic, scale=scale)

    def _changes(self) -> Iterator[tuple[str, DailyRating, int | None]]:
        for name, rating in self._ratings.items():
            if name in self.data and self.cleaned_data.get(name, rating.value) != rating.value:
                yield name, rating, self.cleaned_data[name]

    def _row_keys(self, data: QueryDict | None, with_row: RowKey | None) -> list[RowKey]:
        every = [(rater, topic) for topic in Topic for rater in HOME_RATERS]
        if data is not None:
            # Just those that the page showed, whatever has come from home since.
            return [key for key in every if _name(key, 0) in data]
        wanted = {(each.rater, each.topic) for each in self._lately} | {with_row}
        usual = usual_rater(self.patient), Topic.SEVERITY
        return [key for key in every if key in wanted] or [usual]

    def _cells(self) -> Iterator[tuple[str, DailyRating]]:
        stored = {(each.rater, each.topic, each.date): each for each in self._lately}
        for key in self._keys:
            for place, day in enumerate(self.week.days):
                yield _name(key, place), stored.get((*key, day)) or self.new_rating(day, *key)


def _name(key: RowKey, place: int) -> str:
    return f"{key[0].value}_{key[1].value}_{place}"


def _cell_field(rating: DailyRating) -> forms.Field:
    label = row_label(Rater(rating.rater), Topic(rating.topic))
    label = f"{label}, {format_date(rating.date, 'D j M')}"
    if rating.topic == Topic.PRACTICE:
        return forms.TypedChoiceField(
            label=label,
            required=False,
            choices=[("", ""), (1, "Yes"), (0, "No")],
            coerce=int,
            empty_value=None,
            widget=forms.Select({"class": "cell", "aria-label": label}),
        )
    return forms.IntegerField(
        label=label, required=False, widget=cell_input(**{"aria-label": label})
    )
