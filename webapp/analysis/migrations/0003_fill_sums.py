from django.apps.registry import Apps
from django.db import migrations


def check_sums(apps: Apps, schema_editor: object) -> None:
    """Every released version had its drafts' sums already, so there are none left to fill."""
    if apps.get_model("analysis", "Draft").objects.exists():
        raise RuntimeError("This database is older than Hearken 0.1.0. Open it with 0.2.0 first.")


class Migration(migrations.Migration):
    dependencies = [("analysis", "0002_review")]

    operations = [migrations.RunPython(check_sums)]
