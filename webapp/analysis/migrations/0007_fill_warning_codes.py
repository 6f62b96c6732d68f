from django.apps.registry import Apps
from django.db import migrations


def fill(apps: Apps, schema_editor: object) -> None:
    drafts = apps.get_model("analysis", "Draft")._base_manager
    for pk, warnings in list(drafts.values_list("pk", "document__warnings")):
        if warnings:
            drafts.filter(pk=pk).update(warning_codes=[warning["code"] for warning in warnings])


class Migration(migrations.Migration):
    dependencies = [("analysis", "0006_warning_codes_and_rules")]

    operations = [migrations.RunPython(fill)]
