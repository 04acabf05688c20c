"""The recipes of docs/architecture.md work from outside the package, each in one file."""

import copy
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import gdviz
from gdviz.engine.optimizers import OPTIMIZER_SPECS
from gdviz.options.descent import MODELS, OPTIMIZERS
from gdviz.options.picture import PANELS
from gdviz.problems.build import _BUILDERS
from gdviz.scene.panels import PANEL_SPECS

import by_hand
from by_hand import LINE, X, Y
from viewer import look

EVERY_PANEL = "fit,parabola,contour,loss,weights,surface"


@pytest.fixture
def extend():
    tables = [MODELS, _BUILDERS, OPTIMIZER_SPECS, PANELS, PANEL_SPECS]
    before, optimizers = list(map(copy.copy, tables)), list(OPTIMIZERS)
    yield lambda name: runpy.run_path(Path(__file__).with_name(f"{name}.py"))
    OPTIMIZERS[:] = optimizers
    for table, original in zip(tables, before, strict=True):
        table.clear()
        table.update(original)


def saves_loads_and_animates(trace, panels=EVERY_PANEL):
    trace.save("run.json")
    assert gdviz.diff("run.json", trace).same
    for chosen in (None, panels):
        gdviz.animate(gdviz.load("run.json"), panels=chosen, frames=5).save("run.gif")
        with Image.open("run.gif") as gif:
            assert gif.n_frames == 5


@pytest.mark.parametrize("unit", [1, 1000])
def test_a_huber_loss(extend, unit):
    extend("huber")
    x, y = unit * np.arange(9.0), 2 * np.arange(9.0) + 1
    y[4] += 90  # In the middle, this lifts the line by 1/8 and cannot tilt it.
    trace = gdviz.descend(x, y, model="huber")
    assert (trace.status, trace.diagnosis) == ("converged", "")
    assert trace.result == approx({"slope": 2 / unit, "intercept": 1.125}, rel=1e-4)
    assert "Huber loss" in trace.summary() and "loss" in trace.to_dict()
    saves_loads_and_animates(trace)
    picture = look([trace, gdviz.descend(x, y)], "fit", trace.iterations + 1000)
    across, up = picture.read(picture.all("model")[0]).T
    assert up == approx(2 * across / unit + 1.125, abs=1e-3) and not picture.all("best fit")


@pytest.mark.parametrize("options", [{}, {"loss": "mse"}, {"optimizer": "adam"}], ids=str)
def test_a_model_that_is_no_weighted_sum(extend, options):
    extend("growth")
    trace = gdviz.descend(X / 4, 2 * np.exp(0.7 * X / 4), model="growth", **options)
    assert trace.status == "converged"
    assert trace.result == approx({"size": 2, "speed": 0.7}, rel=1e-3)
    saves_loads_and_animates(trace)
    x, y = look(trace, "fit", 3).read("model").T
    assert y == approx(trace["size"][3] * np.exp(trace["speed"][3] * x))
    with pytest.raises(gdviz.GdvizError, match="The lesson"):
        gdviz.explain(trace)


def test_a_link_function_and_a_negative_loss(extend):
    extend("poisson")
    trace = gdviz.descend(X, np.exp(0.5 * X + 1), model="poisson")
    assert (trace.status, trace.equation) == ("converged", "y = exp(0.5 × x + 1)")
    x, y = look(trace, "fit", trace.iterations).read("model").T
    assert len(x) > 2 and y == approx(np.exp(0.5 * x + 1), rel=1e-4)
    assert look(trace, "parabola", 1).all("dot")


def test_what_a_model_cannot_do_is_refused_and_a_saddle_is_no_minimum(extend):
    extend("growth")
    for option in ({"scale": "standard"}, {"power": 4}):
        with pytest.raises(gdviz.GdvizError, match="--model growth"):
            gdviz.descend(X, Y, model="growth", **option)
    # These cancel, so there is no slope at the start, though a better fit lies close by.
    trace = gdviz.descend([0, 1], [-1, 1], model="growth")
    assert trace.status == "not-converged" and "not a minimum" in trace.diagnosis


def test_an_optimizer(extend, cli):
    extend("clipped")
    trace = gdviz.descend(LINE, optimizer="clipped", lr=0.01)
    assert trace.values[3] == approx([0.03, 0.03]) and trace.status == "converged"
    saves_loads_and_animates(trace)
    assert "clipped" in look(trace, "contour", 0).words
    chosen = gdviz.descend(LINE, optimizer="clipped")
    assert list(chosen.result.values()) == approx(np.polyfit(X, Y, 1), abs=1e-4)
    # Plain descent would diverge at this rate, and its limit must not be claimed here.
    assert "stable rate" not in cli("trace --optimizer clipped --lr 1 --iterations 50").stderr


def test_a_panel(extend):
    extend("steepness")
    trace = gdviz.descend(LINE, lr=0.01, iterations=9)
    lengths = [np.hypot(*by_hand.gradient(*row)) for row in by_hand.descent(4)]
    assert look(trace, "steepness", 4).read("path")[:, 1] == approx(lengths)
    saves_loads_and_animates(trace, "fit,steepness")
    assert len(look(gdviz.compare().traces, "steepness", 2).all("path")) == 4


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("name", ["growth", "poisson", "huber"])
def test_any_model_gets_penalties_and_held_out_rows(extend, name, penalty):
    extend(name)
    held = {"size": X[:3] / 5, "price": Y[:3]}
    data = {"size": X / 4, "price": Y}
    plain, penalised = (
        gdviz.descend(data, model=name, validation=held, **each) for each in ({}, {penalty: 1})
    )
    weights = ~penalised.problem.is_intercept
    assert penalised.status == "converged"
    assert np.abs(penalised.values[-1, weights]).sum() < np.abs(plain.values[-1, weights]).sum()
    on_held = gdviz.descend(held, model=name, start=penalised.result, lr=1, iterations=0)
    assert penalised.metrics["validation_loss"][-1] == approx(on_held.loss[0])
    saves_loads_and_animates(penalised)
