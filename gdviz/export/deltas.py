"""Frames as only their new pixels, which are few enough to send to another process or to keep."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gdviz import parallel
from gdviz.arrays import Packed, Positions, packed
from gdviz.export.frames import Frame, FrameStream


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
        with parallel.ahead(lambda: map(Delta.of, stream.frames_at(numbers))) as deltas:
            yield from replayed(deltas, stream.size)

    return stream._replace(frames_at=frames_at)
