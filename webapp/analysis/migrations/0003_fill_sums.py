from django.apps.registry import Apps
from django.db import migrations

from ml.counting.voices import needs_confirming
from ml.formats import analysis_json
from ml.measures import measure, pack


def fill_sums(apps: Apps, schema_editor: object) -> None:
    drafts = apps.get_model("analysis", "Draft").objects
    for pk, document in drafts.values_list("pk", "document").iterator(chunk_size=1):
        analysis = analysis_json.from_dict(document)
        drafts.filter(pk=pk).update(
            sums=pack(measure(analysis)), voices_confirmed=not needs_confirming(analysis)
        )


class Migration(migrations.Migration):
    dependencies = [("analysis", "0002_review")]

    operations = [migrations.RunPython(fill_sums)]
