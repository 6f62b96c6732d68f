"""What some of a session's samples come to, for its page, its reports and the API alike."""

from collections.abc import Sequence
from typing import Protocol

from ml.measures import Measures, pool
from ml.severity import assess
from webapp.analysis.results import Summary
from webapp.patients.models import PatientSession


class Counted(Protocol):
    @property
    def measures(self) -> Measures: ...

    @property
    def voices_confirmed(self) -> bool: ...


def pooled(samples: Sequence[Counted], session: PatientSession, *, other_language: bool) -> Summary:
    """They must have been counted under one rule. A doubt about any one withholds the range."""
    measures = pool([sample.measures for sample in samples])
    severity = assess(
        measures,
        age_months=session.age_months,
        languages=session.patient.languages,
        voices_confirmed=all(sample.voices_confirmed for sample in samples),
        other_language=other_language,
    )
    return Summary(measures, severity)
