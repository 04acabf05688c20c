"""Time the playground in Chromium, from a move of the mouse to the new picture's pixels."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
from fetch_runtime import FOLDER
from playwright.sync_api import Page, sync_playwright

PLAY = (sys.executable, "-m", "gdviz", "play")
MOVES = 30
DRAGS = {
    "the rate": ("[data-knob=rate] [type=range]", (-125, 0), (125, 0)),
    "the start": ("#handles [data-kind=start]", (10, -10), (200, -250)),
    "a sample": ("#handles [data-kind=sample]", (5, -5), (100, -120)),
}
"""What is dragged, and how far from its middle the drag begins and ends."""
STOPWATCH = """() => {
    window.timed = new Promise((resolve) => {
        addEventListener("pointermove", ({ timeStamp }) => {
            const observer = new MutationObserver(() => {
                observer.disconnect();
                // Reading a pixel makes the browser finish painting.
                document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);
                resolve(performance.now() - timeStamp);
            });
            observer.observe(document.getElementById("headline"), { childList: true });
        }, { once: true, capture: true });
    });
}"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def _served(folder: Path) -> Iterator[str]:
    with subprocess.Popen(
        [*PLAY, "--no-browser"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@contextmanager
def _static(folder: Path) -> Iterator[str]:
    if not FOLDER.is_dir():
        sys.exit("The static page needs Pyodide: run scripts/fetch_runtime.py.")
    site = shutil.copytree(FOLDER, folder / "site")
    subprocess.run(
        [*PLAY, "-o", site / "a.html", "--runtime", "."], capture_output=True, check=True
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(site))) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/a.html"
        server.shutdown()


def _drag(page: Page, selector: str, begin: tuple[int, int], end: tuple[int, int]) -> list[float]:
    page.click("#reset")
    page.wait_for_timeout(1000)
    box = page.locator(selector).first.bounding_box()
    assert box
    middle, times = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]), []
    page.mouse.move(*middle.tolist())
    page.mouse.down()
    page.wait_for_timeout(1000)
    for point in middle + np.linspace(begin, end, MOVES):
        page.evaluate(STOPWATCH)
        page.mouse.move(*point.tolist())
        times.append(page.evaluate("timed"))
    page.mouse.up()
    return times


def milliseconds_a_move(way: str, folder: Path) -> dict[str, list[float]]:
    """`way` is "served" or "static"."""
    opened = {"served": _served, "static": _static}[way]
    with opened(folder) as address, sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(address)
        page.wait_for_selector("body[data-state=settled]", timeout=120_000)
        return {name: _drag(page, *drag) for name, drag in DRAGS.items()}
