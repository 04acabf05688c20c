"""From a scene to a stream of frames."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from gdviz.arrays import Pixels
from gdviz.backends.canvas import Canvas
from gdviz.export import Frame, FrameStream
from gdviz.scene.scene import Scene

_SAMPLES = 5


def frame_stream(scene: Scene, *, loop: bool, merge: bool) -> FrameStream:
    """With `merge`, frames that look the same become one that stays up longer."""
    canvas, (width, height) = Canvas(scene.page), scene.page.pixels
    keys = [scene.key(frame) for frame in range(scene.length)]
    stretches = [(key, len(list(alike))) for key, alike in groupby(keys)]
    shown = [key for key, _ in stretches] if merge else keys

    def frames_at(numbers: Sequence[int]) -> Iterator[Frame]:
        for count, (key, alike) in enumerate(groupby(shown[n] for n in numbers)):
            changed = canvas.update(scene.at(key))
            yield Frame(canvas.pixels, changed if count else [np.s_[0:height, 0:width]])
            yield from (Frame(canvas.pixels, []) for _ in list(alike)[1:])

    def samples() -> Iterator[Pixels]:
        for frame in np.unique(np.linspace(0, scene.length - 1, _SAMPLES).astype(int)):
            canvas.update(scene.at(keys[frame]))
            yield canvas.pixels

    ticks = [length for _, length in stretches] if merge else [1] * scene.length
    colours = (*scene.page.theme.flat_colours, *scene.colours)
    return FrameStream(scene.page.pixels, scene.fps, loop, ticks, frames_at, samples, colours)
