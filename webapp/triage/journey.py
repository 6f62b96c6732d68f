"""The order of a family's pages, and how far a link has come."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from webapp.patients import consent
from webapp.patients.models import Use
from webapp.portal import uploads
from webapp.portal.sound import Sound
from webapp.triage import activities, intake
from webapp.triage.models import FamilyLink, Purpose, ReferralSettings, Submission
from webapp.triage.questions import STEPS

# Even unbroken talk needs about this long to reach the syllables that a range needs.
SHORTEST_MS = 60_000
# Less sound than this is a few sentences, however long the recording ran.
LEAST_AUDIBLE_MS = 20_000


@dataclass(frozen=True)
class Journey:
    link: FamilyLink

    @cached_property
    def has_consent(self) -> bool:
        return Use.CARE in consent.agreed_uses(self.link.patient)

    @property
    def questions(self) -> list[str]:
        """Neither a decision nor a request for another sample skips them."""
        return list(STEPS) if self.link.purpose in (Purpose.REFERRAL, Purpose.MORE) else []

    @property
    def unanswered(self) -> list[str]:
        answered = self.link.referral.answered if self.link.referral else []
        return [step for step in self.questions if step not in answered]

    @property
    def guided(self) -> tuple[activities.Activity, ...]:
        """The tasks that follow one another. Other links let the family choose."""
        is_first = self.link.purpose == Purpose.REFERRAL
        return activities.guided(self.link.patient.age_months) if is_first else ()

    @cached_property
    def interrupted(self) -> set[str]:
        """The tasks whose recording has only partly arrived."""
        return set(uploads.interrupted(link=self.link).values_list("slot", flat=True))

    @property
    def kept(self) -> QuerySet[Submission]:
        return self.link.submissions.filter(sample__in=intake.kept_samples(self.link))

    @property
    def is_over(self) -> bool:
        return self.link.purpose == Purpose.MESSAGE or self.link.finished_at is not None

    @property
    def may_record(self) -> bool:
        return not self.is_over and self.has_consent and not self.unanswered

    @cached_property
    def pages(self) -> list[str]:
        link = self.link
        return [
            *(link.url("family_question", step) for step in self.questions),
            link.url("family_microphone"),
            *(link.url("family_record", activity.slug) for activity in self.guided),
            link.url("family_tasks"),
        ]

    def resume(self) -> str:
        """Where to go on from, for a link that is not over."""
        link = self.link
        if not self.has_consent:
            return link.url("family_consent")
        if self.unanswered:
            return link.url("family_question", self.unanswered[0])
        if link.purpose == Purpose.HOME:
            return link.url("family_home")
        return link.url("family_tasks" if link.uploads.exists() else "family_microphone")

    def after(self, page: str) -> str:
        return self.pages[self.pages.index(page) + 1] if page in self.pages[:-1] else self.pages[-1]

    def unsent_context(self) -> dict[str, object]:
        """For `triage/family/unsent.html`."""
        every = activities.every(self.link.patient.age_months)
        return {"every_activity": every, "interrupted": self.interrupted}

    def context(self, page: str = "") -> dict[str, object]:
        context: dict[str, object] = {
            "link": self.link,
            "referral_settings": ReferralSettings.of(self.link.clinic),
        }
        if self.guided and page in self.pages:
            place = self.pages.index(page)
            back = self.pages[place - 1] if place else ""
            context |= {"step_number": place + 1, "step_count": len(self.pages), "back": back}
        return context


def is_silent(submission: Submission) -> bool:
    return Sound(submission.duration_ms, submission.audible_ms).is_silent


def is_too_short(submissions: list[Submission]) -> bool:
    """Judged together, since a task's samples are pooled. No word or count comes into it."""
    heard = [each for each in submissions if not is_silent(each)]
    return (
        sum(each.duration_ms for each in heard) < SHORTEST_MS
        or sum(each.audible_ms for each in heard) < LEAST_AUDIBLE_MS
    )
