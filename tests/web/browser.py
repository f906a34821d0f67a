"""The system's Chromium. Import these into a conftest.py: `from tests.web.browser import *`."""

import shutil
from pathlib import Path

import pytest

from tests.support.shared import require

__all__ = ["chromium", "open_tab", "tab"]

AXE = Path(__file__).resolve().parents[2] / ".cache" / "axe" / "axe.min.js"
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 800}
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

_TOO_WIDE = """[...document.querySelectorAll("body *")]
    .filter(each => each.getBoundingClientRect().right > innerWidth)
    .map(each => each.outerHTML.slice(0, 100)).join("\\n")"""
_AUDIT = """async () => (await axe.run({preload: false, resultTypes: ["violations"]})).violations
    .map(each => `${each.impact} ${each.id}: ${each.nodes[0].html}`)"""


class Tab:
    """`page` is Playwright's. Whatever is left in `errors` fails the test."""

    def __init__(self, page):
        self.page = page
        self.errors = []
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note)

    def audit(self):
        """The page has no axe finding of any impact, and is no wider than the window."""
        require(AXE.exists(), "axe (run .ci/fetch-axe)")
        # Evaluated, because the pages' policy would refuse it as a script.
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text() + ";0")
        assert self.page.evaluate(_AUDIT) == []
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (
            self.page.evaluate(_TOO_WIDE)
        )

    def expect_status(self, status):
        """Chromium logs a page that came with an error status, even if the test wanted that."""
        self.errors[:] = [error for error in self.errors if f"status of {status}" not in error]

    def _note(self, message):
        if message.type in ("error", "warning"):
            self.errors.append(message.text)


@pytest.fixture(scope="module")
def chromium():
    """By module: Playwright keeps an event loop running in this thread for as long as it lives."""
    program = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=[LOOPBACK_ONLY, "--no-proxy-server"]
        )
        yield browser
        browser.close()


@pytest.fixture
def open_tab(chromium):
    """Opens a tab with cookies of its own. Takes the options of Playwright's `new_context`."""
    tabs = []

    def open_tab(**options):
        tabs.append(Tab(chromium.new_context(**{"viewport": DESKTOP} | options).new_page()))
        return tabs[-1]

    yield open_tab
    errors = [error for each in tabs for error in each.errors]
    for each in tabs:
        each.page.context.close()
    assert errors == []


@pytest.fixture
def tab(open_tab):
    return open_tab()
