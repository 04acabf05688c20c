"""The quick ways through many rows, against the plain ones."""

import math

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.problems.activations import ACTIVATIONS, log_loss_and_derivative
from gdviz.problems.reduction import roughly_reduced

RANDOM = np.random.default_rng(5)
X = RANDOM.normal(size=(25_000, 2))
Y = np.sin(2 * X[:, 0]) + X[:, 1] + RANDOM.normal(0, 0.3, len(X))
LABELS = (Y > 0) * 1.0
ONES = np.column_stack([X, np.ones(len(X))])
Z = np.array([-1e300, -800, -50, -20, -3, -1e-9, 0, 0.5, 7, 36, 39.9, 40.1, 800, 1e300])


def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))


BY_HAND = {
    "softplus": (np.logaddexp(0, Z), sigmoid(Z)),
    "tanh": (np.tanh(Z), 1 - np.tanh(Z) ** 2),
    "relu": (Z.clip(0), Z > 0),
    "sigmoid": (sigmoid(Z), sigmoid(Z) * sigmoid(-Z)),
}


@pytest.mark.parametrize("activation", ACTIVATIONS, ids=lambda each: each.name)
def test_activations_are_exact_and_never_overflow(activation):
    with np.errstate(over="raise", invalid="raise"):
        value, slope = activation.value_and_slope(Z)
    assert np.array_equal(value, activation.value(Z))
    np.testing.assert_allclose([value, slope], BY_HAND[activation.name], rtol=5e-16, atol=5e-16)


@pytest.mark.parametrize("score", [3, 20, 36, 50, 600])
def test_a_sure_models_log_loss_keeps_its_digits(score):
    loss, derivative = log_loss_and_derivative(np.array([score, score]), np.array([1, 0]))
    small, doubt = math.log1p(math.exp(-score)), 1 / (1 + math.exp(score))
    np.testing.assert_allclose(loss, [small, score + small], rtol=1e-15)
    np.testing.assert_allclose(derivative, [-doubt, 1 - doubt], rtol=1e-15)


def network_scores(values):
    return np.tanh(ONES @ values[:18].reshape(6, 3).T) @ values[18:24] + values[24]


@pytest.mark.parametrize("batches", [{}, {"batch_size": 10}, {"update": "sequential"}], ids=str)
@pytest.mark.parametrize(
    ("model", "scores_at"),
    [({"model": "logistic"}, ONES.dot), ({"model": "network", "loss": "log"}, network_scores)],
    ids=["logistic", "network"],
)
def test_a_sweep_gives_the_loss_accuracy_and_gradient_of_all_rows(model, scores_at, batches):
    def loss_at(values):
        return np.logaddexp(0, (1 - 2 * LABELS) * scores_at(values)).mean()

    trace = gdviz.descend(X, LABELS, lr=0.5, iterations=2, **model, **batches)
    assert trace.loss == approx([loss_at(each) for each in trace.values], rel=1e-13)
    hits = [((scores_at(each) > 0) == LABELS).mean() for each in trace.values]
    assert trace.metrics["accuracy"] == approx(hits, rel=1e-13)
    last = trace.values[-1]
    slopes = [(loss_at(last + e) - loss_at(last - e)) / 2e-5 for e in 1e-5 * np.eye(len(last))]
    assert trace.problem.gradient(last) == approx(slopes, abs=1e-9)


def test_a_penalty_is_not_remembered_with_the_rows_loss():
    trace = gdviz.descend(X, LABELS, model="logistic", l2=500, lr=0.5, iterations=3)
    last = trace.values[-1]
    plain = np.logaddexp(0, (1 - 2 * LABELS) * (ONES @ last)).mean()
    assert trace.problem.unpenalised.loss(last) == approx(plain, rel=1e-13)
    assert trace.loss[-1] == approx(plain + 500 * last[:2] @ last[:2] / (2 * len(X)), rel=1e-13)


def test_least_squares_on_several_blocks_of_rows_has_the_exact_minimum():
    x = np.random.default_rng(6).normal(3, 2, (len(Y), 12))
    wanted = np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), Y, None)[0]
    assert gdviz.descend(x, Y, lr=1e-9, iterations=1).minimum == approx(wanted, rel=1e-9)


@pytest.mark.parametrize("gap", [1, 1e-9, 0], ids=["plain", "nearly singular", "singular"])
def test_reduced_rows_have_the_same_least_squares(gap):
    columns = np.column_stack([X[:, 0], X[:, 0] + gap * X[:, 1]])
    wanted = np.linalg.lstsq(columns, Y, 1e-12)[0]
    assert np.linalg.lstsq(*roughly_reduced(columns, Y), 1e-12)[0] == approx(wanted, rel=1e-5)


def test_a_cure_for_a_network_on_many_rows_is_true_of_all_of_them():
    options = {"model": "network", "loss": "mse", "hidden": 2, "iterations": 20}
    advice = gdviz.descend(X[:4000], Y[:4000], lr=50, **options).findings.advice
    cured = gdviz.descend(X[:4000], Y[:4000], **options | advice.changes)
    assert cured.loss[-1] == advice.loss < 0.8 * cured.loss[0]
