"""Each slide's arithmetic and illustration, against numbers worked out by hand."""

import re
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.lesson.scene import SlideState
from gdviz.lesson.script import script
from gdviz.text import COMMAND_WORDS

from viewer import Picture, last_number, number, to_four_digits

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
        "residual = observed - predicted 3 - (0.5 * 1 + (-1)) = 3.5 2 - (0.5 * 2 + (-1)) = 2 ",
        "7 - (0.5 * 4 + (-1)) = 6",
        "= (-1) + (-2) + 3 = 0",
        "= 3.5^2 + 2^2 + 6^2 = 52.25",
        "derivative < 0: go right derivative = 0: the bottom derivative > 0: go left",
        "d predicted/d slope = x d SSR/d slope = sum of -2 * residual * x",
        "slope. d SSR/d slope = sum of -2 * residual * x -2 * 3.5 * 1 = -7 ",
        "-2 * 2 * 2 = -8 -2 * 6 * 4 = -48 d SSR/d slope = -63",
        "= -63 * 0.01 = -0.63 new slope = old slope - step size = 0.5 - (-0.63) = 1.13",
        "d predicted/d intercept = 1 d SSR/d intercept = sum of -2 * residual ",
        "-2 * 3.5 = -7 -2 * 2 = -4 -2 * 6 = -12 d SSR/d intercept = -23",
        "moves the intercept from -1 to 0.15.",
        "= -23 * 0.05 = -1.15",
        "That step changed the predictions",
        *(
            f"{y:g} - (1.13 * {x:g} + 0.15) = {y - 1.13 * x - 0.15:.5g}"
            for x, y in zip(X, Y, strict=True)
        ),
        f"d SSR/d slope = {derivatives(NEXT)[0]:.5g}",
        f"moves the slope from 1.13 to {THIRD[0]:.5g}.",
        f"d SSR/d intercept = {derivatives(NEXT)[1]:.5g}",
        "That was 2 iterations. Now we do the same again and again, for 9 iterations in all.",
        f"iteration 1: SSR = {ssr(*NEXT):.5g} iteration 2: SSR = {ssr(*THIRD):.5g} ",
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
    rule = "d SSR/d intercept = sum of -2 * residual"
    assert f" slope, {slope}. {rule} -2 * {4 - float(slope):g} = " in text
    assert (f"3 - (1.13 * 1 + (-1)) = {4 - 1.13:g}" in text) == (update == "sequential")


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
    assert line_in(halves(illustrations(descend(), 2)[-1][1])[0]) == approx(THIRD)


def test_when_every_weight_steps_the_model_ends_on_the_new_values():
    trace = gdviz.descend(X, Y, model="polynomial", lr=0.001, iterations=3)
    partials, gradient, _, _, repeat = (picture for _, picture in illustrations(trace, 1)[-5:])
    for picture, row in ((partials, 0), (gradient, 1), (repeat, 1)):
        x, y = picture.read("model").T
        assert y == approx(np.column_stack([x, x**2, 0 * x + 1]) @ trace.values[row], abs=1e-9)


def test_a_document_has_each_slides_caption_figure_and_formulas_in_order():
    trace = gdviz.descend(range(6), [3, 1, 4, 1, 5, 9], iterations=3)
    gdviz.explain(trace, size="320x180").save("a.md")
    parts = []
    for n, slide in enumerate(script(trace, 1, COMMAND_WORDS), 1):
        parts += [COMMAND_WORDS.of(slide.caption), f"(a-figure-{n:02}.png)"]
        parts += [formula.latex for formula in slide.formulas]
    # A document spaces its formulas in the one way that every site reads.
    texts = Path("a.md").read_text("utf-8"), *parts, "(a-figure-19.png)", "after 3 iterations"
    in_order(*(re.sub(r"\\[,! ]|\s", "", text) for text in texts))


@pytest.fixture(scope="module")
def frames():
    """For each slide: what it is, and its pictures in order."""
    trace = descend(iterations=9)
    scene, slides = gdviz.explain(trace, fps=3).scene, script(trace, 1, COMMAND_WORDS)
    pictures = [[] for _ in slides]
    for frame in range(scene.length):
        if isinstance(key := scene.key(frame), SlideState):
            pictures[key.number].append(Picture(scene.drawing(frame).marks))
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
    first, cancelling = of_kind(frames, "residuals")
    bars = first[-1].read("residuals").reshape(3, 3, 2)
    assert bars[:, 0, 1] - bars[:, 1, 1] == approx(residuals(START))
    assert line_in(cancelling[0]) == approx(START)
    assert line_in(cancelling[-1]) == approx([0, Y.mean()], abs=1e-9)


def test_each_square_stands_on_its_residual(frames):
    picture = of_kind(frames, "squares")[0][-1]
    for x, y, square in zip(X, Y, picture.all("square"), strict=True):
        corners = picture.read(square)
        assert corners[[0, 3]] == approx(np.array([[x, y], [x, START[0] * x + START[1]]]))
        assert np.ptp(square.points[:, 0]) == approx(np.ptp(square.points[:, 1]))
    assert [number(label.text) for label in picture.all("area")] == list(residuals(START) ** 2)


@pytest.mark.parametrize("kind", ["sweep", "tangent"])
def test_while_slopes_are_tried_the_line_the_dot_and_the_note_agree(frames, kind):
    slopes = []
    for fit, curve in map(halves, of_kind(frames, kind)[0]):
        ((slope, loss),) = curve.read("dot")
        slopes.append(slope)
        assert line_in(fit) == approx([slope, START[1]]) and loss == approx(ssr(slope, START[1]))
        assert last_number(curve.one("loss")) == to_four_digits(loss)
        if kind == "sweep":
            x, y = curve.read("tries").T
            assert y == approx(ssr(x, START[1]))
        else:
            derivative = derivatives([slope, START[1]])[0]
            assert np.polyfit(*curve.read("tangent").T, 1)[0] == approx(derivative, abs=1e-6)
            assert last_number(curve.one("derivative")) == approx(derivative, rel=6e-4, abs=1e-6)
    best = (Y - START[1]) @ X / (X @ X)
    assert slopes == sorted(slopes) and (slopes[0], slopes[-1]) == approx((0.5, 2 * best - 0.5))


@pytest.mark.parametrize("n", [0, 1])
def test_the_tangent_and_the_step_of_each_parameter(frames, n):
    _, curve = halves(of_kind(frames, "terms")[n][-1])
    assert curve.axis_names == (("slope", "intercept")[n], "SSR")
    assert np.polyfit(*curve.read("tangent").T, 1)[0] == approx(derivatives(START)[n])
    pictures = of_kind(frames, "step")[n]
    (_, before), (fit, after) = halves(pictures[0]), halves(pictures[-1])
    assert (before.read("dot")[0, 0], after.read("dot")[0, 0]) == approx((START[n], NEXT[n]))
    assert after.read("step")[:, 0] == approx([START[n], NEXT[n]])
    *_, new_value = (label.colour for label in pictures[-1].labels if label.maths)
    assert new_value == after.one("dot").colour
    assert after.one("move").colour == after.one("step").colour
    assert line_in(fit) == approx([START[0], NEXT[1]] if n else [NEXT[0], START[1]])


def test_the_rest_of_the_descent_takes_up_where_the_slides_end():
    scene = gdviz.explain(descend(iterations=9), steps=2, fps=2).scene
    counters = [Picture(scene.drawing(n).marks).one("counter").text for n in range(scene.length)]
    rows = [int(found[1]) for each in counters if (found := re.match(r"iteration (\d) of 9", each))]
    assert rows == sorted(rows) and (rows[0], rows[-1]) == (2, 9)


@pytest.mark.parametrize("n", [0, 1])
def test_the_rule_stays_and_each_residual_is_lit_with_its_term(frames, n):
    lit = []
    for picture in of_kind(frames, "terms")[n]:
        rule, *terms = (label for label in picture.labels if label.maths)
        assert r"\sum" in rule.text
        for band in picture.all("lit formula"):
            fit, row = halves(picture)[0], len(terms) - 1
            assert band.points[:, 1].min() < terms[-1].y < band.points[:, 1].max()
            sample, prediction, _ = fit.read("lit residual")
            assert [*sample, sample[1] - prediction[1]] == approx(
                [X[row], Y[row], residuals(START)[row]]
            )
            assert number(fit.all("residual")[-1].text) == residuals(START)[row]
            lit.append(row)
    assert lit == sorted(lit) and set(lit) == {0, 1, 2}


@pytest.mark.parametrize(("kind", "sign"), [("shrinking", -1), ("overshoot", 1)])
def test_a_good_rate_takes_ever_shorter_steps_and_one_too_large_lands_ever_higher(
    frames, kind, sign
):
    ((slide, pictures),) = (each for each in frames if each[0].visual.kind == kind)
    rate, slopes = number(slide.formulas[0].latex.split()[-1]), [START[0]]
    for _ in slide.formulas[2:]:
        slopes.append(slopes[-1] - rate * derivatives([slopes[-1], START[1]])[0])
    losses, (fit, curve) = ssr(np.array(slopes), START[1]), halves(pictures[-1])
    assert (sign * np.diff(losses) > 0).all() and (
        sign * np.diff(np.abs(np.diff(slopes))) > 0
    ).all()
    assert line_in(fit) == approx([slopes[-1], START[1]])
    assert curve.read("footprints") == approx(np.column_stack([slopes, losses]))
    assert [curve.read(arrow)[1, 0] for arrow in curve.all("step")] == approx(slopes[1:])
    written = [number(each.latex.split()[-1]) for each in slide.formulas[1:]]
    assert written == approx(losses, rel=1e-4)


def test_the_bowl_is_made_of_the_parabolas_of_one_intercept_after_another(frames):
    pictures, intercepts = of_kind(frames, "bowl")[0], []
    for flat, bowl in map(halves, pictures):
        intercepts.append(last_number(flat.one("note")))
        x, y = flat.read(flat.all("curve")[-1]).T
        assert y == approx(ssr(x, intercepts[-1]), rel=5e-3, abs=0.02)
        assert len(bowl.all("slice")) == len(flat.all("curve"))
    assert intercepts[0] == START[1] and len(set(intercepts)) > 5
    assert pictures[-1].all("band") and not pictures[0].all("band")


def test_the_bowl_turns_until_its_rings_are_the_contours_of_the_map(frames):
    pictures = of_kind(frames, "contours")[0]
    _, the_map = halves(pictures[-1])
    assert the_map.one("heading").text == "The map" and the_map.axis_names == ("slope", "intercept")
    scene = gdviz.explain(descend(iterations=9)).scene
    last = max(
        n for n in range(scene.length) if "look straight down" in scene.caption(scene.key(n))
    )
    turning = next(
        p for n in range(last, 0, -1) if not (p := Picture(scene.drawing(n).marks)).all("level")
    )
    ring = turning.all("ring")[len(turning.all("ring")) // 2 + 2]
    losses = ssr(*the_map.read(ring).T)
    assert np.nanmax(losses) < 1.05 * np.nanmin(losses)


def test_each_point_of_the_map_is_the_line_beside_it(frames):
    losses = []
    for fit, the_map in map(halves, of_kind(frames, "tour")[0]):
        (point,) = the_map.read("dot")
        losses.append(ssr(*point))
        assert line_in(fit) == approx(point) and last_number(the_map.one("loss")) == to_four_digits(
            losses[-1]
        )
    assert losses[0] == approx(ssr(*START)) and point == approx(np.polyfit(X, Y, 1))
    on_the_ring = ssr(*the_map.read("ring").T)
    assert on_the_ring == approx(on_the_ring[0]) and np.isclose(losses, on_the_ring[0]).sum() > 8


def test_the_map_is_taught_before_a_path_is_drawn_on_it(frames):
    assert [slide.visual.kind for slide, _ in frames[-4:]] == ["bowl", "contours", "tour", "path"]
    assert halves(frames[-1][1][-1])[1].read("path")[:2] == approx(np.array([START, NEXT]))


MANY = np.linspace(1, 10, 30)
SALARIES = MANY, 26_000 + 9000 * MANY + 5000 * np.sin(7 * MANY)


@pytest.mark.parametrize(
    "data", [(), SALARIES, (2000 + X, -Y)], ids=["heights", "salaries", "years"]
)
def test_the_line_stays_in_the_plot_and_no_picture_stands_still_for_long(data):
    scene = gdviz.explain(gdviz.descend(*data), steps=2, fps=4).scene
    for frame in range(scene.length):
        for line in Picture(scene.drawing(frame).marks).all("model"):
            assert line.clip.grown(0.01).holds(line.points).all()
    held = [len(list(same)) for _, same in groupby(range(scene.length), scene.key)]
    assert max(held[1:-1]) / scene.fps < 5


def test_of_many_squares_only_those_in_the_formula_are_drawn():
    ((slide, picture),) = (
        e for e in illustrations(gdviz.descend(*SALARIES), 1) if e[0].visual.kind == "squares"
    )
    sides = [np.ptp(picture.read(square)[:, 1]) for square in picture.all("square")]
    assert sides == approx(
        list(map(float, re.findall(r"(\d+)\^2", slide.formulas[1].latex))), abs=1
    )
    assert len(sides) == 3 and all(e.clip.holds(e.points).all() for e in picture.all("square"))


def test_a_standardised_lesson_keeps_to_z_until_the_end():
    x, trace = SALARIES[0], gdviz.descend(*SALARIES)
    assert f"z = (x - {x.mean():.5g}) / {x.std():.5g}" in str(gdviz.explain(trace))
    step = next(
        picture for slide, picture in illustrations(trace, 1) if slide.visual.kind == "step"
    )
    _, _, slope, *rest = step.one("equation").text.split()
    assert number(slope) == to_four_digits(trace["slope"][1]) and rest == ["×", "z", "+", "0"]


def test_the_descent_is_captioned_and_its_conclusion_is_held(heights):
    scene = gdviz.explain(heights).scene
    running, ending = (Picture(scene.drawing(scene.length - n).marks).words for n in (200, 100))
    assert "the steps shrink" in running and "That is gradient descent" in ending
