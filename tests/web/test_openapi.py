"""Clients are generated from /openapi.json, so a name that was released in it must stay."""

import json
from pathlib import Path

from backline.web.app import create_app

RELEASED = json.loads(Path(__file__).with_name("released_api_names.json").read_text())


def test_every_released_operation_schema_and_field_keeps_its_name():
    document = create_app(context=None).openapi()
    operations = {
        f"{method.upper()} {path}": operation["operationId"]
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }
    assert RELEASED["operations"].items() <= operations.items()

    schemas = document["components"]["schemas"]
    assert [name for name in schemas if "__" in name] == [], "two models have the same name"
    for name, members in RELEASED["schemas"].items():
        assert set(members) <= set(schemas[name].get("properties") or schemas[name]["enum"]), name
