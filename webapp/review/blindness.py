"""Who can still be called blind to a signed sample. The audit trail knows who has opened it."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Q

from webapp.accounts.models import User
from webapp.audit.models import AuditEntry
from webapp.audit.rules import Action, by_url_name
from webapp.recordings.models import Sample
from webapp.review.models import Blindness, LoggedEdit

# These give its sound, or its words with no marks.
WITHOUT_RESULT = ("sample_peaks", "second_rating")
# A signature's own line is written just after it.
_SIGNING = timedelta(minutes=5)


def blindness_of(rater: User, sample: Sample) -> Blindness:
    if rater.pk in makers(sample) | openers(sample):
        return Blindness.HAD_SEEN
    trail = AuditEntry.objects.filter(clinic=rater.clinic_id)
    oldest = trail.order_by("at").values_list("at", flat=True).first()
    signed = sample.sign_offs.values_list("created_at", flat=True).last()
    is_cut_short = oldest and signed and oldest > signed + _SIGNING
    return Blindness.UNKNOWN if is_cut_short else Blindness.BLIND


def makers(sample: Sample) -> set[UUID]:
    """Those who added, edited, sent or signed it."""
    edits = LoggedEdit.objects.filter(review__sample=sample, review__rater=None).order_by()
    return {
        *filter(None, [sample.added_by_id]),
        *edits.values_list("by", flat=True).distinct(),
        *sample.sign_offs.values_list("signed_by", flat=True),
        *sample.countersign_requests.values_list("student", flat=True),
    }


def openers(sample: Sample) -> set[UUID | None]:
    """Those who have opened the sample or its session, or taken any file about its patient.

    The draft counts too, since most of its marks are in the result. So does a report of another
    session, whose chart has this one's figure.
    """
    harmless = [by_url_name()[name].what for name in WITHOUT_RESULT]
    viewed = Q(action=Action.VIEWED, record_id__in=[sample.pk, sample.session_id])
    exported = Q(action=Action.EXPORTED) & (
        Q(person_id=sample.session.patient_id) | Q(record_id=sample.pk)
    )
    lines = AuditEntry.objects.filter(viewed | exported, at__gte=sample.created_at)
    return set(lines.exclude(what__in=harmless).order_by().values_list("by", flat=True).distinct())
