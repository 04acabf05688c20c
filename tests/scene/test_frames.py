import io

import numpy as np
import pytest
from PIL import Image

import gdviz
from gdviz.backends.canvas import Canvas
from gdviz.backends.stills import still_bytes
from gdviz.scene.marks import Dots, Drawing, Line
from gdviz.scene.timeline import Moment

from kinds import KINDS, picture_of


def drawn_whole(drawing, page):
    """By the PNG writer, which keeps nothing and skips nothing."""
    return np.asarray(Image.open(io.BytesIO(still_bytes([drawing], page, "png"))))


@pytest.mark.parametrize("kind", KINDS[::3])
def test_only_the_pixels_that_are_reported_change_and_they_are_right(kind):
    scene = picture_of(kind, frames=24, size="500x301").scene
    canvas, seen = Canvas(scene.page), np.zeros((301, 500, 4), np.uint8)
    for frame in range(scene.length):
        changed = canvas.update(drawing := scene.drawing(frame))
        assert np.array_equal(np.sort(changed), np.flatnonzero((seen != canvas.pixels).any(axis=2)))
        seen = canvas.pixels.copy()
        if frame % 4 == 3:
            assert np.array_equal(seen, drawn_whole(drawing, scene.page))


def test_marks_that_swap_repeat_or_leave_the_page_are_drawn_again(heights):
    page = gdviz.animate(heights, size="240x135").scene.page
    red, blue = (Dots(np.array([[50.0, 50]]), e, 9, opacity=0.5) for e in ("#ff0000", "#0000ff"))
    wild = Line(np.array([[0, 0], [1e9, 1e9], [np.nan, 1], [np.inf, 0]]), "#000000")
    absent = Line(np.full((2, 2), np.nan), "#000000")
    canvas = Canvas(page)
    for marks in ([red, blue], [blue, red], [blue, red, red], [red, wild], [absent], [], [red]):
        for drawing in (Drawing([], [], marks), Drawing(marks[:1], marks[1:], [blue])):
            assert np.array_equal(canvas.paint(drawing), drawn_whole(drawing, page))


@pytest.mark.parametrize("make", [gdviz.animate, gdviz.explain])
def test_fast_frames_in_any_order_equal_a_full_redraw(heights, make):
    scene, fresh = make(heights).scene, make(heights).scene
    canvas = Canvas(scene.page)
    for frame in np.random.default_rng(0).integers(0, scene.length, 12):
        assert np.array_equal(
            canvas.paint(scene.drawing(frame)), Canvas(fresh.page).paint(fresh.drawing(frame))
        )


def values_of(drawing):
    return [
        [each.tobytes() if isinstance(each, np.ndarray) else each for each in vars(mark).values()]
        for mark in drawing.marks
    ]


@pytest.mark.parametrize(
    "kind",
    [
        "sequential",
        "batches",
        "lasso",
        "boundary",
        "network",
        "classifier",
        "rates",
        "lesson plane",
    ],
)
def test_marks_never_change_and_never_depend_on_the_frames_before(kind):
    frames = 240 if kind.startswith("lesson") else 40
    forwards, backwards = (picture_of(kind, frames=frames).scene for _ in range(2))
    drawings = [forwards.drawing(frame) for frame in range(frames)]
    for frame in reversed(range(frames)):
        assert values_of(drawings[frame]) == values_of(backwards.drawing(frame))


def test_while_the_arrow_grows_every_other_mark_is_the_very_same_object(heights):
    scene = gdviz.animate(heights).scene
    before, after = (scene.at(Moment(1, arrow=each, staged=True)) for each in (0.7, 0.8))
    assert [mark.role for mark in after.marks if mark not in before.marks] == ["step", "step"]


def test_a_picture_imports_only_the_panels_that_it_draws(python):
    loaded = python("import sys, gdviz; gdviz.animate(gdviz.descend()).scene; print(*sys.modules)")
    assert "panels.parabola" in loaded
    assert not [
        name for name in ("panels.surface", "panels.network", "contourpy") if name in loaded
    ]


def test_frames_with_one_key_look_the_same(heights):
    scene = gdviz.animate(heights, size="480x270").scene
    canvas = Canvas(scene.page)
    repeats = [n for n in range(1, scene.length) if scene.key(n) == scene.key(n - 1)]
    assert len(repeats) > 40
    assert all(
        np.array_equal(canvas.paint(scene.drawing(n)), canvas.paint(scene.drawing(n - 1)))
        for n in repeats
    )


def test_matplotlib_state_neither_leaks_in_nor_changes(python):
    program = """
import hashlib, pathlib, sys, matplotlib, gdviz
matplotlib.rcParams.update({})
before = dict(dict.items(matplotlib.rcParams))
gdviz.explain(gdviz.descend(), frames=6, storyboard=2).save("a.gif", "a.png", "a.svg")
assert dict(dict.items(matplotlib.rcParams)) == before and "matplotlib.pyplot" not in sys.modules
print([hashlib.md5(path.read_bytes()).hexdigest() for path in sorted(pathlib.Path().glob("a.*"))])
"""
    style = {
        "font.family": "serif",
        "font.size": 30,
        "text.usetex": True,
        "savefig.bbox": "tight",
        "path.sketch": (1, 9, 2),
        "lines.antialiased": False,
        "mathtext.fontset": "cm",
    }
    assert python(program.format(style)) == python(program.format({}))
