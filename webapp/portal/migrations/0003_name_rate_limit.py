from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("portal", "0002_count_what_arrived")]

    operations = [
        migrations.AlterModelTable("Tally", "portal_tally"),
        migrations.RenameModel("Tally", "RateLimit"),
    ]
