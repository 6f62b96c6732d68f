from webapp.accounts.models import Clinic
from webapp.service import snapshots


def hourly() -> None:
    for clinic in Clinic.objects.all():
        snapshots.renew(clinic)
