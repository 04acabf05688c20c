"""Panels are tested by their marks, read back into the data's units."""

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.scene.marks import Label
from gdviz.scene.timeline import Moment

from viewer import look


def scene_of(trace, **options):
    return gdviz.animate(trace, **options).scene


def in_data(axes, points):
    box, points = axes.box, np.reshape(points, (-1, 2))
    x = axes.x.low + (points[:, 0] - box.left) / box.width * axes.x.span
    return np.column_stack([x, axes.y.low + (box.bottom - points[:, 1]) / box.height * axes.y.span])


def marks(panel, moment):
    return {mark.role: mark for mark in panel.drawing(moment).marks}


def ssr(slope, intercept):
    return sum((y - slope * x - intercept) ** 2 for x, y in [(0.5, 1.4), (2.3, 1.9), (2.9, 3.2)])


@pytest.mark.parametrize("update", ["sequential", "simultaneous"])
@pytest.mark.parametrize("parameter", ["slope", "intercept"])
def test_the_dot_is_on_the_curve_in_every_frame(update, parameter):
    scene = scene_of(gdviz.descend(update=update), panels=f"parabola:{parameter}")
    for moment in scene.timeline.moments:
        drawn = marks(scene.panels[0], moment)
        x, y = drawn["dot"].points
        assert np.interp(x, *drawn["curve"].points.T) == approx(y, abs=0.3)


@pytest.mark.parametrize("parameter", [0, 1])
@pytest.mark.parametrize("row", [0, 1, 7, 40, 130])
def test_the_tangent_is_the_derivative_and_the_arrow_is_the_step(heights, parameter, row):
    picture = look(heights, f"parabola:{heights.parameters[parameter]}", row + parameter / 2)
    picture = picture.inset if picture.inset.marks else picture
    run, rise = np.diff(picture.read("tangent"), axis=0)[0]
    assert rise / run == approx(heights.derivatives[row, parameter], rel=1e-5)
    assert picture.all("step") or row > 1
    for arrow in picture.all("step"):
        assert picture.read(arrow)[:, 0] == approx(
            heights.values[row : row + 2, parameter], abs=1e-10
        )


def test_between_iterations_the_curve_is_recomputed(heights):
    (panel,) = scene_of(heights, panels="parabola").panels
    moment = Moment(0.75)
    x, y = in_data(panel.axes, marks(panel, moment)["curve"].points).T
    assert y == approx(ssr(x, 0.97282 / 2))


def test_the_line_and_its_residuals(heights):
    (panel,) = scene_of(heights, panels="fit").panels
    drawn, axes = marks(panel, Moment(1)), panel.axes
    x, y = in_data(axes, drawn["model"].points).T
    assert y == approx(0.287 * x + 0.97282)
    bars = in_data(axes, drawn["residuals"].points).reshape(3, 3, 2)
    assert bars[:, 0, 1] - bars[:, 1, 1] == approx(
        [1.4, 1.9, 3.2] - (0.287 * bars[:, 0, 0] + 0.97282)
    )


@pytest.mark.parametrize("frames", [8, 60, None])
def test_the_first_guess_is_in_view_however_short_the_film(frames):
    scene = scene_of(gdviz.descend(optimizer="adam"), panels="fit", frames=frames)
    assert scene.panels[0].axes.y.low < 0


def test_a_race_of_models_claims_no_shared_minimum():
    race = gdviz.compare([1, 2, 3, 4], [1, 3, 2, 7], vary="model=linear,polynomial", iterations=9)
    assert "minimum" not in marks(scene_of(race.traces, panels="loss").panels[0], Moment(0))


@pytest.mark.parametrize(
    ("update", "is_staircase"), [("sequential", True), ("simultaneous", False)]
)
def test_only_a_sequential_path_is_a_staircase_and_the_minimum_is_marked(update, is_staircase):
    (panel,) = scene_of(gdviz.descend(update=update), panels="contour").panels
    drawn = marks(panel, Moment(3))
    assert (abs(np.diff(drawn["path"].points, axis=0)).min(axis=1) < 1e-9).all() == is_staircase
    assert in_data(panel.axes, np.nanmean(drawn["minimum"].points, axis=0))[0] == approx(
        [25 / 39, 37 / 39]
    )


def test_each_contour_has_one_loss(heights):
    (panel,) = scene_of(heights, panels="contour").panels
    outlines = [
        mark.points[panel.axes.box.holds(mark.points)]
        for mark in panel.static
        if mark.role == "band" and mark.edge
    ]
    assert len(outlines) == 7
    for points in outlines:
        losses = ssr(*in_data(panel.axes, points).T)
        assert losses == approx(losses[0], rel=1e-6)


def test_equal_axes(heights):
    axes = scene_of(heights, equal_axes=True).panels[2].axes
    assert axes.x.span / axes.box.width == approx(axes.y.span / axes.box.height)


def test_an_optimizer_shows_the_gradient_and_the_step_apart():
    trace = gdviz.descend(update="simultaneous", optimizer="momentum", lr=0.01)
    (panel,) = scene_of(trace, panels="contour").panels
    drawn = marks(panel, Moment(6))
    for role, vector in (("gradient", trace.derivatives[6]), ("step", trace.steps[6])):
        arrow = np.diff(in_data(panel.axes, drawn[role].points), axis=0)[0]
        assert arrow / np.hypot(*arrow) == approx(-vector / np.hypot(*vector))


def test_the_batch_is_ringed():
    trace = gdviz.descend(range(10), np.arange(10) ** 2, batch_size=3, iterations=5)
    (panel,) = scene_of(trace, panels="fit").panels
    rings = in_data(panel.axes, marks(panel, Moment(1))["batch"].points)
    assert rings[:, 0] == approx(trace.batch(1))


def test_the_boundary_is_where_the_model_is_undecided():
    x = np.random.default_rng(0).normal(size=(40, 3))
    trace = gdviz.descend(x[:, :2], x.sum(axis=1) > 0, model="logistic")
    (panel,) = scene_of(trace, panels="fit").panels
    ends = in_data(panel.axes, marks(panel, Moment(5))["model"].points)
    assert trace.problem.predict(trace.values[5], ends) == approx([0.5, 0.5])


def test_hidden_units_add_up_to_the_curve_but_for_a_shift():
    trace = gdviz.descend(example="dosage", iterations=20)
    (panel,) = scene_of(trace, panels="fit").panels
    axes, drawn = panel.axes, panel.dynamic(Moment(9))
    *units, curve = (
        in_data(axes, mark.points)[:, 1] for mark in drawn if mark.role in ("unit", "model")
    )
    assert len(units) == 2 and np.ptp(sum(units) - curve) < 1e-9


def test_a_diverging_run_does_not_shrink_the_rest():
    scene = scene_of(gdviz.descend(lr=0.07, update="simultaneous"))
    axes = scene.panels[2].axes
    assert axes.x.span < 10
    assert axes.box.holds(marks(scene.panels[2], Moment(2))["dot"].points)


@pytest.mark.parametrize(
    ("options", "frame", "words"),
    [
        ({}, 0, "sequential updates (slope, then intercept)"),
        ({}, 0, "SSR: sum of squared residuals"),
        ({}, -1, "Converged after 131 iterations height = 0.6409 × weight + 0.9491"),
        ({"lr": 0.07, "update": "simultaneous"}, -1, "largest stable rate here is 0.06106"),
        ({"example": "houses"}, 0, "The weights"),
        ({"example": "houses", "scale": "standard", "lr": 0.1}, 0, "features standardised"),
        ({"power": 3, "lr": 0.002}, 0, "Σ|r|³ against slope"),
    ],
)
def test_the_picture_says_what_it_shows(options, frame, words):
    drawing = scene_of(gdviz.descend(**options)).drawing(frame)
    assert words in " ".join(mark.text for mark in drawing.marks if isinstance(mark, Label))


@pytest.mark.parametrize(
    ("options", "panels", "message"),
    [
        ({}, "fit,parabol", "Did you mean 'parabola'"),
        ({}, "parabola:nothing", "no parameter"),
        ({}, "contour:slope", "two parameters"),
        ({}, "network", "needs --model network"),
        ({"function": "x^2"}, "fit", "needs data"),
        ({"function": "x^2"}, "surface", "x alone"),
    ],
)
def test_an_impossible_panel_is_refused(options, panels, message):
    with pytest.raises(gdviz.GdvizError, match=message):
        scene_of(gdviz.descend(**options), panels=panels)
