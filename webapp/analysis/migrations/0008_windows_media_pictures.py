from typing import Any

from django.db import migrations


def note_pictures(apps: Any, schema_editor: Any) -> None:
    """These were taken for sound alone. Their pages now offer a copy that plays."""
    drafts = apps.get_model("analysis", "Draft").objects.exclude(playback="")
    unseen = drafts.filter(video_type="", sample__original_name__iendswith=".wmv")
    unseen.update(video_type="video/x-other")


class Migration(migrations.Migration):
    dependencies = [("analysis", "0007_fill_warning_codes")]
    operations = [migrations.RunPython(note_pictures, migrations.RunPython.noop)]
