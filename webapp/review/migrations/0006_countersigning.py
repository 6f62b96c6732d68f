import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("patients", "0008_caseload"),
        ("recordings", "0005_part_of_a_recording"),
        ("review", "0005_what_was_heard"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="signoff",
            name="student_name",
            field=models.CharField(blank=True, max_length=120),
        ),
        migrations.CreateModel(
            name="CountersignRequest",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("student_name", models.CharField(max_length=120)),
                ("state", models.CharField(max_length=64)),
                ("values", models.JSONField(default=dict)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("returned", "Returned"),
                            ("dropped", "Dropped"),
                            ("countersigned", "Countersigned"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("answered_at", models.DateTimeField(null=True)),
                ("comment", models.TextField(blank=True)),
                (
                    "answered_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sample",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="countersign_requests",
                        to="recordings.sample",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="countersign_requests",
                        to="patients.patientsession",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "supervisor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("sample__isnull", True), ("session__isnull", False)),
                            models.Q(("sample__isnull", False), ("session__isnull", True)),
                            _connector="OR",
                        ),
                        name="countersign_one_subject",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("stage__in", ["waiting", "returned"])),
                        fields=("sample",),
                        name="one_open_request_a_sample",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("stage__in", ["waiting", "returned"])),
                        fields=("session",),
                        name="one_open_request_a_session",
                    ),
                ],
            },
        ),
    ]
