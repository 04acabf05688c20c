"""What a viewer sees as palette indices, and which of them each new frame changes."""

from typing import NamedTuple

import numpy as np

from gdviz.arrays import Indices, Pixels
from gdviz.export.frames import Frame
from gdviz.export.palette import (
    MOST_COLOURS,
    Histogram,
    Palette,
    packed,
    squared_error_at,
)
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
_SLACK_DECIBELS = 2.5
_SHORT_GAP = 6
"""Pixels. To write these again takes fewer bytes than to skip them."""
_NONE = np.empty(0, np.intp)
_BATCH = 65_536
"""Pixels. A frame that changes everywhere then needs no more memory than any other."""


class Patch(NamedTuple):
    left: int
    top: int
    indices: Pixels


class Screen:
    """Follows a stream frame by frame.

    The palette comes from the stream's samples and grows if a frame has colours that they lack, so
    it is final only after the last frame.
    """

    def __init__(self, job: Job) -> None:
        self._fidelity = _BY_COMPRESSION_LEVEL[job.compression_level]
        self.palette = Palette(job.stream.flat_colours, self._fidelity.room)
        self.palette.extend(job.histogram(), self._fidelity.decibels)
        self._width, height = job.stream.size
        area = self._width * height
        self._colours = np.zeros((height, self._width), np.uint32)
        self._indices = np.full(area, UNCHANGED, np.uint8)
        self._errors = np.zeros(area, np.uint16)
        self._error = 0
        self._tolerated = area * squared_error_at(self._fidelity.decibels - _SLACK_DECIBELS)
        self._unwritten: list[Indices] = []

    def show(self, frame: Frame) -> None:
        colours, found = packed(frame.pixels), [_NONE]
        for region in frame.changed:
            differs = colours[region] != self._colours[region]
            self._colours[region] = colours[region]
            within, (top, left) = np.flatnonzero(differs), (each.start for each in region)
            skipped = within // differs.shape[1] * (self._width - differs.shape[1])
            found.append(within + skipped + (top * self._width + left))
        self._repaint(np.concatenate(found))
        if self._error > self._tolerated and not self.palette.is_full:
            self.palette.extend(Histogram.of([frame.pixels]), self._fidelity.decibels)
            self._repaint(np.flatnonzero(self._errors))

    def patch(self, align: int = 1) -> Patch:
        """The least rectangle round what changed since the last, at a multiple of `align`."""
        changed, self._unwritten = np.concatenate([_NONE, *self._unwritten]), []
        if not changed.size:
            return Patch(0, 0, np.full((1, 1), UNCHANGED, np.uint8))
        changed = np.concatenate([changed, _in_short_gaps(changed)])
        down = changed // self._width
        across = changed - down * self._width
        left, top = int(across.min()) // align * align, int(down.min()) // align * align
        indices = np.zeros((down.max() + 1 - top, across.max() + 1 - left), np.uint8)
        places = (down - top) * indices.shape[1] + (across - left)
        indices.reshape(-1)[places] = self._indices.take(changed)
        return Patch(left, top, indices)

    def _repaint(self, positions: Indices) -> None:
        for start in range(0, len(positions), _BATCH):
            batch = positions[start : start + _BATCH]
            entries, errors = self.palette.nearest(self._colours.take(batch))
            self._error += int(errors.sum()) - int(self._errors.take(batch).sum())
            self._unwritten.append(batch[self._indices.take(batch) != entries + 1])
            self._indices[batch], self._errors[batch] = entries + 1, errors


def _in_short_gaps(positions: Indices) -> Indices:
    """Those between two that are near each other in a row."""
    gaps = positions[1:] - positions[:-1]
    short = np.flatnonzero((gaps > 1) & (gaps <= _SHORT_GAP))
    onward = np.arange(1, _SHORT_GAP)
    return np.asarray((positions[short, None] + onward)[onward < gaps[short, None]])
