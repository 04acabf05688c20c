from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gdviz

from by_hand import sigmoid

RANDOM = np.random.default_rng(0)
X = RANDOM.normal([50, 3], [10, 0.1], (60, 2))
INSIDE = np.hypot(*((X - [50, 3]) / [10, 0.1]).T) < 1.1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("example", ["xor", "moons", "circles", "spiral"])
def test_each_example_learns(example, seed):
    trace = gdviz.descend(example=example, seed=seed)
    assert trace.metrics["accuracy"][-1] == 1 and trace.loss[-1] < 0.05
    assert (trace.status, trace.findings.remark.code) == ("not-converged", "classified")


def test_the_examples_are_the_same_on_every_machine():
    sums = {
        "xor": 198.340,
        "moons": 166.927,
        "circles": 174.654,
        "spiral": 299.122,
        "overfit": 24.675,
    }
    for example, total in sums.items():
        data = gdviz.descend(example=example, iterations=0).data
        assert np.abs(data.x).sum() + data.y.sum() == approx(total, abs=1e-9)


def test_the_four_corners_of_xor_need_no_tuning():
    trace = gdviz.descend(
        [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], model="network", loss="log"
    )
    assert trace.problem.predict(trace.values[-1], trace.data.x) == approx([0, 1, 1, 0], abs=0.05)


def test_a_deep_networks_result_is_what_its_names_say():
    trace = gdviz.descend(
        X, INSIDE, model="network", loss="log", hidden=(2, 1), activation="sigmoid", iterations=5
    )
    v, (x1, x2) = trace.result, X.T
    a1, a2 = (sigmoid(v[f"w{n}_1"] * x1 + v[f"w{n}_2"] * x2 + v[f"b{n}"]) for n in (1, 2))
    chance = sigmoid(v["w4"] * sigmoid(v["w3_1"] * a1 + v["w3_2"] * a2 + v["b3"]) + v["b4"])
    assert (trace.settings.hidden, trace.settings.scale) == ("2x1", "standard")
    assert trace.loss[-1] == approx(-np.log(np.where(INSIDE, chance, 1 - chance)).mean())
    assert trace.metrics["accuracy"][-1] == ((chance > 0.5) == INSIDE).mean()


def test_a_curved_logistic_model_has_cross_terms_in_the_datas_units():
    trace = gdviz.descend({"a": X[:, 0], "b": X[:, 1], "in": INSIDE}, model="logistic", degree=2)
    a, b = X.T
    assert trace.parameters == ("a", "b", "a^2", "a*b", "b^2", "intercept")
    scores = np.dot(list(trace.result.values()), [a, b, a**2, a * b, b**2, np.ones(60)])
    assert trace.loss[-1] == approx(np.logaddexp(0, np.where(INSIDE, -scores, scores)).mean())
    assert trace.metrics["accuracy"][-1] > 0.95


def test_two_words_make_a_network_a_classifier_and_two_numbers_get_a_hint():
    rows = [f"{a},{b},{'in' if each else 'out'}" for (a, b), each in zip(X, INSIDE, strict=True)]
    Path("words.csv").write_text("\n".join(["a,b,where", *rows]))
    trace = gdviz.descend("words.csv", model="network", iterations=1)
    assert (trace.settings.loss, trace.data.target, trace.data.classes) == (
        "log",
        "where",
        ("in", "out"),
    )
    numbers = gdviz.descend(X, 2.0 * INSIDE - 1, model="network", iterations=1)
    assert (
        numbers.settings.loss == "ssr" and 'loss="log" makes this a classifier' in numbers.summary()
    )


def test_a_logistic_model_races_a_network():
    race = gdviz.compare(example="circles", vary="model=network,logistic", iterations=300)
    network, line = (row["accuracy"] for row in race.rows())
    assert line < 0.7 < 0.95 < network


def test_naming_a_logistic_models_own_loss_changes_nothing():
    runs = (gdviz.descend(X, INSIDE, model="logistic", loss=loss) for loss in ("log", None))
    assert gdviz.diff(*runs).same


def test_high_powers_of_noisy_labels_have_a_minimum_and_are_never_called_separable():
    random = np.random.default_rng(0)
    x = random.normal(size=(1500, 2))
    labels = (x**2).sum(axis=1) + random.normal(size=1500) > 1.4
    plain, penalised = (
        gdviz.descend(x, labels, model="logistic", degree=9, l2=l2, iterations=3)
        for l2 in (None, 1)
    )
    assert "separates" not in plain.diagnosis
    assert np.abs(penalised.problem.gradient(penalised.minimum)).max() < 1e-9
