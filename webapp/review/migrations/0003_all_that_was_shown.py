from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0002_unsigned_reviews")]

    operations = [
        migrations.AddField("review", "stored_agreement", models.JSONField(null=True)),
        migrations.AddField("signoff", "age_months", models.PositiveIntegerField(null=True)),
        *(
            migrations.AddField("signoff", name, field, preserve_default=False)
            for name, field in {
                "details": models.JSONField(default=dict),
                "rules_version": models.PositiveSmallIntegerField(default=1),
                "stored_severity": models.JSONField(default=dict),
                "languages": models.JSONField(default=list),
            }.items()
        ),
    ]
