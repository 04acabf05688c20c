import ast
import re

import numpy as np
import pytest

import gdviz
from gdviz.engine import advice
from gdviz.options.descent import OPTIMIZERS

RANDOM = np.random.default_rng(0)
AREA = RANDOM.uniform(40, 140, 40).round()
FLATS = AREA, (10 * AREA + 250 + RANDOM.normal(0, 90, 40)).round()
BOUGHT = [20e3, 35e3, 42e3, 50e3, 61e3, 75e3, 90e3], [0, 0, 1, 0, 1, 1, 1]


def suggested(trace):
    """The options after "Try", and the loss that they promise, if they do not converge."""
    found = re.search(r"Try (\w+=.*?)(?:, which brings the loss to (\S+))?\.( |$)", trace.diagnosis)
    if not found:
        return None, None
    keywords = ast.parse(f"descend({found[1]})", mode="eval").body.keywords
    return {each.arg: ast.literal_eval(each.value) for each in keywords}, found[2] and float(
        found[2]
    )


def follow_advice(data, options):
    """Return the advice, having held it to its word."""
    changes, loss = suggested(gdviz.descend(*data, **options))
    if changes:
        cured = gdviz.descend(*data, **options | changes)
        if loss is None:
            assert cured.status == "converged", (options, changes)
        else:
            assert cured.loss[-1] == pytest.approx(loss, rel=1e-3), (options, changes)
            assert cured.status != "diverged" and cured.loss[-1] < cured.loss[0]
    return changes


MODELS = {
    "line": {},
    "polynomial": {"model": "polynomial"},
    "logistic": {"model": "logistic"},
    "network": {"model": "network"},
    "power 4": {"power": 4},
    "power 1": {"power": 1},
    "batches": {"batch_size": 4},
    "function": {"function": "himmelblau"},
}


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("model", MODELS)
def test_advice_works_when_followed(model, optimizer):
    random = np.random.default_rng([list(MODELS).index(model), OPTIMIZERS.index(optimizer)])
    offered = 0
    for exponent in (-7, -3, 1):
        z, noise = random.normal(size=(2, 24))
        x = (z + random.choice([0, 5])) * 10.0 ** random.integers(-1, 4)
        y = (z + noise > 0) if model == "logistic" else (z + noise) * 10.0 ** random.integers(3)
        length = {random.choice(["iterations", "max_iterations"]): random.choice([30, 400])}
        options = MODELS[model] | length | {"lr": 10 ** random.uniform(exponent, exponent + 1)}
        data = () if model == "function" else (x, y)
        offered += bool(follow_advice(data, options | {"optimizer": optimizer}))
    assert offered


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (FLATS, {"lr": 1e-3}),
        (FLATS, {"lr": 1e-4, "model": "network"}),
        (FLATS, {"lr": 1e-4, "batch_size": 4}),
        (BOUGHT, {"lr": 0.01, "model": "logistic", "max_iterations": 2000}),
        (FLATS, {"optimizer": "rmsprop", "lr": 100}),
    ],
)
def test_scaling_is_offered_where_it_is_the_cure(data, options):
    assert follow_advice(data, options)["scale"] == "standard"


def test_advice_uses_the_rate_options_that_would_override_it():
    assert "lr_slope" in follow_advice(FLATS, {"lr_slope": 1, "lr_intercept": 1})


def test_a_stop_rule_or_a_start_at_fault_is_replaced():
    assert "tolerance" in follow_advice(FLATS, {"scale": "standard", "tolerance": 1e4})
    assert "start" in follow_advice((), {"function": "x^4-x^2+y^2", "start": {"x": 0, "y": 0}})


@pytest.mark.parametrize(
    "options", [{"function": "x^3", "start": {"x": 0}}, {"function": "log(x)"}, {"function": "x"}]
)
def test_nothing_is_offered_if_nothing_works(options):
    diagnosis = gdviz.descend(**options, max_iterations=500).diagnosis
    assert diagnosis and "Try" not in diagnosis


def test_trials_keep_to_their_budget(monkeypatch):
    spent, follow = [], advice.run_until_stop

    def counted(*arguments, **options):
        rows = follow(*arguments, **options)
        spent.append(len(rows.steps))
        return rows

    monkeypatch.setattr(advice, "run_until_stop", counted)
    gdviz.descend(function="rosenbrock", lr=0.1)
    assert len(spent) > 1 and sum(spent) <= 10_000
    spent.clear()
    gdviz.descend(*FLATS, model="network", max_iterations=50)
    assert not spent


def test_a_network_killed_by_its_rate_is_not_converged():
    trace = gdviz.descend(*FLATS, model="network", lr=1e-4)
    assert trace.loss[-1] == pytest.approx(len(AREA) * FLATS[1].var())
    assert trace.status == "not-converged"
    peak = re.search(r"blew up to (\S+), which left every hidden unit dead", trace.diagnosis)[1]
    assert float(peak) == pytest.approx(trace.loss.max(), rel=0.05)


@pytest.mark.parametrize("formula", ["x^2-y^2", "x-y", "sin(x)-sin(y)", "x*y-1", "log(x/y)"])
def test_a_function_that_is_zero_along_the_diagonal_still_moves(formula):
    trace = gdviz.descend(function=formula, iterations=5)
    assert trace.rates[0] > 1e-3 and trace.loss[-1] < trace.loss[0] - 0.05


@pytest.mark.parametrize("formula", ["x^3", "x^5+1", "-x^4", "x^2+y^3", "x*y", "x^3+10*x^4"])
def test_flat_ground_is_not_always_a_minimum(formula):
    trace = gdviz.descend(function=formula, start=dict.fromkeys(set("xy") & set(formula), 0))
    assert (trace.status, "not a minimum" in trace.diagnosis) == ("not-converged", True)


@pytest.mark.parametrize(
    "options",
    [
        {"function": "x^4", "start": {"x": 0}},
        {"function": "abs(x)", "start": {"x": 0}},
        {"function": "(x-y)^2", "start": {"x": 3}},
        {"function": "(x^2+y^2-1)^2"},
        {"function": "x^2+y^4", "tolerance": 0.01},
        {"function": "sin(50*x)+x", "lr": 1e-4},
        {"function": "x^2-y^2", "fix": {"y": 0}},
        {"function": "himmelblau", "lr": 0.02},
    ],
    ids=str,
)
def test_a_true_minimum_is_not_doubted(options):
    trace = gdviz.descend(**options)
    assert (trace.status, trace.diagnosis) == ("converged", "")


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ({"lr": 1, "iterations": 50}, "not-converged", "the loss never changes"),
        ({"lr": 1.01, "iterations": 3}, "diverged", "overshoot"),
        ({"lr": 1.01, "iterations": 50}, "diverged", "overshoot"),
        ({"lr": 1.0001, "iterations": 4000}, "diverged", "overshoot"),
        ({"lr": 1e-20, "iterations": 50}, "not-converged", "too small to change"),
        ({"lr": 1e-5, "iterations": 50}, "not-converged", "still falling"),
        ({"lr": 0.1, "optimizer": "momentum", "iterations": 8}, "not-converged", "on its way"),
        ({"lr": 50, "optimizer": "adam", "iterations": 3}, "not-converged", "on its way"),
    ],
)
def test_each_fate_of_a_parabola(options, status, words):
    trace = gdviz.descend(function="x^2", **options)
    assert (trace.status, words in trace.diagnosis) == (status, True), trace.diagnosis


@pytest.mark.parametrize(
    "options",
    [
        {"function": "-exp(-(x-5)^2)"},
        {"function": "1-exp(-(x-4)^2-(y-4)^2)", "max_iterations": 2000},
        {"example": "dosage", "lr": 0.2},
    ],
    ids=str,
)
def test_a_run_that_threw_its_progress_away_says_so(options):
    trace = gdviz.descend(**options)
    best = re.search(r"got down to (\S+), and then the steps overshot", trace.diagnosis)[1]
    assert float(best) == pytest.approx(trace.loss.min(), rel=1e-3)
    follow_advice((), options)


@pytest.mark.parametrize(
    "options",
    [
        {"function": "rosenbrock", "lr": 0.01},
        {"function": "x^4", "lr": 0.6},
        {"function": "x^3-3*x", "lr": 0.5, "start": {"x": 3}},
    ],
    ids=str,
)
def test_a_function_that_blew_up_gets_a_rate(options):
    assert "lr" in follow_advice((), options)


@pytest.mark.parametrize("place", [100, 1000, 100_000, -1e9])
def test_a_far_minimum_is_reached_quickly_and_closely(place):
    trace = gdviz.descend(function=f"(x - {place})^2")
    assert (trace.status, trace.iterations < 200) == ("converged", True)
    assert trace.result["x"] == pytest.approx(place, abs=2e-3)


def test_neither_a_pole_nor_a_large_x_passes_for_a_minimum():
    assert gdviz.descend(function="tan(x)", lr=0.0057).status == "not-converged"
    assert gdviz.descend(function="sin(x)", start={"x": 1e6}).loss[-1] == pytest.approx(-1)


def test_a_tolerance_met_on_an_endless_slope_is_remarked_on():
    assert "goes on falling" in gdviz.descend(function="exp(x)", tolerance=0.01).diagnosis


@pytest.mark.parametrize(("rate", "is_usable"), [(None, True), (0.001, False)])
def test_a_boundary_is_called_usable_only_if_it_separates(rate, is_usable):
    x, y = np.arange(1, 7), np.array([0, 0, 0, 1, 1, 1])
    trace = gdviz.descend(x, y, model="logistic", lr=rate)
    scores = trace.result["slope"] * x + trace.result["intercept"]
    assert ((scores > 0) == y).all() == is_usable == ("usable" in trace.diagnosis)
    assert "no minimum" in trace.diagnosis


def test_batches_jitter_round_the_minimum_only_if_they_are_there():
    def descend(**options):
        return gdviz.descend(*FLATS, batch_size=4, **options)

    assert "jitters round the minimum" in descend().diagnosis
    assert "has not reached the minimum" in descend(lr=1e-6).diagnosis
    for length in (3, 5, 300):
        assert descend(lr=1e-4, iterations=length).status == "diverged"


def test_a_gap_below_the_digits_shown_is_not_spelled_out():
    assert "the exact minimum to the digits shown." in gdviz.descend(*FLATS).summary()


def test_a_gap_that_is_the_whole_loss_is_not_said_twice():
    assert (
        "SSR 56; the exact minimum is 0."
        in gdviz.descend([1, 2, 3], [2, 4, 6], iterations=0).summary()
    )


@pytest.mark.parametrize("iterations", [8, 100, 300])
@pytest.mark.parametrize("lr", [1e-6, 1e-3])
def test_a_loss_is_said_to_be_falling_only_if_its_curve_shows_that(lr, iterations):
    trace = gdviz.descend(example="dosage", lr=lr, iterations=iterations)
    loss, cause = trace.loss, trace.findings.cause
    is_visible = loss[len(loss) * 3 // 4 - 1] - loss[-1] > 0.02 * loss.max()
    assert ("still falling" in trace.diagnosis) == is_visible == ((lr, iterations) == (1e-3, 8))
    if not is_visible:
        fall = loss[cause.values["iteration"]] - loss[-1]
        assert cause.values["fall"] == pytest.approx(fall, rel=0.05)
        assert "has fallen by only" in trace.diagnosis
