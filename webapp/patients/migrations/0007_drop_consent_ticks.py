from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("patients", "0006_gather_consent")]

    operations = [
        migrations.RemoveField("patient", "consents_to_research"),
        migrations.RemoveField("patient", "consents_to_training"),
    ]
