from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("triage", "0002_name_settings_and_events"),
        ("patients", "0006_gather_consent"),
    ]

    operations = [
        migrations.DeleteModel("Consent"),
        # The table stays, and belongs to `patients` from here on.
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Wording")]),
    ]
