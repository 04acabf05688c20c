"""Delays for formats that count time in whole units and cannot show a very short frame."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise


def delays(
    ticks: Sequence[int], units_per_tick: float, shortest: int, longest: int
) -> list[list[int]]:
    """For each frame: one, several if it does not fit the format's field, or none if it is skipped.

    Delays are differences of the rounded running time, so rounding never accumulates. A frame too
    short to show gives its time to the next, but the first and the last are kept.
    """
    *starts, end = (
        math.floor(each * units_per_tick + 0.5) for each in accumulate(ticks, initial=0)
    )
    shown: list[tuple[int, int]] = []  # Frames and their starts.
    for frame, start in enumerate(starts):
        if shown and start < shown[-1][1] + shortest:
            start = shortest if len(shown) == 1 else shown.pop()[1]
        shown.append((frame, start))
    end = max(end, shortest)
    last, start = shown.pop()
    start = min(start, end - shortest)
    if shown and start - shown[-1][1] < shortest:
        start = shown.pop()[1]
    found: list[list[int]] = [[] for _ in ticks]
    for (frame, began), (_, ended) in pairwise([*shown, (last, start), (last, end)]):
        parts = math.ceil((ended - began) / longest)
        found[frame] = [(ended - began + part) // parts for part in range(parts)]
    return found
