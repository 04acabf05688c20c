import numpy as np
import pytest

import gdviz
from gdviz.backends.canvas import Canvas
from gdviz.scene.timeline import Moment

from kinds import picture_of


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
