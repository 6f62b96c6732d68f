"""Who a row is about, and which rows are about a person, found from the models' foreign keys.

A person is a row of a model that has `clinic`, `name` and a noun in `PERSON`. A row
is held by the row that it points to, unless that key is merely emptied on deletion. A model names
in `HOLDS` the keys by which it holds what it points to.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import models
from django.db.models import Model, QuerySet

# Well within every database's limit on a query's parameters.
IDS_PER_QUERY = 500

# A row of a model with `PERSON`.
Person = Any


@dataclass(frozen=True, slots=True)
class _Edge:
    held: type[Model]
    # The lookup that leads from the held row back to its holder.
    back: str
    is_required: bool


class Holdings:
    """Some rows and all that they hold, whether deleted, voided or standing."""

    def __init__(self, *records: Model) -> None:
        self.ids: dict[type[Model], set[Any]] = defaultdict(set)
        found = deque((type(record), {record.pk}) for record in records)
        while found:
            model, ids = found.popleft()
            if new := ids - self.ids.get(model, set()):
                self.ids[model] |= new
                found += [(edge.held, _held_along(edge, new)) for edge in _edges(model)]

    def rows(self, model: type[Model]) -> Iterator[QuerySet[Any]]:
        for ids in batches(sorted(self.ids.get(model, ()))):
            yield model._base_manager.filter(pk__in=ids)

    def with_field(self, name: str) -> Iterator[QuerySet[Any]]:
        for model in self.ids:
            if any(field.name == name for field in model._meta.fields):
                yield from self.rows(model)

    def file_names(self) -> Iterator[str]:
        for model in self.ids:
            for field in file_fields(model):
                for rows in self.rows(model):
                    yield from filter(None, rows.values_list(field, flat=True))

    @property
    def record_ids(self) -> list[UUID]:
        return [each for ids in self.ids.values() for each in ids if isinstance(each, UUID)]


@cache
def person_models() -> tuple[Any, ...]:
    return tuple(model for model in apps.get_models() if hasattr(model, "PERSON"))


def file_fields(model: type[Model]) -> list[str]:
    return [field.name for field in model._meta.fields if isinstance(field, models.FileField)]


def batches(ids: Iterable[Any], size: int = IDS_PER_QUERY) -> Iterator[list[Any]]:
    remaining = iter(ids)
    while batch := list(islice(remaining, size)):
        yield batch


@cache
def routes(person_model: type[Model]) -> dict[type[Model], list[tuple[str, ...]]]:
    """The lookups from each model to such a person. One that cannot be empty is enough."""
    found = defaultdict(list)
    certain: dict[type[Model], list[tuple[str, ...]]] = {}
    paths: deque[tuple[tuple[type[Model], ...], tuple[str, ...], bool]] = deque()
    paths.append(((person_model,), (), True))
    while paths:
        visited, route, is_required = paths.popleft()
        if (model := visited[-1]) in certain:
            continue
        found[model].append(route)
        if is_required:
            certain[model] = [route]
        paths += [
            ((*visited, edge.held), (edge.back, *route), is_required and edge.is_required)
            for edge in _edges(model)
            if edge.held not in visited
        ]
    return found | certain


def lookup(route: tuple[str, ...], field: str) -> str:
    return "__".join((*route, field))


def owner_of(model: type[Model], pk: Any) -> tuple[UUID, UUID] | None:
    """The ids of the person whom a row is about and of their clinic, in one query."""
    ways = [route for kind in person_models() for route in routes(kind).get(model, ())]
    columns = [lookup(route, field) for route in ways for field in ("pk", "clinic")]
    row = (columns and model._base_manager.filter(pk=pk).values_list(*columns).first()) or ()
    return next((pair for pair in zip(row[::2], row[1::2], strict=True) if pair[0]), None)


@cache
def _edges(holder: type[Model]) -> tuple[_Edge, ...]:
    edges = [
        _edge(holder, relation)
        for relation in holder._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ManyToOneRel)
        and not relation.parent_link
        and relation.on_delete in (models.CASCADE, models.PROTECT, models.RESTRICT)
    ]
    for name in getattr(holder, "HOLDS", ()):
        key: Any = holder._meta.get_field(name)
        edges.append(_Edge(key.related_model, key.related_query_name(), False))
    return tuple(edge for edge in edges if edge.held not in person_models())


def _edge(holder: type[Model], relation: models.ManyToOneRel) -> _Edge:
    key = relation.field
    if relation.model is holder:
        return _Edge(key.model, key.name, not key.null)
    # The key is to a table that the holder extends, as others may too.
    return _Edge(key.model, f"{key.name}__{holder._meta.model_name}", False)


def _held_along(edge: _Edge, holder_ids: set[Any]) -> set[Any]:
    rows = edge.held._base_manager.order_by().values_list("pk", flat=True)
    return {pk for ids in batches(holder_ids) for pk in rows.filter(**{f"{edge.back}__in": ids})}
