from django.apps import AppConfig
from django.db.models.signals import post_save


class CalibrationConfig(AppConfig):
    name = "webapp.calibration"

    def ready(self) -> None:
        from webapp.calibration import sample_set

        post_save.connect(sample_set.after_consent, sender="patients.PatientConsent")
