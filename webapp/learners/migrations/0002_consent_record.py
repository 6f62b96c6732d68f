from django.db import migrations, models

USES = [
    ("training", "training use"),
    ("research", "research use"),
    ("recording", "being recorded"),
    ("care", "keeping what the family sends"),
]
SOURCES = [("team", "Team"), ("link", "Link"), ("merge", "Merge"), ("upgrade", "Upgrade")]


class Migration(migrations.Migration):
    dependencies = [("learners", "0001_initial"), ("patients", "0005_consent_record")]

    operations = [
        migrations.CreateModel(
            name="CandidateConsent",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("use", models.CharField(choices=USES, max_length=16)),
                ("is_given", models.BooleanField()),
                ("source", models.CharField(choices=SOURCES, max_length=16)),
                ("given_by", models.CharField(blank=True, max_length=200)),
                ("noted_by", models.ForeignKey("accounts.user", models.PROTECT, "+", null=True)),
                ("person", models.ForeignKey("learners.candidate", models.CASCADE, "consents")),
                (
                    "wording",
                    models.ForeignKey("patients.consentwording", models.PROTECT, "+", null=True),
                ),
            ],
            options={"ordering": ["-id"], "abstract": False},
        ),
    ]
