"""Array types and helpers shared by every part."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]


def read_only(values: ArrayLike) -> Floats:
    """A private copy that nobody can change."""
    array = np.array(values, dtype=np.float64, order="C")
    array.flags.writeable = False
    return array


@lru_cache(maxsize=8)
def sample_rows(count: int, most: int) -> Indices:
    """The same random rows every time, in order."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.RandomState(0).choice(count, most, replace=False))


def ranges_to_end(values: Floats) -> Floats:
    """For each row, the range of the values from there on."""
    backwards = values[::-1]
    ranges: Floats = np.maximum.accumulate(backwards) - np.minimum.accumulate(backwards)
    return ranges[::-1]
