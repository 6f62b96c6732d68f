from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("patients", "0009_first_caseloads"),
    ]

    operations = [
        migrations.AlterField(
            model_name="patientconsent",
            name="use",
            field=models.CharField(
                choices=[
                    ("training", "training use"),
                    ("research", "research use"),
                    ("teaching", "practice by the team"),
                    ("recording", "being recorded"),
                    ("care", "keeping what the family sends"),
                ],
                max_length=16,
            ),
        ),
    ]
