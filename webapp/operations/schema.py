"""The database's tables, as the migrations that it has had define them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from webapp.review.recounting import recount_unsigned

# An app's label and a migration's name.
Migration = tuple[str, str]

# Any number that no other program on the database uses for an advisory lock.
_MIGRATION_LOCK = int.from_bytes(b"hearken")


def migrate() -> None:
    with _alone():
        call_command("migrate", verbosity=0)
        recount_unsigned()


def migrate_to(migrations: Iterable[Migration]) -> None:
    executor = MigrationExecutor(connection)
    executor.migrate(_newest(executor.loader, migrations))


def applied() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def known() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def models_at(migrations: Iterable[Migration]) -> list[type[Model]]:
    """One for each table. They have none of the code's managers, so they hide no row."""
    loader = MigrationLoader(None)
    apps = loader.project_state(_newest(loader, migrations)).apps
    every = apps.get_models(include_auto_created=True)
    return [model for model in every if model._meta.managed and not model._meta.proxy]


def drop_tables() -> None:
    """Hearken's own, and no others."""
    tables = {model._meta.db_table for model in models_at(applied())}
    tables.add(MigrationRecorder.Migration._meta.db_table)
    present = tables.intersection(connection.introspection.table_names())
    with connection.schema_editor() as editor:
        for table in present:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _newest(loader: MigrationLoader, migrations: Iterable[Migration]) -> list[Migration]:
    chosen = set(migrations)
    nodes = loader.graph.node_map
    return sorted(each for each in chosen if chosen.isdisjoint(c.key for c in nodes[each].children))


@contextmanager
def _alone() -> Iterator[None]:
    """Several web servers may start at once on one PostgreSQL database."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    try:
        yield
    finally:
        # The lock ends with the connection.
        connection.close()
