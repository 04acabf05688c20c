"""The surface, read by the ticks along its floor."""

import numpy as np
import pytest
from pytest import approx

import gdviz

import by_hand
from by_hand import LINE, X, Y
from viewer import look, number


def descend(**options):
    return gdviz.descend(LINE, **{"lr": 0.01, "iterations": 30} | options)


class Ground:
    """From a surface's two rows of ticks: where a point of its floor is on the page."""

    def __init__(self, picture):
        lines = []
        for axis in "xy":
            places = picture.one(f"{axis} ticks").points[::3]
            labels = picture.all(f"{axis} tick")
            shift = np.diff(picture.one(f"{axis} ticks").points[:2], axis=0)[0] / 4 * [18, 12]
            nearest = [np.hypot(*(places + shift - [e.x, e.y]).T).argmin() for e in labels]
            lines.append(np.polyfit([number(e.text) for e in labels], places[nearest], 1))
        (along_x, x_at_0), (along_y, y_at_0) = lines
        self.axes = np.array([along_x, along_y])
        # The two rows meet at a corner of the floor.
        x, y = np.linalg.solve(np.column_stack([along_x, -along_y]), y_at_0 - x_at_0)
        self.origin = x_at_0 + x * along_x - np.array([x, y]) @ self.axes

    def at(self, points):
        return self.origin + points @ self.axes

    def under(self, pixels):
        return (pixels - self.origin) @ np.linalg.inv(self.axes)


@pytest.mark.parametrize("view", [None, (30, 40), (-120, 55)])
def test_the_surface_rises_with_the_loss_and_the_path_lies_on_it(view):
    trace, rows = descend(), by_hand.descent(30)
    pictures = [look(trace, "surface", row, view=view) for row in (0, 1, 2, 30)]
    picture, ground, rows = pictures[-1], Ground(pictures[0]), rows[[0, 1, 2, 30]]
    assert picture.axis_names == ("slope", "intercept") and "log" not in picture.one("note").text
    assert np.linalg.det(ground.axes) < 0, "seen from above, not in a mirror"
    sideways, lift = (ground.at(rows) - [each.one("dot").points for each in pictures]).T
    height = np.polyfit(by_hand.loss(*rows.T), lift, 1)
    assert sideways == approx(0, abs=1e-6) and height[0] > 0
    assert lift == approx(np.polyval(height, by_hand.loss(*rows.T)), abs=1e-6)
    path = picture.one("path").points
    assert path[[0, -1]] == approx(np.array([pictures[n].one("dot").points for n in (0, -1)]))
    assert ground.under(picture.one("shadow").points[[0, -1]]) == approx(rows[[0, -1]], abs=1e-9)
    assert ground.under(picture.one("foot").points) == approx(rows[-1])

    def on_surface(points):
        return ground.at(points) - np.outer(np.polyval(height, by_hand.loss(*points.T)), [0, 1])

    corner = min(picture.one("floor").points, key=lambda point: point[0])
    for label in picture.all("z tick"):
        assert corner[1] - label.y == approx(np.polyval(height, number(label.text)), abs=0.2)
    assert len(picture.all("z tick")) >= 2

    cross = np.nanmean(picture.one("minimum").points, axis=0)
    assert cross == approx(on_surface(np.polyfit(X, Y, 1)[None])[0])

    # Each band's outline is made of points of the surface, and they are painted from the lowest.
    corners = ground.under(picture.one("floor").points)
    sides = np.linspace(corners.min(axis=0), corners.max(axis=0), 300)
    grid = np.stack(np.meshgrid(*sides.T), axis=-1).reshape(-1, 2)
    surface, losses, bands = on_surface(grid), by_hand.loss(*grid.T), picture.all("band")
    assert len(bands) > 25 and sorted(bands, key=lambda e: e.fill[5:], reverse=True) == bands
    levels = [np.abs(surface - point).max(axis=1) < 2.5 for e in bands for point in e.points[:1]]
    assert all(near.any() for near in levels)
    assert losses[levels[0]].min() < losses.min() + 0.01 * trace.loss[0]
    assert losses[levels[-1]].max() > trace.loss[0]


@pytest.mark.parametrize(
    "run",
    [
        lambda: gdviz.descend(),
        lambda: gdviz.descend(1000 * X, 50 + Y),
        lambda: gdviz.descend(X, -Y, lr=0.01),
        lambda: gdviz.descend(function="rosenbrock"),
    ],
)
def test_downhill_goes_down_the_page_and_the_axes_run_as_on_the_contours(run):
    trace = run()
    picture = look(trace, "surface", trace.iterations)
    drops = np.diff(picture.one("path").points[:, 1])
    assert drops.sum() > 60 and -drops[drops < 0].sum() < 0.1 * drops.sum()
    (right, _), (_, down) = Ground(picture).axes
    assert right > 0 and down < 0


def test_steep_walls_are_said_to_be_on_a_log_scale_and_still_go_up():
    trace = gdviz.descend(function="rosenbrock", lr=1e-4, iterations=900)
    pictures = [look(trace, "surface", row) for row in (0, 1, 20, 900)]
    floor = Ground(pictures[0]).at(trace.values[[0, 1, 20, 900]])
    lift = floor[:, 1] - [each.one("dot").points[1] for each in pictures]
    assert "log scale" in pictures[0].one("note").text
    assert (np.diff(lift) < 0).all() and lift[-1] >= 0


def test_the_camera_stands_where_it_is_told():
    low, high = (Ground(look(descend(), "surface", 0, view=(20, up))).axes for up in (15, 70))
    # From the front and a little to the left, both axes lead away, the slope's to the right.
    assert np.sign(low).tolist() == [[1, -1], [-1, -1]]
    assert high[1, 1] / high[1, 0] > 2 * low[1, 1] / low[1, 0]
