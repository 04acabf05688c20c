"""The panels that show the data: one feature, several, and a boundary."""

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.backends.glyphs import measure
from gdviz.options import PictureOptions
from gdviz.options.picture import PanelChoice
from gdviz.scene.descent import DescentScene
from gdviz.scene.marks import Dots
from gdviz.scene.scales import Scale

import by_hand
from by_hand import LINE, OTHER, PASSED, PLANE, X, Y
from viewer import Picture, look, number

ROWS = by_hand.descent(30)


@pytest.fixture(scope="module")
def line():
    return gdviz.descend(LINE, lr=0.01, iterations=30)


@pytest.mark.parametrize("time", [0, 1, 1.25, 12, 30])
def test_the_line_its_residuals_and_the_best_fit(line, time):
    picture = look(line, "fit", time)
    slope, intercept = (np.interp(time, range(31), column) for column in ROWS.T)
    x, y = picture.read("model").T
    assert y == approx(slope * x + intercept)
    assert x.min() < X.min() and x.max() > X.max()
    bars = picture.read("residuals").reshape(-1, 3, 2)
    assert bars[:, 0] == approx(np.column_stack([X, Y]))
    assert bars[:, 1] == approx(np.column_stack([X, slope * X + intercept]))
    x, y = picture.read(picture.all("best fit")[0]).T
    assert y == approx(np.polyval(np.polyfit(X, Y, 1), x))


@pytest.mark.parametrize(("time", "moved"), [(0.25, [0.5, 0]), (0.5, [1, 0]), (0.75, [1, 0.5])])
def test_in_a_sequential_run_the_slope_moves_first(time, moved):
    slope = -0.01 * by_hand.gradient(0, 0)[0]
    intercept = -0.01 * by_hand.gradient(slope, 0)[1]
    x, y = look(gdviz.descend(LINE, lr=0.01, update="sequential"), "fit", time).read("model").T
    assert y == approx(moved[0] * slope * x + moved[1] * intercept)


def test_a_scaled_run_is_drawn_in_the_datas_units():
    trace = gdviz.descend(LINE, scale="standard", lr=0.01)
    x, y = look(trace, "fit", 3).read("model").T
    assert y == approx(trace["slope"][3] * (x - X.mean()) / X.std() + trace["intercept"][3])


def test_a_polynomial():
    trace = gdviz.descend(LINE, model="polynomial", lr=1e-3, iterations=9)
    x, y = look(trace, "fit", 4).read("model").T
    first, second, intercept = trace.values[4]
    assert len(x) > 50 and y == approx(first * x + second * x**2 + intercept)


def test_a_sigmoid_is_the_chance_of_the_label_that_its_axis_names():
    labels = np.where(PASSED, "pass", "fail")
    trace = gdviz.descend({"hours": X, "exam": labels}, model="logistic", lr=0.5, iterations=20)
    picture = look(trace, "fit", 9)
    x, y = picture.read("model").T
    assert y == approx(by_hand.sigmoid(trace["slope"][9] * x + trace["intercept"][9]))
    assert picture.read("samples")[:, 1] == approx(PASSED, abs=1e-9)
    assert picture.axis_names == ("hours", "P(exam = pass)")


def test_a_networks_curve_and_its_hidden_units():
    trace = gdviz.descend(example="dosage", iterations=20)
    picture = look(trace, "fit", 9)
    x, y = picture.read("model").T
    units = by_hand.hidden_units(trace.values[9], x)
    assert y == approx(sum(units) + trace["b3"][9])
    for mark, unit in zip(picture.all("unit"), units, strict=True):
        assert picture.read(mark)[:, 1] == approx(unit - unit.mean() + 1 / 3)


@pytest.mark.parametrize("row", [0, 1, 2])
def test_the_ringed_samples_are_those_that_made_the_step(row):
    trace = gdviz.descend(LINE, batch_size=2, lr=0.01, iterations=5)
    picture = look(trace, "fit", row)
    x, y = picture.read("batch").T
    errors = trace["slope"][row] * x + trace["intercept"][row] - y
    assert trace.steps[row] == approx(0.01 * 2 * np.array([errors @ x, errors.sum()]))
    assert picture.read("residuals")[::3, 0] == approx(x)


def test_many_samples_are_thinned_in_pairs_and_the_note_counts_them():
    x = np.linspace(0, 9, 4000)
    picture = look(gdviz.descend(x, np.sin(x)), "fit", 0)
    across, up = picture.read("samples").T
    assert up == approx(np.sin(across), abs=1e-9) and np.ptp(across) > 8.9
    assert f"{len(up):,} of 4,000 rows" in picture.one("aside").text


def test_samples_all_have_one_colour_whether_or_not_their_residuals_are_drawn():
    x = np.linspace(0, 9, 400)
    picture = look(gdviz.descend(x, np.sin(x)), "fit", 0)
    assert 5 < len(picture.one("residuals").points) / 3 < 20
    dots = [mark for mark in picture.marks if isinstance(mark, Dots) and mark.role != "pivot"]
    assert len({(each.colour, each.radius) for each in dots}) == 1


def test_a_line_that_has_left_is_pointed_to_on_its_own_side():
    trace = gdviz.descend(X + 20, Y, lr=0.001, iterations=9)
    for row in (7, 8):
        picture, is_above = look(trace, "fit", row), trace["slope"][row] > 0
        assert picture.one("banner").text == f"{'↑' if is_above else '↓'} off the chart"
        assert picture.all("residuals") and "pivots at 0" in picture.axis_names[0]


def test_a_standardised_intercept_is_marked_where_it_is_the_lines_height():
    trace = gdviz.descend(LINE, scale="standard", lr=0.01)
    ring, *tags = (picture := look(trace, "fit", 3)).all("pivot")
    assert picture.read(ring)[0] == approx([X.mean(), trace["intercept"][3]])
    assert [tag.text for tag in tags] == [f"{trace['intercept'][3]:.4g}", "at mean x"]


@pytest.mark.parametrize("sign", [1, -1])
def test_among_many_samples_its_name_stands_clear_and_a_leader_joins_them(sign):
    x, noise = np.random.default_rng(1).normal(size=(2, 250))
    trace = gdviz.descend(x + 50, sign * (20 + 3 * x + 2 * noise), scale="standard")
    picture = look(trace, "fit", trace.iterations)
    _, *tags = picture.all("pivot")
    assert len(tags) == 2
    assert not any(tag.box.holds(picture.one("samples").points).any() for tag in tags)
    leader = picture.one("leader")
    assert picture.read(leader)[0] == approx([x.mean() + 50, trace["intercept"][-1]])
    assert any(tag.box.grown(0.1).holds(leader.points[1]) for tag in tags)


@pytest.mark.parametrize(("low", "arrow"), [(1, "↓"), (-9, "↑")])
def test_a_model_outside_a_fixed_view_is_pointed_to(line, low, arrow):
    views = {(PanelChoice("fit"), 0): (Scale(0, 5), Scale(low, low + 8))}
    scene = DescentScene([line], [""], PictureOptions(panels="fit"), measure, views=views)
    picture = Picture(scene.drawing(0).marks)
    assert picture.one("banner").text == f"{arrow} off the chart"
    assert (picture.one("banner").y < picture.one("y name").y) == (arrow == "↑")


def test_a_far_first_guess_is_in_view_and_an_inset_has_the_samples_when_the_line_gets_there():
    trace = gdviz.descend(X, 1000 + Y)
    first, last = look(trace, "fit", 0), look(trace, "fit", trace.iterations)
    assert first.one("model").clip.holds(first.one("model").points).all() and not first.inset.marks
    assert first.ticks("y") == last.ticks("y")
    assert last.inset.read("samples") == approx(np.column_stack([X, 1000 + Y]))
    assert np.ptp(last.inset.one("samples").points[:, 1]) > 100
    x, y = last.inset.read("model").T
    assert y == approx(1000 + np.polyval(np.polyfit(X, Y, 1), x), abs=1e-3)


def test_earlier_lines_stay_as_ghosts(line):
    assert not look(line, "fit", 0).all("ghost")
    picture = look(line, "fit", 30)
    lines = [np.polyfit(*picture.read(each).T, 1) for each in picture.all("ghost")]
    assert 1 <= len(lines) <= 3 and lines[0] == approx([0, 0], abs=1e-9)
    assert all(np.abs(ROWS - each).sum(axis=1).min() < 1e-9 for each in lines)


def test_each_run_of_a_comparison_has_its_own_line_in_its_legends_colour():
    rates = [0.002, 0.01]
    picture = look([gdviz.descend(LINE, lr=r, iterations=9) for r in rates], "fit", 2)
    for rate, mark in zip(rates, picture.all("model"), strict=True):
        x, y = picture.read(mark).T
        assert y == approx(np.polyval(by_hand.descent(2, rate)[2], x))
        assert mark.colour == picture.label(f"learning rate {rate}").colour
    assert len({mark.colour for mark in picture.all("model")}) == 2


@pytest.mark.parametrize("row", [1, 8])
def test_predictions_against_observations(row):
    trace = gdviz.descend(PLANE, lr=0.01, iterations=8)
    picture = look(trace, "fit", row)
    predicted = np.column_stack([X, OTHER, np.ones(6)]) @ trace.values[row]
    assert picture.axis_names == ("observed price", "predicted price")
    assert picture.read("model") == approx(np.column_stack([Y, predicted]))
    bars = picture.read("residuals").reshape(-1, 3, 2)
    assert bars[:, :2, 1] == approx(np.column_stack([Y, predicted]))
    assert picture.read("exact")[:, 0] == approx(picture.read("exact")[:, 1])


def test_chances_stand_over_the_label_that_was_observed():
    x = np.column_stack([X, OTHER, X * OTHER])
    trace = gdviz.descend(x, np.where(PASSED, "yes", "no"), model="logistic", lr=0.5, iterations=9)
    picture = look(trace, "fit", 9)
    points, ticks = picture.one("model").points, picture.ticks("x")
    under = [min(ticks, key=lambda tick: abs(tick[0] - across))[1] for across in points[:, 0]]
    assert under == ["yes" if each else "no" for each in PASSED]
    height = {text: place for place, text in picture.ticks("y")}
    chances = (points[:, 1] - height["0"]) / (height["1"] - height["0"])
    assert chances == approx(by_hand.sigmoid(x @ trace.values[9, :3] + trace.values[9, 3]))


def test_a_boundary_its_shaded_side_and_the_samples_on_the_wrong_one():
    data = {"size": X, "age": OTHER, "sold": np.where(PASSED, "yes", "no")}
    trace = gdviz.descend(data, model="logistic", lr=0.3, iterations=9)
    picture, samples = look(trace, "fit", 3), np.column_stack([X, OTHER])

    def score(points):
        return points @ trace.values[3, :2] + trace.values[3, 2]

    assert picture.axis_names == ("size", "age")
    assert score(picture.read("model")) == approx([0, 0], abs=1e-9)
    assert picture.one("note").text.startswith("● sold = yes   ○ sold = no")
    shades = picture.all("shade")
    least = [by_hand.sigmoid(score(picture.read(each))).min() for each in shades]
    blueness = [-sum(bytes.fromhex(each.fill[1:])) for each in shades]
    assert len(shades) > 5 and (np.diff(least) >= 0).all() and (np.diff(blueness) > 0).all()
    assert min(abs(each - 0.5) for each in least) < 1e-9
    is_wrong = (score(samples) > 0) != PASSED
    assert is_wrong.any()
    for role, label in (("ones", 1), ("zeros", 0)):
        every, wrong = picture.all(role)
        assert picture.read(every) == approx(samples[label == PASSED])
        assert picture.read(wrong) == approx(samples[(label == PASSED) & is_wrong])
        assert (every.rim is None) == (role == "ones")


def test_the_lines_of_a_classifier_are_where_their_labels_say_and_close_in():
    x = np.random.default_rng(0).normal(size=(60, 3))
    trace, gaps = gdviz.descend(x[:, :2], x @ [2, 1, 0.7] > 0, model="logistic"), []
    assert look(trace, "fit", 0).one("banner").text == "no boundary yet: 50% everywhere"
    for row in (3, 20, trace.iterations):
        picture = look(trace, "fit", row)
        *lines, half, low, high = picture.all("chance")
        for label, line in zip((half, low, high), (picture.one("model"), *lines), strict=True):
            chances = trace.problem.predict(trace.values[row], picture.read(line))
            assert 100 * chances == approx(number(label.text[:-1]))
        gaps.append(np.ptp(np.vstack([picture.read(each) for each in lines]) @ [2, 1]))
    assert gaps == sorted(gaps, reverse=True)


def test_beside_a_boundary_the_ringed_samples_are_those_that_made_the_step():
    trace = gdviz.descend(np.column_stack([X, OTHER]), PASSED, model="logistic", batch_size=2, lr=1)
    ringed = look(trace, "fit", 0).read("batch")
    labels = PASSED[np.abs(X - ringed[:, :1]).argmin(axis=1)]
    assert trace.derivatives[0, :2] == approx((0.5 - labels) @ ringed / 2)
