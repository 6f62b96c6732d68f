"""Gives each patient what their record shows, and guesses nothing.

The clinician is whoever led their latest session, or else had their referral. Someone accepted
and not seen since is waiting. No record says who is in therapy, so other statuses stay unset.
"""

from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations

URGENT, SOON, ROUTINE = range(3)


def fill(apps: Any, schema_editor: Any) -> None:
    members = {each.pk: each for each in apps.get_model("accounts", "User").objects.all()}

    def holder(member_id: Any) -> Any:
        """Them, or whoever has their work now."""
        member = members.get(member_id)
        for each in (member, member and members.get(member.successor_id)):
            if each and each.is_active and each.role != "coordinator":
                return each
        return None

    sessions = apps.get_model("patients", "PatientSession")._base_manager.filter(deleted_at=None)
    sent = apps.get_model("triage", "Submission").objects.values("sample__session")
    visits = sessions.exclude(pk__in=sent).order_by("date", "created_at")
    latest = {row[0]: row[1:] for row in visits.values_list("patient", "clinician", "date")}
    in_order = apps.get_model("triage", "Referral").objects.order_by("created_at")
    referrals = {each.patient_id: each for each in in_order}

    patients = apps.get_model("patients", "Patient")._base_manager
    for patient in patients.filter(is_demo=False).select_related("clinic"):
        led_by, seen_on = latest.get(patient.pk, (None, None))
        referral: Any = referrals.get(patient.pk)
        is_accepted = referral and referral.decision in ("soon", "routine")
        decider = referral.decided_by_id if is_accepted else None
        referred_to = referral and (referral.assignee_id or decider)
        patient.clinician = patient.clinician or holder(led_by) or holder(referred_to)
        if is_accepted and not patient.status:
            zone = ZoneInfo(patient.clinic.time_zone)
            since = (referral.received_at or referral.created_at).astimezone(zone).date()
            if seen_on is None or seen_on < since:
                patient.status, patient.waiting_since = "waiting", since
                patient.priority = priority_of(referral)
                patient.status_changes.create(status="waiting", date=since)
        patient.save(update_fields=["clinician", "status", "waiting_since", "priority"])


def priority_of(referral: Any) -> int:
    if referral.decision == "routine":
        return ROUTINE
    return URGENT if referral.is_flagged or referral.priority == 0 else SOON


class Migration(migrations.Migration):
    dependencies = [
        ("patients", "0008_caseload"),
        ("accounts", "0003_leads_and_students"),
        ("triage", "0003_consent_moves_to_patients"),
    ]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
