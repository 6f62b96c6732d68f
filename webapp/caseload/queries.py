"""The list of sessions, in a fixed number of queries whatever its length."""

from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from webapp.caseload.forms import SessionFilter
from webapp.history.models import TapCount
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample
from webapp.review.status import ReviewStatus, has_status, with_listed_samples


def filtered(sessions: QuerySet[PatientSession], chosen: SessionFilter) -> QuerySet[PatientSession]:
    if not chosen.is_valid():
        return sessions.none()
    lookups = {"clinician": "clinician", "since": "date__gte", "until": "date__lte"}
    for field, lookup in lookups.items():
        if value := chosen.cleaned_data[field]:
            sessions = sessions.filter(**{lookup: value})
    # These sessions stand, so their samples' manager need not join each to its patient again.
    own_samples = Sample.everything.filter(session=OuterRef("pk"), deleted_at=None, voided_at=None)
    status = chosen.cleaned_data["status"]
    if status == SessionFilter.NO_SAMPLES:
        tapped = TapCount.objects.filter(session=OuterRef("pk"))
        sessions = sessions.filter(~Exists(own_samples), ~Exists(tapped))
    elif status in ReviewStatus.values:
        sessions = sessions.filter(Exists(own_samples.filter(has_status(status))))
    elif status:
        sessions = sessions.filter(Exists(own_samples.filter(job__status=status)))
    return with_listed_samples(sessions).prefetch_related(
        Prefetch("tap_counts", to_attr="listed_tap_counts"),
        Prefetch("daily_ratings", to_attr="listed_ratings"),
    )
