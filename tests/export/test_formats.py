"""Files are tested by decoding them."""

import errno
import re
import subprocess
import sys
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

import gdviz
from gdviz.backends.frames import frame_stream
from gdviz.export import Frame, FrameStream, Histogram, write_frames
from gdviz.export.gif import GifWriter
from gdviz.export.yuv import YuvScreen

SMALL = {"size": "480x270", "frames": 12}


def film(trace, **options):
    return frame_stream(gdviz.animate(trace, **options).scene, loop=True, merge=False)


def decibels(found, wanted):
    return 10 * np.log10(
        255**2 / np.mean((np.asarray(found, float)[..., :3] - wanted[..., :3]) ** 2)
    )


def pictures(path):
    with Image.open(path) as image:
        return [
            (np.asarray(each.convert("RGB")), each.info["duration"])
            for each in ImageSequence.Iterator(image)
        ]


def video(path):
    reader = imageio_ffmpeg.read_frames(path)
    facts = next(reader)
    return facts, [
        np.frombuffer(each, np.uint8).reshape(*facts["size"][::-1], 3) for each in reader
    ]


@pytest.mark.parametrize(
    ("theme", "background"), [("light", [255, 255, 255]), ("dark", [13, 17, 23])]
)
@pytest.mark.parametrize("options", [{}, {"function": "himmelblau"}], ids=["line", "surface"])
def test_gif_and_webp_are_faithful_with_an_exact_background(theme, background, options):
    made = film(gdviz.descend(**options), theme=theme, frames=14)
    write_frames(made, [Path("a.gif"), Path("a.webp")])
    for path in ("a.gif", "a.webp"):
        for (found, _), wanted in zip(pictures(path), made.frames(), strict=True):
            assert decibels(found, wanted.pixels) > 42
            assert (found[(wanted.pixels[..., :3] == background).all(axis=2)] == background).all()


@pytest.mark.parametrize("fps", [7, 25, 30, 60])
def test_the_duration_is_as_asked_at_any_rate(heights, fps):
    gdviz.animate(heights, size="240x135", fps=fps, duration=1.3).save("a.gif", "a.webp")
    for path in ("a.gif", "a.webp"):
        assert sum(delay for _, delay in pictures(path)) == 1300
    assert min(delay for _, delay in pictures("a.gif")) >= 20


def test_the_default_gif_is_small_and_holds_its_last_frame(heights):
    gdviz.animate(heights).save("a.gif")
    assert Path("a.gif").stat().st_size <= 450_000
    with Image.open("a.gif") as image:
        image.seek(image.n_frames - 1)
        assert image.info["duration"] >= 1500


@pytest.mark.parametrize("once", [False, True])
def test_looping(heights, once):
    gdviz.animate(heights, once=once, **SMALL).save("a.gif", "a.webp")
    with Image.open("a.gif") as gif, Image.open("a.webp") as webp:
        assert (gif.info.get("loop"), webp.info["loop"]) == ((None, 1) if once else (0, 0))


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "h264"), ("a.webm", "vp9")])
def test_video_is_faithful_and_exactly_the_size_asked(heights, name, codec):
    made = film(heights, size="1920x1080", frames=4)
    write_frames(made, [Path(name)])
    facts, frames = video(name)
    assert (facts["codec"], facts["size"], facts["pix_fmt"][:7]) == (codec, (1920, 1080), "yuv420p")
    assert all(
        decibels(found, wanted.pixels) > 32
        for found, wanted in zip(frames, made.frames(), strict=True)
    )


def test_mp4_starts_fast_keeps_time_and_says_when_it_pads(heights):
    notes = gdviz.animate(heights, size="321x181", duration=2).save("a.mp4")
    content, (facts, frames) = Path("a.mp4").read_bytes(), video("a.mp4")
    assert content.index(b"moov") < content.index(b"mdat")
    assert (facts["size"], len(frames), "322x182" in notes[0]) == ((322, 182), 50, True)


def packet_times(path):
    """When each stored frame starts, and when the last ends, in seconds."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", path, "-c", "copy", "-f", "framecrc", "-"]
    listing = subprocess.run(command, capture_output=True, text=True).stdout
    unit = float(Fraction(re.search(r"#tb 0: (\S+)", listing)[1]))
    rows = [line.split(",") for line in listing.splitlines() if not line.startswith("#")]
    return unit * np.array([*(int(row[2]) for row in rows), int(rows[-1][2]) + int(rows[-1][3])])


def greys(ticks, fps):
    """A stream in which each frame is a lighter grey."""
    pictures = [np.full((64, 64, 4), (2 * n,) * 3 + (255,), np.uint8) for n in range(len(ticks))]
    frames = [Frame(each, np.arange(64 * 64)) for each in pictures]
    histogram = partial(Histogram.of, pictures)
    return FrameStream((64, 64), fps, True, ticks, lambda _: iter(frames), histogram, ("#000000",))


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
@pytest.mark.parametrize(
    ("ticks", "fps"),
    [
        ([26, 1, 25, 100, 2, 37], 25),
        ([3, 1, 9], 1.5),
        ([70, 31], 29.97),
        ([30] * 110, 25),
        ([2] * 99, 25),
    ],
)
def test_a_long_hold_is_stored_in_half_seconds_and_keeps_its_time(name, ticks, fps):
    write_frames(greys(ticks, fps), [Path(name)])
    times, starts = packet_times(name), np.cumsum([0, *ticks]) / fps
    assert all(np.abs(times - start).min() < 0.002 for start in starts)
    assert times[-1] == pytest.approx(starts[-1], abs=0.002)
    assert np.diff(times).max() < max(0.5, 1 / fps) + 0.002
    for start, end in pairwise(starts[:80]):
        stored = ((times > start - 0.002) & (times < end - 0.002)).sum()
        is_long = end - start > 1.001 and fps > 4
        assert (
            stored <= 2.2 * (end - start) + 2 if is_long else stored == round((end - start) * fps)
        )


def test_a_number_of_frames_is_stored_exactly_however_long_the_holds(heights):
    gdviz.animate(heights, size="240x135", frames=330).save("a.mp4")
    np.testing.assert_allclose(packet_times("a.mp4"), np.arange(331) / 25)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_video_is_tagged_as_srgb(name):
    write_frames(greys([1, 1], 25), [Path(name)])
    said = subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-i", name], capture_output=True)
    assert b"yuv420p(tv, bt709/bt709/iec61966-2-1" in said.stderr


def test_yuv_has_the_values_of_bt709s_colour_bars():
    bars = {
        (255, 255, 255): (235, 128, 128),
        (255, 0, 0): (63, 102, 240),
        (0, 255, 0): (173, 42, 26),
        (0, 0, 255): (32, 240, 118),
    }
    screen = YuvScreen(4, 4)
    for colour, (y, u, v) in bars.items():
        frame = Frame(np.full((4, 4, 4), (*colour, 255), np.uint8), np.arange(16))
        screen.show(screen.changes(frame))
        assert screen.planes.ravel().tolist() == [y] * 16 + [u] * 4 + [v] * 4


@pytest.mark.parametrize("size", [(320, 180), (321, 181)])
def test_converting_only_what_changed_equals_converting_it_all(heights, size):
    screen, everywhere = YuvScreen(*size), np.arange(size[0] * size[1])
    for frame in film(heights, size=size, frames=30).frames():
        screen.show(screen.changes(frame))
        fresh = YuvScreen(*size)
        fresh.show(fresh.changes(frame._replace(changed=everywhere)))
        assert np.array_equal(screen.planes, fresh.planes)


def test_a_gif_gathers_no_trail_from_frame_to_frame(heights):
    made = frame_stream(gdviz.animate(heights).scene, loop=True, merge=True)
    write_frames(made, [Path("a.gif")])
    with Image.open("a.gif") as gif:
        for n, (found, wanted) in enumerate(
            zip(ImageSequence.Iterator(gif), made.frames(), strict=True)
        ):
            if n % 8 == 7:
                shown, is_blank = np.asarray(found.convert("RGB")), wanted.pixels.min(axis=2) == 255
                assert decibels(shown, wanted.pixels) > 42 and (shown[is_blank] == 255).all()


@pytest.mark.parametrize("size", ["147456x64", "64x16384"])
def test_each_side_has_a_limit(cli, size):
    assert "pixels a side is past the limit of 16,383" in cli(f"animate --size {size}", 2).output


def test_stills_show_the_iteration_asked_for(heights):
    animation = gdviz.animate(heights, at=0)
    animation.save("a.png", "a.svg", "a.pdf")
    first = next(film(heights).frames()).pixels
    assert decibels(Image.open("a.png"), first + 1e-9) > 50
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")
    assert "<svg" in Path("a.svg").read_text("utf-8") and "<image" not in Path("a.svg").read_text(
        "utf-8"
    )


def test_a_storyboard_runs_from_the_first_moment_to_the_last(heights):
    animation = gdviz.animate(heights, storyboard=6)
    animation.save("a.png")
    texts = [
        mark.text
        for each in animation.scene.storyboard(6)
        for mark in each.marks
        if hasattr(mark, "text")
    ]
    rows = [int(found[1]) for text in texts if (found := re.match(r"iteration (\d+) of", text))]
    assert (rows[:2], rows[-1], len(set(rows))) == ([0, 2], 131, 6)
    assert Image.open("a.png").size == (1920, 1620)


def test_the_same_command_gives_the_same_bytes(python):
    names = [f"a.{each}" for each in ("gif", "webp", "html", "png", "svg", "pdf", "mp4")]
    program = (
        "import gdviz; t = gdviz.descend(); t.save('a.json'); gdviz.animate(t, "
        f"**{SMALL}).save(*{names})"
    )
    runs = [
        python(program) or {path.name: path.read_bytes() for path in Path().iterdir()}
        for _ in range(2)
    ]
    assert runs[0] == runs[1] and len(runs[0]) == 8


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.webp"])
def test_an_interruption_leaves_the_old_file_and_nothing_else(heights, name):
    made = film(heights, **SMALL)

    def interrupted(_):
        yield from islice(made.frames(), 6)
        raise KeyboardInterrupt

    Path(name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_frames(made._replace(frames_at=interrupted), [Path(name)])
    assert {path.name: path.read_text() for path in Path().iterdir()} == {name: "old"}


def test_a_full_disk_leaves_every_old_file(heights, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(GifWriter, "_write", full)
    for name in ("a.gif", "a.png"):
        Path(name).write_text("old")
    with pytest.raises(gdviz.GdvizError, match=r"a\.gif: No space left"):
        gdviz.animate(heights, **SMALL).save("a.png", "a.gif")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {
        "a.gif": "old",
        "a.png": "old",
    }


def test_a_video_cut_short_by_the_disk_is_noticed():
    resource = pytest.importorskip("resource")
    Path("a.mp4").write_text("old")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "gdviz", "animate", "--frames", "30", "-o", "a.mp4"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.mp4": "old"}
