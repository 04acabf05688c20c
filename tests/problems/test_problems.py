from pathlib import Path

import numpy as np
import pytest

import gdviz

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(2, 1.5, (50, 2))
Y = X @ [1, -2] + RANDOM.normal(size=50)
FITS = {
    **{loss: (X, Y, {"loss": loss}) for loss in ("ssr", "mse", "half-mse")},
    "few rows": (X[:5], Y[:5], {}),
    "power 1.5": (X, Y, {"power": 1.5}),
    "power 4": (X, Y, {"power": 4, "loss": "mse"}),
    "polynomial": (X[:, 0], Y, {"model": "polynomial", "degree": 4}),
    "logistic": (X, Y > -2, {"model": "logistic"}),
    **{
        name: (X, Y, {"model": "network", "activation": name})
        for name in ("softplus", "tanh", "relu", "sigmoid")
    },
    "curved logistic": (X, Y > -2, {"model": "logistic", "degree": 3}),
    "classifier": (X, Y > -2, {"model": "network", "loss": "log"}),
    "two layers": (X, Y, {"model": "network", "hidden": "4x1", "loss": "mse"}),
    "three layers": (X, Y > -2, {"model": "network", "loss": "log", "hidden": "3x4x2"}),
}
PENALISED = ["ssr", "mse", "power 4", "polynomial", "curved logistic", "tanh", "three layers"]
FITS |= {
    f"{name}, {', '.join(penalty)}": (
        *FITS[name][:2],
        FITS[name][2] | penalty | {"unscaled_penalty": True},
    )
    for name in PENALISED
    for penalty in ({"l2": 3}, {"l1": 2, "l2": 0.5})
}
FORMULAS = [
    "rosenbrock",
    "himmelblau",
    "beale",
    "saddle",
    "ravine",
    "sin(x)*exp(-y^2)/(2+cos(x))",
    "x^y + sqrt(x) - log(y) + tanh(x*y) + abs(x) + tan(x/9)",
    "-x^2 + pi*e",
]


def finite_differences(problem, values, rows=None):
    nudges = 1e-6 * np.eye(len(values))
    return (problem.loss(values + nudges, rows) - problem.loss(values - nudges, rows)) / 2e-6


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("rows", [None, np.array([3, 0, 4])], ids=["all", "batch"])
@pytest.mark.parametrize("name", FITS)
def test_gradients_match_finite_differences(name, rows, scale):
    x, y, options = FITS[name]
    problem = gdviz.descend(x, y, lr=1, iterations=0, scale=scale, **options).problem
    values = np.random.default_rng(2).normal(size=len(problem.parameters))
    expected = finite_differences(problem, values, rows)
    np.testing.assert_allclose(
        problem.gradient(values, rows), expected, atol=1e-6 * abs(expected).max()
    )


@pytest.mark.parametrize("name", FITS)
def test_scaling_changes_no_prediction(name):
    x, y, options = FITS[name]
    raw, scaled = (
        gdviz.descend(x, y, lr=1, iterations=0, scale=each, **options).problem
        for each in ("none", "standard")
    )
    values = np.random.default_rng(3).normal(size=len(raw.parameters))
    in_data_units = scaled.to_data_units(values)
    np.testing.assert_allclose(raw.loss(in_data_units), scaled.loss(values), rtol=1e-9)
    np.testing.assert_allclose(scaled.from_data_units(in_data_units), values, rtol=1e-8)


def test_the_reduced_loss_is_the_loss_of_every_row_and_costs_the_same_for_any_number():
    x = 1.7e9 + np.arange(5000.0)
    y = 0.01 * (x - x[0]) + np.random.default_rng(4).normal(size=5000)
    large, small = (gdviz.descend(x[:n], y[:n], lr=1, iterations=0).problem for n in (5000, 50))
    best = large.minimum(np.zeros(2), np.ones(2, bool))
    assert best[0] == pytest.approx(np.polyfit(x - x[0], y, 1)[0], rel=1e-9)
    assert large.loss(best) == pytest.approx(((y - best[0] * x - best[1]) ** 2).sum(), rel=1e-7)
    assert large.cost == small.cost


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_formula_has_exact_derivatives(formula):
    problem = gdviz.descend(function=formula, lr=1, iterations=0).problem
    values = np.array([0.7, 1.3])[: len(problem.parameters)]
    np.testing.assert_allclose(
        problem.gradient(values), finite_differences(problem, values), rtol=1e-7
    )


@pytest.mark.parametrize("name", ["rosenbrock", "himmelblau", "beale", "ravine"])
def test_the_listed_minima_are_flat_and_zero(name):
    problem = gdviz.descend(function=name, lr=1, iterations=0).problem
    for minimum in np.array(problem.landscape.minima, float):
        assert problem.loss(minimum) < 1e-24
        assert abs(problem.gradient(minimum)).max() < 1e-11


@pytest.mark.parametrize(
    "formula",
    [
        "open('made', 'w')",
        "x.real",
        "[x]",
        "x if x else y",
        "lambda: x",
        "z + x",
        "10y",
        "'x'",
        "x + " * 200 + "x",
        "9^9^9^9 + x",
        "y",
        "",
        "x % 2",
    ],
    ids=lambda each: each[:12],
)
def test_a_formula_is_arithmetic_only(formula):
    with pytest.raises(gdviz.GdvizError):
        gdviz.descend(function=formula)
    assert not Path("made").exists()


def test_logistic_loss_is_stable_for_large_scores():
    problem = gdviz.descend(
        [-1, 1, 2], ["no", "yes", "No"], model="logistic", lr=1, iterations=0
    ).problem
    assert problem.data.classes == ("no", "yes")
    assert problem.loss(np.array([1e4, 0])) == pytest.approx(2e4 / 3)
    np.testing.assert_allclose(problem.gradient(np.array([1e4, 0])), [2 / 3, 1 / 3])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"degree": 3}, "belongs to --model polynomial"),
        ({"hidden": 3}, "belongs to --model network"),
        ({"momentum": 0.5}, "belongs to --optimizer"),
        ({"model": "logistic"}, "two labels"),
        ({"model": "network", "power": 3}, "--power"),
        ({"example": "houses", "model": "polynomial"}, "one feature"),
        ({"function": "x^2", "batch_size": 2}, "needs data"),
        ({"function": "x^2", "example": "houses"}, "one of DATA"),
        ({"example": "houses", "stop": "separately"}, "needs a --tolerance"),
        ({"fix": {"slope": 1, "intercept": 1}}, "nothing to descend"),
        ({"start": {"slop": 1}}, "Did you mean 'slope'"),
        ({"power": 0.5}, "from 1"),
        ({"lr": float("nan")}, "above 0"),
        ({"iterations": 10**9}, "limit of 2,000,000"),
        ({"learning_rate": 1}, "no option"),
    ],
)
def test_nonsense_is_refused_with_the_reason(options, message):
    with pytest.raises(gdviz.GdvizError, match=message):
        gdviz.descend(**options)
