"""One session's samples by task, with those that have no result yet."""

from dataclasses import dataclass

from webapp.accounts.models import User
from webapp.analysis.results import Summary
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample, Task
from webapp.review.pooling import pool_by_task, pooled_severity
from webapp.review.result import SampleResult, result_of
from webapp.review.status import ReviewStatus, listed


@dataclass(frozen=True, slots=True)
class TaskGroup:
    label: str
    samples: list[Sample]
    results: list[SampleResult]
    pooled: Summary | None

    @property
    def is_signed(self) -> bool:
        return all(result.is_signed for result in self.results)

    @property
    def status_label(self) -> str:
        if self.is_signed:
            return "Signed"
        untouched = all(result.status == ReviewStatus.DRAFT for result in self.results)
        return "Unreviewed draft" if untouched else "Draft until all is signed"


def by_task(session: PatientSession, viewer: User) -> list[TaskGroup]:
    """A sample that has no result yet stands with the pool that it will join."""
    results = {sample: result_of(sample, viewer) for sample in listed(session.samples.all())}
    pools = {
        (each.task, each.measures.count_word_repetitions): each
        for each in pool_by_task(filter(None, results.values()))
    }
    members: dict[tuple[Task, bool], list[Sample]] = {
        (task, rule): [] for task in Task for rule in (False, True)
    }
    for sample, result in results.items():
        rule = (result.measures if result else viewer.clinic).count_word_repetitions
        members[Task(sample.task), rule].append(sample)
    groups = []
    for (task, rule), samples in members.items():
        if found := pools.get((task, rule)):
            summary = Summary(found.measures, pooled_severity(found))
            groups.append(TaskGroup(task.label, samples, found.members, summary))
        elif samples:
            groups.append(TaskGroup(task.label, samples, [], None))
    return groups
