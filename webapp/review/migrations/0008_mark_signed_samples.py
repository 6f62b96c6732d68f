from typing import Any

from django.db import migrations


def mark(apps: Any, schema_editor: Any) -> None:
    signed = apps.get_model("review", "SignOff")._base_manager.values("sample")
    samples = apps.get_model("recordings", "Sample")._base_manager
    samples.filter(pk__in=signed).update(was_signed=True)


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0007_unmarked_ratings"),
        ("recordings", "0009_was_signed"),
    ]

    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
