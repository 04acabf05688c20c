"""What --max-size gives up, and how much it draws to find that out."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import gdviz
from gdviz.backends.frames import frame_stream
from gdviz.export import Frame, FrameStream, Histogram, deltas, write_frames, write_within
from gdviz.export.estimate import estimate
from gdviz.export.write import Target, encode

SMALL = {"size": "480x270", "frames": 12}


def stream_of(trace, **options):
    return frame_stream(gdviz.animate(trace, **options).scene, loop=True, merge=False)


def milliseconds(path):
    with Image.open(path) as image:
        return sum(each.info["duration"] for each in ImageSequence.Iterator(image))


class Noise:
    """Streams in which each frame renews a band of pixels, and a held frame all of them."""

    def __init__(self, ticks, side=128, band=16):
        self.ticks, self.side, self.band, self.passes = ticks, side, band, []

    def __call__(self, frame_fraction=1, pixel_fraction=1):
        ticks = self.ticks[: round(frame_fraction * len(self.ticks))]

        def frames_at(numbers):
            if len(numbers) == len(ticks):
                self.passes.append(frame_fraction)
            return (Frame(self.picture(n), np.arange(self.side**2)) for n in numbers)

        histogram, size = Histogram.of([self.picture(0)]), (self.side, self.side)
        fps = 25 * frame_fraction
        return FrameStream(size, fps, True, ticks, frames_at, lambda: histogram, ("#000000",))

    def picture(self, number):
        cut = max(n for n in range(number + 1) if not n or self.ticks[n] > 25)
        grey = np.random.default_rng([0, cut]).integers(0, 4, (self.side, self.side))
        grey[: self.band] = np.random.default_rng([1, number]).integers(
            0, 4, grey[: self.band].shape
        )
        return np.dstack([60 * grey] * 3 + [np.full_like(grey, 255)]).astype(np.uint8)


def test_a_budget_is_met_and_its_cost_is_said(heights):
    options = {"size": "480x270", "duration": 2}
    gdviz.animate(heights, **options).save("full.gif")
    budget = Path("full.gif").stat().st_size // 2
    (note,) = gdviz.animate(heights, max_size=budget, **options).save("a.gif")
    assert 0.7 * budget < Path("a.gif").stat().st_size <= budget
    assert re.search("gave up colours.*frames", note)
    assert milliseconds("a.gif") == 2000


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_a_budget_that_is_just_enough_costs_nothing(heights, name):
    gdviz.animate(heights, size="480x270").save(name)
    whole = Path(name).read_bytes()
    assert gdviz.animate(heights, size="480x270", max_size=len(whole)).save(name) == []
    assert Path(name).read_bytes() == whole


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_a_few_frames_foretell_the_size_of_a_steady_animation(name):
    stream = stream_of(gdviz.descend(example="xor"), size="480x270", frames=100)
    write_frames(stream, [Path(name)])
    expected, _ = estimate(stream, Target(Path(name), Path(f"excerpt-{name}")))
    assert Path(name).stat().st_size == pytest.approx(expected, rel=0.2)


def test_an_impossible_budget_names_one_that_works(heights):
    with pytest.raises(gdviz.GdvizError, match="smallest size possible") as refusal:
        gdviz.animate(heights, max_size="1kB", **SMALL).save("a.gif")
    assert not list(Path().iterdir())
    smallest = re.search(r"--max-size (\w+)", str(refusal.value))[1]
    assert gdviz.animate(heights, max_size=smallest, **SMALL).save("a.gif")


@pytest.mark.parametrize(
    ("name", "ticks"),
    [
        ("a.gif", [40 if n % 20 == 10 else 1 for n in range(261)]),
        ("a.mp4", [20] * 70),
    ],
    ids=["new pictures that stay up", "keyframes"],
)
def test_an_estimate_counts_the_frames_that_are_far_larger_than_the_rest(name, ticks):
    stream = Noise(ticks, band=8)()
    write_frames(stream, [Path(name)])
    expected, _ = estimate(stream, Target(Path(name), Path(f"excerpt-{name}")))
    assert Path(name).stat().st_size == pytest.approx(expected, rel=0.2)


@pytest.mark.parametrize(("room", "passes"), [(10**9, [1]), (1000, [1, 1])])
def test_another_quality_is_drawn_again_only_if_the_frames_were_too_many_to_keep(
    monkeypatch, room, passes
):
    monkeypatch.setattr(deltas, "_MOST_SPOOLED", room)
    noise = Noise([1] * 70)
    encode(noise(), [Target(Path("a.mp4"), Path(f"{n}.mp4"), n) for n in (0, 1)], None)
    noise.passes.clear()
    (note,) = write_within(Path("0.mp4").stat().st_size - 1, noise, Path("a.mp4"))
    assert (noise.passes, "quantizer 23 to 26" in note) == (passes, True)
    assert Path("a.mp4").read_bytes() == Path("1.mp4").read_bytes()


def test_a_near_miss_that_fewer_colours_cannot_mend_takes_the_next_frame_rate():
    noise = Noise([1] * 100, side=256, band=128)
    write_frames(noise(), [Path("whole.gif")])
    budget = Path("whole.gif").stat().st_size * 97 // 100
    (note,) = write_within(budget, noise, Path("a.gif"))
    assert "frames (25 to 20 a second)" in note and milliseconds("a.gif") == 4000
    assert 0.8 * budget < Path("a.gif").stat().st_size <= budget


def test_every_frame_is_kept_if_the_lowest_quality_just_fits():
    trace, options = gdviz.descend(example="xor"), {"size": "320x180", "frames": 70}
    encode(stream_of(trace, **options), [Target(Path("a.mp4"), Path("least.mp4"), 4)], None)
    least = Path("least.mp4").read_bytes()
    (note,) = gdviz.animate(trace, max_size=len(least), **options).save("a.mp4")
    assert "frames" not in note and Path("a.mp4").read_bytes() == least


def test_a_hurried_video_is_packed_with_care_before_it_loses_more(heights):
    options = {"size": "1282x722", "frames": 20}
    gdviz.animate(heights, **options).save("a.mp4")
    budget = Path("a.mp4").stat().st_size - 1
    (note,) = gdviz.animate(heights, max_size=budget, **options).save("a.mp4")
    assert "quality (quantizer 22 to 23)." in note
