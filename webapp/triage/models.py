import secrets
from uuid import UUID

from django.db import models
from django.urls import reverse
from django.utils import timezone

from webapp.accounts.models import Clinic, User
from webapp.core.models import Record
from webapp.core.terms import worded_lazy
from webapp.history.models import Rater, Scale, Topic
from webapp.patients.models import Patient
from webapp.portal.models import Link, Upload, bytes_of
from webapp.recordings.models import Sample

GIB = 2**30
# About five minutes of a phone's video. A link from the clinic takes more.
PUBLIC_FILE_BYTES = 500 * 2**20
PUBLIC_LINK_BYTES = 3 * PUBLIC_FILE_BYTES


def new_page_code() -> str:
    return secrets.token_hex(6)


class ReferralSettings(Record):
    """A clinic's settings for referrals."""

    clinic = models.OneToOneField(Clinic, models.CASCADE, related_name="+")
    is_public = models.BooleanField(default=False)
    page_code = models.CharField(max_length=32, unique=True, default=new_page_code)
    public_gib = models.PositiveIntegerField(default=20)
    contact = models.CharField(max_length=200, blank=True)
    next_steps = models.TextField(blank=True)

    class Meta:
        db_table = "triage_desk"

    @classmethod
    def of(cls, clinic: Clinic) -> "ReferralSettings":
        return cls.objects.get_or_create(clinic=clinic)[0]

    def get_absolute_url(self) -> str:
        return reverse("public_referral", args=[self.page_code])

    def public_bytes(self) -> int:
        """What strangers have stored. A referral's files stop counting once it is accepted."""
        strangers = FamilyLink.objects.filter(
            clinic=self.clinic_id, is_public=True, patient__is_provisional=True
        )
        return bytes_of(Upload.objects.filter(link__in=strangers.values("pk")))


class YesNo(models.TextChoices):
    YES = "yes"
    NO = "no"
    UNSURE = "unsure", "Not sure"


class Speaker(models.TextChoices):
    CHILD = "child", "My child, or a child I look after"
    SELF = "self", "Me"
    OTHER = "other", "Another adult, who has agreed to this"


class Sex(models.TextChoices):
    MALE = "male"
    FEMALE = "female"
    UNSAID = "unsaid", "Other, or prefer not to say"


class Onset(models.TextChoices):
    EARLY = "early", "3½ or younger"
    LATER = "later", "Older than 3½, and under 13"
    AFTER_CHILDHOOD = "after_childhood", "13 or older"
    UNSURE = "unsure", "Not sure"


class Course(models.TextChoices):
    RECENT = "recent", "Less than 6 months"
    IMPROVING = "improving", "6 months or more, and it is easing"
    PERSISTING = "persisting", "6 months or more, and it is the same or growing"
    UNSURE = "unsure", "Not sure"


class Degree(models.TextChoices):
    NONE = "none", "Not at all"
    LITTLE = "little", "A little"
    QUITE = "quite", "Quite a lot"
    VERY = "very", "Very much"


class Priority(models.IntegerChoices):
    """The queue's bands, first to last."""

    URGENT = 0
    RAISED = 1
    USUAL = 2


class Decision(models.TextChoices):
    SOON = "soon", "Assess soon"
    ROUTINE = "routine", "Routine assessment"
    MONITOR = "monitor", "Monitor"
    NO_ACTION = "no_action", "No further action"


ACCEPTING = (Decision.SOON, Decision.ROUTINE)


def _answer(name: str, choices: type[models.TextChoices] = YesNo) -> models.CharField:
    """Blank until the family has answered."""
    return models.CharField(name, max_length=16, choices=choices, blank=True)


class Referral(Record):
    """Name, birth date, languages and samples are its patient's, provisional until accepted."""

    HANDED_ON = {"assignee": models.Q(decision="") | models.Q(waiting_since__isnull=False)}
    KEPT_WHILE = staticmethod(lambda: models.Q(waiting_since__isnull=False))

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="referrals")
    is_public = models.BooleanField(default=False)

    # The steps of the questionnaire that are done.
    answered = models.JSONField(default=list)
    speaker = _answer("who is speaking", Speaker)
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40, blank=True)
    sex = _answer("sex", Sex)
    onset = _answer("age at onset", Onset)
    was_sudden = _answer("sudden onset")
    course = _answer("time since onset", Course)
    family_history = _answer("family history")
    weaker_skills = _answer("weaker speech or language skills")
    neurological_signs = _answer("neurological signs")
    serious_distress = _answer("serious distress")
    concern = _answer("concern", Degree)
    impact = _answer("impact", Degree)
    remarks = models.TextField(blank=True)
    # Derived from the answers, so that the database can order the queue.
    is_flagged = models.BooleanField(default=False)

    # When the questions were all answered, or an urgent flag was raised.
    received_at = models.DateTimeField(null=True, blank=True)
    # It is in the queue from this time on, which for one being monitored is the recall date.
    waiting_since = models.DateTimeField(null=True, blank=True, db_index=True)
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.USUAL)
    assignee = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    decision = models.CharField(max_length=16, choices=Decision, blank=True)
    decided_at = models.DateTimeField(null=True, blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    recall_on = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["-created_at"]

    def get_absolute_url(self) -> str:
        return reverse("referral", args=[self.pk])

    @property
    def is_waiting(self) -> bool:
        return self.waiting_since is not None and self.waiting_since <= timezone.now()

    @property
    def is_open(self) -> bool:
        return not self.decision or self.is_waiting

    @property
    def has_late_answers(self) -> bool:
        """It was accepted, and then the family said something that nobody has yet weighed."""
        return self.decision in ACCEPTING and self.is_waiting

    @property
    def is_urgent(self) -> bool:
        return self.is_flagged or self.priority == Priority.URGENT


class ReferralEvent(Record):
    """One line of a referral's history: what was done, and what was written with it."""

    referral = models.ForeignKey(Referral, models.CASCADE, related_name="entries")
    # Nobody, for what the family did.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    what = models.CharField(max_length=200)
    text = models.TextField(blank=True)

    class Meta:
        db_table = "triage_entry"
        ordering = ["created_at"]


class Purpose(models.TextChoices):
    REFERRAL = "referral", "Questions and recordings"
    MORE = "more", "Another sample"
    MESSAGE = "message", "A message"
    HOME = "home", "Home samples and ratings"


class FamilyLink(Link):
    HANDED_ON = {"clinician": models.Q()}

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="family_links")
    referral = models.ForeignKey(Referral, models.CASCADE, null=True, related_name="links")
    purpose = models.CharField(max_length=16, choices=Purpose)
    # Made by a stranger on the public page.
    is_public = models.BooleanField(default=False)
    # What the clinic wrote to the family.
    note = models.TextField(blank=True)
    # Whose inbox it sends to, while the patient has no clinician.
    clinician = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # Blank unless it collects daily ratings.
    scale = models.CharField(max_length=8, choices=Scale, blank=True)
    rater = models.CharField(max_length=16, choices=Rater, blank=True)
    # What it asks about each day, as values of `Topic`.
    topics = models.JSONField(default=list)
    # These show only where its code was typed.
    shares_goals = models.BooleanField(default=False)
    shares_progress = models.BooleanField(default=False)
    # When somebody last looked into why its ratings had stopped.
    followed_up_on = models.DateField(null=True)
    # When the family pressed Finish, or first read the message.
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-created_at"]

    def get_absolute_url(self) -> str:
        return self.url("family")

    def url(self, name: str, *arguments: object) -> str:
        return reverse(name, args=[self.token, *arguments])

    @property
    def asked(self) -> list[Topic]:
        return [topic for topic in Topic if topic in self.topics]

    @property
    def has_history(self) -> bool:
        """Whether there is anything for a code to open."""
        return bool(self.topics) or self.shares_goals or self.shares_progress

    @property
    def series_id(self) -> UUID:
        """The first link of the referral, or the patient's first for home."""
        series = FamilyLink.objects.filter(patient=self.patient_id, referral=self.referral_id)
        return series.earliest("created_at").pk

    @property
    def file_bytes(self) -> int:
        return PUBLIC_FILE_BYTES if self.is_public else self.FILE_BYTES

    def room_bytes(self) -> int:
        if not self.is_public:
            return super().room_bytes()
        settings = ReferralSettings.of(self.clinic)
        own = PUBLIC_LINK_BYTES - bytes_of(self.uploads.all())
        return min(own, settings.public_gib * GIB - settings.public_bytes())


class AlertKind(models.TextChoices):
    COMMENT = "comment", "Comment from home"
    REMARKS = "remarks", "Written with a referral"
    RISE = "rise", "Sharp rise"


class Alert(Record):
    """Something from a family that a person must read. Other words are another alert."""

    KEPT_WHILE = staticmethod(lambda: models.Q(read_at=None))

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="alerts")
    kind = models.CharField(max_length=16, choices=AlertKind)
    # What it came by. A comment from an earlier version has neither.
    link = models.ForeignKey(FamilyLink, models.CASCADE, null=True, related_name="alerts")
    referral = models.ForeignKey(Referral, models.CASCADE, null=True, related_name="alerts")
    # The day that it is about.
    date = models.DateField()
    text = models.TextField()
    # The rating that a rise reached.
    value = models.PositiveSmallIntegerField(null=True)
    read_at = models.DateTimeField(null=True)
    read_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-created_at"]
        indexes = [
            models.Index(fields=["kind"], condition=models.Q(read_at=None), name="unread_alerts")
        ]

    def get_absolute_url(self) -> str:
        is_referred = self.patient.is_provisional and self.referral_id
        return (
            reverse("referral", args=[self.referral_id])
            if is_referred
            else self.patient.get_absolute_url()
        )


class Typical(models.TextChoices):
    USUAL = "usual", "About the same as usual"
    LESS = "less", worded_lazy("Less stuttering than usual")
    MORE = "more", worded_lazy("More stuttering than usual")
    UNSURE = "unsure", "Not sure"


class Submission(Record):
    """How a sample came from home. It has its upload's id, and so has the sample."""

    sample = models.OneToOneField(Sample, models.CASCADE, related_name="submission")
    link = models.ForeignKey(FamilyLink, models.CASCADE, related_name="submissions")
    activity = models.CharField(max_length=16)
    duration_ms = models.PositiveIntegerField()
    audible_ms = models.PositiveIntegerField()
    typical = _answer("typical", Typical)

    class Meta:
        ordering = ["created_at"]
