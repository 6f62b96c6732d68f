"""Nothing says that what families wrote before now was ever read, so all of it is unread."""

from typing import Any

from django.db import migrations
from django.db.models.functions import Coalesce, TruncDate


def carry_over(apps: Any, editor: Any) -> None:
    apps.get_model("triage", "FamilyLink").objects.exclude(scale="").update(topics=["severity"])
    alerts = apps.get_model("triage", "Alert").objects

    def add(written_at: Any, **fields: Any) -> None:
        # Its own time, by which it is ordered and retention is counted.
        alerts.filter(pk=alerts.create(**fields).pk).update(created_at=written_at)

    from_home = apps.get_model("history", "DailyRating")._base_manager.filter(added_by=None)
    for rating in from_home.filter(deleted_at=None).exclude(comment=""):
        about = {"patient_id": rating.patient_id, "date": rating.date}
        add(rating.created_at, kind="comment", text=rating.comment, **about)
    referrals = apps.get_model("triage", "Referral").objects.exclude(remarks="")
    dated = referrals.annotate(at=Coalesce("received_at", "created_at"), day=TruncDate("at"))
    for referral in dated:
        about = {"patient_id": referral.patient_id, "date": referral.day}
        add(referral.at, kind="remarks", text=referral.remarks, referral=referral, **about)


class Migration(migrations.Migration):
    dependencies = [("history", "0005_therapy"), ("triage", "0005_alerts_and_home_choices")]
    operations = [migrations.RunPython(carry_over, migrations.RunPython.noop)]
