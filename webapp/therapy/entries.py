"""The dated entries that people type into a record: their kinds, words and corrections."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django import forms
from django.db.models import QuerySet

from webapp.accounts.models import User
from webapp.core.formatting import day
from webapp.history.models import DailyRating, Goal, GoalRating, OutsideCount, Rater, Score, Topic
from webapp.history.weeks import row_label
from webapp.patients.models import Patient
from webapp.records import corrections
from webapp.records.deletable_types import KINDS
from webapp.therapy import entry_forms


@dataclass(frozen=True, slots=True)
class EntryKind:
    noun: str
    plural: str
    form: type[entry_forms.EntryForm]
    # What its words need.
    related: tuple[str, ...] = ()


# By their names in `records.deletable_types`.
ENTRY_KINDS = {
    "rating": EntryKind("rating", "Ratings", entry_forms.DailyRatingForm),
    "goal": EntryKind("goal", "Goals", entry_forms.GoalForm),
    "goal-rating": EntryKind(
        "goal’s rating", "Ratings of goals", entry_forms.GoalRatingForm, ("goal",)
    ),
    "score": EntryKind("score", "Scores", entry_forms.ScoreForm, ("questionnaire",)),
    "outside-count": EntryKind(
        "%SS counted elsewhere", "Counted elsewhere", entry_forms.OutsideCountForm
    ),
    "note": EntryKind("note on the charts", "Notes on the charts", entry_forms.NoteForm),
}


@dataclass(frozen=True, slots=True)
class EntryLine:
    entry: Any
    text: str
    remark: str = ""

    @property
    def author(self) -> str:
        by = self.entry.added_by
        return f"Entered by {by.name}" if by else "Sent from home"


def entries_of(patient: Patient, kind: str) -> QuerySet[Any]:
    """Latest first."""
    model: Any = KINDS[kind].model
    rows = model.objects.filter(**{KINDS[kind].lookup("pk"): patient.pk})
    related = rows.select_related("added_by", *ENTRY_KINDS[kind].related)
    return related.order_by("-date", "-created_at")


def line_of(entry: Any) -> EntryLine:
    match entry:
        case DailyRating():
            label = row_label(Rater(entry.rater), Topic(entry.topic))
            return EntryLine(entry, f"{label}: {entry.in_words}", entry.comment)
        case Score():
            return EntryLine(entry, f"{entry.questionnaire.name}: {entry.in_words}", entry.comment)
        case Goal():
            return EntryLine(entry, entry.text, entry.get_status_display())
        case GoalRating():
            return EntryLine(entry, f"{entry.goal.text}: {entry.in_words}")
        case OutsideCount():
            what = ", ".join(filter(None, [entry.get_task_display(), entry.place]))
            return EntryLine(entry, f"{what}: {entry.in_words}, counted elsewhere", entry.source)
    return EntryLine(entry, entry.text)


def correct(form: entry_forms.EntryForm, *, by: User) -> None:
    """Of a valid form. The record's account of changes keeps each figure that was replaced."""
    if changes := [_what_was(form[name]) for name in form.changed_data]:
        corrections.save_correction(form.instance, "; ".join(changes), by=by)


def _what_was(field: forms.BoundField) -> str:
    name, was = field.name.replace("percent_ss", "%SS"), field.initial
    if isinstance(field.field, forms.CharField | forms.ModelChoiceField):
        return f"the {name} was changed"
    if isinstance(was, date):
        was = day(was)
    return f"the {name} was {'not given' if was in (None, '') else str(was).replace('_', ' ')}"
