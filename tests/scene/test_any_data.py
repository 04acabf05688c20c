"""What a picture must teach on anybody's data: every frame of seeded runs, in many units."""

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

import gdviz

from viewer import Picture, last_number, number, to_four_digits

SEEDS = range(18)


class Case:
    """A line's descent, with its arithmetic written afresh, and each frame's three panels."""

    def __init__(self, seed):
        random = np.random.default_rng(seed)
        count = random.choice([3, 8, 30, 200])
        x_unit, y_unit = 10.0 ** random.integers(-6, 8, 2)
        x = x_unit * (random.choice([0, 1, 5, 200]) + random.normal(size=count))
        noise = random.choice([0.05, 0.5, 2]) * random.normal(size=count)
        self.y = y_unit * (random.choice([0, 3, -3, 100]) + random.normal() * x / x_unit + noise)
        options = {"loss": random.choice(["ssr", "mse", "half-mse"]).item()}
        self.divisor = {"ssr": 1, "mse": count, "half-mse": 2 * count}[options["loss"]]
        options["update"] = "sequential" if seed % 3 == 0 else "simultaneous"
        if seed % 2:
            fraction = random.choice([1e-3, 0.1, 0.45, 0.9, 1.1])
            options |= {"lr": fraction * self.divisor / (x @ x + count), "iterations": 300}
        self.x, self.trace = x, gdviz.descend(x, self.y, **options)
        self.inputs = (x - x.mean()) / x.std() if self.trace.settings.is_scaled else x
        self.scene = scene = gdviz.animate(self.trace, fps=12).scene
        self.moments = scene.timeline.moments
        self._pictures = {moment: self._draw(moment) for moment in dict.fromkeys(self.moments)}

    def _draw(self, moment):
        """The whole, and then each panel."""
        panels = [Picture(panel.drawing(moment).marks) for panel in self.scene.panels]
        numbers = self.scene.numbers
        marks = numbers.static + numbers.cached(moment) + numbers.dynamic(moment)
        return Picture(marks + [mark for each in panels for mark in each.marks]), *panels

    def frames(self, panel):
        return [self._pictures[moment][1 + panel] for moment in self.moments]

    def distinct(self):
        return ((moment, *pictures) for moment, pictures in self._pictures.items())

    def residuals(self, slope, intercept):
        return self.y - slope * self.inputs - intercept

    def loss(self, slope, intercept):
        return (self.residuals(slope, intercept) ** 2).sum() / self.divisor

    def gradient(self, slope, intercept):
        residuals = self.residuals(slope, intercept)
        return -2 * np.array([residuals @ self.inputs, residuals.sum()]) / self.divisor


@pytest.fixture(scope="module", params=SEEDS)
def case(request):
    return Case(request.param)


def closest(picture):
    """The tangent and the step are in the inset, once there is one."""
    return picture.inset if picture.inset.marks else picture


def test_the_axes_never_move_and_when_the_loss_falls_the_dot_does_not_rise(case):
    frames, falls = case.frames(1), 0
    losses = [case.loss(*case.scene.runs[0].position(moment)) for moment in case.moments]
    for (before, after), (old, new) in zip(pairwise(frames), pairwise(losses), strict=True):
        assert after.one("ticks") is before.one("ticks")
        for role in ("dot", "inset dot") if new < old and before is not after else ():
            for was, now in zip(before.all(role), after.all(role), strict=False):
                falls += 1
                assert now.points[1] >= was.points[1] - 1e-6
    assert falls or case.trace.status == "diverged"


def test_the_arrow_and_its_label_agree_with_the_move(case):
    labelled = 0
    for moment, _, _, parabola, _ in case.distinct():
        picture, row = closest(parabola), int(moment.time)
        for label in picture.all("move"):
            move, labelled = case.trace["slope"][row + 1] - case.trace["slope"][row], labelled + 1
            assert label.text.split()[1][0] == ("+" if move > 0 else "−") or not move
            assert last_number(label) == approx(
                move, rel=5.1e-4, abs=1e-15 * abs(case.trace["slope"][row])
            )
        for arrow in picture.all("step"):
            tail, tip = picture.read(arrow)[:, 0]
            old, new = case.trace["slope"][row : row + 2]
            grown = moment.arrow if moment.time % 1 < 0.5 or not case.trace.takes_turns else 1
            assert [tail, tip] == approx(
                [old, old + grown * (new - old)], abs=1e-5 * abs(new - old)
            )
    assert labelled > 5


def test_printed_numbers_agree_with_the_shapes(case):
    for moment, whole, fit, parabola, contour in case.distinct():
        if not (fit.all("model") and parabola.one("dot").clip.holds(parabola.one("dot").points)):
            continue
        slope, intercept = values = contour.read("dot")[0]
        loss, tolerance = case.loss(*values), 1e-6 * case.trace.loss[0]
        assert parabola.read("dot")[0, 1] == approx(loss, abs=tolerance)
        assert number(whole.one("loss").text) == approx(loss, rel=6e-4, abs=tolerance)
        x, y = fit.read("model").T
        inputs = (x - case.x.mean()) / case.x.std() if case.trace.settings.is_scaled else x
        assert y == approx(slope * inputs + intercept, abs=1e-5 * np.abs(case.y).max())
        _, _, weight, *_, sign, constant = fit.one("equation").text.replace("x ", " ").split()
        terms = number(weight) * x, number(sign + constant)
        assert y == approx(
            sum(terms), abs=1e-3 * (np.abs(terms[0]).max() + abs(terms[1]) + np.ptp(case.y) / 100)
        )
        for tangent in closest(parabola).all("tangent") if whole.table else ():
            # It is at the point where the step was worked out, which the table's values give.
            seen = case.trace.values[int(moment.time)]
            derivative, picture = case.gradient(*seen)[0], closest(parabola)
            near = {"rel": 6e-4, "abs": 1e-9 * abs(case.trace.derivatives[0, 0])}
            (left, low), (right, high) = picture.read(tangent)
            assert (left + right) / 2 == approx(
                seen[0], abs=1e-5 * abs(right - left) + 1e-12 * abs(left)
            )
            assert (high - low) / (right - left) == approx(derivative, **near)
            for label in picture.all("derivative"):
                cells = next(iter(whole.table.values()))
                assert last_number(label) == cells["derivative"] == approx(derivative, **near)
                assert cells["value"] == to_four_digits(seen[0])


def test_at_its_turn_a_derivative_is_that_of_the_point_on_show_and_before_it_is_absent(case):
    run, seen = case.scene.runs[0], 0
    for moment, whole, *_ in case.distinct():
        turn, moved = divmod(moment.time % 1 * len(run.turns), 1)
        for n, cells in enumerate(whole.table.values()):
            own = n if case.trace.takes_turns else 0
            assert own <= turn or "derivative" not in cells
            if own == turn and not moved and "derivative" in cells:
                expected, seen = case.gradient(*run.position(moment))[n], seen + 1
                rounding = 1e-9 * abs(case.trace.derivatives[0, n])
                assert cells["derivative"] == approx(expected, rel=6e-4, abs=rounding)
    assert seen > 5


def test_the_first_frame_has_the_model_and_the_whole_first_step(case):
    fit, parabola, contour = (case.frames(n)[0] for n in range(3))
    for mark in (fit.one("model"), parabola.one("dot"), contour.one("dot")):
        assert mark.clip.holds(mark.points).all()
    assert all(map(parabola.all, ("tangent", "derivative", "move")))


def test_no_flag_is_drawn_and_no_text_overlaps(case):
    for _, whole, *_ in list(case.distinct())[::-4]:
        assert "--" not in whole.words
        boxes = [label.box for label in whole.labels if label.text]
        assert not [box for n, box in enumerate(boxes) if box.overlaps_any(boxes[:n])]
