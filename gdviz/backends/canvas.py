"""From drawings to pixels, and from a scene to a stream of frames."""

from collections.abc import Iterator
from itertools import groupby, repeat
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg

from gdviz.arrays import Pixels
from gdviz.backends.painting import paint
from gdviz.backends.pen import Pen
from gdviz.export import Frame, FrameStream
from gdviz.scene.marks import Drawing, Mark
from gdviz.scene.page import Page
from gdviz.scene.scene import Scene

_SAMPLES = 5


class Canvas:
    """Keeps the pixels under the dynamic marks, and draws a layer again only if it has changed."""

    def __init__(self, page: Page) -> None:
        width, height = page.pixels
        renderer: Any = RendererAgg(width, height, 72)  # type: ignore[no-untyped-call]
        self._pixels: Pixels = np.asarray(renderer.buffer_rgba())
        self._pen = Pen(renderer, page.scale, 0, height, page.font)
        self._background = np.frombuffer(bytes.fromhex(page.theme.background[1:] + "ff"), np.uint32)
        self._kept: list[tuple[list[Mark], Pixels]] = []

    def paint(self, drawing: Drawing) -> Pixels:
        layers = [drawing.static, drawing.cached]
        unchanged = 0
        while unchanged < len(self._kept) and self._kept[unchanged][0] == layers[unchanged]:
            unchanged += 1
        del self._kept[unchanged:]
        if self._kept:
            self._pixels[...] = self._kept[-1][1]
        else:
            self._pixels.view(np.uint32)[...] = self._background
        for layer in layers[unchanged:]:
            self._kept.append((list(layer), self._draw(layer)))
        return self._draw(drawing.dynamic)

    def _draw(self, marks: list[Mark]) -> Pixels:
        with np.errstate(all="ignore"):
            for mark in marks:
                paint(mark, self._pen)
        return self._pixels.copy()


def frame_stream(scene: Scene, *, loop: bool, merge: bool) -> FrameStream:
    """With `merge`, frames that look the same become one that stays up longer."""
    canvas = Canvas(scene.page)
    stretches = [list(frames) for _, frames in groupby(range(scene.length), scene.key)]

    def frames() -> Iterator[Frame]:
        for stretch in stretches:
            pixels = canvas.paint(scene.drawing(stretch[0]))
            for ticks in [len(stretch)] if merge else repeat(1, len(stretch)):
                yield Frame(pixels, ticks)

    def samples() -> Iterator[Pixels]:
        for frame in np.unique(np.linspace(0, scene.length - 1, _SAMPLES).astype(int)):
            yield canvas.paint(scene.drawing(frame))

    length = len(stretches) if merge else scene.length
    colours = (*scene.page.theme.flat_colours, *scene.colours)
    return FrameStream(scene.page.pixels, scene.fps, loop, length, frames, samples, colours)
