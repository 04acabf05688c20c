import re
from pathlib import Path

import pytest
from pytest import approx

import gdviz

from by_hand import LINE, PLANE, X, Y
from viewer import last_number, look


@pytest.mark.parametrize(
    ("notation", "slope", "intercept", "loss", "rate"),
    [
        ("words", "slope", "intercept", "SSR", "learning rate"),
        ("wb", "w", "b", "J", "α"),
        ("mb", "m", "b", "SSR", "learning rate"),
        ("theta", "θ₁", "θ₀", "J", "α"),
    ],
)
def test_axes_and_headings(heights, notation, slope, intercept, loss, rate):
    parabola, contour = (look(heights, p, 0, notation=notation) for p in ("parabola", "contour"))
    assert (parabola.one("x name").text, parabola.one("y name").text) == (slope, loss)
    assert (contour.one("x name").text, contour.one("y name").text) == (slope, intercept)
    assert rate in [label.text for label in parabola.all("column heading")]


def test_the_tangent_has_the_partial_derivative():
    picture = look(gdviz.descend(LINE, lr=0.01), "parabola", 0, notation="wb")
    (label,) = (each for each in picture.labels if each.text.startswith("∂J/∂w = "))
    assert last_number(label) == approx(-2 * X @ Y, rel=1e-3)


def test_several_weights_keep_their_features_names():
    picture = look(gdviz.descend(PLANE, lr=0.01), "weights", 1, notation="theta")
    assert "θ₁ (size)" in picture.words and "θ₂ (age)" in picture.words and "θ₀" in picture.words


def test_a_column_called_slope_is_not_the_slope():
    trace = gdviz.descend({"slope": X, "m": X**2, "y": Y}, lr=0.001, start={"m": 3, "w1": 2})
    assert trace.values[0].tolist() == [2, 3, 0]
    assert "w₁ (slope)" in look(trace, "weights", 1, notation="wb").words


def test_the_count_of_samples_gives_up_its_letter_to_the_slope():
    text = str(gdviz.explain(gdviz.descend(loss="mse"), notation="mb"))
    assert "predicted = m * x + b" in text and "MSE = 1/n sum of residual^2" in text


def test_j_is_all_that_is_minimised():
    assert "J = SSR + penalty" in str(gdviz.explain(gdviz.descend(l2=1), notation="wb"))


@pytest.mark.parametrize(
    ("slope", "intercept"),
    [("w", "b"), ("m", "B"), ("θ₁", "θ₀"), ("theta1", "theta_0"), ("θ1", "θ0"), ("w1", "w0")],
)
def test_a_trace_is_the_same_whatever_its_parameters_were_called(slope, intercept):
    files = []
    for first, second in ((slope, intercept), ("slope", "intercept")):
        trace = gdviz.descend(LINE, start={first: 2}, fix={second: 1}, scale="standard")
        files.append("".join(trace.text("json")))
    assert files[0] == files[1]
    assert trace[intercept].tolist() == trace["intercept"].tolist()


@pytest.mark.parametrize(
    ("data", "start", "message"),
    [
        (LINE, {"w": 1, "slope": 2}, "names a parameter twice"),
        (LINE, {"theta2": 1}, "no parameter 'theta2'"),
        (PLANE, {"w": 1}, "no parameter 'w'"),
    ],
)
def test_a_symbol_that_names_no_one_parameter(data, start, message):
    with pytest.raises(gdviz.GdvizError, match=message):
        gdviz.descend(data, start=start)


def test_printed_tables_follow_the_notation_and_files_do_not(cli):
    table = cli("trace --notation wb --decimal-mark comma").stdout.splitlines()
    assert table[0].split() == ["iteration", "w", "b", "J", "∂J/∂w", "∂J/∂b", "step_w", "step_b"]
    assert table[1].split()[3:5] == ["15,8100", "-28,7000"]
    cli("trace -o a.csv -o a.json")
    cli("trace --notation theta --decimal-mark comma -o b.csv -o b.json")
    for kind in ("csv", "json"):
        assert Path(f"a.{kind}").read_bytes() == Path(f"b.{kind}").read_bytes()


def test_a_comparisons_table(cli):
    result = cli("compare --vary start=w=1,m=2 --notation theta --format markdown")
    assert re.match(r"\| run \| α \|.*\| J \|", result.stdout)
    assert "| start θ₁=2 | 0.01 (θ₁) and 0.1 (θ₀) |" in result.stdout
    assert "slope" not in result.output
    latex = cli("compare --vary lr=0.01,0.02 --notation theta --format latex").stdout
    assert r"\begin{tabular}" in latex and r"\alpha" in latex


def test_a_verdict_has_no_notation_so_one_needs_a_picture(cli):
    assert "add -o FILE" in cli("check log.txt --notation wb", status=2).stderr
