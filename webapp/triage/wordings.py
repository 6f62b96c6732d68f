"""The wording that families agree to, in versions."""

from django.db import transaction

from ml.terms import Terms
from webapp.accounts.models import Clinic
from webapp.patients.models import ConsentWording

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
_UNEDITED = (CARE, Terms(stutter="stammer").swap(CARE))


def wording_of(clinic: Clinic) -> ConsentWording:
    """The clinic's latest. Ours is stored when it is first shown in the clinic's terms."""
    latest = ConsentWording.objects.filter(clinic=clinic).first()
    care = clinic.terms.swap(CARE)
    if latest and (latest.care == care or latest.care not in _UNEDITED):
        return latest
    version = latest.version + 1 if latest else 1
    words = {"care": care, "training": latest.training if latest else TRAINING}
    return ConsentWording.objects.get_or_create(clinic=clinic, version=version, defaults=words)[0]


@transaction.atomic
def reword(clinic: Clinic, care: str, training: str) -> None:
    Clinic.objects.select_for_update(no_key=True).get(pk=clinic.pk)
    latest = wording_of(clinic)
    # A browser sends a text area's line breaks as CRLF.
    care, training = ("\n".join(text.splitlines()) for text in (care, training))
    if (care, training) != (latest.care, latest.training):
        ConsentWording.objects.create(
            clinic=clinic, version=latest.version + 1, care=care, training=training
        )
