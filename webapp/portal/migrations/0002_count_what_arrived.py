from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("portal", "0001_initial")]

    operations = [
        migrations.RemoveConstraint(model_name="part", name="each_part_once"),
        migrations.RenameField(model_name="part", old_name="number", new_name="offset"),
        migrations.AlterField(
            model_name="part", name="offset", field=models.PositiveBigIntegerField()
        ),
        migrations.AlterModelOptions(name="part", options={"ordering": ["offset"]}),
        migrations.AddField(
            model_name="upload", name="received", field=models.PositiveBigIntegerField(default=0)
        ),
    ]
