from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("history", "0002_ratings_from_home"), ("records", "0001_initial")]

    # The table stays, and belongs to `records` from here on.
    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Change")])
    ]
