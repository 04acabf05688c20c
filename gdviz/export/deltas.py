"""Frames as only their new pixels, which are few enough to send to another process or to keep."""

import pickle
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gdviz import parallel
from gdviz.arrays import Packed, Positions, packed
from gdviz.export.frames import Frame, FrameStream

_WORTH_A_PROCESS = 200
"""Frames. Fewer, such as an estimate's, are drawn here, where their layouts serve again."""
_MOST_SPOOLED = 150_000_000
"""Bytes. Frames that take more are drawn again."""


class Delta(NamedTuple):
    positions: Positions
    colours: Packed

    @classmethod
    def of(cls, frame: Frame) -> "Delta":
        return cls(frame.changed, packed(frame.pixels).take(frame.changed))


def replayed(deltas: Iterable[Delta], size: tuple[int, int]) -> Iterator[Frame]:
    pixels = np.empty((*size[::-1], 4), np.uint8)
    flat = packed(pixels).reshape(-1)
    for positions, colours in deltas:
        flat[positions] = colours
        yield Frame(pixels, positions)


def drawn_ahead(stream: FrameStream) -> FrameStream:
    """The same frames, drawn on another core while this one encodes them."""

    def frames_at(numbers: Sequence[int]) -> Iterator[Frame]:
        if len(numbers) < _WORTH_A_PROCESS:
            yield from stream.frames_at(numbers)
            return
        with parallel.ahead(lambda: map(Delta.of, stream.frames_at(numbers))) as deltas:
            yield from replayed(deltas, stream.size)

    return stream._replace(frames_at=frames_at)


class Spool:
    """Keeps a stream's frames in a file as they are drawn, so that another pass draws nothing."""

    def __init__(self, stream: FrameStream, path: Path) -> None:
        self._drawn, self._path, self._is_complete = stream, path, False
        self.stream = stream._replace(frames_at=self._frames_at)

    def _frames_at(self, numbers: Sequence[int]) -> Iterator[Frame]:
        if numbers != range(len(self._drawn.ticks)):
            return self._drawn.frames_at(numbers)
        return replayed(self._read(), self._drawn.size) if self._is_complete else self._write()

    def _write(self) -> Iterator[Frame]:
        room = min(_MOST_SPOOLED, shutil.disk_usage(self._path.parent).free // 2)
        with self._path.open("wb") as file:
            for frame in self._drawn.frames():
                if file.tell() < room:
                    pickle.dump(Delta.of(frame), file, pickle.HIGHEST_PROTOCOL)
                yield frame
            self._is_complete = file.tell() < room

    def _read(self) -> Iterator[Delta]:
        with self._path.open("rb") as file:
            for _ in self._drawn.ticks:
                yield pickle.load(file)
