"""From a scene to a stream of frames."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

import numpy as np

from gdviz.arrays import Pixels
from gdviz.backends.canvas import Canvas
from gdviz.export import Frame, FrameStream, Histogram, drawn_ahead
from gdviz.scene.scene import Scene

_SAMPLES = 5


def frame_stream(scene: Scene, *, loop: bool, merge: bool) -> FrameStream:
    """With `merge`, frames that look the same become one that stays up longer."""
    canvas = Canvas(scene.page)
    keys = [scene.key(frame) for frame in range(scene.length)]
    stretches = [(key, len(list(alike))) for key, alike in groupby(keys)]
    shown = [key for key, _ in stretches] if merge else keys

    def frames_at(numbers: Sequence[int]) -> Iterator[Frame]:
        canvas.clear()
        for key, alike in groupby(shown[n] for n in numbers):
            yield Frame(canvas.pixels, canvas.update(scene.at(key)))
            yield from (Frame(canvas.pixels, np.empty(0, np.int32)) for _ in list(alike)[1:])

    def samples() -> Iterator[Pixels]:
        for frame in np.unique(np.linspace(0, scene.length - 1, _SAMPLES).astype(int)):
            canvas.update(scene.at(keys[frame]))
            yield canvas.pixels

    ticks = [length for _, length in stretches] if merge else [1] * scene.length
    colours = (*scene.page.theme.flat_colours, *scene.colours)
    histogram, size = cache(lambda: Histogram.of(samples())), scene.page.pixels
    stream = FrameStream(size, scene.fps, loop, ticks, frames_at, histogram, colours, scene.is_long)
    return drawn_ahead(stream) if scene.is_long else stream
