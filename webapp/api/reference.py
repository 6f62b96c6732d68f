"""The OpenAPI document, laid out for a page that needs no script."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Json = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Property:
    name: str
    type: str
    is_required: bool
    description: str


@dataclass(frozen=True, slots=True)
class Operation:
    method: str
    path: str
    summary: str
    description: str
    # The media type of its body, if it has one.
    takes: str
    inputs: list[Property]
    status: int
    gives: str


@dataclass(frozen=True, slots=True)
class SchemaDescription:
    name: str
    description: str
    properties: list[Property]


def operations(document: Json) -> list[Operation]:
    return [
        _operation(method, path, entry, document["components"]["schemas"])
        for path, methods in document["paths"].items()
        for method, entry in methods.items()
    ]


def shapes(document: Json) -> list[SchemaDescription]:
    """Those that an answer can hold."""
    schemas, found = document["components"]["schemas"], {}
    entries = [entry for methods in document["paths"].values() for entry in methods.values()]
    names = [name for entry in entries for name in _references(entry["responses"])]
    for name in names:
        if name not in found:
            schema = schemas[name]
            found[name] = SchemaDescription(
                name, schema.get("description", ""), _properties(schema)
            )
            names += _references(schema)
    return sorted(found.values(), key=lambda shape: shape.name)


def _operation(method: str, path: str, entry: Json, schemas: Json) -> Operation:
    inputs = [
        Property(each["name"], _type(each["schema"]), each["required"], each.get("description", ""))
        for each in entry["parameters"]
    ]
    bodies = entry.get("requestBody", {}).get("content", {})
    for body in bodies.values():
        schema = body["schema"]
        inputs += _properties(schemas[_type(schema)] if "$ref" in schema else schema)
    status = min(entry["responses"])
    answers = entry["responses"][status].get("content", {}).values()
    gives = next((_type(answer["schema"]) for answer in answers if answer), "")
    summary, description = entry["summary"].capitalize(), entry["description"]
    return Operation(
        method.upper(), path, summary, description, ", ".join(bodies), inputs, status, gives
    )


def _properties(schema: Json) -> list[Property]:
    required = schema.get("required", ())
    return [
        Property(name, _type(each), name in required, each.get("description", ""))
        for name, each in schema["properties"].items()
    ]


def _type(schema: Json) -> str:
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return " or ".join(f'"{value}"' for value in schema["enum"])
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    return schema.get("format") or schema.get("type", "")


def _references(node: Any) -> list[str]:
    if isinstance(node, Mapping):
        return [_type(node)] if "$ref" in node else _references(list(node.values()))
    return [name for each in node for name in _references(each)] if isinstance(node, list) else []
