"""Holds gatehouse.types to the server's OpenAPI document: every field, its type, and whether it is required."""

import json
import typing
from types import NoneType, UnionType

from gatehouse import types

from .support import Case, api

SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
# The client only hands these back to the server.
OPAQUE = ("notes?[]", "memory?[]")


def declared(kind, path=""):
    """A line for each thing that a value at each path may be."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if kind is typing.Any or path.endswith(OPAQUE):
        return {f"{path}: any"}
    if origin in (typing.Union, UnionType):
        return set().union(*(declared(part, path) for part in parts))
    if origin is typing.Literal:
        return {f"{path}: {json.dumps(value)}" for value in parts}
    if origin in (list, dict):
        return declared(parts[-1], path + ("[]" if origin is list else "{}"))
    if not typing.is_typeddict(kind):
        return {f"{path}: {SCALARS[kind]}"}
    fields = typing.get_type_hints(kind)
    tag = typing.get_args(fields.get("kind"))
    return set().union(
        *(declared(part, field(path, tag, name, kind.__required_keys__)) for name, part in fields.items())
    )


def documented(schema, document, path=""):
    """The same lines, from a schema."""
    if "$ref" in schema:
        return documented(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], document, path)
    if schema.get("nullable"):
        return {f"{path}: null"} | documented({**schema, "nullable": False}, document, path)
    if options := schema.get("oneOf") or schema.get("anyOf"):
        return set().union(*(documented(option, document, path) for option in options))
    if "type" not in schema or path.endswith(OPAQUE):
        return {f"{path}: any"}
    if "enum" in schema:
        return {f"{path}: {json.dumps(value)}" for value in schema["enum"]}
    if schema["type"] == "array":
        return documented(schema["items"], document, f"{path}[]")
    if schema["type"] != "object":
        return {f"{path}: {schema['type']}"}
    if "properties" not in schema:
        return documented(schema["additionalProperties"], document, path + "{}")
    fields, required = schema["properties"], schema.get("required", [])
    tag = fields.get("kind", {}).get("enum", [])
    return set().union(*(documented(part, document, field(path, tag, name, required)) for name, part in fields.items()))


def field(path, tag, name, required):
    return f"{path}{f'({tag[0]})' if len(tag) == 1 else ''}.{name}{'' if name in required else '?'}"


class Types(Case):
    def test_match_the_openapi_document(self):
        document = api("", "GET", "/openapi.json")
        for method, route, request, answer in [
            ("post", "/v1/decisions", types.DecisionRequest, types.Decision),
            ("post", "/v1/evaluations", types.EvaluationRequest, types.Evaluation),
            ("post", "/v1/outcomes", types.OutcomeReport, types.OutcomeReceipt),
            ("post", "/v1/redactions", None, types.Redaction),
            ("post", "/v1/tenants/{tenant}/tokens", None, types.ShortLivedKey),
            ("get", "/v1/approvals/{id}", None, types.Approval),
            ("delete", "/v1/approvals/{id}", None, types.Approval),
        ]:
            operation = document["paths"][route][method]
            bodies = {request: operation.get("requestBody")}
            for status, response in operation["responses"].items():
                bodies[answer if status.startswith("2") else types.ProblemDocument] = response
            for kind in filter(None, bodies):
                with self.subTest(f"{kind.__name__} of {route}: the first set is Python's, the second the server's"):
                    (content,) = bodies[kind]["content"].values()
                    self.assertEqual(declared(kind), documented(content["schema"], document))
