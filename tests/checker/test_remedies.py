"""A verdict agrees with the log's own loss, its remedy works, and its picture shows both paths."""

import re

import numpy as np
import pytest

import gdviz

from viewer import look

X = np.linspace(1, 10.5, 30)[:, None]
Y = 9400 * X[:, 0] + 26_000 + np.random.RandomState(0).normal(0, 5000, 30)
M = len(Y)
FACTORS = {"2 × ": 2, "(2/m) × ": 2 / M, "(1/m) × ": 1 / M, "": 1}


def descend(of_slope, of_intercept, *, lr, y=Y[:, None], loss=np.mean, count=20):
    """Each derivative is its factor times a sum. A flat y broadcasts against the column X."""
    w, b, rows = 0.0, 0.0, []
    for _ in range(count):
        error = w * X + b - y
        w, b = w - lr * of_slope * np.sum(error * X), b - lr * of_intercept * np.sum(error)
        rows.append((w, b, float(loss(error**2))))
    return rows


def check(rows, first=0, every=1, **options):
    lines = (f"epoch {n}: w={w:.4f} b={b:.4f} loss={e:.4f}" for n, (w, b, e) in enumerate(rows))
    return gdviz.check("\n".join(list(lines)[first::every]), X, Y, **options)


def loss_after_following(verdict, lr):
    """As a fraction of the first."""
    (remedy,) = re.findall(r"To put it right: (.*)", verdict.message)
    factor = FACTORS[re.search(r"∂loss/∂slope = (.*?)Σ", remedy)[1]]
    rows = descend(factor, factor, lr=lr, count=200)
    return rows[-1][2] / rows[0][2]


@pytest.mark.parametrize("loss", [None, "mse"])
@pytest.mark.parametrize("factor", [2 / M, 2 / M**2], ids=["sum over m", "mean"])
def test_a_broadcast_with_a_reversed_sign_is_put_right_on_the_logged_loss(factor, loss):
    verdict = check(descend(-factor, -factor, lr=0.01, y=Y), lr=0.01, loss=loss)
    assert verdict.mistakes == ("sign reversed and (n, 1) broadcast against (n,)",)
    assert "SSR" not in verdict.message and "x.ravel()" in verdict.message
    assert verdict.message.count("∂loss/∂slope =") == 1
    assert loss_after_following(verdict, 0.01) < 0.02


def test_of_two_rates_that_explain_a_broadcast_the_one_that_works_is_given():
    verdict = check(descend(2 / M, 2 / M, lr=0.01, y=Y))
    assert "lr=0.01, on MSE" in verdict.message and loss_after_following(verdict, 0.01) < 0.02


@pytest.mark.parametrize(
    ("loss", "options", "name", "words"),
    [
        (np.mean, {"lr": 1e-4}, "sign reversed and sum for mean", "taken to be MSE"),
        (np.sum, {"lr": 1e-4}, "sign reversed", "taken to be SSR"),
        (np.sum, {}, "sign reversed", "lr=0.0001, on SSR"),
    ],
)
def test_the_loss_column_settles_the_loss(loss, options, name, words):
    verdict = check(descend(-2, -2, lr=1e-4, loss=loss), **options)
    assert verdict.mistakes == (name,) and words in verdict.message
    assert loss_after_following(verdict, 1e-4) < 0.5 and "diverge" not in verdict.message


def test_a_remedy_that_would_diverge_comes_with_the_stable_rate():
    verdict = check(descend(-2, -2, lr=0.01, loss=np.sum, count=6), lr=0.01)
    limit = float(re.search(r"would diverge.* stable rate here is (\S+)\.", verdict.message)[1])
    assert loss_after_following(verdict, 0.98 * limit) < 0.02
    assert loss_after_following(verdict, 1.02 * limit) > 1


def test_an_account_that_the_loss_column_contradicts_is_not_offered():
    mean, total = (check(descend(2 / M, 2, lr=1e-4, loss=e), lr=1e-4) for e in (np.mean, np.sum))
    assert mean.mistakes == ("sum for mean in intercept",)
    assert total.mistakes == ("mean for sum in slope",)


def test_an_account_on_another_loss_says_so():
    w, b, _ = np.transpose(descend(2 / M, 2, lr=1e-4))
    verdict = gdviz.check({"w": w, "b": b}, X, Y, lr=1e-4)
    first = re.search(r"taken to be (SSR|MSE)", verdict.message)[1]
    other = re.search(r"Or, equally, if you meant (SSR|MSE)", verdict.message)[1]
    assert len(verdict.mistakes) == 2 and first != other


def test_accounts_with_one_remedy_share_it():
    # With two rows, the first alone is all but the last.
    x, y, (w, b), log = [1.3, 2.9], [3.1, 5.7], (0, 0), {"w": [], "b": []}
    for _ in range(9):
        error = w * x[0] + b - y[0]
        w, b = w - 0.02 * error * x[0], b - 0.02 * error
        log = {"w": [*log["w"], w], "b": [*log["b"], b]}
    verdict = gdviz.check(log, x, y, lr=0.01, loss="ssr")
    assert verdict.mistakes == ("only the first row used", "last row skipped")
    assert verdict.message.count("To put it right") == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [({"l2": 3}, "+ ∂penalty/∂slope"), ({"optimizer": "momentum"}, "that momentum makes")],
)
def test_a_remedy_keeps_what_was_intended(options, words):
    # Against y reversed, every step from 0 is reversed at first.
    w, b = gdviz.descend(X, -Y, lr=0.01, loss="mse", iterations=1, **options).values.T
    verdict = gdviz.check({"w": w, "b": b}, X, Y, lr=0.01, loss="mse", **options)
    assert "sign reversed" in verdict.mistakes
    assert words in verdict.message.partition("To put it right")[2]


@pytest.mark.parametrize(
    ("first", "every", "length"),
    [(0, 1, 100), (0, 10, 90), (9, 10, 100), (20, 1, 100), (30, 10, 90)],
)
def test_the_paths_begin_at_the_start_and_reach_the_last_row(first, every, length):
    rows = descend(2 / M, 2 / M, lr=0.01, count=100)
    logged, right = check(
        rows, first, every, lr=0.01, loss="mse", start={"slope": 0, "intercept": 0}
    ).traces
    assert logged.values[0].tolist() == right.values[0].tolist() == [0, 0]
    assert logged.values[-1] == pytest.approx(rows[first::every][-1][:2], abs=1e-4)
    assert logged.values == pytest.approx(right.values, abs=1e-4)
    assert logged.iterations * logged.stride == length


@pytest.mark.parametrize(
    ("panel", "role"), [("fit", "model"), ("contour", "path"), ("loss", "path")]
)
def test_a_right_log_shows_round_the_right_descent(panel, role):
    traces = check(descend(2 / M, 2 / M, lr=0.01), lr=0.01).traces
    under, over = look(traces, panel, 20).all(role)
    assert under.points == pytest.approx(over.points, abs=0.1)
    assert under.width > over.width + 4 and under.colour != over.colour


@pytest.mark.parametrize("sign", [1, -1], ids=["right", "wrong"])
def test_advice_on_divergence_is_a_change_to_the_loop(sign):
    rows = descend(sign * 2 / M, sign * 2 / M, lr=0.1, count=6)
    advice = re.search(r"In your loop, try (.*)", check(rows, lr=0.1, loss="mse").message)[1]
    assert "a learning rate of" in advice and "=" not in advice


def test_the_intended_rate_is_given_in_words():
    verdict = check(descend(2 / M, 2 / M, lr=0.003), lr=0.01, loss="mse")
    assert verdict.mistakes == ("another rate",)
    assert "with a learning rate of 0.01." in verdict.message


@pytest.mark.parametrize("every", [1, 10])
@pytest.mark.parametrize(("factor", "ok"), [(2, True), (1, False)])
@pytest.mark.parametrize(("count", "status"), [(21, "not-converged"), (201, "converged")])
def test_rounding_does_not_decide_whether_a_log_converged(count, status, factor, ok, every):
    x, y = np.array([-1.3, 0.2, 1.1]), np.array([0.31, 1.17, 2.93])
    w, b, lines = 0.0, 0.0, []
    for n in range(count):
        lines.append(f"epoch {n}: w={w:.3f} b={b:.3f}")
        error = w * x + b - y
        w, b = w - 0.1 * factor * np.mean(error * x), b - 0.1 * factor * np.mean(error)
    verdict = gdviz.check("\n".join(lines[::every]), x, y, lr=0.1, loss="mse")
    assert verdict.ok is ok
    assert [each.status for each in verdict.traces] == [status, status]


@pytest.mark.parametrize(("factor", "lr"), [(2, 0.01), (1, 0.01), (2, 0.001)])
def test_a_sum_that_makes_the_logged_mean_diverge_comes_first(factor, lr):
    verdict = check(descend(factor, factor, lr=lr, count=8), lr=lr)
    assert (verdict.ok, verdict.mistakes) == (None, ())
    assert verdict.message.startswith("No verdict, but the likely mistake is sum for mean")
    assert "Give loss=" in verdict.message and "(2/m) × Σ" in verdict.message
    logged, right = verdict.traces
    assert logged.status == "diverged" and right.loss[-1] < right.loss[0]


@pytest.mark.parametrize("lr", [1e-4, 0.1], ids=["neither diverges", "both diverge"])
def test_a_loop_may_log_the_mean_and_descend_the_sum(lr):
    assert check(descend(2, 2, lr=lr, count=8), lr=lr).ok
