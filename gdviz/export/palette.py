"""Choosing a few colours to stand for a stream's many, and finding the nearest of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gdviz.arrays import Floats, Indices, Packed, Pixels, packed

Channels = NDArray[np.int32]
"""Colours as rows of red, green and blue."""

MOST_COLOURS = 255
"""One index of a byte is left to mean "as in the frame before"."""
_CANDIDATES = 6000
_FILL_FRACTION = 1 / 1500
_CACHE_BITS = 17
_CACHED = np.dtype([("colour", np.uint32), ("error", np.uint16), ("entry", np.uint8)], align=True)


def channels(colours: Packed) -> Channels:
    return colours.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int32)


def squared_error_at(decibels: float) -> float:
    """The mean squared distance between colours at this peak signal-to-noise ratio."""
    return float(3 * 255**2 / 10 ** (decibels / 10))


@dataclass(frozen=True)
class Histogram:
    """Distinct colours, and the fraction of all pixels that each one has."""

    colours: Channels
    fractions: Floats

    @classmethod
    def of(cls, pictures: Iterable[Pixels]) -> Self:
        colours, counts = np.empty(0, np.uint32), np.empty(0)
        for picture in pictures:
            # Sorting runs in place of pixels is ten times quicker on flat artwork.
            flat = packed(picture).ravel()
            ends = np.append(np.flatnonzero(flat[1:] != flat[:-1]), flat.size - 1)
            colours, which = np.unique(np.append(colours, flat[ends]), return_inverse=True)
            lengths = np.append(counts, np.diff(ends, prepend=-1))
            counts = np.bincount(which, lengths).astype(float)
        commonest = np.argsort(-counts, kind="stable")[:_CANDIDATES]
        return cls(channels(colours[commonest]), counts[commonest] / max(counts.sum(), 1))


class Palette:
    """Colours that keep their indices as more are added."""

    def __init__(self, exact: Sequence[str], room: int = MOST_COLOURS) -> None:
        distinct = dict.fromkeys(bytes.fromhex(colour[1:]) for colour in exact)
        self.colours: Channels = np.array([list(each) for each in distinct], np.int32)
        self.colours = self.colours[:MOST_COLOURS]
        self._room = min(MOST_COLOURS, len(self.colours) + room)
        self._forget()

    @property
    def is_full(self) -> bool:
        return len(self.colours) >= self._room

    def to_bytes(self) -> bytes:
        return self.colours.astype(np.uint8).tobytes()

    def extend(self, histogram: Histogram, decibels: float) -> None:
        """Add as few colours as bring the histogram to `decibels`, or as many as fit."""
        fixed = len(self.colours)
        self.colours = _seeded(self.colours, histogram, squared_error_at(decibels), self._room)
        self.colours = _centred(self.colours, histogram, fixed)
        self._forget()

    def nearest(self, colours: Packed) -> tuple[Pixels, NDArray[np.uint16]]:
        """Exactly the nearest entry to each, and its squared distance. Pillow's is approximate."""
        slots = _slots(colours)
        known = self._cache.take(slots)
        missed = np.flatnonzero(known["colour"] != colours)
        if missed.size:
            new, which = np.unique(colours[missed], return_inverse=True)
            found = np.empty(len(new), _CACHED)
            found["colour"], found["entry"] = new, _nearest(wanted := channels(new), self.colours)
            errors = _distances(wanted, self.colours.take(found["entry"], axis=0))
            found["error"] = np.minimum(errors, np.iinfo(np.uint16).max)
            known.put(missed, found.take(which))
            self._cache.put(_slots(new), found)
        return known["entry"], known["error"]

    def _forget(self) -> None:
        # Zero is not opaque, so it matches no colour.
        self._cache = np.zeros(1 << _CACHE_BITS, _CACHED)


def _slots(colours: Packed) -> Packed:
    """A multiplicative hash: a table with a place for every colour would take 16 MB."""
    return (colours * np.uint32(0x9E3779B1)) >> np.uint32(32 - _CACHE_BITS)


def _distances(colours: Channels, others: Channels) -> Channels:
    """Squared, row by row."""
    difference = colours - others
    return np.asarray(np.einsum("ij,ij->i", difference, difference))


def _nearest(colours: Channels, palette: Channels) -> Indices:
    # |c - p|² is |p|² - 2c·p plus a constant, and float32 holds these whole numbers exactly.
    entries = palette.astype(np.float32)
    lengths = (entries**2).sum(axis=1)
    batches = np.array_split(colours.astype(np.float32), len(colours) // 512 + 1)
    return np.concatenate([(lengths - batch @ (2 * entries.T)).argmin(axis=1) for batch in batches])


def _seeded(palette: Channels, histogram: Histogram, tolerated: float, room: int) -> Channels:
    """Add the worst-served colour again and again: fills first, then antialiased edges."""
    chosen = list(palette)
    errors = _distances(histogram.colours, palette[_nearest(histogram.colours, palette)])
    fills = histogram.fractions >= _FILL_FRACTION
    # The root gives a voice to rare colours, such as a small marker's, that an average ignores.
    weights = np.sqrt(histogram.fractions)
    while len(chosen) < room:
        if (errors * histogram.fractions).sum() > tolerated:
            worst = (errors * weights).argmax()
        elif errors[fills].any():
            worst = np.where(fills, errors, 0).argmax()
        else:
            break
        chosen.append(histogram.colours[worst])
        errors = np.minimum(errors, _distances(histogram.colours, histogram.colours[worst]))
    return np.array(chosen)


def _centred(palette: Channels, histogram: Histogram, fixed: int) -> Channels:
    """A few rounds of k-means, moving neither the first `fixed` entries nor the fills."""
    palette = palette.copy()
    fills = histogram.colours[histogram.fractions >= _FILL_FRACTION]
    free = ~(palette[:, None] == fills).all(axis=2).any(axis=1)
    free[:fixed] = False
    for _ in range(4):
        owner = _nearest(histogram.colours, palette)
        mass = np.bincount(owner, histogram.fractions, len(palette))
        moved = free & (mass > 0)
        for channel in range(3):
            total = np.bincount(
                owner, histogram.fractions * histogram.colours[:, channel], len(palette)
            )
            palette[moved, channel] = np.rint(total[moved] / mass[moved])
    return palette
