from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_login_failed


class AuditConfig(AppConfig):
    name = "webapp.audit"

    def ready(self) -> None:
        from webapp.audit import sign_ins

        user_logged_in.connect(sign_ins.note_sign_in)
        user_login_failed.connect(sign_ins.note_wrong_password)
