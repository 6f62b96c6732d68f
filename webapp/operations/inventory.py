"""The stored files that the database names, found from the models' own fields."""

from collections.abc import Iterable

from django.db.models import FileField, Model, Value

CHECKSUM_FIELD = "sha256"


def named_files(models: Iterable[type[Model]]) -> dict[str, str]:
    """Each file's name, with the SHA-256 that was noted when it came, or else nothing."""
    found: dict[str, str] = {}
    for model in models:
        own = model._meta.local_concrete_fields
        files = [field.name for field in own if isinstance(field, FileField)]
        is_summed = len(files) == 1 and any(field.name == CHECKSUM_FIELD for field in own)
        for field in files:
            rows = model._base_manager.order_by().values_list(
                field, CHECKSUM_FIELD if is_summed else Value("")
            )
            found |= {name: checksum for name, checksum in rows.iterator() if name}
    return found
