"""The made-up clinic of `bench scale`, with something in every other list and export."""

from django.db import transaction

from webapp.accounts.models import Role
from webapp.benchmarks.pages import records
from webapp.benchmarks.pages.clinic import MadeUp, Size, make_clinic
from webapp.benchmarks.review.samples import clinician_of, made_up_draft, make_sample
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample
from webapp.review import signing

# The training export reads only these, since sound for every sample would fill a disk.
RECORDINGS_WITH_SOUND = 2


def make_full_clinic(size: Size) -> MadeUp:
    """Its first member is an admin."""
    made_up = make_clinic(size)
    admin = made_up.members[0]
    with transaction.atomic():
        admin.role = Role.ADMIN
        admin.save()
        patients = list(admin.clinic.patients.filter(is_provisional=False))
        records.add_consents(patients)
        records.add_deleted_notes(patients, admin)
        records.add_candidates(size.patients, admin)
        records.add_audit_trail(admin)
    _add_recordings(made_up.longest_history.sessions.all()[0])
    return made_up


def _add_recordings(session: PatientSession) -> None:
    for _ in range(RECORDINGS_WITH_SOUND):
        made = make_sample(session, made_up_draft(minutes=1), reviewed_share=1)
        sample = Sample.objects.get(pk=made.pk)
        review = signing.review_in_hand(sample)
        assert review
        signing.sign_off(sample, by=clinician_of(session), state=signing.state_of(review))
