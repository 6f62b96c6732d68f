"""A table as lines of JSON, one row a line.

Django's own serialisers round times to the millisecond and load one row a query.
"""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from typing import IO, Any

from django.db import connection
from django.db.models import Field, JSONField, Model
from django.utils.duration import duration_iso_string

# A row can hold a three-hour draft of several megabytes.
ROWS_READ_AT_ONCE = 50
BYTES_INSERTED_AT_ONCE = 4 * 2**20


def dump(model: type[Model], target: IO[bytes]) -> int:
    names = [field.attname for field in model._meta.local_concrete_fields]
    count = 0
    for row in model._base_manager.order_by("pk").values(*names).iterator(ROWS_READ_AT_ONCE):
        target.write(json.dumps(row, default=_as_text).encode() + b"\n")
        count += 1
    return count


def load(model: type[Model], lines: Iterable[bytes]) -> None:
    """By plain INSERTs, since saving would stamp new times and could not fill a child's table."""
    fields = model._meta.local_concrete_fields
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    blanks = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({blanks})"
    with connection.cursor() as cursor:
        for batch in _batches(lines):
            values = [[_for_database(f, row[f.attname]) for f in fields] for row in batch]
            cursor.executemany(insert, values)


def _as_text(value: object) -> str:
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
        case bytes() | memoryview():
            return b64encode(value).decode()
        case _:
            return str(value)


def _for_database(field: Field, value: Any) -> Any:
    # Where NULL is not allowed, None is JSON's null.
    if value is None and (field.null or not isinstance(field, JSONField)):
        return None
    return field.get_db_prep_value(field.to_python(value), connection)


def _batches(lines: Iterable[bytes]) -> Iterator[list[dict[str, Any]]]:
    batch, size = [], 0
    for line in lines:
        batch.append(json.loads(line))
        size += len(line)
        if size >= BYTES_INSERTED_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
