import numpy as np
import pytest

import gdviz
from gdviz.backends.canvas import Canvas
from gdviz.options import PictureOptions
from gdviz.scene.timeline import Timeline


def timeline(iterations, **options):
    return Timeline(iterations, 1, 10, PictureOptions(**options))


@pytest.mark.parametrize("iterations", [10, 131, 1_000_000])
def test_any_run_takes_about_ten_seconds_and_holds_its_end(iterations):
    moments = timeline(iterations).moments
    times = [moment.time for moment in moments]
    assert 9 <= len(moments) / 25 <= 12
    assert times == sorted(times) and times[0] == 0
    assert times[-50:] == [iterations] * 50


def test_a_step_goes_tangent_then_arrow_then_move():
    second = [moment for moment in timeline(131).moments if 1 <= moment.time < 2]
    tangent_done = next(n for n, moment in enumerate(second) if moment.tangent > 0.9)
    arrow_done = next(n for n, moment in enumerate(second) if moment.arrow == 1)
    moving = next(n for n, moment in enumerate(second) if moment.time > 1)
    assert 3 < tangent_done < arrow_done <= moving < len(second) - 5


def test_an_even_pace_gives_each_iteration_the_same_time():
    rows = [int(moment.time) for moment in timeline(20, pace="even").moments if not moment.ending]
    assert np.ptp(np.bincount(rows)) <= 1


@pytest.mark.parametrize("frames", [1, 2, 7, 200])
def test_frames_are_exact_and_end_at_the_end(frames):
    moments = timeline(131, frames=frames).moments
    assert (len(moments), moments[-1].time, moments[-1].ending) == (frames, 131, 1)


@pytest.mark.parametrize("make", [gdviz.animate, gdviz.explain])
def test_fast_frames_in_any_order_equal_a_full_redraw(heights, make):
    scene, fresh = make(heights).scene, make(heights).scene
    canvas = Canvas(scene.page)
    for frame in np.random.default_rng(0).integers(0, scene.length, 12):
        assert np.array_equal(
            canvas.paint(scene.drawing(frame)), Canvas(fresh.page).paint(fresh.drawing(frame))
        )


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


@pytest.mark.parametrize("turns", [1, 2])
def test_the_first_iterations_glide_without_a_jump(turns):
    moments = Timeline(131, turns, 10, PictureOptions()).moments
    assert np.diff([moment.time for moment in moments if moment.time <= 3]).max() < 0.2
