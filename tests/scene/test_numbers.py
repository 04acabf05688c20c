"""The numbers under the panels, found as a reader finds them: by their row and their heading."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gdviz

import by_hand
from by_hand import LINE, X, Y
from viewer import Picture, look, number, to_four_digits


def line_of(picture, name):
    """As it reads, from left to right."""
    start = max((each for each in picture.labels if each.text == name), key=lambda each: each.y)
    line = sorted((each for each in picture.labels if each.y == start.y), key=lambda each: each.x)
    return " ".join(label.text for label in line)


@pytest.mark.parametrize("time", [0, 1, 1.9, 17])
def test_the_table_is_the_update_that_the_counter_names(time):
    rates, row = np.array([0.01, 0.03]), int(time)
    trace = gdviz.descend(LINE, lr_slope=rates[0], lr_intercept=rates[1], iterations=30)
    picture, values = look(trace, "contour", time), by_hand.descent(row, rates)[-1]
    derivatives = by_hand.gradient(*values)
    steps = rates * derivatives
    columns = {
        "derivative": ("derivative", derivatives),
        "rate": ("learning rate", rates),
        "step": ("step size", steps),
        "value": ("value", values),
        "less": ("− step size", -steps),
        "new": ("new value", values - steps),
    }
    headings = {label.x: label.text for label in picture.all("column heading")}
    for key, (heading, expected) in columns.items():
        assert [picture.table[name][key] for name in trace.parameters] == to_four_digits(expected)
        assert {headings[cell.x] for cell in picture.all(f"{key} column")} == {heading}
    drawn = values - time % 1 * steps
    assert number(picture.one("loss").text) == to_four_digits(by_hand.loss(*drawn))
    assert picture.one("counter").text == f"iteration {row} of 30"


def test_the_whole_update_is_written_out_and_a_derivative_appears_at_its_turn(heights):
    first, second = (look(heights, "loss", time, moment={"staged": True}) for time in (0, 0.5))
    assert line_of(first, "slope") == "slope −28.7 × 0.01 = −0.287 0 − (−0.287) = 0.287"
    assert line_of(first, "intercept") == "intercept its turn comes after the slope 0"
    assert line_of(second, "intercept") == "intercept −9.728 × 0.1 = −0.9728 0 − (−0.9728) = 0.9728"


def test_a_column_has_one_style():
    picture = look(gdviz.descend(2000 + X, 1e3 * Y, lr=1e-12, iterations=9), "loss", 1)
    assert all("×10" in cell.text for cell in picture.all("derivative column"))


def test_a_number_has_the_colour_of_the_mark_that_shows_it():
    picture = look(gdviz.descend(LINE, lr=0.01), "parabola", 0)
    for key, role in (("value", "dot"), ("derivative", "tangent"), ("less", "step")):
        assert picture.all(f"{key} column")[0].colour == picture.one(role).colour
    assert picture.all("step column")[0].colour != picture.one("step").colour
    assert picture.one("loss").colour == picture.one("curve").colour


def test_only_plain_descent_claims_a_product_and_a_fixed_value_has_no_rate():
    picture = look(gdviz.descend(LINE, optimizer="adam", fix={"slope": 1}, lr=0.1), "loss", 0)
    assert line_of(picture, "slope") == "slope held fixed 1"
    assert "×" not in line_of(picture, "intercept")
    assert picture.table["intercept"]["step"] == approx(-0.1)


@pytest.mark.parametrize(("time", "name"), [(0.2, "slope"), (0.7, "intercept")])
def test_the_parameter_whose_turn_it_is_stands_out(heights, time, name):
    picture = look(heights, "loss", time, moment={"staged": True})
    assert picture.one("turn").points[:, 1].mean() == approx(picture.label(name).y)


@pytest.mark.parametrize("panels", ["fit", "surface"])
def test_the_lines_equation_is_on_show_in_the_datas_units(panels):
    trace = gdviz.descend(LINE, scale="standard", lr=0.01)
    slope, intercept = trace.values[3:5].mean(axis=0)
    found = look(trace, panels, 3.5).one("equation").text.split()
    assert [found[n] for n in (0, 1, 3, 4, 5)] == ["price", "=", "×", "size", "+"]
    expected = [slope / X.std(), intercept - slope * X.mean() / X.std()]
    assert [number(found[2]), number(found[6])] == to_four_digits(expected)


def test_the_last_frame_gives_the_result_and_its_distance_from_the_minimum():
    picture = look(gdviz.descend(LINE, lr=0.01, iterations=5), "fit", 5)
    slope, intercept = by_hand.descent(5)[-1]
    final, least = by_hand.loss(slope, intercept), by_hand.loss(*np.polyfit(X, Y, 1))
    assert picture.one("outcome").text == "After 5 iterations"
    assert picture.one("result").text == f"price = {slope:#.4g} × size + {intercept:#.4g}"
    assert number(picture.one("loss").text) == to_four_digits(final)
    assert picture.one("remark").text.startswith("It is on its way")
    cut_short = look(gdviz.descend(LINE, lr=0.01, max_iterations=5), "fit", 5)
    assert cut_short.one("outcome").text == "Not converged after 5 iterations"
    finished = look(trace := gdviz.descend(LINE, lr=0.01), "fit", trace.iterations)
    assert finished.one("loss").text == f"{least:.4g}"
    explained = int(100 * np.corrcoef(X, Y)[0, 1] ** 2)
    assert finished.one("remark").text == (
        f"That is the lowest possible SSR. The fit explains {explained}% of the variation in price."
    )


def test_a_run_that_ends_close_says_how_close():
    final, least = by_hand.loss(*by_hand.descent(30)[-1]), by_hand.loss(*np.polyfit(X, Y, 1))
    remark = look(gdviz.descend(LINE, lr=0.01, iterations=30), "fit", 30).all("remark")[0].text
    assert remark.startswith(f"That is within {100 * (final / least - 1):.2g}% of the lowest")


def test_at_speed_a_sequential_run_still_shows_both_updates(heights):
    scene = gdviz.animate(heights).scene
    table = Picture(scene.drawing(scene.length - 90).marks).table
    assert all("derivative" in cells for cells in table.values())


def test_advice_is_in_plain_words_even_from_a_file_that_has_only_its_sentence():
    trace = gdviz.descend(2000 + X, Y, lr=1)
    rate = trace.findings.advice.changes["lr"]
    words = look(trace, "fit", trace.iterations).words
    assert (
        f"Try standardising the features first, and only then a learning rate of {rate}." in words
    )
    trace.save("run.json")
    Path("run.json").write_text(Path("run.json").read_text().replace("Each step", "It"))
    words = look("run.json", "fit", trace.iterations).words
    assert "It overshoots further" in words and "--" not in words


def test_the_legend_gives_each_runs_own_loss_and_fate():
    runs = {"good": (0.01, 20), "wild": (0.05, 3)}
    traces = [gdviz.descend(LINE, lr=rate, iterations=length) for rate, length in runs.values()]
    picture = look(traces, "contour", 6, labels=list(runs))
    for (name, (rate, length)), swatch in zip(runs.items(), picture.all("swatch"), strict=True):
        (title,) = (each for each in picture.all("run") if each.text == name)
        card = {
            e.role: e.text for e in picture.labels if 0 <= e.x - title.x < 400 and e.y >= title.y
        }
        expected = by_hand.loss(*by_hand.descent(min(6, length), rate)[-1])
        assert number(card["loss"].removeprefix("SSR = ")) == to_four_digits(expected)
        assert card["rate"] == f"learning rate {rate}"
        assert card.get("fate") == {"good": None, "wild": "diverged after 3"}[name]
        (dot,) = (each for each in picture.all("dot") if each.colour == swatch.fill == title.colour)
        assert picture.read(dot)[0] == approx(by_hand.descent(min(6, length), rate)[-1])


def test_every_frame_and_its_caption_show_the_iteration_of_its_counter():
    scene = gdviz.animate(gdviz.descend(LINE, lr=0.01, iterations=60), frames=50).scene
    rows, seen = by_hand.descent(60), []
    for frame in range(scene.length):
        picture, caption = Picture(scene.drawing(frame).marks), scene.caption(scene.key(frame))
        seen.append(row := int(picture.one("counter").text.split()[1]))
        drawn = [np.interp(scene.timeline.moments[frame].time, range(61), each) for each in rows.T]
        assert number(picture.one("loss").text) == to_four_digits(by_hand.loss(*drawn))
        assert caption.startswith(f"iteration {row} of")
        if row < 60:
            slope, derivative = rows[row, 0], by_hand.gradient(*rows[row])[0]
            expected = (
                f"slope {slope:.6g}, derivative {derivative:.6g}, step {derivative / 100:.6g}"
            )
            assert expected in caption
    assert seen == sorted(seen) and (seen[0], seen[-1]) == (0, 60)


def test_of_many_parameters_the_table_has_those_that_move():
    x = np.linalg.qr(np.random.default_rng(0).normal(size=(40, 7)))[0]
    trace = gdviz.descend(x, x @ [0, 9, 0, 0, -7, 0, 8], lr=0.01, iterations=300)
    picture = look(trace, "loss", 0)
    assert [name for name in trace.parameters if name in picture.words] == ["x2", "x5", "x7"]
    assert "3 of 8" in picture.words


@pytest.mark.parametrize("x", [X, np.arange("2024-01-01", "2024-01-07", dtype="M8[D]")])
def test_with_long_names_the_equation_is_still_whole(x):
    trace = gdviz.descend(
        {"a name that leaves no room at all for numbers": x, "and another one": Y}
    )
    text = look(trace, None, trace.iterations).one("equation").text
    assert text.startswith("y = ") and "…" not in text
    assert abs(number(text.split()[-1])) == to_four_digits(abs(trace.result["intercept"]))
