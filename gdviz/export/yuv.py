"""Frames as YUV 4:2:0, converting only the blocks of 2x2 pixels that changed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Indices, Pixels, chunks
from gdviz.export.frames import Frame

_LUMA = np.array([0.2126, 0.7152, 0.0722, 0], np.float32)
"""BT.709's weights for red, green, blue and alpha."""
_BLUE, _RED = np.eye(4, dtype=np.float32)[[2, 0]]
_TO_Y = np.kron(np.eye(4, dtype=np.float32), 219 / 255 * _LUMA).T
_TO_UV = np.tile([(_BLUE - _LUMA) / (1 - _LUMA[2]), (_RED - _LUMA) / (1 - _LUMA[0])], 4).T
_FROM_BLOCK = np.hstack([_TO_Y, 112 / 255 / 4 * _TO_UV])
"""From a block's 16 bytes to its four Ys and its mean U and V, in video's limited range."""
_OFFSETS = np.array([16, 16, 16, 16, 128, 128], np.float32) + 0.5
"""The half makes a cast round to the nearest."""
_POSITIONS, _BLOCKS = 65_536, 2048
"""At a time, which bounds the memory of a frame that changes everywhere. For more blocks, OpenBLAS
would also start threads, which take the second core from ffmpeg."""


class Blocks(NamedTuple):
    numbers: Indices
    """Counted along the rows of blocks."""
    values: Pixels
    """A row of four Ys, a U and a V for each."""

    def in_chunks(self) -> Iterator[tuple[Indices, Pixels]]:
        return zip(chunks(self.numbers, _BLOCKS), chunks(self.values, _BLOCKS), strict=True)


class YuvScreen:
    """Follows a stream frame by frame. An odd width or height gains a copy of its last pixels."""

    def __init__(self, width: int, height: int) -> None:
        self._padding = (0, height % 2), (0, width % 2), (0, 0)
        self.size = width, height = width + width % 2, height + height % 2
        self._columns, area = width // 2, width * height
        self.planes = np.empty((height * 3 // 2, width), np.uint8)
        """Y, U and V, one below another."""
        flat = self.planes.reshape(-1)
        self._y_pairs, self._uv = flat[:area].view(np.uint16), flat[area:].reshape(2, -1)

    def changes(self, frame: Frame) -> Blocks:
        """They are the caller's to keep, and to show later on another thread."""
        pixels, has_changed = frame.pixels, np.zeros(self._uv.shape[1], bool)
        for positions in chunks(frame.changed, _POSITIONS):
            rows = positions // pixels.shape[1]
            columns = positions - rows * pixels.shape[1]
            has_changed[(rows >> 1) * self._columns + (columns >> 1)] = True
        numbers = np.flatnonzero(has_changed)
        blocks = Blocks(numbers, np.empty((len(numbers), 6), np.uint8))
        if not numbers.size:
            return blocks
        if pixels.shape[1::-1] != self.size:
            pixels = np.pad(pixels, self._padding, "edge")
        pairs = pixels.reshape(-1).view(np.uint64)
        for some, values in blocks.in_chunks():
            taken = pairs.take(self._pairs_of(some)).view(np.uint8)
            values[:] = taken.astype(np.float32) @ _FROM_BLOCK + _OFFSETS
        return blocks

    def show(self, blocks: Blocks) -> None:
        for numbers, values in blocks.in_chunks():
            self._y_pairs[self._pairs_of(numbers)] = values.view(np.uint16)[:, :2]
            self._uv[0][numbers], self._uv[1][numbers] = values[:, 4], values[:, 5]

    def _pairs_of(self, blocks: Indices) -> Indices:
        """The upper and the lower pair of pixels of each."""
        pairs = np.empty((len(blocks), 2), np.intp)
        pairs[:, 0] = upper = blocks + blocks // self._columns * self._columns
        pairs[:, 1] = upper + self._columns
        return pairs
