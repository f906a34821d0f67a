"""The status pages as files, for a host such as GitHub Pages.

The application answers each page as it would for a stranger, and its links are followed. Links
are then made relative, so that the site works under any path.
"""

import asyncio
import re
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from html import escape, unescape
from pathlib import Path
from posixpath import dirname, relpath

import httpx

from backline.errors import InputError
from backline.service.context import Context
from backline.web.app import create_app
from backline.web.urls import as_file

MAX_FILES = 3000
LISTING = ".backline-site"
"""Names the files that we wrote, which alone may be replaced or removed."""
_KINDS = ("text/html", "text/css", "text/javascript", "application/javascript", "image/svg+xml")
# Only a template can write this: in anybody's text, quotation marks are escaped.
_LINK = re.compile(r' (href|src)="((?:/(?!/)|\?)[^"#]*)(#[^"]*)?"')


def write_site(context: Context, folder: Path) -> int:
    """Replace the site in `folder`. Returns the number of pages."""
    answers = asyncio.run(_crawl(context))
    files = {
        name: _with_relative_links(answer, answers) if _is_page(answer) else answer.content
        for name, answer in answers.items()
    }
    try:
        _replace(folder, files)
    except OSError as error:
        cause = f"cannot be written: {error.strerror}"
        raise InputError(str(error.filename or folder), cause) from None
    return sum(map(_is_page, answers.values()))


async def _crawl(context: Context) -> dict[str, httpx.Response]:
    """By file name. Breadth first, so that the limit leaves out the most remote pages."""
    transport = httpx.ASGITransport(create_app(context, is_static=True))
    answers: dict[str, httpx.Response] = {}
    waiting, known = deque(["/"]), {as_file("/")}
    async with httpx.AsyncClient(transport=transport, base_url="http://backline") as client:
        while waiting and len(answers) < MAX_FILES:
            answer = await client.get(address := waiting.popleft())
            if answer.is_server_error:
                answer.raise_for_status()
            if not answer.is_success or not answer.headers["content-type"].startswith(_KINDS):
                continue
            answers[as_file(address)] = answer
            for link in _LINK.finditer(answer.text if _is_page(answer) else ""):
                if (name := as_file(target := _target(answer, link))) not in known:
                    known.add(name)
                    waiting.append(target)
    return answers


def _is_page(answer: httpx.Response) -> bool:
    return answer.headers["content-type"].startswith("text/html")


def _target(page: httpx.Response, link: re.Match[str]) -> str:
    address = unescape(link[2])
    return _path(page) + address if address.startswith("?") else address


def _path(page: httpx.Response) -> str:
    return page.url.raw_path.decode().partition("?")[0]


def _with_relative_links(page: httpx.Response, answers: Mapping[str, object]) -> bytes:
    """A link to something that has no file becomes plain text."""
    here = dirname(f"/{as_file(_path(page))}")

    def relative(link: re.Match[str]) -> str:
        target = _target(page, link)
        if (name := as_file(target)) not in answers:
            return ""
        # It makes browsers fetch a new style sheet or script.
        version = "".join(target.partition("?")[1:]) if name.startswith("static/") else ""
        address = escape(relpath(f"/{name}", here) + version) + (link[3] or "")
        return f' {link[1]}="{address}"'

    return _LINK.sub(relative, page.text).encode()


def _replace(folder: Path, files: Mapping[str, bytes]) -> None:
    listing = folder / LISTING
    ours = set(listing.read_text("utf-8", "replace").split()) if listing.exists() else set()
    for name in sorted({*ours, *files}):
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise InputError(str(folder / name), "leads out of the site's folder")
        if name not in ours and (folder / name).exists():
            cause = "is not Backline's, and would be overwritten; give the site a folder of its own"
            raise InputError(str(folder / name), cause)
    folder.mkdir(parents=True, exist_ok=True)
    # Listed first, so that files left by a run that is killed are still known to be ours.
    listing.write_text("\n".join(sorted({*ours, *files})) + "\n", "utf-8")
    for name in ours - files.keys():
        (folder / name).unlink(missing_ok=True)
        # A folder's name may be a private repository's.
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    listing.write_text("\n".join(sorted(files)) + "\n", "utf-8")
