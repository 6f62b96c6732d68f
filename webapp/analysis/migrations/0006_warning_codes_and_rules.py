from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("analysis", "0005_worker_status_moves_to_jobs")]

    operations = [
        migrations.AddField("draft", "warning_codes", models.JSONField(default=list)),
        migrations.AddField(
            "draft", "rules_version", models.PositiveSmallIntegerField(default=1, db_index=True)
        ),
    ]
