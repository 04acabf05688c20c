"""Array types and helpers shared by every part."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdviz.errors import GdvizError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Packed = NDArray[np.uint32]
"""Colours as one number each: the four bytes of opaque RGBA."""
Region = tuple[slice, slice]
"""Rows and columns of pixels."""
Positions = NDArray[np.int32]
"""Of pixels, counted along the rows from the top left."""
_Element = TypeVar("_Element", bound=np.generic)
_REAL = Real, Decimal
_TO_PLAIN = ("numpy", "to_numpy", "tolist", "__array__", "item")


def packed(pixels: Pixels) -> Packed:
    return pixels.view(np.uint32)[..., 0]


def chunks(array: NDArray[_Element], size: int) -> Iterator[NDArray[_Element]]:
    """Views of at most `size` rows."""
    return (array[start : start + size] for start in range(0, len(array), size))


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


def as_floats(value: Any, what: str) -> Floats:
    """A copy of a number, a list, an array or a tensor, on any device and of any precision."""
    plain = value
    if hasattr(plain, "detach"):
        # NumPy has no bfloat16, and some devices have no doubles.
        for method in ("detach", "cpu", "double"):
            plain = getattr(plain, method)() if hasattr(plain, method) else plain
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(plain, np.ndarray | np.generic):
            method = next((name for name in _TO_PLAIN if hasattr(plain, name)), "")
            plain = getattr(plain, method)() if method else plain
        if isinstance(plain, list | tuple) and any(hasattr(e, "detach") for e in plain[:1]):
            return np.array([as_floats(each, what) for each in plain])
        array = np.asarray(plain)
        # NumPy would read text, None and half of a complex number.
        is_real = array.dtype.kind in "biufV" or all(isinstance(e, _REAL) for e in array.flat)
        if is_real:
            return array.astype(np.float64)
    raise GdvizError(f"{what} must be a number, an array or a tensor, not {value!r:.40}.")


def as_number(value: Any, what: str) -> float:
    if isinstance(value, float):
        return float(value)
    if (array := as_floats(value, what)).size != 1:
        raise GdvizError(f"{what} must be one number, not {array.size:,} numbers.")
    return float(array.item())
