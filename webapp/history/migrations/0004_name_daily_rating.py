from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("history", "0003_change_moves_to_records")]

    operations = [migrations.RenameModel("SeverityRating", "DailyRating")]
