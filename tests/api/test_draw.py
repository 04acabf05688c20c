"""A moment in somebody's own matplotlib figure."""

import io

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import gdviz


def pixels(figure, **settings):
    figure.savefig(file := io.BytesIO(), format="png", **settings)
    return np.array(Image.open(file).convert("RGB"), int)


@pytest.mark.parametrize("dpi", [60, 200])
def test_it_is_the_still_of_that_moment_at_any_resolution(heights, dpi):
    figure = Figure((9.6, 5.4))
    gdviz.animate(heights).draw(figure.add_axes((0, 0, 1, 1)), at=1)
    errors = []
    for at in (1, 2):
        gdviz.animate(heights, at=at, size="1920x1080").save("still.png")
        ours = Image.fromarray(pixels(figure, dpi=dpi).astype(np.uint8))
        both = (ours, Image.open("still.png").convert("RGB"))
        small = [np.array(each.resize((192, 108), Image.Resampling.BOX), int) for each in both]
        errors.append(np.abs(small[0] - small[1]).mean())
    assert errors[0] < 1 and errors[0] < errors[1] / 2


def test_it_follows_its_axes_keeps_its_shape_and_touches_nothing_else(heights):
    before, figure = dict(matplotlib.rcParams), Figure((6, 6), dpi=100)
    ax, other = figure.subplots(2, sharex=True)
    other.set_xlim(3, 7)
    gdviz.explain(heights, theme="dark").draw(ax, at=2)
    assert other.get_xlim() == (3, 7) and other.axison and dict(matplotlib.rcParams) == before
    other.remove()
    ax.set_position((0.1, 0.1, 0.8, 0.8))
    rows, columns = np.nonzero((pixels(figure) < 128).all(axis=2))
    corners = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    assert corners == pytest.approx((60, 165, 540, 435), abs=1)


def test_a_race_is_a_vector_drawing_and_a_second_moment_replaces_the_first():
    figure, race = Figure(layout="constrained"), gdviz.compare(iterations=5).animate()
    race.draw(ax := figure.subplots(), at=0)
    race.draw(ax, at="end")
    figure.savefig(file := io.StringIO(), format="svg", bbox_inches="tight")
    assert len(ax.artists) == 1
    assert "<image" not in file.getvalue() and file.getvalue().count("<path") > 50


def test_what_is_not_one_axes_or_one_moment_is_refused(heights):
    animation, figure = gdviz.animate(heights), Figure()
    for wrong in (None, figure, figure.subplots(1, 2), figure.add_subplot(projection="polar")):
        with pytest.raises(gdviz.GdvizError, match="Axes"):
            animation.draw(wrong)
    for at, message in (("0..3", "one moment"), (999, "past the last")):
        with pytest.raises(gdviz.GdvizError, match=message):
            animation.draw(figure.axes[0], at=at)
    assert figure.axes[0].axison
