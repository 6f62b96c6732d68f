from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("audit", "0002_name_audit_entry")]

    operations = [migrations.AddField("auditentry", "detail", models.TextField(blank=True))]
