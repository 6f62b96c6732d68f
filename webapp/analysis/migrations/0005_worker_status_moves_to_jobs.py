from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("analysis", "0004_progress_and_cancelling"), ("jobs", "0001_initial")]

    # The table stays, and belongs to `jobs` from here on.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel("WorkerStatus")]
        )
    ]
