"""Delays for formats that count time in whole units and cannot show a very short frame."""

import math
from collections.abc import Iterator

from gdviz.arrays import Pixels
from gdviz.export.frames import Frame

Timed = tuple[Pixels, int]


class Pacer:
    """Turns frames into (pixels, delay), two frames late.

    Delays are differences of the rounded running time, so rounding never accumulates. A frame too
    short to show gives its time to the next, but the first and the last are kept.
    """

    def __init__(self, units_per_tick: float, shortest: int, longest: int) -> None:
        self._units_per_tick = units_per_tick
        self._shortest = shortest
        self._longest = longest
        self._ticks = 0
        self._held: list[tuple[Pixels, int]] = []  # Pictures and their start times.

    def add(self, frame: Frame) -> list[Timed]:
        start = self._now()
        self._ticks += frame.ticks
        if self._held and start < self._held[-1][1] + self._shortest:
            start = self._shortest if len(self._held) == 1 else self._held.pop()[1]
        self._held.append((frame.pixels, start))
        if len(self._held) <= 2:
            return []
        pixels, began = self._held.pop(0)
        return list(self._split(pixels, self._held[0][1] - began))

    def finish(self) -> list[Timed]:
        end = max(self._now(), self._shortest)
        last, start = self._held.pop()
        start = min(start, end - self._shortest)
        if not self._held:
            return list(self._split(last, end))
        before, began = self._held.pop()
        if start - began < self._shortest:
            return list(self._split(last, end - began))
        return [*self._split(before, start - began), *self._split(last, end - start)]

    def _now(self) -> int:
        return math.floor(self._ticks * self._units_per_tick + 0.5)

    def _split(self, pixels: Pixels, delay: int) -> Iterator[Timed]:
        """Repeat a picture whose delay does not fit the format's field."""
        parts = math.ceil(delay / self._longest)
        for part in range(parts):
            yield pixels, (delay + part) // parts
