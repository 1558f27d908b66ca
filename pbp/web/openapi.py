"""Describing the API from the same declarations that route it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from pbp.web.api_shapes import Error

_REFUSALS = {401: "No valid token.", 404: "It does not exist, or is not the caller's to see."}
_POST_REFUSALS = {
    400: "The body is not JSON.",
    403: "The caller may read but not post.",
    409: "A move was written for a situation that has passed.",
    413: "The body is too large.",
    422: "The post was refused, and nothing changed.",
}


@dataclass(frozen=True)
class Operation:
    rule: str
    name: str
    summary: str
    gives: type
    takes: type | None
    parameters: Sequence[dict[str, Any]]


def described(operations: Sequence[Operation], prefix: str) -> dict[str, Any]:
    kinds = [Error, *(kind for each in operations for kind in (each.gives, each.takes) if kind)]
    references, schemas = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )
    content = {
        kind: {"application/json": {"schema": ref}}
        for kind, ref in zip(kinds, references, strict=True)
    }
    paths: dict[str, dict[str, Any]] = {}
    for each in operations:
        path = prefix + re.sub(r"<id:(\w+)>", r"{\1}", each.rule)
        paths.setdefault(path, {})["post" if each.takes else "get"] = _operation(each, content)
    return {
        "openapi": "3.1.0",
        "info": {"title": "pbp", "version": "1"},
        "paths": paths,
        "security": [{"token": []}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(operation: Operation, content: dict[type, Any]) -> dict[str, Any]:
    ids = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "integer", "minimum": 1}}
        for name in re.findall(r"<id:(\w+)>", operation.rule)
    ]
    refusals = _REFUSALS | (_POST_REFUSALS if operation.takes else {})
    success = {"description": operation.summary, "content": content[operation.gives]}
    body = (
        {"requestBody": {"required": True, "content": content[operation.takes]}}
        if operation.takes
        else {}
    )
    return body | {
        "operationId": operation.name,
        "summary": operation.summary,
        "parameters": [*ids, *operation.parameters],
        "responses": {"201" if operation.takes else "200": success}
        | {
            str(status): {"description": why, "content": content[Error]}
            for status, why in refusals.items()
        },
    }
