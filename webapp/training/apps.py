from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class TrainingConfig(AppConfig):
    name = "webapp.training"

    def ready(self) -> None:
        from webapp.training import revoking

        post_save.connect(revoking.after_consent, sender="patients.PatientConsent")
        post_delete.connect(revoking.after_erasure, sender="recordings.Sample")
