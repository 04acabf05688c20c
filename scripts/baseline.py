"""The benchmark's yardsticks: the default animation, drawn with matplotlib alone.

python scripts/baseline.py plain|expert OUT.gif|OUT.mp4 FRAMES

The plain way is FuncAnimation. The expert draws the background once, blits what moves, and pipes
the frames to ffmpeg.
"""

import subprocess
import sys
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import imageio_ffmpeg  # type: ignore[import-untyped]
import matplotlib.pyplot as plt
import numpy as np

FPS = 25
WEIGHTS, HEIGHTS = np.array([0.5, 2.3, 2.9]), np.array([1.4, 1.9, 3.2])
SLOPE_RATE, INTERCEPT_RATE = 0.01, 0.1


def residuals(slope: Any, intercept: Any) -> Any:
    return HEIGHTS - np.multiply.outer(slope, WEIGHTS) - np.expand_dims(intercept, -1)


def ssr(slope: Any, intercept: Any) -> Any:
    return (residuals(slope, intercept) ** 2).sum(axis=-1)


def history(count: int) -> Any:
    """Rows of slope, intercept and the slope's derivative."""
    table = np.zeros((count + 1, 3))
    for now, later in pairwise(table):
        now[2] = -2 * residuals(now[0], now[1]) @ WEIGHTS
        later[0] = now[0] - SLOPE_RATE * now[2]
        later[1] = now[1] + INTERCEPT_RATE * 2 * residuals(later[0], now[1]).sum()
    return table[:-1]


def picture(frames: int) -> tuple[Any, Callable[[int], list[Any]]]:
    """A figure, and a function that moves it to an iteration and gives the artists that moved."""
    plt.switch_backend("agg")
    table = history(frames)
    figure, (left, middle, right) = plt.subplots(ncols=3, figsize=(9.6, 5.4), dpi=100)
    figure.subplots_adjust(left=0.06, right=0.98, wspace=0.3)
    heading = figure.suptitle("")
    across, tried = np.array([0, 3.3]), np.linspace(-0.3, 1.6, 200)

    left.set(title="Fitted line", xlabel="weight", ylabel="height", xlim=across, ylim=(-0.2, 3.6))
    left.scatter(WEIGHTS, HEIGHTS)
    fitted, *bars = (left.plot([], style)[0] for style in ("-", "r:", "r:", "r:"))
    middle.set(title="SSR against slope", xlabel="slope", ylabel="SSR")
    middle.set(xlim=tried[[0, -1]], ylim=(-1, 20))
    parabola, tangent, arrow, marker = (middle.plot([], style)[0] for style in "---o")
    right.set(title="Path", xlabel="slope", ylabel="intercept")
    mesh = np.meshgrid(tried, np.linspace(-0.3, 2, 200))
    right.contourf(*mesh, np.log(ssr(*mesh)), levels=14, cmap="Blues")
    trail = right.plot([], "r.-")[0]

    def show(number: int) -> list[Any]:
        slope, intercept, derivative = table[number]
        loss, nudges = ssr(slope, intercept), np.array([-0.3, 0.3])
        fitted.set_data(across, intercept + slope * across)
        for bar, x, y, miss in zip(
            bars, WEIGHTS, HEIGHTS, residuals(slope, intercept), strict=True
        ):
            bar.set_data([x, x], [y, y - miss])
        parabola.set_data(tried, ssr(tried, intercept))
        tangent.set_data(slope + nudges, loss + derivative * nudges)
        arrow.set_data([slope, slope - SLOPE_RATE * derivative], [loss] * 2)
        marker.set_data([slope], [loss])
        trail.set_data(*table[: number + 1, :2].T)
        numbers = {"slope": slope, "intercept": intercept, "SSR": loss, "derivative": derivative}
        heading.set_text(
            f"iteration {number}" + "".join(f"  {k} {v:.4f}" for k, v in numbers.items())
        )
        return [fitted, *bars, parabola, tangent, arrow, marker, trail, heading]

    return figure, show


def plain(output: str, frames: int) -> None:
    from matplotlib.animation import FuncAnimation

    if is_video := output.endswith(".mp4"):
        plt.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()
    animation = FuncAnimation(*picture(frames), frames)
    animation.save(output, "ffmpeg" if is_video else "pillow", fps=FPS)


def expert(output: str, frames: int) -> None:
    figure, show = picture(frames)
    canvas = figure.canvas
    plt.setp(show(0), animated=True)
    canvas.draw()
    empty = canvas.copy_from_bbox(figure.bbox)
    raw = "-f rawvideo -pixel_format rgba -video_size {}x{}".format(*canvas.get_width_height())
    best_palette = "split[all][again];[all]palettegen[colours];[again][colours]paletteuse"
    gif = f"-filter_complex {best_palette}=dither=none:diff_mode=rectangle"
    coding = "-preset veryfast -pix_fmt yuv420p" if output.endswith(".mp4") else gif
    arguments = f"-loglevel error {raw} -framerate {FPS} -i pipe: {coding} -y".split()
    ffmpeg: Any = subprocess.Popen(
        [imageio_ffmpeg.get_ffmpeg_exe(), *arguments, output], stdin=subprocess.PIPE
    )
    for number in range(frames):
        canvas.restore_region(empty)
        for artist in show(number):
            figure.draw_artist(artist)
        ffmpeg.stdin.write(canvas.buffer_rgba())
    ffmpeg.communicate()
    sys.exit(ffmpeg.returncode)


if __name__ == "__main__":
    way, output, frames = sys.argv[1:]
    {"plain": plain, "expert": expert}[way](output, int(frames))
