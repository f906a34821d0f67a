"""Holds requests, answers and webhooks to GitHub's OpenAPI descriptions."""

import functools
import json
import warnings
from pathlib import Path

CACHE = Path(__file__).resolve().parents[2] / ".cache" / "openapi"
UNCHECKED = (
    "The stand-in is NOT checked against GitHub's OpenAPI description, which is absent. "
    "Run .ci/fetch-openapi, which needs npm."
)
OUTSIDE_REST = ("/graphql",)


class Description:
    """One trimmed description, as `.ci/fetch-openapi` writes it."""

    def __init__(self, document):
        self.operations = document["operations"]
        self.schemas = document["schemas"]
        self._words = frozenset(document["words"])
        self._validators = {}
        self._verdicts = {}

    def problems(self, schema, value):
        from jsonschema import Draft202012Validator
        from jsonschema.exceptions import best_match

        if id(schema) not in self._validators:
            self._validators[id(schema)] = Draft202012Validator(schema | {"schemas": self.schemas})
        errors = (best_match([e]) for e in self._validators[id(schema)].iter_errors(value))
        return [f"{error.json_path}: {_shorten(error.message)}" for error in errors]

    def problems_of_shape(self, schema, value):
        """As `problems`, but once per process for all values of one shape.

        Validation would otherwise cost more than everything else in a request.
        """
        key = (id(schema), self._shape(value))
        if key not in self._verdicts:
            self._verdicts[key] = self.problems(schema, value)
        return self._verdicts[key]

    def _shape(self, value):
        """Keys, types, booleans, and the strings that some enum lists."""
        kind = type(value)
        if kind is str:
            return value if value in self._words else str
        if kind is dict:
            return tuple(value), tuple(map(self._shape, value.values()))
        if kind is list:
            return frozenset(map(self._shape, value))
        return value if kind is bool else kind

    def unknown_keys(self, schemas, value, path="$"):
        """Keys that no alternative of the schema names. Free-form objects take any."""
        options = [option for schema in schemas for option in self._alternatives(schema)]
        if isinstance(value, list):
            items = [option["items"] for option in options if "items" in option]
            return [key for item in value for key in self.unknown_keys(items, item, f"{path}[]")]
        named = [option["properties"] for option in options if option.get("properties")]
        if not (isinstance(value, dict) and named):
            return []
        unknown = []
        for key, item in value.items():
            inner = [properties[key] for properties in named if key in properties]
            here = f"{path}.{key}"
            unknown += self.unknown_keys(inner, item, here) if inner else [here]
        return unknown

    def resolved(self, schema):
        return self.schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    def _alternatives(self, schema):
        schema = self.resolved(schema)
        yield schema
        for keyword in ("oneOf", "anyOf", "allOf"):
            for option in schema.get(keyword, ()):
                yield from self._alternatives(option)


def _shorten(message):
    return message if len(message) < 200 else f"{message[:60]} ... {message[-130:]}"


def is_available():
    return all((CACHE / f"{name}.json").exists() for name in ("rest", "webhooks"))


@functools.cache
def load(name):
    path = CACHE / f"{name}.json"
    return Description(json.loads(path.read_bytes())) if path.exists() else None


class Conformance:
    def __init__(self, violations, enabled):
        self._violations = violations
        self.enabled = enabled and is_available()
        if enabled and not self.enabled:
            warnings.warn(UNCHECKED, stacklevel=1)

    def _note(self, subject, problems):
        self._violations.extend(f"{subject}: {problem}" for problem in problems)

    def _operation(self, route):
        if not self.enabled or route.template in OUTSIDE_REST:
            return None
        name = f"{route.method} {route.template}"
        if name not in load("rest").operations:
            self._note(name, ["GitHub describes no such operation"])
        return load("rest").operations.get(name)

    def check_request(self, route, request, parameters):
        """Returns what GitHub would refuse in the body. It ignores the rest, which we only note."""
        operation = self._operation(route)
        if operation is None:
            return None
        rest, schema, body = load("rest"), operation.get("body"), request.body
        ignored = _parameter_problems(rest, operation["query"], request.query)
        ignored += _parameter_problems(rest, operation["path"], parameters)
        refused = []
        if schema is None:
            ignored += ["takes no body"] if body else []
        elif body is not None or operation["needs_body"]:
            refused = rest.problems(schema, body)
            ignored += [f"unknown key {key}" for key in rest.unknown_keys([schema], body)]
        self._note(f"Request {request.method} {request.path}", refused + ignored)
        return "\n".join(refused)

    def check_response(self, route, response):
        operation = self._operation(route)
        if operation is None:
            return
        subject = f"Answer {response.status} to {route.method} {route.template}"
        schema = operation["responses"].get(str(response.status))
        # Errors and redirects can come from any route, and few routes list them all.
        if response.status < 300 and str(response.status) not in operation["responses"]:
            self._note(subject, ["GitHub describes no such status"])
        elif schema and not isinstance(response.body, bytes):
            self._note(subject, load("rest").problems_of_shape(schema, response.body))

    def check_webhook(self, event, payload):
        if not self.enabled:
            return
        webhooks, name = load("webhooks"), f"{event}.{payload.get('action')}"
        schema = webhooks.operations.get(name) or webhooks.operations.get(event)
        problems = webhooks.problems_of_shape(schema, payload) if schema else ["no such event"]
        self._note(f"Webhook {name}", problems)


def _parameter_problems(rest, described, given):
    problems = []
    for name, text in given.items():
        if name not in described:
            problems.append(f"unknown parameter {name}")
            continue
        value = text
        kind = rest.resolved(described[name]).get("type")
        if kind == "integer" and text.lstrip("-").isdecimal():
            value = int(text)
        elif kind == "boolean":
            value = {"true": True, "false": False}.get(text, text)
        if kind != "string" or described[name].keys() - {"type"}:
            problems += [f"parameter {name}{p[1:]}" for p in rest.problems(described[name], value)]
    return problems
