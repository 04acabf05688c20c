import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import gdviz

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(500, 40, 40).round(1)
Y = (0.1 * X + RANDOM.normal(size=40)).round(2)


@pytest.fixture
def files():
    Path("train.csv").write_text(
        "size,pool,sold\n1,no,no\n2,yes,no\n3,no,yes\n4,yes,no\n5,yes,yes\n"
    )
    Path("test.csv").write_text("Sold;id;pool;size\nYES;a;yes;2,5\nyes;b;yes;6\n")
    return {"x": ["size", "pool"], "model": "logistic"}


def test_a_seeded_fraction_is_held_out_and_plays_no_part():
    trace = gdviz.descend(X, Y, validation=0.25)
    training, held = trace.data, trace.data.held_out
    assert (len(training), len(held)) == (30, 10)
    assert sorted([*training.y, *held.y]) == sorted(Y)
    assert training.y.tolist() == [y for y in Y if y not in held.y], "the file's order"
    assert trace.settings.scale == "standard"
    assert np.array_equal(trace.values, gdviz.descend(training.x, training.y).values)
    assert gdviz.diff(trace, gdviz.descend(X, Y, validation="25%")).same
    assert "Held-out row 1" in str(gdviz.diff(trace, gdviz.descend(X, Y, validation=0.25, seed=1)))


@pytest.mark.parametrize(
    "options",
    [{}, {"loss": "mse", "l2": 900}, {"model": "polynomial", "degree": 4}, {"model": "network"}],
    ids=str,
)
def test_the_held_out_loss_is_the_plain_loss_of_those_rows(options):
    trace = gdviz.descend(X, Y, validation=0.25, iterations=20, **options)
    held = trace.data.held_out
    squares = [(trace.problem.predict(values, held.x) - held.y) ** 2 for values in trace.values]
    divisor = 10 if "loss" in options else 1
    assert trace.metrics["validation_loss"] == approx(np.sum(squares, axis=1) / divisor)


def test_a_rare_label_keeps_its_share():
    labels = np.arange(40) < 4
    for seed in range(8):
        trace = gdviz.descend(X, labels, model="logistic", validation=0.25, seed=seed, iterations=0)
        assert trace.data.held_out.y.sum() == 1


def test_a_file_is_read_by_its_column_names_and_the_training_labels(files):
    trace = gdviz.descend("train.csv", validation="test.csv", **files)
    held = trace.data.held_out
    assert (held.x.tolist(), held.y.tolist()) == ([[2.5, 1], [6, 1]], [1, 1])
    right = trace.problem.predict(trace.values[-1], held.x) > 0.5
    assert trace.metrics["validation_accuracy"][-1] == right.mean()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("size,sold\n1,yes\n", "test.csv has no column 'pool'"),
        ("size,pool,sold\n1,no,yes\n2,no,maybe\n", "line 3, column 'sold': 'maybe' is not a label"),
        ("size,pool,sold\n1,no,yes\nbig,no,no\n3,no,no\n", "line 3, column 'size'"),
    ],
)
def test_a_file_that_does_not_match_is_refused_with_the_place(files, content, message):
    Path("test.csv").write_text(content)
    with pytest.raises(gdviz.GdvizError, match=message):
        gdviz.descend("train.csv", validation="test.csv", **files)


def test_python_gives_a_pair_or_a_frame():
    frame = pd.DataFrame({"area": X, "price": Y})
    pair, table = (gdviz.descend(frame[:30], validation=v) for v in ((X[30:], Y[30:]), frame[30:]))
    assert gdviz.diff(pair, table).same and pair.data.held_out.y.tolist() == Y[30:].tolist()


def test_the_held_out_file_is_an_input(files, cli):
    before = Path("test.csv").read_bytes()
    cli("trace train.csv --x size --model logistic --validation test.csv -o test.csv", 2)
    assert Path("test.csv").read_bytes() == before
    Path("site").mkdir()
    Path("site/gdviz.toml").write_text(
        '[[figure]]\noutput = "a.png"\ndata = "../train.csv"\nvalidation = "../test.csv"\n'
        'x = "size"\nmodel = "logistic"\n'
    )
    assert gdviz.build("site/gdviz.toml") == {"a.png": "built"}
    Path("test.csv").write_bytes(before + b"no;c;no;1\n")
    assert gdviz.build("site/gdviz.toml", check=True) == {"a.png": "stale"}


def test_the_example_underfits_and_overfits(cli):
    low, right, high = gdviz.compare(example="overfit", vary="degree=1,3,9").rows()
    assert low["loss"] > right["loss"] > high["loss"]
    assert min(low["validation_loss"], high["validation_loss"]) > 5 * right["validation_loss"]
    printed = cli("compare --example overfit --vary degree=1,3,9")
    assert "validation loss" in printed.stdout
    assert "degree 1 underfits, degree 3 is best and degree 9 overfits" in printed.stderr


def test_a_run_that_overfits_is_told_when_and_is_not_told_to_go_on():
    trace = gdviz.descend(example="overfit")
    best = int(trace.metrics["validation_loss"].argmin())
    assert f"lowest at iteration {best:,}," in trace.diagnosis and trace.findings.advice is None
    assert "overfits" not in gdviz.descend(example="overfit", l2=0.01).diagnosis


def test_an_unlucky_split_does_not_make_a_line_overfit():
    for seed in range(30):
        assert gdviz.descend(X, Y, validation=0.2, seed=seed).diagnosis == ""


def test_a_pairs_named_features_are_matched_by_name_whatever_its_y_is():
    frame = pd.DataFrame({"a": X, "b": X[::-1] / 7})
    turned = frame[["b", "a"]][30:]
    trace = gdviz.descend(frame[:30], Y[:30], validation=(turned, Y[30:]), iterations=0)
    assert trace.data.held_out.x.tolist() == frame[30:].to_numpy().tolist()
    with pytest.raises(gdviz.GdvizError, match="has no column 'a'"):
        gdviz.descend(frame[["a"]], Y, validation=(frame[["b"]], Y))


def test_each_workbook_has_its_own_sheet():
    frame = pd.DataFrame({"area": X, "price": Y})
    with pd.ExcelWriter("both.xlsx") as book:
        frame[30:].to_excel(book, sheet_name="test", index=False)
        frame[:30].to_excel(book, sheet_name="train", index=False)
    frame[30:].to_csv("test.csv", index=False)
    for given in (
        {"validation": "both.xlsx", "validation_sheet": "test"},
        {"validation": "test.csv"},
    ):
        trace = gdviz.descend("both.xlsx", sheet="train", iterations=0, **given)
        assert (len(trace.data), trace.data.held_out.y.tolist()) == (30, Y[30:].tolist())


def test_a_classifier_that_gets_everything_right_does_not_underfit():
    race = gdviz.compare(example="moons", validation=0.3, vary="hidden=4,16x16")
    assert [row["validation_accuracy"] for row in race.rows()] == [1, 1]
    assert "fits" not in " ".join(race.remarks())
    race = gdviz.compare(example="moons", validation=0.4, hidden=8, vary="l2=0,0.1,3")
    assert "l2 0 is best and l2 3 underfits." in " ".join(race.remarks())


def test_a_manifests_function_ignores_the_default_held_out_rows():
    Path("gdviz.toml").write_text(
        '[defaults]\nvalidation = 0.2\n[[figure]]\noutput = "a.png"\nfunction = "x^2"\n'
    )
    assert gdviz.build() == {"a.png": "built"}


def test_a_falling_loss_is_no_reason_to_go_on_once_the_held_out_one_has_stopped():
    noise = np.random.default_rng(0).normal(size=(2, 120))
    trace = gdviz.descend(
        noise[0], noise.sum(axis=0) > 0, model="network", loss="log", validation=0.3
    )
    assert trace.findings.remark.code == "no-gain" and trace.findings.cause is None


def test_the_table_of_a_comparison_sets_like_against_like():
    race = gdviz.compare(X, Y, validation=0.25, vary="l2=0,9000")
    headings, _, cells = (
        line.split(",") for line in re.sub(r"  +", ",", race.table()).splitlines()
    )
    row, trace = dict(zip(headings, cells, strict=True)), race.traces[1]
    for heading, data in (("training", trace.data), ("validation", trace.data.held_out)):
        misses = trace.problem.predict(trace.values[-1], data.x) - data.y
        assert float(row[f"{heading} per row"]) == approx((misses**2).mean())
