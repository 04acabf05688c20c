"""The player in Chromium and in Firefox, with real clicks, touches and keys."""

from functools import cache
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

import gdviz

from by_hand import LINE
from kinds import trace_of
from pages import HOSTILE, PAINTED, SCREENS, differences, is_in_view, middle, on_canvas


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=pytest.mark.other_runtime)])
def browser(request):
    return request.getfixturevalue(request.param)


def saved(animation, path="page.html"):
    animation.save(path)
    return Path(path).resolve().as_uri()


@pytest.fixture(scope="module")
def usual(tmp_path_factory, heights):
    path = tmp_path_factory.mktemp("player") / "page.html"
    address = saved(gdviz.animate(heights), path)
    assert path.stat().st_size < 2_000_000
    return address


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    made = gdviz.explain(gdviz.descend(iterations=5), duration=20, frames=80)
    return saved(made, tmp_path_factory.mktemp("lesson") / "page.html")


def expect_iteration(page, number, also="true"):
    """Looked for in every frame, where `expect` would come to look only once a second."""
    is_shown = f"numbers.textContent.includes('iteration {number} of')"
    page.wait_for_function(f"{is_shown} && {also}")


def is_playing(page):
    return page.inner_text("#play").strip() == "Pause"


def expect_held(page, number):
    """A step has come to rest when the box shows its iteration."""
    is_held = f"iteration.placeholder === '{number}' && play.innerText.trim() === 'Play'"
    expect_iteration(page, number, is_held)


def test_an_iteration_is_reached_by_address_box_and_steps_and_survives_a_reload(
    browser, visit, usual
):
    page = visit(browser, f"{usual}#iteration=57", offline=True)
    expect_held(page, 57)
    page.fill("#iteration", "99")
    page.keyboard.press("Enter")
    for key in ("ArrowRight", "PageDown", "PageDown", "PageUp"):
        page.keyboard.press(key)
    expect_held(page, 101)
    page.reload()
    expect_held(page, 101)
    page.evaluate("location.hash = 'iteration=500'")
    expect_held(page, 131)
    expect(page.locator("#has")).to_have_text("This page has iterations 0 to 131.")
    expect(page.locator("#has")).to_be_visible()
    assert all(each.url.startswith(("file:", "data:")) for each in page.requests)


def test_every_iteration_is_stepped_through(chromium, visit, usual):
    page = visit(chromium, usual, reduced_motion="reduce")
    assert not is_playing(page)
    for number in range(132):
        expect_iteration(page, number)
        page.keyboard.press("ArrowRight")


def test_a_step_plays_the_move_and_then_holds_the_finished_picture(browser, visit, usual):
    finished = visit(browser, f"{usual}#iteration=1").evaluate(PAINTED)
    page = visit(browser, f"{usual}#iteration=0")
    page.evaluate("""() => {
        window.painted = 0;
        new MutationObserver(() => painted++).observe(numbers, { childList: true });
    }""")
    page.keyboard.press("+")
    page.click("#forward")
    expect_held(page, 1)
    page.wait_for_function(f"url => {PAINTED} === url", arg=finished)
    page.wait_for_timeout(400)
    assert page.evaluate("painted") > 5 and page.evaluate(PAINTED) == finished


@pytest.mark.parametrize("control", ["#forward", "#back", "#text", "#speed", "#scrubber", "#play"])
def test_the_keys_do_the_same_after_a_click_on_any_control(browser, visit, usual, control):
    page = visit(browser, f"{usual}#iteration=20")
    page.click(control)
    if control == "#speed":
        page.keyboard.press("Escape")
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect_held(page, 129)
    for is_on in (True, False):
        page.keyboard.press(" ")
        assert is_playing(page) == is_on
    assert page.input_value("#speed") == "1"


def test_a_button_that_is_reached_by_tab_takes_the_space(browser, visit, usual):
    page = visit(browser, f"{usual}#iteration=20")
    page.keyboard.press("Tab")
    page.keyboard.press(" ")
    expect_held(page, 19)


def test_the_scrubber_counts_seconds(browser, visit, usual, heights):
    page, scene = visit(browser, f"{usual}#iteration=0"), gdviz.animate(heights).scene
    page.mouse.click(*middle(page.locator("#scrubber")))
    seconds = float(page.input_value("#scrubber"))
    assert seconds == pytest.approx(scene.length / 25 / 2, abs=0.1)
    expect_iteration(page, int(scene.timeline.moments[int(seconds * 25)].time))
    assert page.inner_text("#time") == "0:08 / 0:16"
    before = on_canvas(page)
    page.reload()
    page.wait_for_selector("body[data-ready]")
    assert on_canvas(page) == before


@pytest.mark.parametrize("once", [True, False])
def test_it_plays_at_once_and_loops_unless_told(browser, visit, once):
    animation = gdviz.animate(gdviz.descend(iterations=3), duration=1, frames=20, once=once)
    page = visit(browser, saved(animation))
    expect_iteration(page, 3)
    if once:
        page.wait_for_function("play.innerText.trim() === 'Play'")
    else:
        expect_iteration(page, 0)
    for key, speed in zip("+=+-", "2442", strict=True):
        page.keyboard.press(key)
        assert page.input_value("#speed") == speed


def test_a_lesson_has_chapters_whose_steps_finish_and_it_stays_at_its_end(browser, visit, lesson):
    page = visit(browser, f"{lesson}#time=0")
    assert page.locator("#chapters button").count() == 10
    page.click("#chapters button:text('The chain rule')")
    expect(page.locator("#numbers")).to_contain_text("chain rule multiplies")
    for key in ("+", "+", "g", "1", "Enter", "ArrowRight"):
        page.keyboard.press(key)
    expect_held(page, 2)
    for key in ("PageDown", "PageUp", " "):
        page.keyboard.press(key)
        if key == "PageUp":
            expect(page.locator("#iteration")).to_have_attribute("placeholder", "#")
        else:
            expect_held(page, 5)
    assert page.inner_text("#time") == "0:20 / 0:20"


def test_each_slide_of_a_lesson_survives_a_reload(chromium, visit, lesson):
    page = visit(chromium, lesson, reduced_motion="reduce")
    for _ in range(6):
        page.keyboard.press("PageDown")
        shown = page.evaluate(PAINTED)
        page.reload()
        page.wait_for_selector("body[data-ready]")
        assert page.evaluate(PAINTED) == shown


@pytest.mark.parametrize(
    ("typed", "number", "is_missed"),
    [
        ("５７", 57, False),
        ("1e2", 100, False),
        ("5.7", 6, True),
        ("1,000", 131, True),
        ("x", 9, True),
    ],
)
def test_the_box_reads_a_number_as_it_is_meant(chromium, visit, usual, typed, number, is_missed):
    page = visit(chromium, f"{usual}#iteration=8")
    for key in ("g", "ArrowRight"):
        page.keyboard.press(key)
    expect_held(page, 9)
    page.keyboard.type(f"{typed}\n")
    expect_held(page, number)
    assert page.locator("#has").is_visible() == is_missed


@pytest.mark.parametrize("screen", SCREENS)
def test_it_fills_the_window_with_every_control_in_view(chromium, visit, lesson, screen):
    page = visit(chromium, f"{lesson}#iteration=2", screen)
    window, picture = page.viewport_size, page.locator("#screen").bounding_box()
    assert picture["height"] > 0.75 * window["height"] or picture["width"] > 0.95 * window["width"]
    assert (picture["height"] > picture["width"]) == (screen == "phone")
    ratio = SCREENS[screen].get("device_scale_factor", 1)
    assert on_canvas(page).width == pytest.approx(ratio * picture["width"], abs=1)
    assert page.evaluate("document.documentElement.scrollWidth") == window["width"]
    for control in page.locator("#controls").locator("button, input, select").all():
        assert is_in_view(page, control)
        box = control.bounding_box()
        assert screen != "phone" or min(box["width"], box["height"]) >= 44
    if screen == "phone":
        page.tap("#forward")
        expect_held(page, 3)
    else:
        assert is_in_view(page, page.locator("#keys")) and "PgDn" in page.inner_text("#keys")


def test_full_screen_by_key_and_button(browser, visit, usual):
    page = visit(browser, f"{usual}#iteration=3")
    page.click("#full-screen")
    page.wait_for_function("document.fullscreenElement !== null")
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement === null")


PICTURES = {
    "line": lambda **e: gdviz.animate(gdviz.descend(iterations=4), **e),
    "dark, with a surface": lambda **e: gdviz.animate(
        gdviz.descend(function="himmelblau", iterations=4), theme="dark", **e
    ),
    "classifier": lambda **e: gdviz.animate(trace_of("boundary"), **e),
    "network": lambda **e: gdviz.animate(trace_of("classifier"), **e),
    "diverging, with mathematics": lambda **e: gdviz.animate(
        gdviz.descend(LINE, lr=1, iterations=4),
        title=r"Rate $\alpha = \frac{1}{2}$ too high",
        ylabel="cost $y_i$",
        xlabel="גודל (m²)",
        math=True,
        **e,
    ),
}


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """Gives a picture's page, and its PNGs of iterations 2 and 3, made once for both browsers."""

    @cache
    def draw(name):
        folder, stills = tmp_path_factory.mktemp("drawn"), PICTURES[name](size="1440x810", at="2,3")
        stills.save(folder / "%d.png")
        return saved(PICTURES[name](frames=2), folder / "a.html"), stills.files(folder / "%d.png")

    return draw


@pytest.mark.parametrize("name", PICTURES)
def test_the_painter_agrees_with_the_png(browser, visit, drawn, name):
    address, stills = drawn(name)
    page = visit(browser, f"{address}#iteration=2")
    page.add_style_tag(content="#stage { flex: none; width: 1440px; height: 810px }")
    page.wait_for_function("document.querySelector('canvas').width === 1440")
    painted = on_canvas(page)
    same, other = (differences(painted, Image.open(each)) for each in stills)
    assert same.max() < 60 < other.max() and same.mean() < 1


def test_titles_and_names_stay_text(browser, visit):
    trace = gdviz.descend({HOSTILE: [1, 2, 4], "y": [1, 3, 4]}, iterations=2)
    texts = {"player.play": HOSTILE, "player.has.all": HOSTILE}
    page = visit(browser, saved(gdviz.animate(trace, title=HOSTILE, text=texts)) + "#iteration=9")
    assert (page.title(), page.locator("img").count()) == (HOSTILE, 0)
    for part in ("#numbers", "#play", "#has"):
        expect(page.locator(part)).to_contain_text(HOSTILE)
    assert HOSTILE in page.get_attribute("#screen", "aria-label")
