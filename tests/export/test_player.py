import base64
import io
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

import gdviz
from gdviz.backends.canvas import frame_stream

HOSTILE = "</script><img src=x onerror=document.title=1>$x"


@pytest.fixture(scope="module")
def browser():
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not program:
        (pytest.fail if os.environ.get("GDVIZ_REQUIRE_BROWSER") else pytest.skip)(
            "Chromium is not installed"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser):
    faults = []

    def open_page(animation, motion="reduce"):
        animation.save("page.html")
        page = browser.new_page(reduced_motion=motion, offline=True)
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request",
            lambda request: request.url.startswith(("file:", "data:")) or faults.append(request),
        )
        page.goto(Path("page.html").resolve().as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_page
    assert not faults


def shown(page):
    url = page.evaluate("document.querySelector('canvas').toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))), float)


def test_steps_keys_and_the_scrubber_show_the_rendered_frames(opened, heights):
    animation = gdviz.animate(heights)
    page = opened(animation)
    assert Path("page.html").stat().st_size < 2_000_000
    page.wait_for_timeout(300)
    assert (page.inner_text("#play"), page.input_value("#scrubber")) == ("Play", "0")
    page.click("#forward")
    assert "iteration 1 of 131\nslope 0.287, derivative -9.60" in page.inner_text("#numbers")
    for key, row in (("ArrowRight", 2), ("ArrowLeft", 1), ("End", 131), ("Home", 0)):
        page.keyboard.press(key)
        assert page.inner_text("#numbers").startswith(f"iteration {row} of")
    wanted = {
        n: frame.pixels
        for n, frame in enumerate(frame_stream(animation.scene, loop=True, merge=True).frames())
        if n in (3, 77, 150)
    }
    for number in (150, 3, 77):
        page.fill("#scrubber", str(number))
        assert np.mean((shown(page) - wanted[number]) ** 2) < 4


def test_it_plays_pauses_changes_speed_and_stops_at_the_end_when_once(opened, heights):
    page = opened(gdviz.animate(heights, size="480x270", duration=6, once=True), "no-preference")
    assert page.inner_text("#play") == "Pause"
    page.keyboard.press(" ")
    assert page.inner_text("#play") == "Play"
    for key in "++ ":
        page.keyboard.press(key)
    assert page.input_value("#speed") == "4"
    page.wait_for_selector("#play:text('Play')")
    assert "Converged" in page.inner_text("#numbers")


def test_titles_and_names_stay_text(opened):
    trace = gdviz.descend({HOSTILE: [1, 2, 4], "y": [1, 3, 4]})
    page = opened(gdviz.animate(trace, title=HOSTILE, frames=3))
    page.keyboard.press("End")
    assert (page.title(), page.locator("img").count()) == (HOSTILE, 0)
    assert HOSTILE in page.inner_text("#numbers")


def test_each_scene_of_a_lesson_is_a_chapter(opened, heights):
    page = opened(gdviz.explain(heights, size="480x270", frames=60))
    assert page.locator("#chapters button").count() == 10
    page.click("#chapters button:text('The chain rule')")
    assert "chain rule multiplies" in page.inner_text("#numbers")
