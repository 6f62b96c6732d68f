from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [("analysis", "0004_progress_and_cancelling")]

    # `analysis` made the table.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="WorkerStatus",
                    fields=[
                        (
                            "name",
                            models.CharField(max_length=255, primary_key=True, serialize=False),
                        ),
                        ("seen_at", models.DateTimeField()),
                        ("stage", models.CharField(blank=True, max_length=16)),
                        ("share_done", models.FloatField(default=0)),
                    ],
                    options={"db_table": "analysis_workerstatus"},
                )
            ]
        )
    ]
