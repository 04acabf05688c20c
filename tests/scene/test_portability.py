"""A scene needs no matplotlib, takes its words from outside, and can be given a fixed view."""

import re
from string import Formatter

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.backends.glyphs import measure
from gdviz.lesson.scene import LessonScene
from gdviz.lesson.script import script
from gdviz.options import PictureOptions
from gdviz.options.picture import PanelChoice
from gdviz.scene.axes import Axes
from gdviz.scene.descent import DescentScene
from gdviz.scene.geometry import Box
from gdviz.scene.scales import Scale
from gdviz.text import COMMAND_WORDS, Words

from by_hand import LINE, OTHER, PASSED, PLANE, X, Y
from viewer import Picture


def test_every_panel_gives_plain_data_with_only_numpy_and_contourpy(python):
    program = """
import dataclasses, json, sys
sys.modules.update(dict.fromkeys(["matplotlib", "PIL", "imageio", "click", "chardet"]))
import numpy as np, gdviz
from gdviz.options import PictureOptions
from gdviz.scene.descent import DescentScene
dates = np.arange("2024-01-01", "2024-01-05", dtype="M8[D]")
trace = gdviz.descend(dates, [1, 3, 2, 5], model="network", iterations=9)
options = PictureOptions(panels="fit,parabola,contour,loss,weights,surface,network", frames=9)
scene = DescentScene([trace], [""], options, lambda text, bold, maths: 0.6 * len(text))
marks = [mark for frame in range(9) for mark in scene.drawing(frame).marks]
json.dumps(list(map(dataclasses.asdict, marks)), default=lambda array: array.tolist())
print(*sorted({type(mark).__name__ for mark in marks}))
"""
    assert python(program) == "Arrow Dots Label Line Rules Shape"


@pytest.mark.parametrize("kind", ["linear", "log", "log-count"])
def test_axes_map_both_ways(kind):
    axes = Axes(Box(10, 20, 110, 220), Scale(-1, 3), Scale(1, 99, kind))
    assert axes.at([-1, 3], [1, 99]) == approx(np.array([[10, 220], [110, 20]]))
    assert axes.data_at(axes.at([0, 2], [5, 70])) == approx(np.array([[0, 5], [2, 70]]))


@pytest.mark.parametrize("panel", ["fit", "parabola", "contour", "loss"])
def test_a_fixed_view_holds_whatever_the_run(panel):
    views, options = (
        {(PanelChoice(panel), 0): (Scale(-1, 5), Scale(-2, 90))},
        PictureOptions(panels=panel, frames=30),
    )
    for rate in (0.002, 0.02, 0.05):
        scene = DescentScene([gdviz.descend(LINE, lr=rate)], [""], options, measure, views=views)
        for frame in (0, 15, 29):
            picture = Picture(scene.drawing(frame).marks)
            plot = next(mark.clip for mark in picture.marks if mark.clip)
            corners = picture.read(plot.corners)
            assert corners[[3, 1]] == approx(np.array([[-1, -2], [5, 90]]))


def blank(template):
    fields = (name for _, name, _, _ in Formatter().parse(template) if name)
    return " ".join(["0", *(f"{{{name}}}" for name in fields)])


BLANKS = Words(lambda _: "0", {key: blank(each) for key, each in COMMAND_WORDS.templates.items()})
NOT_WORDS = {"slope", "intercept", "size", "age", "price", "softplus"}
RUNS = {
    "line": lambda: [gdviz.descend(LINE, update="sequential")],
    "diverged": lambda: [gdviz.descend(LINE, lr=1)],
    "batches": lambda: [gdviz.descend(PLANE, batch_size=2, optimizer="adam", fix={"age": 0})],
    "boundary": lambda: [gdviz.descend(np.column_stack([X, OTHER]), PASSED, model="logistic")],
    "network": lambda: [gdviz.descend(100 * X, Y, model="network", iterations=9)],
    "several": lambda: gdviz.compare(LINE, vary="loss=ssr,mse", iterations=9).traces,
}


def words_in(scene):
    labels = (each for n in range(scene.length) for each in Picture(scene.drawing(n).marks).labels)
    text = " ".join([scene.description, *(label.text for label in labels if "…" not in label.text)])
    return set(re.findall(r"(?<![\\a-z])[a-z]{3,}", text.lower())) - NOT_WORDS


@pytest.mark.parametrize("name", RUNS)
def test_every_word_on_a_picture_comes_from_the_catalog(name):
    traces = RUNS[name]()
    panels = "fit,parabola,contour,loss,weights,surface" + (",network" if name == "network" else "")
    options = PictureOptions(panels=panels, size="1600x1200", frames=30)
    assert not words_in(DescentScene(traces, ["1", "2"][: len(traces)], options, measure, BLANKS))
    if name in ("line", "network"):
        slides = script(traces[0], 2, BLANKS)
        lesson = LessonScene(traces[0], slides, 2, PictureOptions(frames=60), measure, BLANKS)
        assert not words_in(lesson)
