"""No text overlaps other text or leaves the canvas, in the hard cases."""

from functools import cache

import numpy as np
import pytest
from matplotlib.font_manager import findSystemFonts

import gdviz
from gdviz.backends.canvas import Canvas
from gdviz.backends.glyphs import measure, shaped
from gdviz.scene.marks import BASELINE, Label

from viewer import Picture

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(5, 1, 100_000)
Y = X + RANDOM.normal(0, 1, 100_000)
WIDE = RANDOM.normal(size=(120, 50))
LONG = "a very long column name that goes on and on, well past any axis"
RUNS = {
    "heights": lambda: gdviz.descend(),
    "houses": lambda: gdviz.descend(example="houses"),
    "2 rows": lambda: gdviz.descend([1, 2], [3, 5]),
    "1 row": lambda: gdviz.descend([0], [0]),
    "100,000 rows": lambda: gdviz.descend(X, Y),
    "long names": lambda: gdviz.descend({LONG: X[:20], LONG.upper(): X[20:40], LONG + "!": Y[:20]}),
    "other scripts": lambda: gdviz.descend(
        {"身長 рост الطول": X[:20], "price ($) per $1000 a_b^2": Y[:20]}
    ),
    "tiny and huge": lambda: gdviz.descend(1e-9 * X[:20], 1e12 * Y[:20]),
    "huge and tiny": lambda: gdviz.descend(1e12 + X[:20], 1e-9 * Y[:20]),
    "dates": lambda: gdviz.descend(np.arange("2024-01-01", "2024-06-29", 9, "M8[D]"), Y[:20]),
    "constant x": lambda: gdviz.descend([2, 2, 2], [1, 2, 4]),
    "at the minimum": lambda: gdviz.descend(start={"slope": 25 / 39, "intercept": 37 / 39}),
    "no iterations": lambda: gdviz.descend(iterations=0),
    "one iteration": lambda: gdviz.descend(iterations=1),
    "a crawl": lambda: gdviz.descend(2000 + X[:20], Y[:20], lr=1e-9, iterations=20_000),
    "divergence": lambda: gdviz.descend(lr=0.3),
    "overflow": lambda: gdviz.descend(lr=1e6, iterations=500),
    "fixed": lambda: gdviz.descend(fix={"slope": 0.64}),
    "50 features": lambda: gdviz.descend(WIDE, WIDE.sum(axis=1)),
    "batches": lambda: gdviz.descend(X[:50], Y[:50], batch_size=5),
    "adam": lambda: gdviz.descend(optimizer="adam"),
    "power": lambda: gdviz.descend(X[:20], Y[:20], power=1),
    "polynomial": lambda: gdviz.descend(X[:50], np.sin(X[:50]), model="polynomial", degree=3),
    "sigmoid": lambda: gdviz.descend(X[:50], Y[:50] > 5, model="logistic"),
    "boundary": lambda: gdviz.descend(WIDE[:, :2], WIDE[:, :3].sum(axis=1) > 0, model="logistic"),
    "classifier": lambda: gdviz.descend(WIDE[:, :3], WIDE[:, :4].sum(axis=1) > 0, model="logistic"),
    "dosage": lambda: gdviz.descend(example="dosage", iterations=300),
    "wide network": lambda: gdviz.descend(
        WIDE[:, :9], WIDE[:, 0], model="network", hidden=12, iterations=30
    ),
    "saddle": lambda: gdviz.descend(function="saddle"),
    "curve": lambda: gdviz.descend(function="log(x)"),
    "partly defined": lambda: gdviz.descend(function="x*log(x) + sqrt(y)"),
    "overfit": lambda: gdviz.descend(example="overfit", iterations=3000),
    "ridge": lambda: gdviz.descend(X[:30], Y[:30], l2=30),
    "lasso": lambda: gdviz.descend(WIDE[:, :8], WIDE[:, :2].sum(axis=1), l1=20, validation=0.2),
    "decay": lambda: gdviz.descend(X[:30], Y[:30], batch_size=2, schedule="cosine", epochs=10),
    "spiral": lambda: gdviz.descend(example="spiral", validation=0.2, iterations=60),
    "race of degrees": lambda: (
        gdviz.compare(example="overfit", vary="degree=1,3,9", iterations=3000).traces
    ),
    "race of batches": lambda: gdviz.compare(X[:30], Y[:30], vary="batch-size=1,7,all").traces,
    "race of decays": lambda: (
        gdviz.compare(X[:30], Y[:30], vary="schedule=constant,cosine", batch_size=2).traces
    ),
    "race": lambda: gdviz.compare().traces,
    "race of scales": lambda: (
        gdviz.compare(X[:20], Y[:20], vary="scale=none,standard", iterations=50).traces
    ),
    "race of models": lambda: (
        gdviz.compare(X[:20], Y[:20], vary="model=linear,polynomial,network", iterations=50).traces
    ),
    "race of twelve": lambda: gdviz.compare(vary={"lr": np.linspace(0.01, 0.3, 12)}).traces,
}
SIZES = ["480x270", "800x800", "540x960", "3840x2160", "1600x300"]
EVERY_PANEL = "fit,parabola,contour,loss,weights,surface"


@cache
def run(name):
    return RUNS[name]()


def assert_tidy(scene, samples=9):
    for frame in np.linspace(0, scene.length - 1, samples).astype(int):
        labels = [
            mark for mark in scene.drawing(frame).marks if isinstance(mark, Label) and mark.text
        ]
        boxes = [label.box for label in labels]
        for n, (label, box) in enumerate(zip(labels, boxes, strict=True)):
            assert scene.page.box.encloses(box), (frame, label.text)
            assert "nan" not in label.text.split()
            assert not box.overlaps_any(boxes[:n]), (frame, label.text)


@pytest.mark.parametrize("name", RUNS)
def test_default_panels(name):
    scene = gdviz.animate(run(name)).scene
    assert_tidy(scene, 25)
    canvas = Canvas(scene.page)
    assert all(
        canvas.paint(scene.drawing(frame)).std() > 10 for frame in (0, scene.length // 2, -1)
    )


@pytest.mark.parametrize("size", ["960x540", "424x640", "1600x540"])
def test_a_tall_formula_in_the_title_has_room_above_and_below(heights, size):
    title = r"$\dfrac{1}{2m}\sum_{i=1}^{m} r_i^2$"
    marks = gdviz.animate(heights, title=title, math=True, size=size).scene.drawing(0).marks
    title, *others = (mark for mark in marks if isinstance(mark, Label))
    up = shaped(title.text, title.bold).vertices[:, 1]
    top, bottom = title.y + title.size * (BASELINE - np.array([up.max(), up.min()]))
    ink = title.box._replace(top=top, bottom=bottom)
    assert top > 2 and not [each.text for each in others if each.box.overlaps(ink)]


def test_on_a_phone_the_steps_numbers_stand_under_the_small_inset(heights):
    picture = Picture(gdviz.animate(heights, size="424x640").scene.still(8).marks)
    derivative, move = picture.one("derivative"), picture.one("move")
    assert (derivative.text, move.text) == ("derivative −0.8575", "moves +0.008575")
    assert picture.one("inset card").points[:, 1].max() < derivative.box.top
    assert picture.inset.all("tangent") and not picture.inset.all("derivative")


@pytest.mark.parametrize(("hidden", "shape"), [(1, "1 relu unit,"), (2, "2 relu units,")])
def test_the_subtitle_counts_the_units(hidden, shape):
    trace = gdviz.descend(example="moons", hidden=hidden, activation="relu", iterations=1)
    assert shape in Picture(gdviz.animate(trace).scene.still(0).marks).one("subtitle").text


@pytest.mark.parametrize("name", RUNS)
def test_other_sizes(name):
    for size in SIZES:
        assert_tidy(gdviz.animate(run(name), size=size, frames=12).scene, 4)


@pytest.mark.parametrize(
    "name", [name for name in RUNS if name not in ("saddle", "curve", "partly defined")]
)
def test_every_panel_at_once(name):
    assert_tidy(gdviz.animate(run(name), panels=EVERY_PANEL, size="1280x960", frames=12).scene, 4)


@pytest.mark.parametrize(
    "name",
    [
        "heights",
        "long names",
        "tiny and huge",
        "50 features",
        "dosage",
        "1 row",
        "divergence",
        "boundary",
        "ridge",
        "decay",
    ],
)
@pytest.mark.parametrize("size", ["960x540", "540x960"])
def test_lessons(name, size):
    assert_tidy(gdviz.explain(run(name), size=size).scene, 18)


def test_a_larger_size_scales_the_design(heights):
    small, large = (gdviz.animate(heights, size=size).scene for size in ("960x540", "1920x1080"))
    assert (large.page.scale, large.page.box) == (2, small.page.box)


def test_names_are_never_mathematics():
    assert measure("$a_b^2$", bold=False, maths=False) > 3 * measure(
        "a_b^2", bold=False, maths=True
    )
    assert not any(
        getattr(mark, "maths", False)
        for mark in gdviz.animate(run("other scripts")).scene.drawing(0).marks
    )


def test_a_letter_that_dejavu_lacks_comes_from_a_system_font():
    if not any("cjk" in path.lower() for path in findSystemFonts()):
        pytest.skip("no CJK font is installed")
    # Missing letters would all be the same box.
    first, second = (shaped(letter).vertices for letter in "身長")
    assert not np.array_equal(first, second)


@pytest.mark.parametrize(
    ("name", "size", "count"),
    [
        ("heights", "960x540", 3),
        ("heights", "480x270", 2),
        ("heights", "300x300", 1),
        ("50 features", "1600x900", 3),
    ],
)
def test_where_there_is_no_room_there_are_fewer_panels(name, size, count):
    assert len(gdviz.animate(run(name), size=size).scene.panels) == count


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("rosenbrock", r"(1 - x)^{2} + 100\,(y - x^{2})^{2}"),
        ("-x^2/2 - (y - 1)*3", r"{-}x^{2}/2 - (y - 1) \cdot 3"),
        ("1/2*x - (x - y) + (-y)^2", r"1/2 \cdot x - (x - y) + ({-}y)^{2}"),
        ("x/(2*y) + (x^2)^3", r"x/(2\,y) + (x^{2})^{3}"),
        (
            "sqrt(abs(x)) + sin(pi*y) + 1e-7*e^(-x)",
            r"\sqrt{|x|} + \sin(\pi \,y) + 1\times 10^{-7}\,e^{{-}x}",
        ),
    ],
)
def test_a_function_is_set_as_mathematics(formula, latex):
    marks = gdviz.animate(gdviz.descend(function=formula, iterations=1)).scene.drawing(0).marks
    assert [mark.text for mark in marks if getattr(mark, "maths", False)] == [f"f(x, y) = {latex}"]


def test_a_formula_too_deep_to_set_is_written_as_it_was_typed():
    formula = "sqrt(" * 12 + "x^2 + 1" + ")" * 12
    marks = gdviz.animate(gdviz.descend(function=formula, iterations=1)).scene.drawing(0).marks
    assert any(formula in getattr(mark, "text", "") for mark in marks)


@pytest.mark.parametrize("size", ["960x540", "480x270", "540x960", "800x800", "1600x300"])
@pytest.mark.parametrize("name", ["heights", "100,000 rows", "a crawl", "divergence"])
def test_the_poster_has_the_tangents_number_and_the_arrows_at_any_size(name, size):
    roles = {mark.role for mark in gdviz.animate(run(name), size=size).scene.drawing(0).marks}
    assert {"derivative", "move", "equation"} <= roles
