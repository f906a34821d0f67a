"""The check on a pull request that changes the configuration file, and the file's JSON Schema."""

from collections.abc import Sequence

from pydantic import ConfigDict, create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import CoreSchema, core_schema

from backline.errors import InputError
from backline.github import pulls, repositories
from backline.github.webhooks import Event
from backline.phrases import counted
from backline.service import check_runs
from backline.service.check_runs import Report
from backline.service.config import Section, config_paths, examine, holds_defaults
from backline.service.context import Transaction
from backline.service.jobs.model import repository_job
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.base import Json
from backline.store.tables.core import RepositoryRow

CHECK_NAME = "Backline configuration"


def on_pull_request(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    is_moved = event.action in ("opened", "reopened", "synchronize") or event.get("changes", "base")
    if is_moved and (number := event.number("pull_request", "number")):
        tx.enqueue(check_config(repository.id, number=number))


@repository_job("setup.check_config", lane="configuration")
def check_config(repo: Repo, number: int) -> None:
    """Reads through the API: most pull requests cost one request, and a fork needs no fetch."""
    paths = config_paths(repo.row.full_name)
    if repositories.changed_paths(repo.api, number).isdisjoint(paths):
        return
    pull = pulls.get_pull(repo.api, number)
    if pull.state != "open":
        return
    path, problems = _problems(repo, pull.head.sha)
    summary = render(
        "setup/check.md",
        path=path,
        problems=problems,
        is_for_all=holds_defaults(repo.row.full_name),
        is_in_force=pull.base.ref == repo.row.default_branch,
    )
    title = counted(len(problems), "problem") if problems else "The configuration is valid"
    report = Report(CHECK_NAME, "failure" if problems else "success", title, summary)
    check_runs.publish(repo, pull.head.sha, report)


def _problems(repo: Repo, commit: str) -> tuple[str | None, list[str]]:
    for path in config_paths(repo.row.full_name):
        try:
            content = repositories.read_file(repo.api, path, commit)
        except InputError as error:
            return path, [error.cause]
        if content is not None:
            return path, examine(content, repo.context.features.config).problems
    return None, []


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
