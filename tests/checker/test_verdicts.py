"""No false verdict: what is inferred, what is named, and what is left open."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import gdviz

from student import BUGS, IN_ANY_PARAMETER, Loop, Printing
from verdicts import FALSE_VERDICTS, outcome

X, Y = np.array([[1], [2], [3.5], [4], [5.5], [7]]), np.array([5.1, 7.4, 11.9, 12.6, 17.2, 21.3])
LOOP = Loop(X, Y, 0.01)
HOUSES = Loop(1000 + 400 * np.arange(5.0)[:, None], np.array([200, 310, 390, 520, 600.0]), 1e-7)


def check(loop=LOOP, printing=None, rows=None, **options):
    text = (printing or Printing("no cost", first_number=1)).text(
        loop.rows() if rows is None else rows
    )
    return gdviz.check(text, loop.x, loop.y, **{"lr": loop.lr, "loss": loop.loss} | options)


@pytest.mark.parametrize("seed", range(60))
def test_a_seeded_loop_gets_no_false_verdict(seed):
    assert outcome(seed) not in FALSE_VERDICTS


@pytest.mark.parametrize("scope", ["slope", "intercept"])
@pytest.mark.parametrize("bug", IN_ANY_PARAMETER)
def test_a_mistake_is_placed_in_its_parameter(bug, scope):
    verdict = check(replace(LOOP, bug=bug, scope=scope))
    (name,) = verdict.mistakes
    assert BUGS[bug] in name and scope in name
    assert f"∂loss/∂{scope}" in verdict.message.partition("To put it right")[2]


@pytest.mark.parametrize("line", ["no cost", "cost only"])
@pytest.mark.parametrize("bug", ["broadcast", "loss as error", "whole", "l2", "divided twice"])
def test_the_other_mistakes_are_named_from_the_parameters_or_the_cost(bug, line):
    loop = replace(LOOP, bug=bug, lr=1e-4 if bug == "loss as error" else 0.01)
    verdict = check(loop, Printing(line, "f", 6, first_number=1))
    assert BUGS[bug] in verdict.mistakes[0] and set(verdict.mistakes[1:]) <= {"nothing moves"}
    assert verdict.first_wrong == (2 if bug == "l2" else 1) and "put it right" in verdict.message


def test_two_mistakes_together_are_named():
    rows = replace(LOOP, bug="last row", scope="slope", lr=-0.001).rows()
    verdict = check(rows=rows, lr=0.001)
    assert verdict.mistakes == ("sign reversed and only the last row used in slope",)


def test_the_strength_of_an_l2_term_makes_the_log_right():
    loop = replace(LOOP, bug="l2")
    strength = 0.05 * (X**2).sum() / 2
    assert f"l2={strength:.5g}" in check(loop).message
    assert check(loop, l2=strength).ok


def test_a_large_slope_does_not_excuse_a_reversed_intercept():
    verdict = check(replace(HOUSES, bug="sign", scope="intercept"))
    assert (verdict.mistakes, verdict.first_wrong) == (("sign reversed in intercept",), 1)


@pytest.mark.parametrize("bug", [None, "still"])
def test_a_parameter_that_the_digits_cannot_settle_is_named(bug):
    loop = replace(HOUSES, bug=bug, scope="intercept", lr=1e-8)
    verdict = check(loop, Printing("no cost", "f", 3))
    assert (verdict.ok, verdict.mistakes, verdict.first_wrong) == (None, (), None)
    assert "cannot settle intercept" in verdict.message and "confirm slope" in verdict.message


def test_a_log_of_only_the_end_tests_no_step():
    rows = replace(LOOP, count=6000).rows()
    assert check(printing=Printing("no cost", "f", 4, 5000, 5000, 100), rows=rows).ok is None
    assert (
        check(printing=Printing("no cost", "f", 4, 5000, 5000, 100), rows=rows, lr=None).ok is None
    )


@pytest.mark.parametrize("lr", [None, 0.01])
@pytest.mark.parametrize(
    ("row", "name"), [("0.0,0.0", "nothing moves"), ("1,0", "whole-number parameters")]
)
def test_a_frozen_loop_is_never_explained_by_a_rate(row, name, lr):
    verdict = gdviz.check("w,b\n" + f"{row}\n" * 5, X, Y, lr=lr)
    assert (verdict.ok, verdict.mistakes) == (False, (name,))


@pytest.mark.parametrize("cost_before", [False, True])
def test_the_loss_column_is_checked(cost_before):
    printing, rows = Printing("named", "f", 5, first_number=1, cost_before=cost_before), LOOP.rows()
    assert ("before each update" in check(printing=printing).message) == cost_before
    doubled = check(printing=printing, rows=rows * [1, 1, 6])
    assert (doubled.ok, doubled.mistakes, doubled.first_wrong) == (False, ("wrong loss column",), 1)
    assert "steps are right" in doubled.message and "holds the SSR" in doubled.message
    rows[9, 2] += 0.01
    assert check(printing=printing, rows=rows).first_wrong == 9 + cost_before


@pytest.mark.parametrize(
    ("changes", "options", "words"),
    [
        ({}, {"loss": None}, "taken to be MSE"),
        ({"loss": "half-mse"}, {"loss": None}, "taken to be half-MSE"),
        ({"ddof": 1}, {"scale": "standard"}, "n − 1"),
        ({"ddof": 0}, {}, "scaled as z-scores."),
        ({"batch_size": 1}, {"batch_size": 1}, "in file order"),
        ({"batch_size": 4}, {"batch_size": 4}, "once an epoch"),
        ({"batch_size": 1}, {}, "after each row"),
        ({"start": (0.37, -1.2)}, {}, "first row is taken to be the start"),
        ({"start": (1, 1)}, {}, "slope = 1 and intercept = 1"),
        ({"decay": 0.97}, {}, 'schedule="exponential:0.97"'),
    ],
)
def test_what_was_not_stated_is_inferred_and_reported(changes, options, words):
    verdict = check(replace(LOOP, **changes), Printing("named", "f", 6), **options)
    assert verdict.ok and words in verdict.message, verdict


@pytest.mark.parametrize("bug", [None, "half", "not reset"])
def test_a_random_start_is_found_from_the_cost_alone(bug):
    loop = replace(LOOP, start=(0.37, -1.2), bug=bug, dtype=np.float32)
    verdict = check(loop, Printing("cost only", "f", 4, cost_before=True))
    assert verdict.ok is (bug is None) and "one was fitted" in verdict.message
    assert bug is None or BUGS[bug] in verdict.mistakes[0]


def test_the_first_wrong_iteration_is_found_from_an_unknown_start():
    rows = replace(LOOP, start=(0.37, -1.2)).rows()
    rows[17:, 1] += 0.05
    verdict = check(rows=rows)
    assert (verdict.first_wrong, verdict.mistakes) == (17, ())
    assert "first row is taken to be the start" in verdict.message


def own_loop(rates, batches=None):
    values, rows = np.zeros(2), []
    for t, rate in enumerate(rates):
        rows.append([*values, 0])
        batch = slice(None) if batches is None else batches[t]
        values = values - rate * LOOP.gradient(X[batch], Y[batch], values, None)
    return np.array(rows)


def test_a_rate_that_follows_no_rule_is_reported_as_changing():
    rates = 0.01 * np.append(1, np.random.RandomState(0).uniform(0.3, 3, 19))
    verdict = check(printing=Printing("no count", first=0), rows=own_loop(rates))
    assert verdict.ok and "The rate changes" in verdict.message
    assert f"0.01 at first and {rates[-2]:.3g} at last" in verdict.message


@pytest.mark.parametrize("size", [1, 2])
def test_a_shuffle_gets_a_verdict_only_if_its_rows_are_known(size):
    chance = np.random.default_rng(5)
    batches = np.concatenate([chance.permutation(6) for _ in range(6)]).reshape(-1, size)
    rows, options = own_loop([0.01] * len(batches), batches), {"lr": 0.01, "batch_size": size}
    verdict = check(rows=rows, batch_size=size)
    assert verdict.ok is None and "cannot be known" in verdict.message
    assert check(rows=rows, batch_size=size, no_shuffle=True).ok is False
    recorder, lines = gdviz.record(X, Y, loss="mse"), []
    for (w, b, _), batch in zip(rows, batches, strict=True):
        recorder.add(w=w, b=b, batch=batch)
        lines.append(f"w={w} b={b} rows={batch}\n")
    assert gdviz.check(recorder, **options).ok
    assert gdviz.check("".join(lines), X, Y, loss="mse", **options).ok
    assert gdviz.check(recorder, **options, loss="half-mse").mistakes[0] == "factor 2 too many"


def test_a_recorder_brings_its_settings_its_rates_and_its_loss():
    rates = 0.01 * 0.5 ** (np.arange(20) // 3)
    recorder, wrong = gdviz.record(X, Y, loss="mse"), gdviz.record(X, Y, loss="mse")
    for (w, b, _), rate in zip(own_loop(rates), rates, strict=True):
        loss = LOOP.cost(X, Y, np.array([w, b]))
        recorder.add(w=w, b=b, lr=rate, loss=loss)
        wrong.add(w=w, b=b, lr=rate, loss=loss + 1)
    assert gdviz.check(recorder).ok and gdviz.check(recorder.trace).ok
    assert gdviz.check(wrong).mistakes == ("wrong loss column",)
    assert gdviz.check(recorder, loss="ssr").ok is False


@pytest.mark.parametrize(
    "options",
    [
        {"example": "heights"},
        {"example": "houses"},
        {"example": "dosage"},
        {"example": "overfit"},
        {"function": "rosenbrock", "optimizer": "adam"},
        {"example": "heights", "batch_size": 2, "seed": 3, "optimizer": "momentum"},
        {"example": "heights", "l1": 0.5, "schedule": "cosine", "update": "simultaneous"},
        {"example": "heights", "l2": 0.5, "scale": "standard", "start": "random"},
        {"example": "heights", "power": 3, "fix": {"intercept": 1}},
    ],
)
def test_a_trace_is_checked_by_its_own_settings(options):
    trace = gdviz.descend(**options, iterations=20)
    trace.save("run.json")
    assert gdviz.check(gdviz.load("run.json")).ok is not False
    assert gdviz.check(trace, lr=3 * float(trace.rates_at(0)[0])).ok is False


def steps(move, count=20):
    rows = [np.zeros(3)]
    for _ in range(count):
        rows.append(np.append(move(*rows[-1][:2]), 0))
    return np.array(rows)


def derivatives(w, b):
    return LOOP.gradient(X, Y, np.array([w, b]), None)


def test_the_intercept_may_take_the_first_turn():
    def move(w, b):
        b -= 0.01 * derivatives(w, b)[1]
        return w - 0.01 * derivatives(w, b)[0], b

    assert check(rows=steps(move)).mistakes == ("sequential for simultaneous",)
    assert "first turn" in check(rows=steps(move), update="sequential").message


def test_a_gradient_from_before_the_loop_is_named():
    rows = steps(lambda w, b: (w, b) - 0.01 * derivatives(0, 0))
    assert check(rows=rows).mistakes == ("gradient worked out only once",)


def test_a_total_that_is_divided_but_not_reset_is_named():
    total = np.zeros(2)

    def move(w, b):
        total[:] = (total + 6 * derivatives(w, b)) / 6
        return (w, b) - 0.01 * total

    assert check(rows=steps(move)).mistakes == ("gradient not reset between iterations",)


LABELS = Loop(10 * X + 30, np.array([0, 0, 1, 0, 1, 1.0]), 0.5, logistic=True, ddof=0)


@pytest.mark.parametrize("bug", [None, "sign"])
def test_chaos_on_the_raw_data_does_not_excuse_a_loop_on_z_scores(bug):
    loop = replace(LABELS, bug=bug, count=12)
    verdict = check(loop, Printing("cost only", "f", 6, 0), model="logistic", loss=None)
    assert (verdict.ok, verdict.mistakes) == (not bug, ("sign reversed",) if bug else ())


def test_a_logistic_model_and_its_missing_sigmoid_are_recognised():
    assert "taken to be logistic" in check(LABELS, loss=None, scale="standard").message
    rows = replace(LABELS, logistic=False, loss="half-mse").rows()
    verdict = check(LABELS, rows=rows, model="logistic", loss=None, scale="standard")
    assert verdict.mistakes == ("sigmoid missing",)


def test_a_log_on_other_data_is_told_what_was_assumed():
    text = Printing().text(LOOP.rows())
    assert "No data was given" in gdviz.check(text, lr=0.01).message
    assert "all 5 rows of y against x" in gdviz.check(text, X[:5] + 1, Y[:5], lr=0.01).message


def test_a_recorded_vector_may_have_the_intercept_first():
    verdict = gdviz.check(gdviz.record(X, Y).extend(LOOP.rows()[:, [1, 0]]), lr=0.01)
    assert verdict.ok and "intercept first" in verdict.message


def test_a_first_row_at_the_start_is_not_the_first_wrong_one():
    assert check(replace(LOOP, bug="still"), Printing(first=0, every=10)).first_wrong == 10


def test_two_rates_whose_ratio_is_a_usual_mistake_get_no_verdict():
    verdict = check(replace(LOOP, bug="sum or mean", scope="intercept"), lr=None)
    assert verdict.ok is None and "sum for mean, in intercept alone" in verdict.message


def test_a_gap_in_the_data_is_named_as_the_source_of_nan():
    Path("data.csv").write_text("x,y\n1,5.1\n2,7.4\n3.5,\n4,12.6\n")
    for text in ("w,b\nnan,nan\nnan,nan\n", "w=0 b=0 cost=nan\nw=nan b=nan cost=nan\n"):
        verdict = gdviz.check(text, "data.csv", lr=0.01)
        assert verdict.mistakes == ("gap in the data",) and "line 4, column 'y'" in verdict.message


def test_a_log_of_zero_is_told_from_a_wrong_step():
    loop = Loop(100 * X, np.array([0, 0, 1, 0, 1, 1.0]), 0.001, logistic=True, count=8)
    rows = loop.rows()
    rows[np.abs(rows[:, 0]) * 700 > 37, 2] = np.nan
    verdict = check(loop, Printing("named"), rows, model="logistic", loss=None)
    assert verdict.mistakes == ("wrong loss column",) and "log(0)" in verdict.message


def test_a_few_digits_name_no_mistake():
    verdict = gdviz.check("iteration,w,b\n0,0,0\n100000,0.7,0.9\n200000,0.7,0.9\n", lr=0.01)
    assert (verdict.ok, verdict.mistakes, verdict.first_wrong) == (False, (), 100_000)


def test_the_paths_of_a_log_of_costs_are_those_that_explain_it():
    loop = replace(LOOP, bug="half")
    logged, right = check(loop, Printing("cost only", first_number=1)).traces
    assert np.allclose(logged.values, loop.rows()[:, :2])
    assert np.allclose(right.values, LOOP.rows()[:, :2])


def test_no_verdict_exits_2(cli):
    Path("log.txt").write_text("w = 0.6410, b = 0.9487\n" * 4)
    assert "No verdict" in cli("check log.txt --lr 0.01", 2).stdout


def test_huge_floats_are_no_sign_of_integers():
    rows = [(58.796, 5.2552), (2.49e20, 2.5e19), (1.07e39, 1.08e38), (np.nan, np.nan)]
    text = "".join(f"epoch {10 * n}: w={w:.4f} b={b:.4f}\n" for n, (w, b) in enumerate(rows))
    verdict = gdviz.check(text, X, Y, lr=0.01, loss="mse")
    assert (verdict.ok, verdict.mistakes) == (False, ()) and "integers" not in verdict.message


def test_small_whole_numbers_are_a_sign_of_integers():
    verdict = gdviz.check("w,b\n0.0,0.0\n7.0,1.0\n4.0,2.0\n5.0,2.0\n5.0,2.0\n", X, Y, lr=0.01)
    assert verdict.mistakes == ("whole-number parameters",)


@pytest.mark.parametrize(("lr", "is_stated"), [(0.01, True), (0.01, False), (0.45, True)])
def test_features_that_were_not_standardised_are_named(lr, is_stated):
    printing = Printing("named", "f", 4, first=1, every=10)
    verdict = check(replace(LOOP, lr=lr), printing, scale="standard", lr=lr if is_stated else None)
    assert (verdict.ok, verdict.mistakes) == (False, ("features not standardised",))
    assert "x − mean" in verdict.message
    _, right = verdict.traces
    assert right.values[0].tolist() == [0, 0] and right.loss[-1] < right.loss[0]
