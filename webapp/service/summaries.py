"""Outcomes, summed up by programme or by clinician."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from django.db.models import QuerySet

from webapp.patients.models import Patient
from webapp.service.outcomes import Measure, Outcome


@dataclass(frozen=True, slots=True)
class Summary:
    name: str
    count: int
    first: float
    latest: float
    change: float
    lower: int
    same: int
    higher: int


@dataclass(frozen=True, slots=True)
class MeasureTable:
    measure: Measure
    rows: list[Summary]
    whole: Summary


def tables(outcomes: list[Outcome], patients: QuerySet[Patient], by: str) -> list[MeasureTable]:
    """`by` is "programme" or "clinician"."""
    rows = patients.order_by().values_list("pk", f"{by}__name", by)
    # With its id, since two clinicians may have one name.
    group_of = {pk: (key is None, name or f"No {by}", str(key)) for pk, name, key in rows}
    found = []
    for measure, alike in groupby(outcomes, key=lambda each: each.measure):
        groups, every = defaultdict(list), [each for each in alike if each.patient_id in group_of]
        for each in every:
            groups[group_of[each.patient_id]].append(each)
        if every:
            summaries = [_summary(group[1], groups[group]) for group in sorted(groups)]
            found.append(MeasureTable(measure, summaries, _summary("All", every)))
    return found


def _summary(name: str, outcomes: list[Outcome]) -> Summary:
    changes = [each.change for each in outcomes]
    return Summary(
        name,
        len(outcomes),
        median(each.first for each in outcomes),
        median(each.latest for each in outcomes),
        median(changes),
        lower=sum(change < 0 for change in changes),
        same=changes.count(0),
        higher=sum(change > 0 for change in changes),
    )
