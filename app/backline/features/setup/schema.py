"""The JSON Schema of the configuration file, from the features' own sections."""

from collections.abc import Sequence

from pydantic import ConfigDict, create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import CoreSchema, core_schema

from backline.service.config import Section
from backline.store.base import Json


class _ForToml(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> Json:
        """TOML has no null: a key is left out instead."""
        inner: CoreSchema = schema["schema"]
        return self.generate_inner(inner)

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> Json:
        described = super().default_schema(schema)
        return {key: value for key, value in described.items() if value is not None}


def json_schema(sections: Sequence[type[Section]]) -> Json:
    tables: Json = {section.table: (section, None) for section in sections}
    file = create_model("backline.toml", __config__=ConfigDict(extra="forbid"), **tables)
    schema = file.model_json_schema(schema_generator=_ForToml)
    return {"$schema": _ForToml.schema_dialect, **schema}
