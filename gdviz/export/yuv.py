"""Frames as YUV 4:2:0, converting only the blocks of 2x2 pixels that changed."""

import numpy as np

from gdviz.arrays import Indices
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
_BATCH = 2048
"""Blocks. It bounds the memory of a frame that changes everywhere. For more, OpenBLAS would also
start threads, which take the second core from ffmpeg."""


class YuvScreen:
    """Follows a stream frame by frame. An odd width or height gains a copy of its last pixels."""

    def __init__(self, width: int, height: int) -> None:
        self._padding = (0, height % 2), (0, width % 2), (0, 0)
        self.size = width, height = width + width % 2, height + height % 2
        self._columns, area = width // 2, width * height
        self._pairs = np.zeros((height, self._columns), np.uint64)
        self.planes = np.empty((height * 3 // 2, width), np.uint8)
        """Y, U and V, one below another."""
        flat = self.planes.reshape(-1)
        self._y_pairs, self._uv = flat[:area].view(np.uint16), flat[area:].reshape(2, -1)

    def show(self, frame: Frame) -> None:
        pixels = frame.pixels
        if pixels.shape[1::-1] != self.size:
            pixels = np.pad(pixels, self._padding, "edge")
        pairs, found = pixels.reshape(len(pixels), -1).view(np.uint64), []
        for rows, columns in frame.changed:
            top, left = rows.start // 2, columns.start // 2
            region = np.s_[2 * top : rows.stop + rows.stop % 2, left : (columns.stop + 1) // 2]
            differs = pairs[region] != self._pairs[region]
            self._pairs[region] = pairs[region]
            down, across = divmod(np.flatnonzero(differs[::2] | differs[1::2]), differs.shape[1])
            found.append((down + top) * self._columns + (across + left))
        blocks = np.concatenate(found)
        for start in range(0, len(blocks), _BATCH):
            self._convert(blocks[start : start + _BATCH])

    def _convert(self, blocks: Indices) -> None:
        upper = blocks + blocks // self._columns * self._columns
        places = np.column_stack([upper, upper + self._columns])
        converted = self._pairs.take(places).view(np.uint8).astype(np.float32) @ _FROM_BLOCK
        converted = (converted + _OFFSETS).astype(np.uint8)
        self._y_pairs[places] = converted.view(np.uint16)[:, :2]
        self._uv[0, blocks], self._uv[1, blocks] = converted[:, 4], converted[:, 5]
