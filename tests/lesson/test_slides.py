"""Each slide's arithmetic and illustration, against numbers worked out by hand."""

import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.lesson.script import script
from gdviz.text import COMMAND_WORDS

from viewer import Picture, number

X, Y = np.array([1.0, 2.0, 4.0]), np.array([3.0, 2.0, 7.0])
START, RATES = np.array([0.5, -1.0]), np.array([0.01, 0.05])


def residuals(values):
    return Y - values[0] * X - values[1]


def ssr(slope, intercept):
    return sum((y - slope * x - intercept) ** 2 for x, y in zip(X, Y, strict=True))


def derivatives(values):
    return -2 * np.array([residuals(values) @ X, residuals(values).sum()])


NEXT = START - RATES * derivatives(START)
THIRD = NEXT - RATES * derivatives(NEXT)


def descend(**options):
    start = {"slope": START[0], "intercept": START[1]}
    return gdviz.descend(X, Y, start=start, lr_slope=RATES[0], lr_intercept=RATES[1], **options)


def in_order(text, *parts):
    position = 0
    for part in parts:
        assert part in text[position:], part
        position = text.index(part, position) + len(part)


def test_the_arithmetic_of_two_iterations():
    text = " ".join(str(gdviz.explain(descend(iterations=9), steps=2)).split())
    in_order(
        text,
        "slope = 0.5, intercept = -1",
        "residual = observed - predicted 3 - (-0.5) = 3.5 2 - 0 = 2 7 - 1 = 6",
        "= (-1) + (-2) + 3 = 0",
        "= 3.5^2 + 2^2 + 6^2 = 52.25",
        "derivative < 0: go right derivative = 0: the bottom derivative > 0: go left",
        "d predicted/d slope = x d SSR/d slope = sum of -2 * residual * x",
        "-2 * 3.5 * 1 = -7 -2 * 2 * 2 = -8 -2 * 6 * 4 = -48 d SSR/d slope = -63",
        "= -63 * 0.01 = -0.63 new slope = old slope - step size = 0.5 - (-0.63) = 1.13",
        "d predicted/d intercept = 1 d SSR/d intercept = sum of -2 * residual ",
        "-2 * 3.5 = -7 -2 * 2 = -4 -2 * 6 = -12 d SSR/d intercept = -23",
        "moves the intercept from -1 to 0.15.",
        "= -23 * 0.05 = -1.15",
        f"d SSR/d slope = {derivatives(NEXT)[0]:.5g}",
        f"moves the slope from 1.13 to {THIRD[0]:.5g}.",
        f"d SSR/d intercept = {derivatives(NEXT)[1]:.5g}",
        "That was 2 iterations. Now we do the same again and again, for 9 iterations in all.",
        f"iteration 1: SSR = {ssr(*NEXT):.5g} iteration 2: SSR = {ssr(*THIRD):.5g} iteration 9:",
    )


@pytest.mark.parametrize(
    ("loss", "divisor", "rule", "factor"),
    [("mse", 3, "1/m sum of residual^2", "-2 * "), ("half-mse", 6, "1/2m sum of residual^2", "-")],
)
def test_a_mean_is_divided_as_its_formula_says(loss, divisor, rule, factor):
    in_order(
        " ".join(str(gdviz.explain(descend(loss=loss))).split()),
        f"{rule} = (3.5^2 + 2^2 + 6^2) / {divisor} = {52.25 / divisor:.5g}",
        f"= 1/m sum of {factor}residual * x",
        f"/ 3 = {-63 / divisor:.5g}",
    )


def test_every_weight_of_several_has_its_own_derivative_and_update():
    design = np.column_stack([X, [2, 0, -1], np.ones(3)])
    text = " ".join(str(gdviz.explain(gdviz.descend(design[:, :2], Y, lr=0.01))).split())
    gradient = -2 * Y @ design
    after = ((Y + design @ gradient * 0.01) ** 2).sum()
    pairs = list(zip(["w1", "w2", "b"], gradient, strict=True))
    in_order(
        text,
        *(f"d SSR / d {name} = {value:.5g}" for name, value in pairs),
        f"all at once, and the SSR goes from 62 to {after:.5g}.",
        *(part for name, value in pairs for part in (f"{name} = 0 - ", f"= {-value / 100:.5g}")),
    )


def test_a_scaled_networks_output_is_in_standard_deviations_of_y():
    text = str(gdviz.explain(gdviz.descend(X, 100 * Y, model="network", iterations=2)))
    in_order(
        " ".join(text.split()),
        "aj = softplus(wj * z + bj) output = sum of w3+j * aj + b4",
        "predicted = mean of y + sy * output",
        "d predicted/d w4 = sy * a1 ",
        "d predicted/d w1 = sy * w4 * a1' * z",
    )
    assert f"sy = standard deviation of y = {100 * Y.std():.5g}" in text


@pytest.mark.parametrize(("update", "slope"), [("simultaneous", "0.5"), ("sequential", "1.13")])
def test_the_slope_that_the_intercepts_residuals_use_is_named(update, slope):
    text = " ".join(str(gdviz.explain(descend(update=update))).split())
    assert f" slope, {slope}. -2 * {4 - float(slope):g} = " in text


def test_the_chain_rule_is_for_the_first_weight_that_is_free():
    trace = gdviz.descend({"a": X, "b": [2, 0, -1], "y": Y}, fix={"a": 1}, lr=0.01)
    text = " ".join(str(gdviz.explain(trace)).split())
    in_order(
        text,
        "A change in w2 (b) changes",
        "d predicted/d w2 = x2",
        "-2 * 2 * 2 = -8 -2 * 0 * 0 = 0 -2 * 3 * (-1) = 6",
    )


@pytest.mark.parametrize(
    "options",
    [{"stop": "separately", "tolerance": 20}, {"update": "sequential"}, {"loss": "half-mse"}],
    ids=str,
)
def test_every_line_of_plain_arithmetic_is_true(options):
    lines = str(gdviz.explain(descend(**options), steps=5)).splitlines()
    matches = (
        re.fullmatch(r" +(?:= )?\(?(\S+?)\)? ([*-]) \(?(\S+?)\)? = (\S+)", each) for each in lines
    )
    sums = [each.groups() for each in matches if each]
    assert len(sums) > 10
    for a, sign, b, result in sums:
        expected = float(a) * float(b) if sign == "*" else float(a) - float(b)
        assert float(result) == approx(expected, rel=1e-3, abs=2e-4)


def illustrations(trace, steps):
    scene = gdviz.explain(trace, steps=steps).scene
    slides = script(trace, steps, COMMAND_WORDS)
    return [(slide, Picture(scene.figure(n)[0].marks)) for n, slide in enumerate(slides)]


def test_a_later_iteration_shows_its_own_step():
    *_, slope, intercept = (p for s, p in illustrations(descend(), 2) if s.visual.kind == "step")
    for n, picture in enumerate([slope, intercept]):
        assert halves(picture)[1].read("step")[:, 0] == approx([NEXT[n], THIRD[n]])
    assert line_in(illustrations(descend(), 2)[-1][1]) == approx(THIRD)


def test_when_every_weight_steps_the_model_ends_on_the_new_values():
    trace = gdviz.descend(X, Y, model="polynomial", lr=0.001, iterations=3)
    for (_, picture), row in zip(illustrations(trace, 1)[-3:], [0, 1, 1], strict=True):
        x, y = picture.read("model").T
        assert y == approx(np.column_stack([x, x**2, 0 * x + 1]) @ trace.values[row], abs=1e-9)


def test_a_document_has_each_slides_caption_figure_and_formulas_in_order():
    trace = gdviz.descend(range(6), [3, 1, 4, 1, 5, 9], iterations=3)
    gdviz.explain(trace, size="320x180").save("a.md")
    parts = []
    for n, slide in enumerate(script(trace, 1, COMMAND_WORDS), 1):
        parts += [COMMAND_WORDS.of(slide.caption), f"(a-figure-{n:02}.png)"]
        parts += [formula.latex for formula in slide.formulas]
    in_order(Path("a.md").read_text("utf-8"), *parts, "(a-figure-14.png)", "after 3 iterations")


@pytest.fixture(scope="module")
def frames():
    """For each slide: what it is, and its pictures in order."""
    trace = descend(iterations=9)
    scene, slides = gdviz.explain(trace, fps=3).scene, script(trace, 1, COMMAND_WORDS)
    pictures = [[] for _ in slides]
    for frame in range(scene.length):
        if (step := scene.frame_info(frame).step) < len(slides):
            pictures[step].append(Picture(scene.drawing(frame).marks))
    return list(zip(slides, pictures, strict=True))


def of_kind(frames, kind):
    return [pictures for slide, pictures in frames if slide.visual.kind == kind]


def halves(picture):
    """The fit on the left, and the curve of the loss on the right."""
    edge = picture.all("heading")[1].x - 9

    def is_left(mark):
        where = getattr(mark, "points", getattr(mark, "ends", None))
        if mark.clip or where is None:
            return (mark.clip.left if mark.clip else mark.x) < edge
        return len(where) and np.ravel(where)[0] < edge

    return [Picture([m for m in picture.marks if is_left(m) == side]) for side in (True, False)]


def line_in(picture):
    return np.polyfit(*picture.read("model").T, 1)


def test_each_slide_shows_its_own_caption_and_in_the_end_all_its_formulas(frames):
    for slide, pictures in frames:
        written = [label.text for label in pictures[-1].labels if label.maths]
        assert written == [formula.latex for formula in slide.formulas]
        heights = [label.y for label in pictures[-1].labels if label.maths]
        assert heights == sorted(heights)
        assert COMMAND_WORDS.of(slide.caption) in pictures[0].words.replace("−", "-")
    numbers = [int(pictures[0].one("counter").text.split()[0]) for _, pictures in frames]
    assert numbers == sorted(numbers) and numbers[0] == 1


def test_the_first_guess_its_residuals_and_the_flat_line(frames):
    guess = of_kind(frames, "guess")[0][0]
    assert line_in(guess) == approx(START) and not guess.all("residuals") + guess.all("best fit")
    first, cancelling, repeat = of_kind(frames, "residuals")
    bars = first[-1].read("residuals").reshape(3, 3, 2)
    assert bars[:, 0, 1] - bars[:, 1, 1] == approx(residuals(START))
    assert line_in(cancelling[0]) == approx(START)
    assert line_in(cancelling[-1]) == approx([0, Y.mean()], abs=1e-9)
    assert line_in(repeat[-1]) == approx(NEXT)


def test_each_square_stands_on_its_residual(frames):
    picture = of_kind(frames, "squares")[0][-1]
    for x, y, square in zip(X, Y, picture.all("square"), strict=True):
        corners = picture.read(square)
        assert corners[[0, 3]] == approx(np.array([[x, y], [x, START[0] * x + START[1]]]))
        assert np.ptp(square.points[:, 0]) == approx(np.ptp(square.points[:, 1]))


@pytest.mark.parametrize("kind", ["sweep", "tangent"])
def test_while_slopes_are_tried_the_line_the_dot_and_the_note_agree(frames, kind):
    slopes = []
    for fit, curve in map(halves, of_kind(frames, kind)[0]):
        ((slope, loss),) = curve.read("dot")
        slopes.append(slope)
        assert line_in(fit) == approx([slope, START[1]]) and loss == approx(ssr(slope, START[1]))
        noted = number(curve.one("note").text.split()[1])
        if kind == "sweep":
            x, y = curve.read("tries").T
            assert y == approx(ssr(x, START[1])) and noted == approx(loss, rel=1e-3)
        else:
            derivative = derivatives([slope, START[1]])[0]
            assert np.polyfit(*curve.read("tangent").T, 1)[0] == approx(derivative, abs=1e-6)
            assert noted == approx(derivative, rel=5e-3, abs=1e-6)
    best = (Y - START[1]) @ X / (X @ X)
    assert slopes == sorted(slopes) and (slopes[0], slopes[-1]) == approx((0.5, 2 * best - 0.5))


@pytest.mark.parametrize("n", [0, 1])
def test_the_tangent_and_the_step_of_each_parameter(frames, n):
    _, curve = halves(of_kind(frames, "derivative")[2 * n][-1])
    assert curve.axis_names == (("slope", "intercept")[n], "SSR")
    assert np.polyfit(*curve.read("tangent").T, 1)[0] == approx(derivatives(START)[n])
    pictures = of_kind(frames, "step")[n]
    (_, before), (fit, after) = halves(pictures[0]), halves(pictures[-1])
    assert (before.read("dot")[0, 0], after.read("dot")[0, 0]) == approx((START[n], NEXT[n]))
    assert after.read("step")[:, 0] == approx([START[n], NEXT[n]])
    _, size, _, new_value = (label.colour for label in pictures[-1].labels if label.maths)
    assert (size, new_value) == (after.one("step").colour, after.one("dot").colour)
    assert line_in(fit) == approx(NEXT if n else [NEXT[0], START[1]])


def test_the_rest_of_the_descent_takes_up_where_the_slides_end():
    scene = gdviz.explain(descend(iterations=9), steps=2, fps=2).scene
    counters = [Picture(scene.drawing(n).marks).one("counter").text for n in range(scene.length)]
    rows = [int(found[1]) for each in counters if (found := re.match(r"iteration (\d) of 9", each))]
    assert rows == sorted(rows) and (rows[0], rows[-1]) == (2, 9)
