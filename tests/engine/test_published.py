"""Figures from the sources that docs/mathematics.md credits."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gdviz

# The power that the write-up states, its slope rate, then its iterations, slope and intercept.
TABLE = [
    (0.4, 0.1, 29, 0.6386308534601578, 0.9544203978150603),
    (0.6, 0.1, 15, 0.6420059745625867, 0.9463511756319674),
    (0.8, 0.1, 11, 0.6413166642652045, 0.9480095319636368),
    (0.8, 0.01, 260, 0.6388851834359309, 0.9537779471330741),
    (2, 0.01, 108, 0.6402976217775229, 0.9504417536953271),
    (4, 0.01, 45, 0.6407941148661322, 0.9492692569668632),
    (6, 0.01, 22, 0.6411193057119328, 0.9484918184754438),
    (8, 0.01, 14, 0.6410162537466007, 0.9487414252781016),
    (10, 0.01, 76, 0.6412632970776748, 0.9481394245821886),
    (74, 0.001, 17, 0.6410281505131493, 0.9487118147668387),
    (76, 0.001, 13, 0.6410259248302264, 0.9487172715442852),
    (78, 0.001, 15, 0.6410264020927565, 0.9487161255313094),
]
PYTORCH = json.loads(Path(__file__).with_name("pytorch.json").read_text())["runs"]


def test_heights_first_iteration_and_minimum(heights):
    assert heights.loss[0] == approx(15.81)
    assert heights.derivatives[0] == approx([-28.7, -9.7282])
    assert heights.steps[0] == approx([-0.287, -0.97282])
    assert heights.values[1] == approx([0.287, 0.97282])
    assert heights.minimum == approx([25 / 39, 37 / 39], abs=1e-14)
    assert heights.problem.loss(heights.minimum) == approx(0.444615384615, abs=1e-12)


@pytest.mark.parametrize(
    ("options", "status", "iterations", "result"),
    [
        ({}, "converged", 131, [0.6408503783138795, 0.9490640829406113]),
        ({"stop": "separately"}, "frozen", 108, [0.6402976217775229, 0.9504417536953271]),
        ({"update": "simultaneous"}, "converged", 159, [0.6408140556762055, 0.9491524671696204]),
    ],
)
def test_heights_endings(options, status, iterations, result):
    trace = gdviz.descend(**options)
    assert (trace.status, trace.iterations) == (status, iterations)
    assert list(trace.result.values()) == approx(result, abs=1e-12)


def test_heights_largest_stable_rate():
    assert "0.0610556" in gdviz.descend(update="simultaneous", lr=0.07).diagnosis


def test_statquest_runs():
    trace = gdviz.descend(update="simultaneous", fix={"slope": 0.64}, lr=0.1)
    assert trace.derivatives[:3, 1] == approx([-5.7, -2.3, -0.9], abs=0.05)
    assert trace["intercept"][1:4] == approx([0.57, 0.80, 0.89], abs=0.005)
    assert set(trace["slope"]) == {0.64}
    assert gdviz.descend(update="simultaneous", start={"slope": 1}, lr=0.01).values[1] == approx(
        [1.008, 0.016]
    )


@pytest.mark.parametrize(("power", "rate", "iterations", "slope", "intercept"), TABLE)
def test_the_table_of_powers_is_a_table_of_rates(power, rate, iterations, slope, intercept):
    rate *= power / 2
    trace = gdviz.descend(
        lr_slope=rate, lr_intercept=10 * rate, tolerance=0.002 / power, stop="separately"
    )
    assert trace.iterations == iterations
    assert trace.values[-1] == approx([slope, intercept], abs=1e-12)


@pytest.mark.parametrize(("power", "rate"), [row[:2] for row in TABLE if row[0] >= 4])
def test_true_powers_diverge_at_those_rates(power, rate):
    assert gdviz.descend(power=power, lr_slope=rate, lr_intercept=10 * rate).status == "diverged"


def test_houses():
    trace = gdviz.descend(example="houses")
    assert trace.values[-1, :4] == approx(
        [0.20396569, 0.00374919, -0.0112487, -0.0658614], abs=5e-8
    )
    assert trace.result["intercept"] == approx(-0.002235407530932535, abs=1e-14)
    assert trace.problem.predict(trace.values[-1], trace.data.x) == approx(
        [426.19, 286.17, 171.47], abs=0.005
    )
    assert trace.loss[[0, -1]] == approx([49518, 686.7034], abs=5e-5)
    assert (trace.status, trace.iterations) == ("not-converged", 1000)
    assert "no unique answer" in trace.diagnosis
    assert "8.37" in gdviz.descend(example="houses", lr=9e-7).diagnosis
    assert [gdviz.descend(example="houses", lr=lr).status for lr in (8.376e-7, 8.378e-7)] == [
        "not-converged",
        "diverged",
    ]


def test_dosage_last_bias():
    fixed = dict(
        zip(
            ["w1", "b1", "w2", "b2", "w3", "w4"],
            [3.34, -1.43, -3.53, 0.57, -1.22, -2.30],
            strict=True,
        )
    )
    trace = gdviz.descend(example="dosage", fix=fixed, lr=0.1, iterations=50)
    assert trace.loss[0] == approx(20.4, abs=0.05)
    assert trace.derivatives[:2, -1] == approx([-15.7, -6.26], abs=0.05)
    assert trace["b3"][[1, 2, -1]] == approx([1.57, 2.19, 2.61], abs=0.005)


def test_dosage_all_free():
    assert gdviz.descend(example="dosage").values[-1] == approx(
        [3.34, -1.43, -3.53, 0.57, -1.22, -2.30, 2.61], abs=0.006
    )
    bold = gdviz.descend(example="dosage", lr=0.1, max_iterations=12_000)
    assert bold.loss[:3] == approx([1.90, 4.21, 7.41], abs=0.005)
    assert bold.status == "converged"


@pytest.mark.parametrize("run", PYTORCH, ids=lambda run: run["settings"]["optimizer"])
def test_optimizers_match_pytorch(run):
    trace = gdviz.descend(update="simultaneous", iterations=100, **run["settings"])
    rows = [int(row) for row in run["values"]]
    np.testing.assert_allclose(trace.values[rows], list(run["values"].values()), rtol=0, atol=1e-10)
