"""What families agree to, and who agreed to which version."""

from django.db import transaction

from webapp.accounts.models import Clinic
from webapp.patients.models import Patient
from webapp.triage.models import Consent, Wording

CARE = (
    "We keep your answers, and any recordings that you send, as part of the speaker's health "
    "record. Our clinicians listen to the recordings, and use them to decide what help to offer."
    "\n\n"
    "A computer program makes a first count of the stuttering. It runs on the clinic's own "
    "server. A person makes every decision."
    "\n\n"
    "You can change your mind, or ask for a copy of what we hold, by contacting us."
)
TRAINING = (
    "We would also like to use the recordings that we hold of the speaker, with the words in "
    "them, to teach the program to count better. You can say no. It makes no difference to the "
    "help that we offer."
)


def wording_of(clinic: Clinic) -> Wording:
    """The clinic's latest. The first is stored when it is first shown."""
    if latest := Wording.objects.filter(clinic=clinic).first():
        return latest
    words = {"care": CARE, "training": TRAINING}
    return Wording.objects.get_or_create(clinic=clinic, version=1, defaults=words)[0]


@transaction.atomic
def reword(clinic: Clinic, care: str, training: str) -> None:
    Clinic.objects.select_for_update(no_key=True).get(pk=clinic.pk)
    latest = wording_of(clinic)
    # A browser sends a text area's line breaks as CRLF.
    care, training = ("\n".join(text.splitlines()) for text in (care, training))
    if (care, training) != (latest.care, latest.training):
        Wording.objects.create(
            clinic=clinic, version=latest.version + 1, care=care, training=training
        )


def is_given(patient: Patient) -> bool:
    return patient.consents.filter(revoked_at=None).exists()


@transaction.atomic
def give(patient: Patient, wording: Wording, *, by: str, to_training: bool) -> None:
    Consent.objects.create(
        patient=patient, wording=wording, given_by=by, consents_to_training=to_training
    )
    Patient.objects.filter(pk=patient.pk).update(consents_to_training=to_training)
