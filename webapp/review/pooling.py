"""What a session's samples of one task come to, for pages, charts, reports and the API alike."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar
from uuid import UUID

from ml.measures import Measures, pool
from ml.severity import Severity
from webapp.analysis.results import severity_of
from webapp.recordings.models import Task
from webapp.review.result import SampleResult, SampleTotals

Member = TypeVar("Member", bound=SampleTotals)


@dataclass(frozen=True)
class TaskPool(Generic[Member]):
    session_id: UUID
    task: Task
    members: list[Member]
    measures: Measures

    @property
    def is_signed(self) -> bool:
        return all(member.is_signed for member in self.members)

    @property
    def voices_confirmed(self) -> bool:
        return all(member.voices_confirmed for member in self.members)


def pool_by_task(results: Iterable[Member]) -> list[TaskPool[Member]]:
    """In the order of the tasks. A sample is pooled only with those counted under its rule."""
    groups = defaultdict(list)
    for each in results:
        groups[each.session_id, Task(each.task), each.measures.count_word_repetitions].append(each)
    pools = [
        TaskPool(session_id, task, members, _pooled([each.measures for each in members]))
        for (session_id, task, _), members in groups.items()
    ]
    return sorted(pools, key=lambda each: list(Task).index(each.task))


def pooled_severity(task_pool: TaskPool[SampleResult]) -> Severity:
    """A doubt about any one sample withholds the range."""
    members = task_pool.members
    if len(members) == 1:
        return members[0].severity
    signed = [each.sign_off for each in members if each.sign_off]
    speaker = members[0].sample.session
    return severity_of(
        task_pool.measures,
        # A correction to the record does not change what only signatures went into.
        max(signed, key=lambda each: each.signed_at) if task_pool.is_signed else speaker,
        [code for each in members for code in each.open_warning_codes],
        voices_confirmed=task_pool.voices_confirmed,
    )


def for_reporting(results: Sequence[Member], *, with_drafts: bool) -> list[Member]:
    """The signed samples if each of their sessions has one, and else all."""
    signed = [each for each in results if each.is_signed]
    analysed, has_signed = ({each.session_id for each in some} for some in (results, signed))
    return signed if analysed == has_signed and not with_drafts else list(results)


def _pooled(measures: list[Measures]) -> Measures:
    # Most pools in a long history are of one sample.
    return measures[0] if len(measures) == 1 else pool(measures)
