"""A file can be sent again while its sample is deleted or excluded. Only one copy may count."""

from django.db.models import Q, QuerySet

from webapp.core import locks
from webapp.recordings.models import Sample
from webapp.recordings.services import copies_of

REASON = "The same file was added again meanwhile, and that copy is counted."


def counted_copies(sample: Sample) -> QuerySet[Sample]:
    """The same patient's. Call it in the transaction that acts on the answer."""
    locks.hold(f"upload {sample.sha256}")
    return copies_of(sample).filter(session__patient=sample.session.patient)


def has_counted_copy_from_home(sample: Sample) -> bool:
    """A clinician may add a file twice on purpose, and a family never does."""
    from_home = Q() if sample.added_by_id is None else Q(added_by=None)
    return counted_copies(sample).filter(from_home).exists()
