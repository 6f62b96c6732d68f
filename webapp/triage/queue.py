"""What is shown of a referral, in the queue and on its own page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Subquery

from ml.measures import Measures
from ml.severity import size_warning
from webapp.accounts.models import User
from webapp.core.formatting import day
from webapp.jobs.models import Status
from webapp.patients import consent
from webapp.patients.models import PatientSession, Use
from webapp.portal import links, uploads
from webapp.recordings.models import Sample
from webapp.review.pooling import pool_by_task
from webapp.review.result import SampleResult, result_of
from webapp.review.status import listed
from webapp.triage import factors
from webapp.triage.journey import is_silent
from webapp.triage.models import (
    Decision,
    FamilyLink,
    Priority,
    Purpose,
    Referral,
    Submission,
    Typical,
)


@dataclass(frozen=True, slots=True)
class TaskFigure:
    """One day's samples of one task, pooled."""

    task: str
    session: PatientSession
    measures: Measures
    is_signed: bool


@dataclass(frozen=True, slots=True)
class ReferralRow:
    referral: Referral
    samples: list[Sample]
    figures: list[TaskFigure]
    warnings: list[str]
    # What the family is in the middle of, if anything.
    progress: str

    @property
    def persistence_factors(self) -> list[str]:
        return factors.persistence_factors(self.referral)

    @property
    def urgent_flags(self) -> list[str]:
        return factors.urgent_flags(self.referral)

    @property
    def reason(self) -> str:
        """Why it stands where it does. It names no sign, so that a coordinator may read it."""
        referral = self.referral
        if referral.is_flagged:
            return "First, since the family reported an urgent sign"
        if referral.priority == Priority.URGENT:
            return "First, since a clinician marked it urgent"
        if referral.priority == Priority.RAISED:
            return "After the urgent ones, since a clinician raised it"
        if referral.has_late_answers:
            return "In order of waiting, since the family answered after the decision"
        if referral.decision == Decision.MONITOR and referral.recall_on:
            return f"In order of waiting, since its recall on {day(referral.recall_on)}"
        return "In order of waiting"


def rows(referrals: Sequence[Referral], viewer: User) -> list[ReferralRow]:
    """A fixed number of queries, however many referrals there are."""
    ids = [referral.pk for referral in referrals]
    samples = _samples(ids)
    states = _states(ids)
    result = []
    for referral in referrals:
        own, state = samples[referral.pk], states[referral.pk]
        results = {sample: result_of(sample, viewer) for sample in own}
        figures = _figures(list(filter(None, results.values())))
        warnings = [
            *(["Consent was withdrawn"] if state["agrees"] is False else []),
            *factors.doubts(referral),
            *(["A recording has only partly arrived"] if state["interrupted"] else []),
            *(["No recording"] if referral.received_at and not own else []),
            *(each for sample in own for each in _warnings(sample, results[sample])),
            *("Short sample" for figure in figures if size_warning(figure.measures)),
        ]
        progress = _progress(referral, state["pending"])
        result.append(ReferralRow(referral, own, figures, list(dict.fromkeys(warnings)), progress))
    return result


def _samples(ids: list[UUID]) -> dict[UUID, list[Sample]]:
    """All in the sessions that the family's recordings came into, but for another patient's."""
    sent = Submission.objects.filter(
        link__referral__in=ids, sample__session__patient=F("link__patient")
    )
    pairs = set(sent.values_list("link__referral", "sample__session"))
    samples = Sample.objects.filter(session__in=[session for _, session in pairs])
    found = defaultdict(list)
    for sample in listed(samples.select_related("submission")):
        for referral, session in pairs:
            if session == sample.session_id:
                found[referral].append(sample)
    return found


def _states(ids: list[UUID]) -> dict[UUID, dict]:
    pending = links.live(FamilyLink.objects.filter(referral=OuterRef("pk"), finished_at=None))
    states = Referral.objects.filter(pk__in=ids).values(
        "pk",
        agrees=consent.latest_answer(Use.CARE, OuterRef("patient")),
        interrupted=Exists(uploads.interrupted(link__familylink__referral=OuterRef("pk"))),
        pending=Subquery(pending.exclude(purpose=Purpose.MESSAGE).values("purpose")[:1]),
    )
    return {state["pk"]: dict(state) for state in states}


def _progress(referral: Referral, pending: str | None) -> str:
    if pending == Purpose.MORE:
        return "Asked for another sample"
    if pending:
        return "The family has not finished" if referral.answered else "Not begun"
    return "" if referral.received_at else "No link that works"


def _figures(results: list[SampleResult]) -> list[TaskFigure]:
    return [
        TaskFigure(pool.task.label, pool.members[0].sample.session, pool.measures, pool.is_signed)
        for pool in pool_by_task(results)
    ]


def _warnings(sample: Sample, result: SampleResult | None) -> Iterator[str]:
    if sample.job.status in (Status.FAILED, Status.CANCELLED):
        yield f"Analysis {sample.job.get_status_display().lower()}"
    elif result is None:
        yield "Still being analysed"
    if result and not result.voices_confirmed:
        yield "Voice not confirmed"
    # By their short names. The sample's page has them in full.
    for code in result.open_warning_codes if result else ():
        yield code.replace("_", " ").capitalize()
    submission: Submission | None = getattr(sample, "submission", None)
    if submission and is_silent(submission):
        yield "A recording seems silent"
    if submission and submission.typical in (Typical.LESS, Typical.MORE):
        yield submission.get_typical_display()
