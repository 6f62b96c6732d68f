"""A patient's ratings, scores, goals and charts up to a session's day, as a report holds them."""

from collections.abc import Iterator
from dataclasses import replace

from ml.report.content import Chart, Rating, Report
from ml.report.wording import day
from ml.terms import worded
from webapp.accounts.models import User
from webapp.charts import chart, series
from webapp.history.models import Goal, GoalStatus, Rater, Scale, Topic
from webapp.history.weeks import eve_of, week_ending
from webapp.patients.models import PatientSession
from webapp.therapy.goals import goals_of

# In the chart's own units, which makes its lettering about the size of the report's.
CHART_WIDTH = 700
WHOSE = {Rater.CLINICIAN: "The clinician’s", Rater.PARENT: "A parent’s", Rater.PATIENT: "Their own"}


def ratings(session: PatientSession) -> Iterator[Rating]:
    """Those of the week that the visit's page shows, and any of its own day."""
    week = week_ending(session.patient, eve_of(session.date))
    for row in week.rows:
        if not row.scale or row.mean is None:
            continue
        first, *others = (cell.date for cell in row.cells if cell)
        when = f"on {day(first)}"
        if others:
            when = f"in the week to {day(week.days[-1])}, averaged over {len(row.values)} days"
        yield _rating(row.rater, row.topic, row.scale, when, round(row.mean, 1))
    that_day = session.patient.daily_ratings.filter(date=session.date).exclude(scale="")
    for (rater, topic), each in {(each.rater, each.topic): each for each in that_day}.items():
        when = f"on {day(each.date)}"
        yield _rating(Rater(rater), Topic(topic), Scale(each.scale), when, each.value)


def scores(session: PatientSession) -> Iterator[Rating]:
    """The latest on each questionnaire."""
    so_far = session.patient.scores.filter(date__lte=session.date).select_related("questionnaire")
    for asked, score in {each.questionnaire: each for each in so_far}.items():
        scale = f"from {asked.range}, {asked.direction}"
        yield Rating(asked.name, f"on {day(score.date)}", score.value, scale)


def goals(session: PatientSession) -> Iterator[str]:
    for each in goals_of(session.patient, session.date):
        goal, rating = each.goal, each.latest
        progress = ["reached"] if goal.status == GoalStatus.REACHED else []
        if rating:
            progress.append(f"rated {rating.value} out of {Goal.STEPS[-1]} on {day(rating.date)}")
        if goal.status != GoalStatus.SET_ASIDE:
            yield f"{goal.text} ({'; '.join(progress)})" if progress else goal.text


def with_charts(report: Report, session: PatientSession, viewer: User | None) -> Report:
    """Only of what was measured on more than one day."""
    has_no_draft = all(sample.signature for sample in report.samples)
    history = series.of(
        session.patient, viewer=viewer, signed_only=has_no_draft, until=session.date
    )
    days = {
        "percent_ss": {each.date for each in history.points if each.percent_ss is not None}
        | {each.date for each in history.outside_counts},
        chart.RATING: {each.date for each in history.ratings},
    }
    notes = tuple(f"{n}. {day(each.date)}: {each.text}" for n, each in enumerate(history.notes, 1))
    # A clinician's notes on the chart are for colleagues, and the ratings' chart is for everyone.
    shown = {"percent_ss": history, chart.RATING: series.History([], history.ratings, [])}
    charts = (
        Chart(
            f"{chart.TITLES[measure]} over time",
            chart.draw(shown[measure], measure, width=CHART_WIDTH, on_page=True),
            is_of_ratings=measure == chart.RATING,
            notes=(worded("The lowest rating means no stuttering."),)
            if measure == chart.RATING
            else notes,
        )
        for measure, dates in days.items()
        if len(dates) > 1
    )
    return replace(report, charts=tuple(charts))


def _rating(rater: Rater, topic: Topic, scale: Scale, when: str, value: float) -> Rating:
    (lowest, highest), steps = topic.ends, scale.steps
    is_severity = topic is Topic.SEVERITY
    return Rating(
        f"{WHOSE[rater]} rating of {worded('stuttering') if is_severity else topic.label.lower()}",
        when,
        value,
        f"{steps[0]} is “{lowest}” and {steps[-1]} is “{highest}”",
        is_severity,
    )
