"""What each clinician has heard of a sample."""

from collections.abc import Iterable

from django.db import transaction

from ml.counting.message import EventClass, counted_events, event_class
from ml.editing.edits import Verdict
from ml.listening.coverage import UNNOTICED_MS, Coverage, coverage_of, joined
from ml.types import Span
from webapp.accounts.models import User
from webapp.recordings.models import Sample
from webapp.review import editing
from webapp.review.models import Listening


def heard_by(sample: Sample, user: User) -> list[Span]:
    stored = sample.listenings.filter(by=user).values_list("spans", flat=True).first()
    return [Span(*pair) for pair in stored or ()]


@transaction.atomic
def record(sample: Sample, user: User, spans: Iterable[Span]) -> None:
    """Add to what they have heard. What is sent twice counts once."""
    editing.lock(sample)
    heard = joined([*heard_by(sample, user), *spans], UNNOTICED_MS)
    pairs = [[span.start_ms, span.end_ms] for span in heard]
    Listening.objects.update_or_create(sample=sample, by=user, defaults={"spans": pairs})


def coverage(revision: editing.Revision, user: User) -> Coverage:
    resolved, marks = revision.resolved, revision.transcript.marks
    analysis = resolved.analysis
    counted = {event for event, _ in counted_events(analysis)}
    undecided = [
        event.span
        for id_, event in zip(resolved.event_ids, analysis.events, strict=True)
        if event in counted and event_class(analysis, event) is EventClass.STUTTER_LIKE
        if id_ in marks and marks[id_].verdict is Verdict.OPEN
    ]
    return coverage_of(analysis, heard_by(revision.review.sample, user), undecided)
