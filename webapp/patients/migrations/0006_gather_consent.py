"""Makes one record from a patient's two ticks, their family's consents and their withdrawals."""

from collections import defaultdict
from typing import Any

from django.db import migrations

Line = dict[str, Any]


def line(at: Any, use: str, is_given: bool, source: str, **details: Any) -> Line:
    return {"created_at": at, "use": use, "is_given": is_given, "source": source, **details}


def gather(apps: Any, schema_editor: Any) -> None:
    lines: dict[Any, list[Line]] = defaultdict(list)
    has_care, has_refused = set(), set()
    for each in apps.get_model("triage", "Consent").objects.all():
        family = {"given_by": each.given_by, "wording_id": each.wording_id}
        lines[each.patient_id] += [
            line(each.created_at, "care", True, "link", **family),
            line(each.created_at, "training", each.consents_to_training, "link", **family),
        ]
        if each.revoked_at:
            lines[each.patient_id].append(line(each.revoked_at, "care", False, "team"))
        else:
            has_care.add(each.patient_id)
    for each in apps.get_model("privacy", "Withdrawal").objects.all():
        noted = line(each.created_at, each.use, False, "team", noted_by_id=each.noted_by_id)
        lines[each.patient_id].append(noted)
        if each.ended_at:
            lines[each.patient_id].append(line(each.ended_at, each.use, True, "team"))
        elif each.use == "recording":
            has_refused.add(each.patient_id)

    model = apps.get_model("patients", "PatientConsent")
    model._meta.get_field("created_at").auto_now_add = False
    rows = []
    for patient in apps.get_model("patients", "Patient")._base_manager.iterator():
        in_force = {
            "research": patient.consents_to_research,
            "training": patient.consents_to_training,
            "recording": patient.pk not in has_refused,
            "care": patient.pk in has_care,
        }
        own = ending_in(in_force, lines[patient.pk], patient.created_at)
        rows += [model(person_id=patient.pk, **each) for each in own]
    model.objects.bulk_create(rows, batch_size=500)


def ending_in(in_force: dict[str, bool], dated: list[Line], since: Any) -> list[Line]:
    """Ticks and merges left no date. Their lines take the last, so retention does not restart."""
    dated = sorted(dated, key=lambda each: each["created_at"])
    latest = {"recording": True} | {each["use"]: each["is_given"] for each in dated}
    at = dated[-1]["created_at"] if dated else since
    differing = [use for use in in_force if in_force[use] != latest.get(use, False)]
    return dated + [line(at, use, in_force[use], "upgrade") for use in differing]


class Migration(migrations.Migration):
    dependencies = [("patients", "0005_consent_record"), ("privacy", "0001_initial")]

    operations = [migrations.RunPython(gather)]
