"""Which moment each frame shows, and how movement is spread over the time."""

from itertools import groupby, pairwise

import numpy as np
import pytest

import gdviz
from gdviz.scene.marks import Line

from by_hand import LINE, X, Y
from viewer import Picture

FPS = 25


def random_line(seed):
    random = np.random.default_rng(seed)
    x_unit, y_unit = 10.0 ** random.integers(-5, 7, 2)
    x = random.choice([0, 2, 30]) + random.normal(size=40)
    y = random.choice([0, 4, 60]) + random.normal() * x + random.normal(size=40)
    options = {"lr": 10 ** -random.uniform(0.4, 3) / (x @ x + 40), "iterations": 3000}
    return (
        gdviz.descend(x, y_unit * y, **options)
        if seed % 2
        else gdviz.descend(x_unit * x, y_unit * y)
    )


WIDE = np.random.default_rng(0).normal(size=(80, 5))
RUNS = {f"line {seed}": lambda seed=seed: random_line(seed) for seed in range(10)} | {
    "heights": lambda: gdviz.descend(),
    "dosage": lambda: gdviz.descend(example="dosage"),
    "houses": lambda: gdviz.descend(example="houses"),
    "features": lambda: gdviz.descend(WIDE, WIDE @ [3, -1, 0, 2, 1] + 2000),
    "boundary": lambda: gdviz.descend(WIDE[:, :2], WIDE[:, :3].sum(axis=1) > 0, model="logistic"),
    "batches": lambda: gdviz.descend(WIDE[:, 0], 9 + WIDE[:, :2].sum(axis=1), batch_size=4),
    "overfit": lambda: gdviz.descend(example="overfit"),
    "lasso": lambda: gdviz.descend(WIDE, WIDE @ [3, -1, 0, 2, 1] + 20, l1=200),
    "stall": lambda: gdviz.descend(LINE, schedule="exponential:0.8"),
    "adam": lambda: gdviz.descend(function="rosenbrock", optimizer="adam"),
}


def moving_points(scene, frame):
    """Those of the model, the bars and the dots, by panel and role, as far as they are in view."""
    found = {}
    for number, panel in enumerate(scene.panels):
        for n, mark in enumerate(panel.dynamic(scene.timeline.moments[frame])):
            role = mark.role.removeprefix("inset ")
            if role in ("model", "dot", "bar") or (role == "chance" and isinstance(mark, Line)):
                points = mark.points.reshape(-1, 2)
                points = points[1:2] if role == "bar" else points
                key = (
                    number,
                    mark.role,
                    n if role == "bar" else sum(k[:2] == (number, mark.role) for k in found),
                )
                found[key] = mark.clip.clamp(points) if mark.clip else points
    return found


def distance(before, after):
    """In each panel, the mean of how far its marks have gone."""
    by_panel = {}
    for key in before.keys() & after.keys():
        by_panel.setdefault(key[0], []).append(np.hypot(*(after[key] - before[key]).T).mean())
    return sum(map(np.mean, by_panel.values()))


@pytest.mark.parametrize("name", RUNS)
def test_after_the_staged_steps_time_follows_what_moves(name):
    scene = gdviz.animate(RUNS[name]()).scene
    moments = scene.timeline.moments
    end = moments.index(moments[-1])
    begin = next(n for n, moment in enumerate(moments) if moment.time >= 3)
    points = [moving_points(scene, frame) for frame in range(begin, end + 1)]
    moved = np.array([distance(*pair) for pair in pairwise(points)])
    if moved.sum() > 100:
        assert np.convolve(moved, np.ones(FPS)).max() <= moved.sum() / 4
    else:
        assert np.convolve(moved, np.ones(FPS)).max() <= 30
    window = round(1.5 * FPS)
    assert all(moved[n : n + window].sum() > 3 for n in range(len(moved) - window))
    # The staged steps pause too, but never for so long.
    changes = [n for n in range(1, begin + 1) if moments[n] != moments[n - 1]]
    assert np.diff([0, *changes]).max() < window


@pytest.mark.parametrize("example", ["xor", "moons", "circles", "spiral"])
def test_a_boundary_bends_all_through_the_time(example):
    trace = gdviz.descend(example=example)
    scene = gdviz.animate(trace).scene
    moments = [each for each in scene.timeline.moments if 3 <= each.time < trace.iterations]
    chances = [trace.problem.predict(scene.runs[0].position(e), trace.data.x) for e in moments]
    moved = np.abs(np.diff(chances, axis=0)).mean(axis=1)
    assert np.convolve(moved, np.ones(FPS)).max() <= moved.sum() / 4


def moments_of(trace, **options):
    return gdviz.animate(trace, **options).scene.timeline.moments


@pytest.mark.parametrize("iterations", [10, 131, 100_000])
def test_any_run_takes_at_most_a_quarter_of_a_minute_and_holds_its_end(iterations):
    moments = moments_of(gdviz.descend(LINE, lr=0.004, iterations=iterations))
    times = [moment.time for moment in moments]
    assert 9 <= len(moments) / FPS <= 16
    assert times == sorted(times) and times[0] == 0
    assert times[-50:] == [iterations] * 50


def test_the_poster_is_whole_and_each_staged_step_goes_tangent_then_arrow_then_move():
    moments, lengths = moments_of(gdviz.descend(LINE, lr=0.004)), []
    assert (moments[0].tangent, moments[0].arrow, moments[0].preview) == (1, 1, 0)
    for row in range(3):
        own = [moment for moment in moments if moment.staged and int(moment.time) == row]
        tangent_done = next(n for n, moment in enumerate(own) if moment.tangent > 0.9)
        arrow_begun = next(n for n, moment in enumerate(own) if moment.arrow > 0)
        arrow_done = next(n for n, moment in enumerate(own) if moment.arrow == 1)
        moving = next(n for n, moment in enumerate(own) if moment.time > row)
        assert 3 < tangent_done < arrow_begun < arrow_done <= moving < len(own) - 5
        lengths.append(len(own))
    assert lengths[0] > 2 * FPS and lengths == sorted(lengths, reverse=True)


@pytest.mark.parametrize("update", ["simultaneous", "sequential"])
def test_the_first_iterations_glide_without_a_jump(update):
    moments = moments_of(gdviz.descend(update=update))
    assert np.diff([moment.time for moment in moments if moment.time <= 3]).max() < 0.2


def test_a_run_in_which_nothing_is_seen_to_happen_is_short_and_says_so():
    for trace in (
        gdviz.descend(lr=1e-9, iterations=500),
        gdviz.descend(WIDE, WIDE[:, 0], lr=1e-12, iterations=500),
    ):
        scene = gdviz.animate(trace).scene
        assert scene.length / scene.fps < 6
        outcome = Picture(scene.drawing(-1).marks).one("outcome").text
        assert outcome == "After 500 iterations: the steps are too small to see"
    assert (
        "too small" not in Picture(gdviz.animate(gdviz.descend(X, Y)).scene.drawing(-1).marks).words
    )


def test_an_even_pace_gives_each_iteration_the_same_time():
    moments = moments_of(gdviz.descend(LINE, lr=0.01, iterations=20), pace="even")
    rows = [int(moment.time) for moment in moments if moment.time < 20]
    assert len(set(rows)) == 20 and np.ptp(np.bincount(rows)) <= 1


@pytest.mark.parametrize("frames", [1, 2, 7, 200])
def test_frames_are_exact_and_end_at_the_end(heights, frames):
    moments = moments_of(heights, frames=frames)
    assert (len(moments), moments[-1].time) == (frames, 131)


def test_the_posters_step_stays_faintly_while_it_is_drawn_again(heights):
    scene = gdviz.animate(heights).scene
    frame = next(n for n, e in enumerate(scene.timeline.moments) if e.staged and e.tangent == 1)
    picture = Picture(scene.drawing(frame).marks)
    assert picture.one("derivative").opacity == 1 and not picture.all("step")
    assert picture.label("moves +0.287").opacity < 0.3


def test_with_batches_no_frame_goes_by_so_fast_as_to_strobe():
    moments = moments_of(RUNS["batches"]())
    whole = [len(list(same)) for moment, same in groupby(moments) if moment.time > 30]
    assert len(whole) > 5 and np.median(whole) >= 4


def test_an_even_pace_with_a_frame_for_each_iteration_skips_none(heights):
    assert {int(e.time) for e in moments_of(heights, pace="even", frames=200)} == set(range(132))


def test_an_even_zigzag_keeps_to_one_side_and_shows_each_row_between_as_the_step_before():
    trace = gdviz.descend(iterations=131, lr=0.059, update="simultaneous")
    scene, seen = gdviz.animate(trace, pace="even", frames=200, panels="contour").scene, set()
    for frame in range(200):
        picture, row = Picture(scene.drawing(frame).marks), scene.key(frame).time
        assert row % 2 == 0 or row == 131
        for role, shown in (("dot", int(row)), ("other extreme", int(row) - 1)):
            for mark in picture.all(role):
                assert picture.read(mark)[0] == pytest.approx(trace.values[shown], abs=1e-6)
                seen.add(shown)
    assert seen == set(range(132))


@pytest.mark.parametrize("options", [{}, {"batch_size": 1}])
def test_an_even_pace_with_enough_frames_shows_every_iteration(options):
    trace = gdviz.descend(iterations=131, **options)
    moments = gdviz.animate(trace, pace="even", frames=200).scene.timeline.moments
    assert {int(each.time) for each in moments} == set(range(132))


def test_iterations_that_hardly_move_the_picture_stay_up_long_enough_to_read():
    late = [moment.time for moment in moments_of(gdviz.descend()) if moment.time >= 3]
    *seconds, _ = (len(list(alike)) / 25 for _, alike in groupby(late))
    assert len(seconds) >= 15 and min(seconds) >= 0.25 and max(seconds) <= 0.5
