import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdviz
from gdviz.options.descent import OPTIMIZERS

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(0, 1, 40)
Y = 2 * X + RANDOM.normal(0, 0.3, 40)


def error_in_spreads(trace, x, y):
    x = np.reshape(x, (len(y), -1))
    design = np.column_stack([(x - x.mean(axis=0)) / x.std(axis=0), np.ones(len(y))])
    *weights, intercept = trace.result.values()
    return (
        abs(x @ weights + intercept - design @ np.linalg.lstsq(design, y, rcond=None)[0]).max()
        / y.std()
    )


@pytest.mark.parametrize(
    "x",
    [X, 1970 + 50 * X, 1.7e9 + 1e5 * X, 1e-9 * X, 1e12 * X],
    ids=["unit", "year", "timestamp", "tiny", "huge"],
)
@pytest.mark.parametrize(
    "y", [Y, 1e-9 * Y, 1e12 * Y, 1e6 + Y], ids=["unit", "tiny", "huge", "offset"]
)
def test_defaults_reach_the_line_in_any_units_and_never_in_one_jump(x, y):
    trace = gdviz.descend(x, y)
    assert trace.status == "converged"
    assert error_in_spreads(trace, x, y) < 1e-5
    assert (
        trace.loss[1] - trace.loss[-1] > 0.2 * (trace.loss[0] - trace.loss[-1])
        or trace.iterations > 500
    )
    assert (np.diff(trace.loss) <= 1e-9 * trace.loss[:-1]).all()


@given(
    st.integers(0, 10**6),
    st.integers(1, 4),
    st.sampled_from(["ssr", "mse", "half-mse"]),
    st.sampled_from(["simultaneous", "sequential"]),
)
def test_any_default_run_converges_and_adds_up(seed, features, loss, update):
    random = np.random.default_rng(seed)
    x = random.normal(1, 1, (30, features)) * 10.0 ** random.integers(-6, 6, features)
    y = random.normal(5, 3, 30)
    trace = gdviz.descend(x, y, loss=loss, update=update, start="random", seed=seed)
    assert trace.status == "converged"
    assert error_in_spreads(trace, x, y) < 1e-5
    assert np.array_equal(trace.values[1:], trace.values[:-1] - trace.steps)
    assert np.array_equal(trace.steps, trace.rates * trace.derivatives)


def test_a_far_off_x_is_not_mistaken_for_a_constant():
    x = 1e13 + np.arange(40.0) % 7
    trace = gdviz.descend(x, Y + x % 7)
    assert (trace.status, trace.diagnosis) == ("converged", "")
    assert trace.result["slope"] == pytest.approx(np.polyfit(x - 1e13, Y + x % 7, 1)[0], rel=1e-5)
    assert gdviz.descend(x, Y + x % 7, lr=1e-28, max_iterations=500).status == "not-converged"


def test_a_given_rate_is_used_untouched_on_raw_data():
    trace = gdviz.descend(1970 + 50 * X, Y, lr=1e-9, iterations=3)
    assert (trace.settings.scale, trace.rates.tolist()) == ("none", [1e-9, 1e-9])
    assert trace.derivatives[0, 1] == pytest.approx(-2 * Y.sum())


def test_one_given_rate_leaves_the_other_to_be_chosen():
    trace = gdviz.descend(X, Y, lr_slope=0.01)
    assert (trace.status, trace.rates[0], "lr_intercept" in trace.chosen) == (
        "converged",
        0.01,
        True,
    )


@pytest.mark.parametrize("fix", [{"intercept": 3.0}, {"slope": 0.5}])
def test_fixed_values_stay_in_the_data_units_when_scaled(fix):
    raw, scaled = (gdviz.descend(5 + X, Y, fix=fix, scale=each) for each in ("none", "standard"))
    assert scaled.result == pytest.approx(raw.result, rel=1e-5)
    assert fix.items() <= scaled.result.items()


def test_a_crawl_is_not_converged_and_its_advice_works():
    trace = gdviz.descend(1970 + 50 * X, Y, lr=1e-9, max_iterations=2000)
    assert (trace.status, "scales" in trace.diagnosis) == ("not-converged", True)
    rate = re.search(r'scale="standard", lr=([\d.e-]+)\.', trace.diagnosis)[1]
    assert gdviz.descend(1970 + 50 * X, Y, scale="standard", lr=rate).status == "converged"


@pytest.mark.parametrize("update", ["simultaneous", "sequential"])
def test_the_estimate_of_iterations_is_right(update):
    words = gdviz.descend(X, Y, lr=3e-4, max_iterations=10, update=update).diagnosis
    estimate = int(re.search(r"rate is small.*about ([\d,]+)", words)[1].replace(",", ""))
    assert gdviz.descend(X, Y, lr=3e-4, update=update).iterations == pytest.approx(
        estimate, rel=0.05
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"update": "sequential"},
        {"loss": "mse"},
        {"optimizer": "momentum"},
        {"optimizer": "nesterov"},
        {"fix": {"slope": 1}},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "data", [(X, Y), ([0.5, 2.3, 2.9], [1.4, 1.9, 3.2])], ids=["random", "heights"]
)
def test_the_stated_limit_is_exact(data, options):
    limit = float(
        re.search(r"rate here is ([\d.e-]+)\. ", gdviz.descend(*data, lr=50, **options).diagnosis)[
            1
        ]
    )
    statuses = [gdviz.descend(*data, lr=share * limit, **options).status for share in (0.99, 1.01)]
    assert statuses == ["converged", "diverged"]


@pytest.mark.parametrize("update", ["simultaneous", "sequential"])
def test_the_stated_factor_for_separate_rates_is_exact(update):
    def run(shrink):
        return gdviz.descend(X, Y, lr_slope=2 / shrink, lr_intercept=0.5 / shrink, update=update)

    factor = float(re.search(r"more than ([\d.]+)\. ", run(1).diagnosis)[1])
    assert [run(factor / share).status for share in (0.99, 1.01)] == ["converged", "diverged"]


@pytest.mark.parametrize("options", [{}, {"iterations": 5000}, {"lr": 1e300}])
def test_divergence_keeps_only_finite_rows(options):
    trace = gdviz.descend(X, Y, **{"lr": 10} | options)
    assert trace.status == "diverged"
    assert all(np.isfinite(each).all() for each in (trace.values, trace.loss, trace.steps))


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([2, 2, 2], [1, 2, 4], "x never changes"),
        (np.c_[X, 2 * X], Y, "combinations"),
        ([1], [2], "1 row cannot"),
    ],
)
def test_no_unique_answer_still_descends_and_says_so(x, y, cause):
    trace = gdviz.descend(x, y)
    assert (trace.status, cause in trace.diagnosis) == ("converged", True)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_every_optimizer_has_a_default_rate_that_works(optimizer, unit):
    x, y = 1970 + 50 * X, unit * Y
    assert error_in_spreads(gdviz.descend(x, y, optimizer=optimizer), x, y) < 0.03


def test_batches_are_shuffled_epochs_and_repeatable():
    first, again, other = (
        gdviz.descend(X, Y, batch_size=16, seed=seed, iterations=6) for seed in (1, 1, 2)
    )
    epochs = [np.concatenate([first.batch(n) for n in range(start, start + 3)]) for start in (0, 3)]
    assert sorted(epochs[0]) == sorted(epochs[1]) == list(range(40))
    assert epochs[0].tolist() != epochs[1].tolist()
    assert np.array_equal(first.values, again.values) and not np.array_equal(
        first.values, other.values
    )
    assert first.derivatives[0, 1] == pytest.approx(-2 * Y[first.batch(0)].sum())
    assert first.loss[0] == pytest.approx((Y**2).sum())


def test_a_lucky_batch_is_not_convergence():
    trace = gdviz.descend(
        [0, 1, 2, 3], [0, 0, 0, 9], batch_size=1, lr=0.01, tolerance=0.001, max_iterations=50
    )
    assert not trace.derivatives[0].any()
    assert (trace.status, trace.iterations) == ("not-converged", 50)


def test_a_polynomial_matches_polyfit_in_the_data_units():
    x, y = 10 + 5 * X, np.sin(5 * X)
    *weights, intercept = gdviz.descend(x, y, model="polynomial", degree=3).result.values()
    assert [*weights[::-1], intercept] == pytest.approx(np.polyfit(x, y, 3), rel=1e-4)


def test_logistic_regression_reaches_the_known_odds():
    x, y = [0] * 4 + [1] * 4, list("aaab" + "abbb")
    trace = gdviz.descend(x, y, model="logistic")
    assert trace.status == "converged"
    assert trace.result == pytest.approx({"slope": np.log(9), "intercept": -np.log(3)}, abs=1e-5)


@pytest.mark.parametrize("x", [[1, 2, 3, 4], [1, 2, 2, 4]], ids=["apart", "touching"])
@pytest.mark.parametrize("options", [{}, {"tolerance": 0.01}])
def test_separable_labels_are_explained(x, options):
    trace = gdviz.descend(x, [0, 0, 1, 1], model="logistic", **options)
    assert (trace.status, trace.minimum, "separates" in trace.diagnosis) == (
        "not-converged",
        None,
        True,
    )


def test_a_lower_power_heeds_an_outlier_less():
    x, y = np.arange(9.0), np.append(np.arange(8.0), 20)
    slopes = [gdviz.descend(x, y, power=power).result["slope"] for power in (1, 1.5, 2, 4)]
    assert slopes == sorted(slopes)
    assert slopes[0] == pytest.approx(1, abs=0.05)


def test_functions_end_where_they_should():
    assert gdviz.descend(function="himmelblau").result == pytest.approx({"x": 3, "y": 2}, abs=1e-5)
    assert "no lowest point" in gdviz.descend(function="saddle").diagnosis
    assert "saddle" in gdviz.descend(function="saddle", start={"y": 0}).diagnosis
    assert "defined" in gdviz.descend(function="log(x)").diagnosis
    assert gdviz.descend(function="x^2", lr=1e-12, max_iterations=50).status == "not-converged"


def test_batches_with_next_to_nothing_to_gain_still_get_a_rate_that_moves():
    x, y = np.random.default_rng(50).normal(size=(60, 2)), np.arange(60) % 2
    x -= np.where(y[:, None], x[y == 1].mean(axis=0), x[y == 0].mean(axis=0)) - 0.01 * y[:, None]
    trace = gdviz.descend(x, y, model="logistic", batch_size=2, iterations=100)
    assert trace.settings.lr > 1e-4 and trace.loss.max() < 1.05 * trace.loss[0]
