import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("learners", "0004_teaching_consent")]

    operations = [
        # Only names in the code change.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("programme", "learners_programme"),
                migrations.RenameModel("Programme", "LearnerSettings"),
                migrations.AlterField(
                    "learnersettings",
                    "clinic",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="learner_settings",
                        to="accounts.clinic",
                    ),
                ),
            ]
        )
    ]
