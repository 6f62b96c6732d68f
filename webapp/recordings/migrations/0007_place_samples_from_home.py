from typing import Any

from django.db import migrations


def place_at_home(apps: Any, schema_editor: Any) -> None:
    """Only what a family sent has nobody who added it. Where the others were made is unknown."""
    apps.get_model("recordings", "Sample")._base_manager.filter(added_by=None).update(place="home")


class Migration(migrations.Migration):
    dependencies = [("recordings", "0006_sample_place")]

    operations = [migrations.RunPython(place_at_home, migrations.RunPython.noop)]
