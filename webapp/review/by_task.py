"""One session's samples by task, with what they come to when pooled."""

from collections import defaultdict
from dataclasses import dataclass

from ml.severity import OTHER_LANGUAGE
from webapp.accounts.models import User
from webapp.analysis.models import Draft
from webapp.analysis.results import Summary
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample, Task
from webapp.review.pooling import pooled
from webapp.review.standing import ReviewStatus, Standing, listed, standing_of


@dataclass(frozen=True, slots=True)
class TaskGroup:
    label: str
    samples: list[Sample]
    standings: list[Standing]
    pooled: Summary | None

    @property
    def is_signed(self) -> bool:
        return all(standing.is_signed for standing in self.standings)

    @property
    def status_label(self) -> str:
        if self.is_signed:
            return "Signed"
        untouched = all(standing.status == ReviewStatus.DRAFT for standing in self.standings)
        return "Unreviewed draft" if untouched else "Draft until all is signed"


def by_task(session: PatientSession, viewer: User) -> list[TaskGroup]:
    """A sample that was signed under another counting rule is pooled only with its like."""
    members = defaultdict(list)
    for sample in listed(session.samples.all()):
        standing = standing_of(sample, viewer)
        rule = (standing or viewer.clinic).count_word_repetitions
        members[list(Task).index(Task(sample.task)), rule].append((sample, standing))
    not_english = _in_another_language(session)
    groups = []
    for _, pairs in sorted(members.items()):
        samples = [sample for sample, _ in pairs]
        standings = [standing for _, standing in pairs if standing]
        other_language = any(sample.pk in not_english for sample in samples)
        summary = pooled(standings, session, other_language=other_language) if standings else None
        groups.append(TaskGroup(samples[0].get_task_display(), samples, standings, summary))
    return groups


def _in_another_language(session: PatientSession) -> set[object]:
    """The ids of the samples of which a draft has warned so."""
    drafts = Draft.objects.filter(sample__session=session)
    return {
        sample_id
        for sample_id, warnings in drafts.values_list("sample", "document__warnings")
        if any(warning["code"] == OTHER_LANGUAGE for warning in warnings)
    }
