"""A visit as a SOAP note, to paste into a patient's notes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from webapp.accounts.models import User
from webapp.charts.series import Method, Point, points_of
from webapp.core.formatting import day, interval
from webapp.history.weeks import Row, Week
from webapp.patients.models import Patient, PatientSession
from webapp.review.result import totals_of
from webapp.therapy.comments import comments_in
from webapp.therapy.visits import Visit, visit_at

STUDENTS = "DRAFT: a student’s note, not countersigned."
SYNTHETIC = "SYNTHETIC DEMO: not a real person."


@dataclass(frozen=True, slots=True)
class Note:
    heading: str
    subjective: list[str] = field(default_factory=list)
    objective: list[str] = field(default_factory=list)
    assessment: list[str] = field(default_factory=list)
    plan: list[str] = field(default_factory=list)

    @property
    def parts(self) -> list[str]:
        named = {"S": self.subjective, "O": self.objective, "A": self.assessment, "P": self.plan}
        return [f"{letter}: " + "\n".join(lines) for letter, lines in named.items() if lines]

    @property
    def text(self) -> str:
        return "\n\n".join([self.heading, *self.parts])


def around_visit(session: PatientSession, visit: Visit | None = None) -> Note:
    """All but the counts of its samples and taps. Give `visit` if it is already at hand."""
    heading = f"{session.patient.name}, {day(session.date)}, with {session.clinician_name}."
    notes = [session.notes] if session.notes else []
    visit = visit or visit_at(session)
    if visit is None:
        return Note(heading, assessment=notes)
    return Note(
        heading,
        [*_week(visit.week, session.patient), *_goals(visit)],
        [*_measured(visit)],
        [*_check(visit), *notes],
        [*_plan(visit)],
    )


def of_visit(session: PatientSession, viewer: User, visit: Visit | None = None) -> Note:
    note = around_visit(session, visit)
    alone = PatientSession.objects.filter(pk=session.pk)
    counts = map(_count, points_of(alone, totals_of(session.samples.all(), viewer)))
    is_students = viewer.is_student or bool(session.clinician and session.clinician.is_student)
    marks = [STUDENTS] * is_students + [SYNTHETIC] * session.patient.is_demo
    return replace(
        note, heading="\n".join([*marks, note.heading]), objective=[*note.objective, *counts]
    )


def _count(point: Point) -> str:
    what = ", ".join(filter(None, [point.task.label, point.place]))
    if point.percent_ss is None:
        return f"{what}: %SS not measured."
    if point.method is Method.TAP:
        basis = "Tap count, with no recording"
    else:
        basis = "Signed" if point.is_signed else "DRAFT, not signed by a clinician"
    rule = "" if point.count_word_repetitions else " Word repetitions not counted."
    voice = "" if point.voices_confirmed else " Voice not confirmed."
    return (
        f"{what}: {point.percent_ss:.1f} %SS of {point.syllables:,} syllables "
        f"(95% interval {interval(point.interval)}). {basis}.{rule}{voice}"
    )


def _week(week: Week, patient: Patient) -> Iterator[str]:
    for row in week.rows:
        yield f"{row.label}, {day(week.days[0])} to {day(week.days[-1])}: {_figures(row)}."
    raters = {(each.date, each.comment): each.get_rater_display() for each in week.commented}
    for when, words in comments_in(week, patient):
        rater = raters.get((when, words))
        whose = f"{rater}’s comment" if rater else "Comment from home"
        yield f"{whose}, {day(when)}: “{words}”"


def _figures(row: Row) -> str:
    if row.scale is None:
        return row.summary
    values = ", ".join(str(cell.value) if cell else "–" for cell in row.cells)
    return f"{values}; {row.summary} (scale {row.scale.label})"


def _goals(visit: Visit) -> Iterator[str]:
    for each in visit.goals:
        if each.latest and each.latest.date == visit.session.date:
            before = [f", from {r.value} on {day(r.date)}" for r in each.ratings[-2:-1]]
            yield f"Goal “{each.goal.text}”: {each.latest.in_words}{''.join(before)}."


def _measured(visit: Visit) -> Iterator[str]:
    if visit.clinicians_rating:
        yield f"Clinician’s severity rating: {visit.clinicians_rating.in_words}."
    for score in visit.scores:
        yield f"{score.questionnaire.name}: {score.in_words}."


def _check(visit: Visit) -> Iterator[str]:
    if check := visit.check:
        yield f"{check.criteria.programme.name}. {check.summary}"
        for each in check.visits:
            if each.date == visit.session.date and each.shortfalls:
                yield f"Targets not met at this session: {'; '.join(each.shortfalls)}."


def _plan(visit: Visit) -> Iterator[str]:
    patient = visit.session.patient
    if visit.is_latest and patient.status:
        yield f"Status: {patient.get_status_display().lower()}."
    if visit.next_due:
        yield f"Next due {day(visit.next_due)}."
