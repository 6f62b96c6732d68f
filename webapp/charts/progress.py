"""What a patient's page shows of their history."""

from dataclasses import dataclass

from django.utils.safestring import mark_safe

from webapp.accounts.models import User
from webapp.charts import chart, series, table
from webapp.patients.models import Patient
from webapp.recordings.models import Task

# A chart is drawn at both widths, so that its text is never scaled down to fit a phone.
WIDTHS = (570, 300)


@dataclass(frozen=True, slots=True)
class Figure:
    title: str
    # SVGs, in which `plot` has escaped all text.
    wide: str
    narrow: str


@dataclass(frozen=True, slots=True)
class Progress:
    history: series.History
    figures: list[Figure]
    tasks: list[Task]
    task: str
    can_compare: bool

    @property
    def table_rows(self) -> str:
        return table.rows_of(self.history.points, self.history.outside_counts)


def progress_of(patient: Patient, viewer: User, task: str) -> Progress:
    whole = series.of(patient, viewer=viewer, with_ratings=False)
    task = task if task in whole.tasks else ""
    history = whole.only(task) if task else whole
    drawn = {
        title: chart.draw_at(WIDTHS, history, measure, on_page=True)
        for measure, title in chart.TITLES.items()
        if measure != chart.RATING
    }
    figures = [Figure(title, *map(mark_safe, svgs)) for title, svgs in drawn.items() if svgs[0]]
    sessions = {point.session.pk for point in whole.points}
    return Progress(history, figures, whole.tasks, task, can_compare=len(sessions) > 1)
