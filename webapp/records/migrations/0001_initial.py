import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [("history", "0002_ratings_from_home")]

    # `history` made the table.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Change",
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
                        (
                            "action",
                            models.CharField(
                                choices=[
                                    ("moved_out", "Moved out"),
                                    ("moved_in", "Moved in"),
                                    ("refiled", "Moved"),
                                    ("voided", "Excluded"),
                                    ("reinstated", "Included again"),
                                    ("merged", "Merged in"),
                                    ("deleted", "Deleted"),
                                    ("restored", "Brought back"),
                                ],
                                max_length=16,
                            ),
                        ),
                        ("subject", models.TextField()),
                        ("reason", models.TextField(blank=True)),
                        (
                            "by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "other_patient",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="patients.patient",
                            ),
                        ),
                        (
                            "patient",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="changes",
                                to="patients.patient",
                            ),
                        ),
                        (
                            "sample",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="changes",
                                to="recordings.sample",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "history_change",
                        "ordering": ["-created_at"],
                    },
                )
            ]
        )
    ]
