import uuid

from django.db import migrations, models

USES = [
    ("training", "training use"),
    ("research", "research use"),
    ("recording", "being recorded"),
    ("care", "keeping what the family sends"),
]
SOURCES = [("team", "Team"), ("link", "Link"), ("merge", "Merge"), ("upgrade", "Upgrade")]


class Migration(migrations.Migration):
    dependencies = [("patients", "0004_provisional"), ("triage", "0001_initial")]

    operations = [
        # `triage` made the table.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="ConsentWording",
                    fields=[
                        (
                            "id",
                            models.UUIDField(
                                default=uuid.uuid4,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("created_at", models.DateTimeField(auto_now_add=True)),
                        ("version", models.PositiveIntegerField()),
                        ("care", models.TextField()),
                        ("training", models.TextField()),
                        ("clinic", models.ForeignKey("accounts.clinic", models.CASCADE, "+")),
                    ],
                    options={
                        "db_table": "triage_wording",
                        "ordering": ["-version"],
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("clinic", "version"), name="one_wording_a_version"
                            )
                        ],
                    },
                )
            ]
        ),
        migrations.CreateModel(
            name="PatientConsent",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("use", models.CharField(choices=USES, max_length=16)),
                ("is_given", models.BooleanField()),
                ("source", models.CharField(choices=SOURCES, max_length=16)),
                ("given_by", models.CharField(blank=True, max_length=200)),
                ("noted_by", models.ForeignKey("accounts.user", models.PROTECT, "+", null=True)),
                ("person", models.ForeignKey("patients.patient", models.CASCADE, "consents")),
                (
                    "wording",
                    models.ForeignKey("patients.consentwording", models.PROTECT, "+", null=True),
                ),
            ],
            options={"ordering": ["-id"], "abstract": False},
        ),
    ]
