"""The playground in Chromium, served and as a static page, with real drags, touches and keys."""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from pytest import approx

import gdviz

from by_hand import LINE
from pages import HOSTILE, SCREENS, differences, is_in_view, middle, on_canvas
from playing import serving

RATE = "[data-knob=rate] [type=range]"
START, SAMPLES = "#handles [data-kind=start]", "#handles [data-kind=sample]"


@pytest.fixture(scope="module")
def served():
    with serving(gdviz.play().server()) as server:
        yield server.address


def settled(page):
    page.wait_for_selector("body[data-state=settled]", timeout=120_000)
    return page


def settings_of(page):
    return parse_qs(urlsplit(settled(page).url).fragment)


def drag(page, start, *ends):
    page.mouse.move(*start)
    page.mouse.down()
    for end in ends:
        page.mouse.move(*end, steps=4)


def downloaded(page, label):
    page.evaluate("document.getElementById('take-away').open = true")
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    return Path(download.value.path())


def test_the_path_follows_the_slider_before_it_is_let_go(chromium, visit, served):
    page = settled(visit(chromium, served))
    box, start = page.locator(RATE).bounding_box(), middle(page.locator(START))
    y, right = box["y"] + box["height"] / 2, box["x"] + box["width"]
    drag(page, (right - 100, y), (right - 2, y))
    expect(page.locator("#headline")).to_contain_text("Diverged")
    expect(page.locator("#detail")).to_contain_text("Try")
    assert middle(page.locator(START)) == approx(start)
    page.mouse.up()
    assert settings_of(page) == {"lr_slope": ["0.1"], "lr_intercept": ["1"]}
    assert page.text_content("#command") == "gdviz animate --lr-slope 0.1 --lr-intercept 1"
    page.keyboard.press("Home")
    expect(page.locator("#numbers")).to_contain_text("iteration 0 of")
    page.reload()
    expect(settled(page).locator("#headline")).to_contain_text("Diverged")
    page.click("#reset")
    expect(page.locator("#headline")).to_have_text("Converged after 131 iterations")
    assert settings_of(page) == {}


def test_the_mark_is_where_runs_begin_to_diverge(chromium, visit, served):
    page = settled(visit(chromium, served))
    offset = page.evaluate("getComputedStyle(document.querySelector('.rail'), '::before').left")
    x, y = (
        page.locator(RATE).bounding_box()["x"] + float(offset[:-2]),
        middle(page.locator(RATE))[1],
    )
    for beside, outcome in ((-9, "Converged"), (9, "Diverged")):
        page.click("#reset")
        expect(page.locator("#headline")).to_contain_text("131")
        page.mouse.click(x + beside, y)
        expect(page.locator("#headline")).to_have_text(re.compile(f"{outcome}.* after (?!131)"))


def test_moves_that_are_overtaken_are_never_sent(chromium, visit, served):
    page = settled(visit(chromium, f"{served}#iteration=0"))
    page.requests.clear()
    page.locator(RATE).evaluate("""slider => {
        for (let n = 0; n <= 50; n++) {
            slider.value = -5 + n * 0.06;
            slider.dispatchEvent(new Event("input"));
        }
    }""")
    expect(page.locator("#headline")).to_have_text("Converged after 131 iterations")
    page.wait_for_timeout(1000)
    moves = [request.post_data_json.get("action") for request in page.requests]
    assert [each["value"] for each in moves if each] == [-5, -2]


def test_the_start_and_the_samples_follow_the_mouse(chromium, visit, served):
    page = settled(visit(chromium, served))
    for handle in (page.locator(START), page.locator(SAMPLES).nth(1)):
        x, y = middle(handle)
        drag(page, (x, y), (x + 20, y - 90), (x + 30, y - 60))
        page.mouse.up()
        assert settings_of(page) and middle(handle) == approx((x + 30, y - 60), abs=2.5)
    page.mouse.click(x - 90, y + 40)
    expect(page.locator(SAMPLES)).to_have_count(4)
    assert middle(page.locator(SAMPLES).last) == approx((x - 90, y + 40), abs=2.5)
    data = np.loadtxt(downloaded(page, "Data"), delimiter=",", skiprows=1)
    trace = gdviz.load(downloaded(page, "Trace"))
    assert list(trace.result.values()) == approx(np.polyfit(*data.T, 1), abs=0.01)
    page.click("#remove")
    expect(page.locator(SAMPLES)).to_have_count(3)
    assert settings_of(page)["samples"] == [";".join(f"{x:g},{y:g}" for x, y in data[:3])]
    page.keyboard.press("Control+z")
    expect(page.locator(SAMPLES)).to_have_count(4)


def test_touch_drags_the_start_and_the_slider_on_a_phone(chromium, visit, served):
    page = settled(visit(chromium, served, "phone"))
    session = page.context.new_cdp_session(page)

    def touch_and_drag(x, y, right, down=0):
        points = [[{"x": x + right * n / 4, "y": y + down * n / 4}] for n in range(5)]
        for kind, at in zip(["Start", *["Move"] * 4, "End"], [*points, []], strict=True):
            session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": at})

    x, y = middle(page.locator(START))
    touch_and_drag(x + 15, y, 80)
    page.wait_for_url(re.compile("start="))
    assert settings_of(page) and middle(page.locator(START))[0] == approx(x + 80, abs=3)
    touch_and_drag(*middle(page.locator(RATE)), 100)
    page.wait_for_url(re.compile("lr_slope="))
    before, (x, y) = settings_of(page), middle(page.locator(RATE))
    touch_and_drag(x - 100, y, 0, -100)
    expect(page.locator("aside")).not_to_have_js_property("scrollTop", 0)
    page.wait_for_timeout(1000)
    assert settings_of(page) == before


def test_everything_works_from_the_keyboard(chromium, visit, served):
    page = settled(visit(chromium, f"{served}#iteration=0"))

    def tab_to(selector):
        while not page.evaluate("e => document.activeElement.matches(e)", selector):
            page.keyboard.press("Tab")

    for selector, key, name in (
        (RATE, "ArrowRight", "lr_slope"),
        ("[data-knob=optimizer] select", "ArrowDown", "optimizer"),
        ("#pin", " ", "pinned"),
        (START, "ArrowUp", "start"),
        (SAMPLES, "Delete", "samples"),
    ):
        tab_to(selector)
        page.keyboard.press(key)
        page.wait_for_url(re.compile(f"[#&]{name}="))
        settled(page)
    assert settings_of(page)["samples"] == ["2.3,1.9;2.9,3.2"]


def test_the_run_is_played_and_stepped_as_in_the_player(chromium, visit, served):
    page = settled(visit(chromium, f"{served}#lr=0.02&iteration=5"))
    expect(page.locator("#numbers")).to_contain_text("iteration 5 of")
    page.keyboard.press("PageDown")
    expect(page.locator("#numbers")).to_contain_text("iteration 6 of")
    assert settings_of(page) == {"lr": ["0.02"], "iteration": ["6"]}
    page.click("#theme")
    page.wait_for_url(re.compile("theme=dark&iteration=6"))
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(page.locator("#numbers")).to_contain_text("iteration 6 of")
    page.select_option("[data-knob=optimizer] select", "momentum")
    page.keyboard.press(" ")
    expect(page.locator("#numbers")).to_contain_text("iteration 1 of")


@pytest.mark.parametrize("screen", SCREENS)
def test_the_picture_and_the_slider_are_in_view_in_the_systems_theme(
    chromium, visit, served, screen
):
    page = settled(visit(chromium, f"{served}#iteration=3", screen, color_scheme="dark"))
    assert all(is_in_view(page, page.locator(each)) for each in ("#screen", "#play", RATE, START))
    assert page.locator("#screen").bounding_box() == approx(
        page.locator("#stage").bounding_box(), abs=1
    )
    assert on_canvas(page).getpixel((0, 0)) == (0x0D, 0x11, 0x17)
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_a_damaged_address_is_named_and_the_page_works(chromium, visit, served):
    page = settled(visit(chromium, f"{served}#lr=fast"))
    expect(page.locator("#notice")).to_contain_text("'fast'")
    assert settings_of(page) == {}


def test_names_stay_text_and_the_page_says_when_gdviz_has_stopped(chromium, visit):
    data = {HOSTILE: [1, 2, 4, 5], "b": [1, 0, 3, 1], "y": [HOSTILE, "b", "b", HOSTILE]}
    with serving(gdviz.play(data, model="logistic", title=HOSTILE).server()) as server:
        page = settled(visit(chromium, server.address))
        assert (page.title(), page.locator("img").count()) == (HOSTILE, 0)
        assert HOSTILE in page.text_content("#command")
        assert HOSTILE in page.text_content("[data-knob=label]")
        assert Image.open(downloaded(page, "GIF")).n_frames > 20
    expect(page.locator("#notice")).to_contain_text("gdviz has stopped")
    expect(page.locator(RATE)).to_be_disabled()


def saved(runtime, data=None, **options):
    gdviz.play(data, **options).save("page.html", runtime=runtime)
    return Path("page.html").resolve().as_uri()


@pytest.mark.other_runtime
def test_a_static_page_plays_while_it_loads_then_agrees_with_cpython(chromium, visit, runtime):
    options = {"title": r"With $\alpha$", "math": True, "duration": 3, "notation": "theta"}
    page = visit(chromium, saved(runtime, LINE, lr=0.02, max_iterations=9, **options))
    expect(page.locator("#notice")).to_contain_text("Loading Python")
    expect(page.locator("#play")).to_have_text("Pause", use_inner_text=True)
    address = "lr=0.01&optimizer=momentum&max_iterations=&iteration=4"
    settled(page).evaluate(f"location.hash = '{address}'")
    expect(page.locator("#numbers")).to_contain_text("iteration 4 of")
    expect(page.locator("#command")).to_contain_text("momentum")
    trace = gdviz.descend(LINE, lr=0.01, optimizer="momentum")
    shown = on_canvas(settled(page))
    gdviz.animate(trace, size=shown.size, at=4, **options).save("a.png")
    plots = np.s_[: int(0.8 * shown.height)]
    assert np.mean(differences(shown, Image.open("a.png"))[plots] > 40) < 0.002
    theirs = json.loads(downloaded(page, "Trace").read_text("utf-8"))
    assert np.array(theirs["values"]) == approx(trace.values, abs=1e-12)
    assert page.get_by_role("button", name="GIF").count() == 0
    assert all(each.url.startswith(("file:", "data:", "blob:", runtime)) for each in page.requests)


@pytest.mark.other_runtime
def test_a_static_page_on_a_site_draws_a_classifier(chromium, visit, site):
    address, folder = site()
    gdviz.play(example="xor", iterations=5, frames=2).save(folder / "a.html", runtime=".")
    page = settled(visit(chromium, f"{address}a.html#hidden=4"))
    expect(page.locator("[data-knob=hidden] select")).to_have_value("4")
    assert page.text_content("#command").startswith("gdviz animate --example xor")


@pytest.mark.other_runtime
def test_a_move_calls_off_a_run_that_would_take_minutes(chromium, visit, runtime):
    options = {"function": "sin(x)*cos(y) + exp(x/9) + x^2/9 + y^2/9", "lr": 0.5, "frames": 2}
    page = settled(visit(chromium, saved(runtime, max_iterations=2_000_000, **options)))
    for rate, headline in (("1e-9", "Still going"), ("0.4", "Converged")):
        page.fill("[data-knob=rate] [type=text]", rate)
        page.keyboard.press("Enter")
        expect(page.locator("#headline")).to_contain_text(headline)
        page.wait_for_timeout(300)


@pytest.fixture(scope="module")
def short_page(tmp_path_factory):
    path = tmp_path_factory.mktemp("static") / "a.html"
    gdviz.play(iterations=9, frames=5).save(path, runtime=".")
    return path


@pytest.mark.parametrize("missing", ["*", "pyodide.mjs", "*.whl"])
def test_without_its_runtime_a_static_page_says_why_and_stays_a_player(
    chromium, visit, site, short_page, missing
):
    address, folder = site(without=missing)
    shutil.copy(short_page, folder)
    page = visit(chromium, f"{address}a.html#iteration=3")
    expect(page.locator("#notice")).to_contain_text("Python could not be loaded", timeout=120_000)
    assert address in page.inner_text("#notice")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#numbers")).to_contain_text("iteration 4 of")
    page.evaluate("location.hash = 'iteration=8'")
    expect(page.locator("#numbers")).to_contain_text("iteration 8 of")
