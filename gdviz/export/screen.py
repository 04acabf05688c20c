"""What a viewer sees as palette indices, and which of them each new frame changes."""

from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Indices, Pixels
from gdviz.export.palette import (
    MOST_COLOURS,
    Histogram,
    Palette,
    channels,
    packed,
    squared_error_at,
)
from gdviz.export.writer import Job

UNCHANGED = MOST_COLOURS
"""The index that a patch uses for a pixel that stays as it was."""


@dataclass(frozen=True)
class Fidelity:
    decibels: float
    """The peak signal-to-noise ratio that the palette is chosen for."""
    room: int = MOST_COLOURS
    """The most colours that it may have besides the stream's flat ones."""


_BY_COMPRESSION_LEVEL = (
    Fidelity(47),
    Fidelity(44, 96),
    Fidelity(42, 48),
    Fidelity(39, 28),
    Fidelity(36, 16),
)
_SLACK_DECIBELS = 2.5


@dataclass(frozen=True)
class Patch:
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
        self.indices = np.full(area, UNCHANGED, np.uint8)
        self._colours = np.zeros(area, np.uint32)
        self._errors = np.zeros(area, np.uint16)
        self._error = 0
        self._tolerated = area * squared_error_at(self._fidelity.decibels - _SLACK_DECIBELS)

    def show(self, pixels: Pixels) -> Indices:
        """Move on to `pixels`; return the positions, in reading order, whose index changed."""
        before, self._colours = self._colours, packed(pixels)
        changed = self._repaint(np.flatnonzero(self._colours != before))
        if self._error > self._tolerated and not self.palette.is_full:
            self.palette.extend(Histogram.of([pixels]), self._fidelity.decibels)
            changed = np.union1d(changed, self._repaint(np.flatnonzero(self._errors)))
        return changed

    def patch(self, changed: Indices, align: int = 1) -> Patch:
        """The smallest rectangle round `changed` whose corner is a multiple of `align`."""
        if not changed.size:
            return Patch(0, 0, np.full((1, 1), UNCHANGED, np.uint8))
        canvas = np.full_like(self.indices, UNCHANGED)
        canvas[changed] = self.indices[changed]
        top = int(changed[0]) // self._width // align * align
        rows = canvas.reshape(-1, self._width)[top : changed[-1] // self._width + 1]
        columns = np.flatnonzero(rows.min(axis=0) != UNCHANGED)
        left = int(columns[0]) // align * align
        return Patch(left, top, np.ascontiguousarray(rows[:, left : columns[-1] + 1]))

    def _repaint(self, positions: Indices) -> Indices:
        # In batches, so that a frame that changes everywhere needs no more memory than any other.
        batches = np.array_split(positions, positions.size // 65_536 + 1)
        return np.concatenate([self._repaint_batch(batch) for batch in batches])

    def _repaint_batch(self, positions: Indices) -> Indices:
        colours = self._colours[positions]
        indices = self.palette.nearest(colours)
        difference = channels(colours) - self.palette.colours.take(indices, axis=0)
        errors = np.minimum(np.einsum("ij,ij->i", difference, difference), 65_535)
        self._error += int(errors.sum()) - int(self._errors[positions].sum())
        self._errors[positions] = errors
        changed: Indices = positions[indices != self.indices[positions]]
        self.indices[positions] = indices
        return changed
