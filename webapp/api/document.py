"""The OpenAPI document, with the answers that Ninja cannot infer from a route."""

from http import HTTPStatus
from typing import Any

from webapp.api.service import PREFIX, api

# Given before a route runs, by the parser, the limit on size and the check of the disk.
REFUSALS_OF_A_BODY = (400, 413, 507)
_REFUSAL = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}


def openapi() -> dict[str, Any]:
    document = api.get_openapi_schema(path_prefix=f"/{PREFIX}")
    for methods in document["paths"].values():
        for operation in methods.values():
            if "requestBody" in operation:
                operation["responses"] |= {
                    status: _answer(status, _REFUSAL) for status in REFUSALS_OF_A_BODY
                }
    return document


def download(*media_types: str) -> dict[str, Any]:
    """A route's `openapi_extra`, where it answers with a file."""
    return {"responses": {200: _answer(200, _files(*media_types))}}


def ranged_download(media_type: str) -> dict[str, Any]:
    """The same, for a route that answers through `ranged_response`."""
    asked = {"name": "Range", "in": "header", "required": False, "schema": {"type": "string"}}
    file = _files(media_type)
    contents = {200: file, 206: file, 416: {}, 503: _REFUSAL}
    return {
        "parameters": [{**asked, "description": "One range of bytes, like bytes=0-999."}],
        "responses": {status: _answer(status, content) for status, content in contents.items()},
    }


def _files(*media_types: str) -> dict[str, Any]:
    return {each.partition(";")[0]: {} for each in media_types}


def _answer(status: int, content: dict[str, Any]) -> dict[str, Any]:
    return {"description": HTTPStatus(status).phrase, "content": content}
