"""Everything that the bot says comes from its feature's `templates/` folder."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FunctionLoader, StrictUndefined

from backline.phrases import counted, listed
from backline.service import markdown
from backline.service.markdown import Markdown

_PACKAGE = Path(__file__).parents[1]


def render(name: str, /, **values: object) -> Markdown:
    """Render `feature/file.md`. Every value is escaped unless it is `Markdown` already."""
    rendered = _environment().get_template(name).render(values)
    return Markdown(re.sub(r"\n{3,}", "\n\n", rendered).strip())


def _source(name: str) -> str:
    """`ci/report.md` is `features/ci/templates/report.md`."""
    feature, _, file = name.partition("/")
    layer = {"commands": "service", "workflow": ""}.get(feature, "features")
    return (_PACKAGE / layer / feature / "templates" / file).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(_source),
        finalize=markdown.text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        code=markdown.code,
        cell=markdown.cell,
        block=markdown.block,
        link=markdown.link,
        mention=markdown.mention,
        counted=counted,
        listed=lambda items: Markdown(listed([markdown.text(item) for item in items])),
    )
    return environment
