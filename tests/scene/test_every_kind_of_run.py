"""What must hold for any run, over models, batches, fixed values, divergence and comparisons."""

import re
from functools import cache

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.scene.timeline import Moment

from by_hand import LINE, OTHER, PASSED, PLANE, Model, X, Y
from viewer import Picture, look, to_four_digits

WIDE = {"size": X, "age": OTHER, "floors": np.array([1.0, 2, 1, 3, 2, 0]), "price": Y}
LABELS = {"size": X, "sold": PASSED}
NETWORK = {"model": "network", "hidden": 2}
RUNS = {
    "line": (LINE, {}),
    "mean": (LINE, {"loss": "mse", "lr": 0.03}),
    "half mean": (LINE, {"loss": "half-mse", "lr": 0.03, "update": "sequential"}),
    "power": (LINE, {"power": 3, "lr": 0.001}),
    "fixed": (LINE, {"fix": {"intercept": 2}}),
    "fixed momentum": (LINE, {"fix": {"intercept": 2}, "optimizer": "momentum", "lr": 0.003}),
    "batches": (LINE, {"batch_size": 2}),
    "diverged": (LINE, {"lr": 0.028}),
    "polynomial": (LINE, {"model": "polynomial", "lr": 0.001}),
    "logistic": (LABELS, {"model": "logistic", "lr": 0.4}),
    "network": (LINE, NETWORK | {"lr": None, "lr_slope": 0.002, "lr_intercept": 0.01}),
    "wide": (WIDE, {}),
    "wide batches": (WIDE, {"batch_size": 2}),
    "wide diverged": (WIDE, {"lr": 0.026}),
    "wide fixed": (WIDE, {"fix": {"size": 1}, "lr": None, "lr_slope": 0.01, "lr_intercept": 0.02}),
    "wide network": (PLANE, NETWORK | {"lr": 0.004}),
}
COMPARISONS = [
    "line+mean",
    "line+power",
    "line+fixed",
    "line+polynomial",
    "polynomial+line",
    "line+network",
    "diverged+line",
    "wide+wide fixed",
]
CASES = [*RUNS, *COMPARISONS]
ROW = 1


@cache
def run(name):
    data, options = RUNS[name]
    return gdviz.descend(data, **{"lr": 0.01, "iterations": 40} | options)


def facets(case, panel, time=ROW):
    """Each copy of the panel as a picture, with its runs by colour."""
    scene = gdviz.animate(list(map(run, case.split("+"))), panels=panel, size="1400x700").scene
    for each in scene.panels:
        yield Picture(each.drawing(Moment(time)).marks), {r.colour: r.trace for r in each.runs}


def replaced(values, trace, **changes):
    return np.array([changes.get(n, v) for n, v in zip(trace.parameters, values, strict=True)])


@pytest.mark.parametrize("case", CASES)
def test_the_fit(case):
    ((picture, traces),) = facets(case, "fit")
    for mark, trace in zip(picture.all("model"), traces.values(), strict=True):
        model, (x, y) = Model(trace), picture.read(mark).T
        predicted = model.predict(trace.values[ROW], model.x)
        if len(trace.data.features) == 1:
            assert np.interp(X, x, y) == approx(predicted, abs=0.01)
        else:
            assert (x, y) == (approx(Y), approx(predicted))
        for rings in picture.all("batch"):
            batch = trace.batch(ROW)
            expected = (X, Y) if len(trace.data.features) == 1 else (Y, predicted)
            assert picture.read(rings) == approx(np.column_stack(expected)[batch])
    assert bool(picture.all("batch")) == (case in ("batches", "wide batches"))
    for best in picture.all("best fit")[:1]:
        x, y = picture.read(best).T
        for trace in traces.values():
            assert y == approx(Model(trace).predict(trace.minimum, x[:, None]))


@pytest.mark.parametrize("case", CASES)
def test_the_loss_against_the_iteration(case):
    ((picture, traces),) = facets(case, "loss")
    for dot, trace in zip(picture.all("dot"), traces.values(), strict=True):
        assert picture.read(dot)[0] == approx([ROW, Model(trace).loss(trace.values[ROW])])
        for line in picture.all("minimum"):
            assert picture.read(line)[:, 1] == approx(Model(trace).loss(trace.minimum))
    names = {"mean": "MSE", "half mean": "half-MSE", "power": "Σ|r|³", "logistic": "log loss"}
    own, *others = {names.get(name, "SSR") for name in case.split("+")}
    expected = "each run's own loss" if others else own
    assert picture.axis_names[1].removesuffix(" (log scale)") == expected
    assert ("on all the rows" in picture.words) == (case in ("batches", "wide batches"))


@pytest.mark.parametrize("case", CASES)
def test_the_loss_against_one_parameter(case):
    for picture, traces in facets(case, "parabola"):
        name = picture.axis_names[0]
        picture = picture.inset if picture.inset.marks else picture
        marks = zip(picture.all("curve"), picture.all("tangent"), traces.values(), strict=True)
        for curve, tangent, trace in marks:
            model, values, batch = Model(trace), trace.values[ROW], trace.batch(ROW)
            x, y = picture.read(curve).T
            assert y == approx([model.loss(replaced(values, trace, **{name: v}), batch) for v in x])
            slope = model.gradient(values, batch)[trace.parameters.index(name)]
            assert np.polyfit(*picture.read(tangent).T, 1)[0] == approx(slope, rel=1e-5)
        assert len({(each.settings.loss, each.settings.power) for each in traces.values()}) == 1


@pytest.mark.parametrize("case", CASES)
def test_the_contours_are_those_of_every_run_drawn_on_them(case):
    for picture, traces in facets(case, "contour"):
        names, note = (
            [name.replace("²", "^2") for name in picture.axis_names],
            picture.one("note").text,
        )
        for dot in picture.all("dot"):
            trace = traces[dot.colour]
            assert picture.read(dot)[0] == approx([trace[name][ROW] for name in names])
            stated = re.search(r"others at iteration (\d+)", note)
            held, model = trace.values[int(stated[1]) if stated else -1], Model(trace)
            outlines = (
                band.points[band.clip.holds(band.points)]
                for band in picture.all("band")
                if band.edge
            )
            levels = []
            for outline in [each for each in outlines if len(each)][::2]:
                points = (
                    dict(zip(names, each, strict=True)) for each in picture.read(outline)[::9]
                )
                levels.append([model.loss(replaced(held, trace, **point)) for point in points])
            whole_range = np.ptp([losses[0] for losses in levels])
            assert max(map(np.ptp, levels)) < 0.005 * whole_range


def test_the_gradient_has_no_part_along_a_fixed_parameter():
    tail, tip = look(run("fixed momentum"), "contour", 0).read("gradient")
    assert tip[0] > tail[0] and tip[1] == approx(tail[1])


def test_of_several_minima_the_one_that_was_reached_is_named():
    trace = gdviz.descend(function="himmelblau")
    picture = look(trace, "contour", 0)
    assert len(picture.all("minimum")) == 4
    assert picture.read(np.array(picture.label("minimum").box.centre))[0] == approx([3, 2], abs=0.7)


def test_a_surface_is_named_for_its_own_parameters_and_has_one_convention():
    assert look(run("wide"), "surface:floors,age", 0).axis_names == ("floors", "age")
    assert [len(traces) for _, traces in facets("line+mean", "surface")] == [1, 1]
    assert [len(traces) for _, traces in facets("line+mean", "contour")] == [2]


@pytest.mark.parametrize("row", [0, 30])
def test_every_link_of_a_network_has_its_own_weight_and_derivative(row):
    trace = run("wide network")
    picture = look(trace, "network", row)
    lines = picture.all("weight")
    order = sorted(range(6), key=lambda n: (lines[n].points[1, 0], *lines[n].points[::-1, 1]))
    columns = [
        trace.parameters.index(name) for name in ("w1_1", "w1_2", "w2_1", "w2_2", "w3", "w4")
    ]
    weights = trace.values[row, columns]
    assert np.corrcoef(np.abs(weights), [lines[n].width for n in order])[0, 1] > 0.9999
    assert [lines[n].dash is not None for n in order] == list(weights < 0)
    lengths = [
        np.hypot(*np.diff(arrow.points, axis=0)[0]) / np.hypot(*np.diff(line.points, axis=0)[0])
        for arrow, line in zip(picture.all("flow"), lines, strict=True)
    ]
    sizes = np.abs(Model(trace).gradient(trace.values[row])[columns])
    assert np.corrcoef(np.sqrt(sizes), [lengths[n] for n in order])[0, 1] > 0.9999


@pytest.mark.parametrize("case", RUNS)
@pytest.mark.parametrize("size", ["960x540", "700x300"])
def test_each_line_of_the_table_is_about_the_parameter_that_it_names(case, size):
    trace = run(case)
    # At the last turn, every parameter has its numbers.
    picture, settings = look(trace, "loss", ROW + 0.99, size=size), trace.settings
    assert len(picture.table) >= 2
    for name, cells in picture.table.items():
        n = trace.parameters.index(name := name.replace("²", "^2"))
        old, new = trace.values[ROW : ROW + 2, n]
        assert cells["value"] == to_four_digits(old)
        if name in (settings.fix or {}):
            assert list(cells) == ["value"] and "held fixed" in picture.words
            continue
        is_bias = name == "intercept" or name.startswith("b")
        assert cells["rate"] == (
            settings.lr or (settings.lr_intercept if is_bias else settings.lr_slope)
        )
        derivative = Model(trace).gradient(trace.seen_by(ROW, n), trace.batch(ROW))[n]
        assert cells["derivative"] == to_four_digits(derivative)
        assert [cells["step"], cells["new"]] == to_four_digits([old - new, new])


def test_a_crowded_legend_still_gives_each_fate():
    traces = gdviz.compare(LINE, vary={"lr": np.linspace(0.005, 0.05, 6)}, max_iterations=9).traces
    before, after = (look(traces, "loss", row, size="360x270").words for row in (1, 9))
    assert before.count("SSR ") >= 6 and "after 9" not in before
    assert (after.count("unfinished after 9"), after.count("diverged after 9")) == (3, 3)


def test_dates_that_cross_a_new_year_start_from_the_old_one():
    dates = np.arange("2023-12-10", "2024-01-21", 7, "M8[D]")
    assert look(gdviz.descend(dates, Y), "fit", 0).axis_names[0].endswith("from 2023")
