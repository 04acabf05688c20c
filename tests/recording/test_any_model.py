import tracemalloc
from collections import namedtuple

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

import gdviz
from gdviz import limits

from frameworks import Estimator, Module, Tensor
from own_code import bowl, path, principal_components, recorded


def batch_norm():
    buffers = {
        "1.running_mean": Tensor([5, 5]),
        "1.num_batches_tracked": Tensor(7, dtype="int64"),
        "1.position_ids": Tensor([0, 1], dtype="int64"),
    }
    return Module({"0.weight": [[1, 2]], "0.bias": [3]}, buffers)


FORMS = {
    "module": lambda v: Module({"0.weight": v[None, :-1].copy(), "0.bias": v[-1:].copy()}),
    "estimator": lambda v: Estimator(coef_=v[:-1], intercept_=v[-1]),
    "tensor": lambda v: Tensor(v.copy(), requires_grad=True),
    "matrix": lambda v: v[:, None],
    "list": lambda v: v.tolist(),
    "arrays": lambda v: (v[:1], v[1:]),
    "nest": lambda v: {"layer": {"w": v[:-1], "b": float(v[-1])}},
    "named tuple": lambda v: namedtuple("Weights", "w b")(v[:-1], v[-1]),
    "series": lambda v: pd.Series(v, list("abc")),
}
BACK = {
    "module": lambda module: module.vector(),
    "estimator": lambda each: np.append(each.coef_, each.intercept_),
    "tensor": lambda tensor: tensor.array,
    "matrix": lambda matrix: matrix[:, 0],
    "list": lambda numbers: np.array([] + numbers),  # noqa: RUF005 - only a list can do this.
    "arrays": np.concatenate,
    "nest": lambda nest: np.append(nest["layer"]["w"], nest["layer"]["b"]),
    "named tuple": lambda weights: np.append(weights.w, weights.b),
    "series": lambda series: series[["a", "b", "c"]].to_numpy(),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_form_is_recorded_and_given_back_to_the_loss_function(form):
    recorder, values = gdviz.record(loss_function=lambda w: bowl(BACK[form](w)), grid=5), path(3)
    for row in values:
        recorder.add(FORMS[form](row))
    trace = recorder.trace
    assert np.array_equal(trace.values, values) and trace.status == "recorded"
    assert trace.loss == approx(list(map(bowl, values)))
    assert trace.data is None and trace.minimum is None and np.isnan(trace.derivatives).all()


def test_statistics_and_counters_are_not_weights():
    model, recorder = batch_norm(), gdviz.record()
    recorder.add(model.state_dict())
    recorder.add(model, epoch=1)
    assert recorder.trace.result == {"0.weight[0,0]": 1, "0.weight[0,1]": 2, "0.bias": 3}


def test_rows_are_copies_with_the_loops_own_numbers():
    recorder, w = gdviz.record(), np.zeros(2)
    for row in range(3):
        recorder.add(w=w, b=0, loss=Tensor(9 - row, requires_grad=True), lr=[0.1 / (1 + row)] * 2)
        w += 1
    recorder.add(validation_loss=4)
    trace = recorder.trace
    assert (trace["w[1]"].tolist(), trace.loss.tolist()) == ([0, 1, 2], [9, 8, 7])
    assert trace.rates[:, 0].tolist() == [0.1, 0.05]
    assert np.array_equal(trace.metrics["validation_loss"], [np.nan, np.nan, 4], equal_nan=True)
    recorder.add(w=w, b=0)
    assert recorder.trace.iterations == 3


@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame])
def test_a_history_may_be_a_table(table):
    columns = {"epoch": [1, 2], "w": [0.0, 1.0], "b": [2.0, 3.0], "loss": [5.0, np.nan]}
    trace = gdviz.record().extend(table(columns)).trace
    assert (trace.result, trace.loss[0], trace.status) == ({"w": 1, "b": 3}, 5, "recorded")


@pytest.mark.parametrize("as_added", [lambda model: model, Module.state_dict])
@pytest.mark.parametrize("fails", [False, True])
def test_the_model_is_left_as_it_was(as_added, fails):
    model, calls = batch_norm(), []

    def loss_function(weights):
        if isinstance(weights, dict):
            model.load_state_dict(weights)
        scored = model if isinstance(weights, dict) else weights
        scored.buffers["1.running_mean"].array += 1
        calls.append(scored.training)
        if fails and len(calls) == 9:
            raise KeyError("mine")
        return bowl(scored.vector())

    recorder = gdviz.record(loss_function=loss_function)
    for _ in range(4):
        recorder.add(as_added(model), loss=1)
        model.weights["0.bias"].array += 1
    if fails:
        with pytest.raises(KeyError, match="mine"):
            gdviz.animate(recorder)
        recorder.loss_function = None
    assert recorder.trace is recorder.trace and len(calls) == (9 if fails else 21 * 21 + 1)
    assert model.vector().tolist() == [1, 2, 7] and model.training
    assert model.buffers["1.running_mean"].array.tolist() == [5, 5]
    assert not any(calls) or as_added is Module.state_dict


def test_a_loss_function_that_ignores_its_weights_draws_no_contours():
    with pytest.warns(gdviz.ReadingNote, match="must work from its argument"):
        assert recorded(2, loss_function=lambda _: 1.5).trace.problem.grid is None


@pytest.mark.parametrize("count", [3, 100, 101, 500])
def test_the_directions_are_the_principal_components(count):
    walk = np.random.default_rng(count).normal(size=(300, count)).cumsum(axis=0)
    flat, (axes, shares) = gdviz.record().extend(walk).trace.in_plane, principal_components(walk)
    directions, places = flat.problem.directions, (walk - walk[0]) @ axes.T
    assert (directions.weights, directions.is_exact) == (count, count <= 100)
    slack = 1e-9 if directions.is_exact else 0.01
    assert directions.shares == approx(shares, abs=slack)
    assert np.abs(flat.values - places).max() < 2 * slack * np.abs(places).max()


def test_noise_is_not_passed_off_as_two_directions():
    noise = np.random.default_rng(0).normal(size=(200, 400))
    shares = gdviz.record().extend(noise).trace.problem.directions.shares
    assert 0 < sum(shares) <= principal_components(noise)[1].sum() < 0.04


@pytest.mark.parametrize("count", [5, 300])
def test_the_grid_is_the_real_loss_on_the_plane_through_the_end(count):
    values, grid = path(count), recorded(count, loss_function=bowl).trace.in_plane.problem.grid
    axes = principal_components(values)[0]
    end = (values[-1] - values[0]) @ axes.T
    for i, j in (0, 0), (3, 17), (20, 9):
        weights = values[-1] + ([grid.axes[0][i], grid.axes[1][j]] - end) @ axes
        assert grid.loss[i, j] == approx(bowl(weights), rel=1e-6)


def test_memory_for_a_million_weights_does_not_grow():
    noise, recorder, held = np.random.default_rng(0).normal(size=1_000_060), gdviz.record(), []
    tracemalloc.start()
    for row in range(60):
        recorder.add(noise[row : row + 1_000_000], loss=1)
        held.append(tracemalloc.get_traced_memory()[0])
    recorder.trace.save("run.json")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert held[-1] - held[5] < 100_000 and peak < 170_000_000
    assert len("".join(gdviz.load("run.json").text("json"))) < 20_000


def test_a_path_too_long_to_keep_whole_is_kept_as_its_directions(monkeypatch):
    monkeypatch.setattr(limits, "TRACE_CELLS", 50)
    trace = recorded(5).trace
    assert trace.problem.directions.shares == approx(principal_components(path(5))[1])
    assert trace.values.shape == (30, 2)


@pytest.mark.parametrize("count", [2, 4, 200])
def test_nan_part_way_keeps_the_rows_before_and_their_directions(count):
    recorder = recorded(count, 20)
    recorder.add(1e30 * np.cos(np.arange(count)), loss=1e60)
    recorder.add(np.full(count, np.nan), loss=np.nan)
    recorder.add(np.zeros(count), loss=0)
    trace = recorder.trace
    assert (trace.status, trace.iterations) == (
        "diverged",
        20,
    ) and "iteration 21" in trace.diagnosis
    assert trace.in_plane.values[:20] == approx(recorded(count, 20).trace.in_plane.values, abs=1e-6)


def test_a_long_blow_up_leaves_the_start_of_a_large_path_whole():
    values = path(200, 120, lr=0.012)
    flat = recorded(200, 120, lr=0.012).trace
    assert flat.status == "diverged" and sum(flat.problem.directions.shares) > 0.9
    assert np.hypot(*flat.values[1]) == approx(np.linalg.norm(values[1] - values[0]), rel=0.05)


@pytest.mark.parametrize(
    ("losses", "status"),
    [([3, np.nan, 1], "recorded"), ([3, 2, np.nan], "diverged"), ([3, 40, 900], "diverged")],
)
def test_one_bad_batch_is_no_divergence(losses, status):
    recorder = gdviz.record()
    for row, loss in enumerate(losses):
        recorder.add(w=row, loss=loss)
    assert recorder.trace.status == status


@pytest.mark.parametrize(
    ("weights", "keywords", "message"),
    [
        (None, {"w": [1, 2, 3]}, r"w was of shape \(2,\) and now is of shape \(3,\)"),
        (None, {"w": [1, 2], "b": 0}, "b was absent"),
        (None, {"w": ["1", "2"]}, "must be a number"),
        (None, {"w": [1j, 2]}, "must be a number"),
        (None, {"w": None}, "must be a number"),
        (None, {"w": [1, 2], "val_loss": 3}, "taken for a weight"),
        (None, {"w": [1, 2], "loss": [1, 2]}, "loss must be one number"),
        (None, {"w": [1, 2], "lr": -1}, "lr must be"),
        (None, {"w": [1, 2], "batch": [0]}, "has none"),
        (None, {"loss": 2}, "has its loss already"),
        (None, {}, "Give the weights"),
        ([1, 2], {"b": 0}, "not both"),
        ([], {}, "no weights"),
        (Estimator(), {}, "no coef_"),
    ],
)
def test_a_bad_row_is_refused_and_nothing_is_lost(weights, keywords, message):
    recorder = gdviz.record()
    recorder.add(w=[1, 2], loss=1)
    with pytest.raises(gdviz.GdvizError, match=message):
        recorder.add(weights, **keywords)
    assert (recorder.trace.values.tolist(), recorder.trace.loss.tolist()) == ([[1, 2]], [1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gdviz.record(loss="mse"), "example='heights'"),
        (lambda: gdviz.record(loss_function=3), "loss_function takes a Python function"),
        (lambda: gdviz.record(grid=10_000), "limit of 201"),
        (lambda: gdviz.record(names=["a", "a"]), "different names"),
        (lambda: gdviz.record(names=["a"]).add([1, 2]), "1 names for 2"),
        (lambda: gdviz.record([1, 2], [3, 5], loss_function=bowl), "knows the loss"),
        (lambda: gdviz.record().extend(5), "a row an iteration"),
        (lambda: gdviz.record().extend(path(2), loss=[1]), "1 numbers for 30 rows"),
        (lambda: gdviz.animate(gdviz.record()), "Nothing is recorded"),
        (lambda: gdviz.animate(recorded(2), gdviz.descend()), "cannot share axes"),
        (lambda: recorded(2).recording(), "needs the data"),
    ],
)
def test_misuse_is_named(call, message):
    with pytest.raises(gdviz.GdvizError, match=message):
        call()


def test_a_large_model_is_held_to_a_golden_file():
    recorded(200).trace.save("golden.json")
    gdviz.testing.assert_traces_close(recorded(200), "golden.json")
    assert not gdviz.diff(recorded(200, lr=0.001), "golden.json").same
    shifted = gdviz.record().extend(path(200) + 1)
    assert "weight_norm" in str(gdviz.diff(shifted, "golden.json"))


def test_named_parameters_keep_their_names():
    recorder = gdviz.record()
    recorder.add(iter([("weight", np.array([1.0, 2.0])), ("bias", np.array([3.0]))]))
    assert recorder.trace.result == {"weight[0]": 1, "weight[1]": 2, "bias": 3}


def test_groups_with_different_rates_are_told_the_remedy():
    with pytest.raises(gdviz.GdvizError, match=r"2 different rates\. Give one group's"):
        gdviz.record().add([1, 2], lr=[0.1, 0.01])


@pytest.mark.parametrize(("row", "is_stale"), [(1, True), (3, False)])
def test_the_summary_dates_a_validation_loss_that_is_not_of_the_last_row(row, is_stale):
    validation = np.where(np.arange(4) == row, 2.0, np.nan)
    summary = gdviz.record().extend(np.eye(4, 2), validation_loss=validation).trace.summary()
    assert (f"last reported at iteration {row}." in summary) == is_stale
