"""What a viewer sees as palette indices, and which of them each new frame changes."""

from typing import NamedTuple

import numpy as np

from gdviz.arrays import Indices, Pixels, Positions, chunks, packed
from gdviz.export.frames import Frame
from gdviz.export.palette import MOST_COLOURS, Histogram, Palette, squared_error_at
from gdviz.export.writer import Job

UNCHANGED = 0
"""The index that a patch uses for a pixel that stays as it was. The palette's begin at 1."""


class Fidelity(NamedTuple):
    decibels: float
    """The peak signal-to-noise ratio that the palette is chosen for."""
    room: int = MOST_COLOURS
    """The most colours that it may have besides the stream's flat ones."""


_BY_COMPRESSION_LEVEL = (
    Fidelity(45),
    Fidelity(43.5, 96),
    Fidelity(42, 64),
    Fidelity(40.5, 40),
    Fidelity(39, 28),
)
RELATIVE_SIZES = (1, 0.97, 0.95, 0.93, 0.91)
"""Of the files that those give."""
_SLACK_DECIBELS = 2.5
_SHORT_GAP = 6
"""Pixels. To write these again takes fewer bytes than to skip them."""
_CHUNK = 65_536
"""Pixels. A frame that changes everywhere then needs no more memory than any other."""


class Patch(NamedTuple):
    left: int
    top: int
    indices: Pixels


class Screen:
    """Follows a stream frame by frame.

    The palette comes from the stream's histogram and grows if a frame has colours that it lacks, so
    it is final only after the last frame.
    """

    def __init__(self, job: Job) -> None:
        self._fidelity = _BY_COMPRESSION_LEVEL[job.compression_level]
        self.palette = Palette(job.stream.flat_colours, self._fidelity.room)
        self.palette.extend(job.stream.histogram(), self._fidelity.decibels)
        self._width, height = job.stream.size
        area = self._width * height
        self._indices = np.full(area, UNCHANGED, np.uint8)
        self._errors = np.zeros(area, np.uint16)
        self._error = 0
        self._tolerated = area * squared_error_at(self._fidelity.decibels - _SLACK_DECIBELS)
        self._unwritten = np.full((height, self._width), UNCHANGED, np.uint8)
        self._unwritten_rows: list[int] = []
        """The first and the last of each chunk."""

    def show(self, frame: Frame) -> None:
        self._repaint(frame.pixels, frame.changed)
        if self._error > self._tolerated and not self.palette.is_full:
            self.palette.extend(Histogram.of([frame.pixels]), self._fidelity.decibels)
            self._repaint(frame.pixels, np.flatnonzero(self._errors))

    def patch(self, align: int = 1) -> Patch:
        """The least rectangle round what changed since the last, at a multiple of `align`."""
        if not self._unwritten_rows:
            return Patch(0, 0, np.full((1, 1), UNCHANGED, np.uint8))
        top = min(self._unwritten_rows) // align * align
        band = self._unwritten[top : max(self._unwritten_rows) + 1]
        columns = np.flatnonzero(band.max(axis=0))
        left = int(columns[0]) // align * align
        indices = band[:, left : columns[-1] + 1].copy()
        band.fill(UNCHANGED)
        self._unwritten_rows = []
        return Patch(left, top, indices)

    def _repaint(self, pixels: Pixels, positions: Positions | Indices) -> None:
        for chunk in chunks(positions, _CHUNK):
            self._put(pixels, chunk.astype(np.intp))

    def _put(self, pixels: Pixels, positions: Indices) -> None:
        entries, errors = self.palette.nearest(packed(pixels).take(positions))
        self._error += int(errors.sum()) - int(self._errors.take(positions).sum())
        changed = positions[self._indices.take(positions) != entries + 1]
        self._indices[positions], self._errors[positions] = entries + 1, errors
        written = np.concatenate([changed, _in_short_gaps(changed)])
        self._unwritten.reshape(-1)[written] = self._indices.take(written)
        if changed.size:
            self._unwritten_rows += [int(e) // self._width for e in (changed.min(), changed.max())]


def _in_short_gaps(positions: Indices) -> Indices:
    """Those between two that are near each other in a row."""
    gaps = positions[1:] - positions[:-1]
    short = np.flatnonzero((gaps > 1) & (gaps <= _SHORT_GAP))
    onward = np.arange(1, _SHORT_GAP)
    return np.asarray((positions[short, None] + onward)[onward < gaps[short, None]])
