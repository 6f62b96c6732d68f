"""Locks on things that have no row to lock."""

import hashlib

from django.db import connection


def hold(name: str) -> None:
    """Until the transaction ends. On SQLite a transaction already excludes all other writers."""
    assert connection.in_atomic_block
    if connection.vendor == "postgresql":
        number = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [number])
