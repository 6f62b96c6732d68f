from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("privacy", "0001_initial"), ("patients", "0006_gather_consent")]

    operations = [migrations.DeleteModel("Withdrawal")]
