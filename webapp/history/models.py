from django.db import models

from ml.measures import wilson_interval
from webapp.accounts.models import Clinic, User
from webapp.core.deletion import Deletable
from webapp.core.models import Record
from webapp.core.terms import worded_lazy
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Place, Task


class TapCount(Deletable):
    """Syllables counted live, with no recording. Its id is the browser's, so it is saved once."""

    HIDDEN_BY = ("deleted_at", "session__deleted_at", "session__patient__deleted_at")

    session = models.ForeignKey(PatientSession, models.CASCADE, related_name="tap_counts")
    task = models.CharField(max_length=16, choices=Task)
    syllables = models.PositiveIntegerField()
    stuttered_syllables = models.PositiveIntegerField()
    duration_ms = models.PositiveIntegerField()
    # The rule that the counter showed while the clinician tapped.
    count_word_repetitions = models.BooleanField()
    counted_by = models.ForeignKey(User, models.PROTECT, related_name="tap_counts")

    class Meta:
        ordering = ["created_at"]

    def get_absolute_url(self) -> str:
        return f"{self.session.get_absolute_url()}#tap-counts"

    @property
    def percent_ss(self) -> float:
        return 100 * self.stuttered_syllables / self.syllables

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.stuttered_syllables, self.syllables)


class Rater(models.TextChoices):
    CLINICIAN = "clinician"
    PARENT = "parent"
    PATIENT = "patient", worded_lazy("Patient")


class Scale(models.TextChoices):
    """Each starts at no stuttering, so one number means different things on each."""

    FROM_ZERO = "0-9", "0 to 9"
    ZERO_TO_TEN = "0-10", "0 to 10"
    FROM_ONE = "1-10", "1 to 10"

    @property
    def steps(self) -> range:
        low, high = map(int, self.value.split("-"))
        return range(low, high + 1)


class Topic(models.TextChoices):
    SEVERITY = "severity"
    EASE = "ease", "Ease of speaking"
    CONFIDENCE = "confidence"
    AVOIDANCE = "avoidance"
    # Has no scale: 1 is done, and 0 is not.
    PRACTICE = "practice", "Practice done"

    @property
    def ends(self) -> tuple[str, str]:
        """What the lowest and the highest value mean."""
        return TOPIC_ENDS[self]

    @property
    def higher_is_better(self) -> bool:
        return self not in (Topic.SEVERITY, Topic.AVOIDANCE)


TOPIC_ENDS = {
    Topic.SEVERITY: (worded_lazy("no stuttering"), worded_lazy("extremely severe stuttering")),
    Topic.EASE: ("very hard work", "completely easy"),
    Topic.CONFIDENCE: ("not at all confident", "completely confident"),
    Topic.AVOIDANCE: ("avoided nothing", "avoided all the time"),
    Topic.PRACTICE: ("not done", "done"),
}


class DailyRating(Deletable):
    """One person's rating of one topic for one day."""

    HIDDEN_BY = ("deleted_at", "patient__deleted_at", "session__deleted_at")
    DATED_BY_SESSION = True
    # What a student judged, and not what they typed in for a family.
    STUDENTS_OWN = models.Q(rater=Rater.CLINICIAN, added_by__is_student=True)

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="daily_ratings")
    # The visit at which it was given, if any. It has that visit's date, and goes where it goes.
    session = models.ForeignKey(
        PatientSession, models.CASCADE, null=True, related_name="daily_ratings"
    )
    date = models.DateField()
    rater = models.CharField(max_length=16, choices=Rater)
    topic = models.CharField(max_length=16, choices=Topic, default=Topic.SEVERITY.value)
    # Empty for practice.
    scale = models.CharField(max_length=8, choices=Scale, blank=True)
    value = models.PositiveSmallIntegerField()
    comment = models.CharField(max_length=200, blank=True)
    # Nobody, for a rating that was sent from home.
    added_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["date", "created_at"]
        indexes = [models.Index(fields=["patient", "date"], name="ratings_by_day")]

    @property
    def steps_above_lowest(self) -> int:
        return self.value - Scale(self.scale).steps[0]

    @property
    def in_words(self) -> str:
        if self.topic == Topic.PRACTICE:
            return Topic.PRACTICE.ends[self.value]
        return f"{self.value} on a scale of {self.get_scale_display()}"


class Questionnaire(Record):
    """A questionnaire or scale that a clinic has named. Hearken holds scores, and no items."""

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="questionnaires")
    name = models.CharField(max_length=80)
    lowest = models.FloatField()
    highest = models.FloatField()
    higher_is_better = models.BooleanField()
    # It takes no new score, and its old ones still show.
    is_retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def range(self) -> str:
        return f"{self.lowest:g} to {self.highest:g}"

    @property
    def direction(self) -> str:
        return "higher is better" if self.higher_is_better else "lower is better"


class Score(Deletable):
    HIDDEN_BY = ("deleted_at", "patient__deleted_at")

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="scores")
    questionnaire = models.ForeignKey(Questionnaire, models.PROTECT, related_name="scores")
    date = models.DateField()
    value = models.FloatField()
    comment = models.CharField(max_length=200, blank=True)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["date", "created_at"]

    @property
    def figure(self) -> str:
        return f"{self.value:g}"

    @property
    def in_words(self) -> str:
        return f"{self.figure} ({self.questionnaire.range}, {self.questionnaire.direction})"


class GoalStatus(models.TextChoices):
    OPEN = "open", "Working on it"
    REACHED = "reached"
    SET_ASIDE = "set_aside", "Set aside"


class Goal(Deletable):
    HIDDEN_BY = ("deleted_at", "patient__deleted_at")
    STEPS = range(11)
    ENDS = ("not started", "fully reached")

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="goals")
    # The day that it was set.
    date = models.DateField()
    text = models.CharField(max_length=200)
    status = models.CharField(max_length=16, choices=GoalStatus, default=GoalStatus.OPEN.value)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["date", "created_at"]


class GoalRating(Deletable):
    """How near a goal is, on `Goal.STEPS`."""

    HIDDEN_BY = (
        "deleted_at",
        "goal__deleted_at",
        "goal__patient__deleted_at",
        "session__deleted_at",
    )
    DATED_BY_SESSION = True

    goal = models.ForeignKey(Goal, models.CASCADE, related_name="ratings")
    # As for a `DailyRating`.
    session = models.ForeignKey(
        PatientSession, models.CASCADE, null=True, related_name="goal_ratings"
    )
    date = models.DateField()
    value = models.PositiveSmallIntegerField()
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["date", "created_at"]

    @property
    def patient(self) -> Patient:
        return self.goal.patient

    @property
    def in_words(self) -> str:
        return f"{self.value} of {Goal.STEPS[-1]}"


class OutsideCount(Deletable):
    """A %SS that was counted elsewhere and typed in. It is never pooled or joined with others."""

    HIDDEN_BY = ("deleted_at", "patient__deleted_at")

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="outside_counts")
    date = models.DateField()
    task = models.CharField(max_length=16, choices=Task)
    place = models.CharField(max_length=16, choices=Place, blank=True)
    percent_ss = models.FloatField()
    syllables = models.PositiveIntegerField(null=True, blank=True)
    # Who counted it, or where it was written down.
    source = models.CharField(max_length=200, blank=True)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["date", "created_at"]

    @property
    def in_words(self) -> str:
        size = f" of {self.syllables:,} syllables" if self.syllables else ""
        return f"{self.percent_ss:.1f} %SS{size}"


class ChartNote(Deletable):
    """A day to mark on the charts, such as the start of therapy."""

    HIDDEN_BY = ("deleted_at", "patient__deleted_at")

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="chart_notes")
    date = models.DateField()
    text = models.CharField(max_length=120)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["date", "created_at"]
