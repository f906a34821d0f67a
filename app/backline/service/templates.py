"""Everything that the bot says comes from its feature's `templates/` folder."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, PrefixLoader, StrictUndefined

from backline.phrases import counted, listed
from backline.service import markdown
from backline.service.markdown import Markdown


def render(name: str, /, **values: object) -> Markdown:
    """Render `feature/file.md`. Every value is escaped unless it is `Markdown` already."""
    rendered = _environment().get_template(name).render(values)
    return Markdown(re.sub(r"\n{3,}", "\n\n", rendered).strip())


@cache
def _environment() -> Environment:
    folders = Path(__file__).parents[1].glob("*/*/templates")
    environment = Environment(
        loader=PrefixLoader({folder.parent.name: FileSystemLoader(folder) for folder in folders}),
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
