from datetime import date, timedelta
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.types import Analysis, Word
from tests.clinic import (
    make_draft,
    make_patient,
    make_session,
    make_tap_count,
    reject_event,
    sign,
    signed_in,
    speech,
)
from tests.web.pages import text_of
from webapp.charts import chart, plot, series
from webapp.review import ratings


@pytest.fixture
def patient(team):
    return make_patient(team)


@pytest.fixture
def visit(team, patient):
    return lambda month: make_session(team, patient, date=date(2024, month, 1))


def parts(svg, name):
    return ElementTree.fromstring(svg).findall(f".//*[@class='{name}']")


def titles(svg):
    return [mark[0].text for mark in parts(svg, "mark")]


def rate(client, patient, **fields):
    fields = {"date": "2024-01-01", "rater": "parent", "scale": "0-9", "value": 3, **fields}
    return client.post(reverse("add_rating", args=[patient.pk]), fields | {"topic": "severity"})


def test_a_point_pools_one_sessions_samples_of_one_task(patient, visit):
    session = visit(1)
    sign(make_draft(session, speech(50, repeated=10)))
    make_draft(session, speech(150, repeated=2))
    reading = make_draft(session, speech(300, repeated=9), task="reading")
    pooled, single = series.of(patient).points
    assert (pooled.percent_ss, pooled.is_signed) == (6.0, False)
    assert (pooled.url, single.url) == (session.get_absolute_url(), reading.get_absolute_url())
    assert single.interval == pytest.approx((1.6, 5.6), abs=0.05)


def test_signed_marks_are_filled_and_drafts_are_hollow(patient, visit):
    sign(make_draft(visit(1), speech(100, repeated=8)))
    make_draft(visit(2), speech(100, repeated=4))
    svg = chart.draw(series.of(patient))
    assert titles(svg) == [
        "Conversation, 1 Jan 2024: 8.0, signed",
        "Conversation, 1 Feb 2024: 4.0, draft",
    ]
    assert [mark[1].get("fill") == plot.PAPER for mark in parts(svg, "mark")] == [False, True]
    assert len(parts(svg, "interval")) == 2


def test_a_report_can_chart_what_was_signed_up_to_a_day(patient, visit):
    session = visit(1)
    sign(make_draft(session, speech(100, repeated=8)))
    make_draft(session, speech(100))
    sign(make_draft(visit(3), speech(100)))
    history = series.of(patient, signed_only=True, until=date(2024, 2, 1))
    assert [(point.percent_ss, point.is_signed) for point in history.points] == [(8.0, True)]


def test_no_line_joins_different_rules_tasks_or_methods(team, patient, visit):
    sign(make_draft(visit(1), speech(100, repeated=8)))
    make_draft(visit(2), speech(100), task="reading")
    make_tap_count(visit(3), 100, 5)
    team.clinic.count_word_repetitions = False
    team.clinic.save()
    make_draft(visit(4), speech(100, repeated=8, blocks=1))
    svg = chart.draw(series.of(patient))
    assert (len(parts(svg, "mark")), len(parts(svg, "join"))) == (4, 0)
    assert "Conversation, word repetitions not counted, 1 Apr 2024: 1.0, draft" in titles(svg)
    make_draft(visit(5), speech(100))
    assert len(parts(chart.draw(series.of(patient)), "join")) == 1


def test_what_was_not_measured_is_not_drawn_and_a_true_zero_is(patient, visit, as_clinician):
    make_draft(visit(1), Analysis((Word("untimed"),), ()))
    make_draft(visit(2), Analysis((), ()))
    make_tap_count(visit(3), 100, 5)
    history = series.of(patient)
    assert chart.draw(history, "syllables_per_minute") == ""
    assert titles(chart.draw(history, "weighted_sld")) == ["Conversation, 1 Jan 2024: 0.0, draft"]
    page = text_of(as_clinician.get(patient.get_absolute_url()))
    assert "Syllables a minute over time" not in as_clinician.get(patient.get_absolute_url()).text
    assert "Tap count 5.0 2.2 to 11.2 100 not measured not measured" in page


def test_ratings_keep_their_scale_and_scales_are_never_joined(patient, as_clinician):
    rate(as_clinician, patient, value=0)
    rate(as_clinician, patient, date="2024-01-02", scale="1-10", value=10)
    svg = chart.draw(series.of(patient), "rating")
    assert titles(svg) == ["Parent, 0 to 9, 1 Jan 2024: 0", "Parent, 1 to 10, 2 Jan 2024: 10"]
    assert not parts(svg, "join")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"value": 10}, "from 0 to 9"),
        ({"value": -1}, "from 0 to 9"),
        ({"value": 0, "scale": "1-10"}, "from 1 to 10"),
        ({"scale": ""}, "Choose the scale"),
        ({"date": "2019-01-01"}, "date of birth"),
    ],
)
def test_a_rating_that_cannot_be_right_is_refused(patient, as_clinician, fields, cause):
    assert cause in text_of(rate(as_clinician, patient, **fields))
    assert not patient.daily_ratings.exists()


def test_a_note_marks_the_chart_and_stays_text(patient, visit, as_clinician):
    make_draft(visit(1), speech(100))
    note = {"date": "2024-02-01", "text": "Began <b>therapy</b> & \x08more"}
    as_clinician.post(reverse("add_chart_note", args=[patient.pk]), note)
    written = ElementTree.fromstring(chart.draw(series.of(patient))).itertext()
    assert "1. 1 Feb 2024: Began <b>therapy</b> & more" in written
    assert "Began &lt;b&gt;therapy" in as_clinician.get(patient.get_absolute_url()).text


def test_a_blind_rater_sees_no_colleagues_figure_in_any_history(team, patient, visit):
    sample = make_draft(visit(1), speech(10, repeated=5), seconds=1)
    make_draft(visit(2), speech(10))
    reject_event(sample)
    ratings.ask(sign(sample), team.admin)
    pages = [patient.get_absolute_url(), sample.session.get_absolute_url(), "/sessions/"]
    for address in [*pages, reverse("compare", args=[patient.pk])]:
        assert "36.4" in text_of(signed_in(team.clinician).get(address))
        assert "36.4" not in text_of(signed_in(team.admin).get(address))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 9000), st.floats(0, 900)), min_size=1, max_size=8),
    st.sampled_from([300, 570, 720]),
)
def test_every_mark_lies_within_the_axes(figures, width):
    points = [
        SimpleNamespace(date=date(2000, 1, 1) + timedelta(days), value=value)
        for days, value in sorted(figures)
    ]
    marks = [plot.Mark(point.date, point.value, plot.Fill.SOLID, "") for point in points]
    line = plot.Line("", plot.INK, plot.Shape.CIRCLE, marks)
    days = [point.date for point in points]
    svg = plot.plot("", [line], [], days=days, flags=[], footnotes=[], span=(0, 5), width=width)
    for mark in parts(svg, "mark"):
        x, y = map(
            float, mark[1].get("transform").removeprefix("translate(").removesuffix(")").split()
        )
        assert plot.LEFT < x < width
        assert plot.TOP <= y <= plot.TOP + plot.HEIGHT
