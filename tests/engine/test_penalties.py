import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gdviz

SCIKIT_LEARN = json.loads(Path(__file__).with_name("scikit-learn.json").read_text())
X, Y, LABEL = (np.array(SCIKIT_LEARN[key]) for key in ("x", "y", "label"))
Z = (X - X.mean(axis=0)) / X.std(axis=0)
DESIGN = np.column_stack([Z, np.ones(len(Z))])
IS_WEIGHT = np.array([1, 1, 1, 1, 0])


def result(trace):
    return np.array(list(trace.result.values()))


@pytest.mark.parametrize("run", SCIKIT_LEARN["runs"], ids=lambda run: run["model"])
def test_the_descent_and_the_exact_minimum_match_scikit_learn(run):
    trace = gdviz.descend(X[:, : run["features"]], SCIKIT_LEARN[run["target"]], **run["settings"])
    assert trace.status == "converged"
    assert result(trace) == approx(run["result"], rel=5e-5, abs=0)  # A zero must be exact.
    assert trace.problem.to_data_units(trace.minimum) == approx(run["result"], rel=1e-11, abs=0)


@pytest.mark.parametrize(("loss", "divisor"), [("ssr", 1), ("mse", 30), ("half-mse", 60)])
def test_the_loss_is_as_documented(loss, divisor):
    trace = gdviz.descend(X, Y, l2=2, l1=3, loss=loss, start="random", iterations=1)
    *weights, intercept = result(trace)
    penalty = 2 * np.square(weights).sum() + 3 * np.abs(weights).sum()
    assert trace.loss[-1] == approx(
        (((Y - X @ weights - intercept) ** 2).sum() + penalty) / divisor
    )
    assert trace.metrics["penalty"][-1] == approx(penalty / divisor)


def test_a_classifying_network_pays_for_its_raw_weights_over_2m():
    trace = gdviz.descend(
        X, LABEL, model="network", loss="log", hidden="3x2", l2=2, l1=3, iterations=2
    )
    weights = np.array([value for name, value in trace.result.items() if name[0] == "w"])
    chance = trace.problem.predict(trace.values[-1], X)
    log_loss = -np.log(np.where(LABEL, chance, 1 - chance)).mean()
    assert trace.settings.scale == "standard"
    assert trace.loss[-1] == approx(
        log_loss + (2 * weights @ weights + 3 * abs(weights).sum()) / 60
    )


@pytest.mark.parametrize("penalty", [{"l2": 4}, {"l1": 4}, {"l2": 1e4}], ids=str)
@pytest.mark.parametrize(
    ("x", "y", "options"),
    [
        (X, Y, {}),
        (X[:, 1], Y, {"model": "polynomial", "degree": 3}),
        (X, LABEL, {"model": "logistic"}),
        (X, Y, {"power": 3}),
        (X, Y, {"fix": {"intercept": 1, "x1": 2}}),
    ],
    ids=["linear", "polynomial", "logistic", "power", "fixed"],
)
def test_the_answer_does_not_depend_on_the_scale_that_was_chosen(x, y, options, penalty):
    raw, scaled = (
        gdviz.descend(x, y, iterations=0, **options, **penalty, **scale)
        for scale in ({"scale": "none"}, {"scale": "standard", "unscaled_penalty": True})
    )
    chosen = gdviz.descend(x, y, iterations=0, **options, **penalty)
    for other in (scaled, chosen):
        assert other.problem.to_data_units(other.minimum) == approx(raw.minimum, rel=1e-6, abs=0)
    assert (
        np.abs(raw.problem.gradient(raw.minimum) * raw.problem.typical_sizes())[raw.free].max()
        < 1e-6 * raw.loss[0]
    )


@pytest.mark.parametrize("power", [1.1, 1.3, 1.5])
@pytest.mark.parametrize("penalty", [{"l2": 30}, {"l1": 30}, {"l1": 1, "l2": 4}], ids=str)
def test_a_perfect_fit_is_not_mistaken_for_the_minimum_of_a_low_power(power, penalty):
    x = np.array([-2.0, -1, 0.5, 1, 3])
    trace = gdviz.descend(x, 2 * x + 1, power=power, scale="none", iterations=1, **penalty)
    grid = np.stack(np.meshgrid(np.linspace(0, 2, 201), np.linspace(0, 3, 301)), -1).reshape(-1, 2)
    assert trace.problem.loss(trace.minimum) <= trace.problem.loss(grid).min() * (1 + 1e-8)


def test_advice_to_scale_keeps_the_answer():
    slow = gdviz.descend(X, Y, l2=50, lr=1e-8, max_iterations=100)
    advised = gdviz.descend(X, Y, l2=50, **{"max_iterations": 100} | slow.findings.advice.changes)
    assert (advised.status, advised.settings.scale) == ("converged", "standard")
    assert result(advised) == approx(slow.minimum, rel=1e-3)


def test_compared_penalties_are_all_on_the_raw_weights():
    for strength, trace in zip((0, 50), gdviz.compare(X, Y, vary="l2=0,50").traces, strict=True):
        assert result(trace) == approx(result(gdviz.descend(X, Y, l2=strength)), rel=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_l1_takes_the_proximal_step(seed):
    trace = gdviz.descend(Z, Y, l1=25, l2=1, lr=0.012, iterations=30, start="random", seed=seed)
    values = trace.values[0]
    for row in trace.values[1:]:
        values = values - 0.012 * (2 * (DESIGN @ values - Y) @ DESIGN + 2 * IS_WEIGHT * values)
        values = np.sign(values) * np.maximum(np.abs(values) - 0.012 * 25 * IS_WEIGHT, 0)
        assert row == approx(values, rel=1e-9, abs=0)
    assert (trace.values[-1] == 0).any()


@pytest.mark.parametrize(
    "options",
    [{"optimizer": name} for name in ("momentum", "nesterov", "adam")] + [{"update": "sequential"}],
    ids=str,
)
def test_every_way_of_stepping_reaches_the_same_exact_zeros(options):
    trace, plain = (gdviz.descend(Z, Y, l1=18, start="random", **each) for each in (options, {}))
    assert trace.status == "converged"
    assert result(trace) == approx(result(plain), rel=1e-4, abs=0)
    assert "2 weights of 4 are exactly 0: x2 and x4." in trace.summary()


def test_lasso_settles_more_weights_than_rows():
    trace = gdviz.descend(Z[:3], Y[:3], l1=0.5)
    assert (trace.status, trace.diagnosis) == ("converged", "")
    assert np.count_nonzero(trace.values[-1, :4]) <= 2


def test_ridge_has_one_answer_for_repeated_features():
    trace = gdviz.descend(Z[:, [0, 0]], Y, l2=5, start={"x1": 9})
    assert (trace.status, trace.diagnosis) == ("converged", "")
    assert trace.result["x1"] == approx(trace.result["x2"], rel=1e-4)


def test_a_penalty_gives_separable_labels_a_minimum():
    assert gdviz.descend([1, 2, 3, 4], [0, 0, 1, 1], model="logistic", l2=1).status == "converged"


@pytest.mark.parametrize("l1", [None, 1])
def test_the_stability_limit_is_that_of_the_penalised_loss(l1):
    limit = 2 / np.linalg.eigvalsh(2 * DESIGN.T @ DESIGN + 2 * np.diag(100 * IS_WEIGHT)).max()
    below, above = (gdviz.descend(Z, Y, l2=100, l1=l1, lr=f * limit) for f in (0.97, 1.1))
    assert (below.status, above.status) == ("converged", "diverged")
    assert above.findings.cause.values["limit"] == approx(limit)


@pytest.mark.parametrize("loss", ["ssr", "mse"])
def test_an_epoch_of_batches_aims_at_the_same_minimum(loss):
    trace = gdviz.descend(Z, Y, l2=40, loss=loss, batch_size=5, iterations=6)
    pulls = [trace.problem.gradient(trace.minimum, trace.batch(n)) for n in range(6)]
    assert np.sum(pulls, axis=0) == approx(np.zeros(5), abs=1e-9)


def test_the_summary_has_the_minimum_without_the_penalty():
    summary = gdviz.descend([1, 2, 3], [3, 5, 7], l2=2).summary()
    assert (
        "y = 1 × x + 3" in summary and "With no penalty, the minimum is y = 2 × x + 1." in summary
    )
