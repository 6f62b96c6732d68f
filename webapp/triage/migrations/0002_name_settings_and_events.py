from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("triage", "0001_initial")]

    operations = [
        migrations.AlterModelTable("Desk", "triage_desk"),
        migrations.RenameModel("Desk", "ReferralSettings"),
        migrations.AlterModelTable("Entry", "triage_entry"),
        migrations.RenameModel("Entry", "ReferralEvent"),
    ]
