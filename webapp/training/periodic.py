from webapp.training import revoking
from webapp.training.models import TrainingJob


def hourly() -> None:
    revoking.check_consent(TrainingJob.objects.all())
