"""Two browsers that can look up no host's name, and Pyodide on the loopback address."""

import os
import shutil
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from pages import SCREENS
from playing import serving

expect.set_options(timeout=30_000)

RUNTIME = Path(__file__).parents[2] / ".venv" / "pyodide"


def missing(reason):
    if os.environ.get("GDVIZ_REQUIRE_BROWSER"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def find_browser(*names):
    for name in names:
        if program := shutil.which(name):
            return program
    return missing(f"{names[0]} is not on PATH; on Debian, run: apt install {names[0]}")


@pytest.fixture(scope="session")
def playwright():
    """Its event loop runs from here on, so a later test can call asyncio.run only in a thread."""
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def chromium(playwright):
    with playwright.chromium.launch(
        executable_path=find_browser(
            "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
        ),
        args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"],
    ) as browser:
        yield browser


@pytest.fixture(scope="session")
def firefox(playwright):
    # This channel drives an ordinary Firefox, by WebDriver BiDi.
    with playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=find_browser("firefox-esr", "firefox"),
        firefox_user_prefs={"network.dns.disabled": True},
    ) as browser:
        yield browser


class RuntimeHandler(SimpleHTTPRequestHandler):
    # Browsers insist on these two, which the system's table may not have.
    extensions_map = {".mjs": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def serving_folder(folder):
    if not RUNTIME.is_dir():
        missing("Pyodide has not been fetched; run: python scripts/fetch_runtime.py")
    handler = partial(RuntimeHandler, directory=folder)
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), handler)) as server:
        yield f"http://127.0.0.1:{server.server_port}/"


@pytest.fixture(scope="session")
def runtime():
    """The address, ending in a slash, of a stand-in for Pyodide's public distribution."""
    with serving_folder(RUNTIME) as address:
        yield address


@pytest.fixture
def site(tmp_path):
    """Gives the address and the folder of a site with its own Pyodide, less some of its files."""
    with serving_folder(tmp_path) as address:

        def fill(without="nothing"):
            for file in set(RUNTIME.iterdir()) - set(RUNTIME.glob(without)):
                shutil.copy(file, tmp_path)
            return address, tmp_path

        yield fill


@cache
def kept_tab(browser):
    """A new one for each test would take as long as most tests do."""
    return browser.new_page(**SCREENS["laptop"])


@pytest.fixture
def visit():
    """Opens a page in place of any before it, leaves it afterwards, and fails if a script did."""
    faults, leaving = [], ExitStack()

    def open_page(browser, address, screen="laptop", **options):
        leaving.close()
        if screen == "laptop" and not options:
            page = kept_tab(browser)
            leaving.callback(page.goto, "about:blank")
        else:
            page = leaving.enter_context(browser.new_page(**SCREENS[screen] | options))
        page.requests = []
        listeners = {
            "pageerror": lambda error: faults.append(error),
            "request": lambda request: page.requests.append(request),
        }
        for event in listeners.items():
            page.on(*event)
            leaving.callback(page.remove_listener, *event)
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        return page

    with leaving:
        yield open_page
    assert not faults
