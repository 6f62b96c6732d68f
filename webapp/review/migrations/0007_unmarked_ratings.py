from typing import Any

from django.db import migrations, models


def mark_earlier_ratings(apps: Any, schema_editor: Any) -> None:
    ratings = apps.get_model("review", "Review").objects.exclude(rater=None)
    ratings.update(blindness="from_draft")


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0006_countersigning"),
    ]

    operations = [
        migrations.AddField(
            model_name="review",
            name="blindness",
            field=models.CharField(
                blank=True,
                choices=[
                    ("blind", "Blind"),
                    ("had_seen", "Not blind: had opened the result"),
                    ("unknown", "Not known to be blind: the audit trail does not reach back"),
                    ("from_draft", "Not blind: began from the draft"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="for_calibration",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="review",
            name="shown_words",
            field=models.JSONField(null=True),
        ),
        migrations.RunPython(mark_earlier_ratings, migrations.RunPython.noop),
    ]
