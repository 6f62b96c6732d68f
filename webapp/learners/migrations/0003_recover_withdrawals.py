"""A candidate's withdrawal only revoked their links. The audit trail alone says that it was one."""

from typing import Any

from django.db import migrations

NOTED_AS = "a person's consent, by withdrawing it"


def recover(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("learners", "CandidateConsent")
    model._meta.get_field("created_at").auto_now_add = False
    candidates = apps.get_model("learners", "Candidate").objects.all()
    entries = apps.get_model("audit", "AuditEntry").objects.filter(
        what=NOTED_AS, action="changed", person_id__in=candidates.values("pk")
    )
    for entry in entries.order_by("at"):
        candidate = candidates.get(pk=entry.person_id)
        shared = {"person": candidate, "use": "recording"}
        model.objects.create(
            created_at=entry.at, is_given=False, source="team", noted_by_id=entry.by_id, **shared
        )
        # A new link asked them again.
        again = candidate.sittings.filter(agreed_at__gt=entry.at).order_by("agreed_at").first()
        if again:
            by_link = {"source": "link", "given_by": candidate.name}
            model.objects.create(created_at=again.agreed_at, is_given=True, **by_link, **shared)


class Migration(migrations.Migration):
    dependencies = [("learners", "0002_consent_record"), ("audit", "0002_name_audit_entry")]

    operations = [migrations.RunPython(recover)]
