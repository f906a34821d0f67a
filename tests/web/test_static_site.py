"""The pages as files: under a sub-path, with no server of ours."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from sqlalchemy import update

from backline.errors import InputError
from backline.store.tables.core import RepositoryRow
from backline.web import static_site
from backline.web.urls import as_file
from tests.service.fixtures import on_sqlite_alone
from tests.web import crowd
from tests.web.browser import DESKTOP, PHONE
from tests.web.site import HOME, open_site, pages_of

TAINT = ' <a href="/metrics">"x"</a> [y](/metrics)'


def write_site(context, folder):
    """In a thread, because Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(static_site.write_site, context, folder).result()


def pages(folder):
    return {path: path.read_text() for path in folder.rglob("*.html")}


def dead_links(folder):
    return [
        (page, link)
        for page, text in pages(folder).items()
        for link in map(unescape, re.findall(r' (?:href|src)="(?!https?:|#)([^"?#]*)', text))
        if link.startswith("/") or not (page.parent / link).is_file()
    ]


@contextmanager
def serving(folder):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.full
@on_sqlite_alone
def test_every_page_is_written_and_works_under_a_sub_path(site, tmp_path, open_tab):
    crowd.populate(site.context, [0], taint=TAINT)
    folder = tmp_path / "www" / "Orbit.jl" / "status"
    assert write_site(site.context, folder) == len(pages(folder))
    kinds = pages_of(0)
    del kinds["search"], kinds["attention"]
    assert [kind for kind, at in kinds.items() if not (folder / as_file(at)).is_file()] == []
    assert dead_links(folder) == []
    live = re.compile(r"<form|data-refresh|feed\.atom|Sign in| ago</time>|<a(?![^>]* href=)[ >]")
    assert [(path, found) for path, t in pages(folder).items() if (found := live.findall(t))] == []
    line = (folder / as_file(kinds["line"])).read_text()
    assert f"]({HOME}/repositories/{crowd.name_of(0)}/badges/{crowd.BRANCHES[1]}.svg)" in line

    tab, requested = open_tab(permissions=["clipboard-read", "clipboard-write"]), []
    page = tab.page
    page.on("response", lambda response: requested.append(response.url))
    with serving(tmp_path / "www") as host:
        page.goto(home := f"{host}/Orbit.jl/status/")
        page.locator("#repositories a.title").click()
        page.get_by_role("link", name="Next").click()
        assert "Page 2" in page.locator("#pulls").inner_text()
        page.locator("#lines").get_by_role("link", name=crowd.BRANCHES[1], exact=True).click()
        page.locator("#badges").get_by_role("button", name="Copy").first.click()
        assert page.evaluate("navigator.clipboard.readText()").startswith("[![Status](")
        for viewport in (PHONE, DESKTOP):
            page.set_viewport_size(viewport)
            tab.audit()
        page.get_by_role("link", name="Activity", exact=True).click()
        page.get_by_role("link", name="Commands").click()
        assert page.locator(".tabs [aria-current]").inner_text() == "Commands"
    assert [url for url in requested if not url.startswith(home)] == []


@pytest.fixture
def context(tmp_path, monkeypatch):
    monkeypatch.setattr(static_site, "MAX_FILES", 12)
    with open_site(tmp_path / "data") as opened:
        crowd.populate(opened.context, [1])
        yield opened.context


def test_a_repository_that_turns_private_leaves_the_site_and_other_files_stay(context, tmp_path):
    folder, name = tmp_path / "site", crowd.name_of(1).rpartition("/")[2]
    folder.mkdir()
    (folder / "CNAME").write_text("example.org\n")
    write_site(context, folder)
    assert name in (folder / "index.html").read_text()
    assert dead_links(folder) == [], "links past the limit are plain text"

    with context.database.write() as session:
        session.execute(update(RepositoryRow).values(private=True))
    write_site(context, folder)
    assert "A private repository is left out" in (folder / "index.html").read_text()
    assert [path for path in folder.rglob("*") if name in str(path)] == []
    assert [path for path in folder.rglob("*") if path.is_file() and name in path.read_text()] == []
    assert (folder / "CNAME").exists()


@pytest.mark.full
def test_nothing_of_anybody_elses_is_overwritten_or_removed(context, tmp_path):
    folder = tmp_path / "docs"
    folder.mkdir()
    (folder / "index.html").write_text("Mine")
    with pytest.raises(InputError, match=r"index\.html: is not Backline's"):
        write_site(context, folder)
    assert [path.name for path in folder.iterdir()] == ["index.html"]
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / static_site.LISTING).write_text("../docs/index.html\n")
    with pytest.raises(InputError, match="leads out of the site's folder"):
        write_site(context, tmp_path / "site")
    with pytest.raises(InputError, match="cannot be written"):
        write_site(context, folder / "index.html")
    assert (folder / "index.html").read_text() == "Mine"


def test_each_address_has_a_plain_file_name_of_its_own():
    line = "/repositories/a/b/lines/"
    odd = ["a:b", "a-b", "a%20b", "%2E%2E", "_a", "%C3%A9", "x" * 300, "x" * 301, "a?page=2"]
    names = [as_file(line + each) for each in ("a", *odd)]
    assert len(set(names)) == len(names)
    assert all(
        re.fullmatch(r"[^\W_][\w.@~-]{0,80}", p, re.ASCII) for p in "/".join(names).split("/")
    )
    assert as_file(f"{line}release/1.2?page=1") == f"{line[1:]}release/1.2/index.html"
