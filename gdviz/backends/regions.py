"""Rectangles of whole pixels: a row of left, top, right and bottom each."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from gdviz.arrays import Indices, Mask, Pixels, Positions, Region, packed
from gdviz.scene.geometry import Box
from gdviz.scene.page import Page

_MARGINS = -1, -1, 2, 2
"""For a mark that is moved onto whole pixels, and for rounding down."""
_ACROSS, _DOWN = 0, 1
_BAND = 65_536
"""Pixels. So many are still in the processor's cache when they have been compared."""


def in_pixels(boxes: Sequence[Box], page: Page) -> Indices:
    edges = page.scale * np.fromiter(chain.from_iterable(boxes), float).reshape(-1, 4) + _MARGINS
    # Unlike clip, these turn NaN into a number.
    return np.asarray(np.fmin(np.fmax(edges, 0), 2 * page.pixels), np.intp)


def merged(regions: Indices) -> list[list[int]]:
    """A few that cover them all and do not overlap: in bands down the page, then across each."""
    real = [each for each in regions.tolist() if each[0] < each[2] and each[1] < each[3]]
    groups = (group for band in _groups(real, _DOWN) for group in _groups(band, _ACROSS))
    sides = (zip(*group, strict=True) for group in groups)
    return [[min(left), min(top), max(right), max(bottom)] for left, top, right, bottom in sides]


def touching(regions: Indices, others: Sequence[Sequence[int]]) -> Mask:
    """Whether each overlaps any of the others."""
    (left, top, right, bottom), other = regions.T[..., None], np.array(others).T
    overlaps = (left < other[2]) & (other[0] < right) & (top < other[3]) & (other[1] < bottom)
    return np.asarray(overlaps.any(axis=1))


def copy_changes(source: Pixels, target: Pixels, regions: Sequence[Region]) -> Positions:
    """Copy the regions, and return the pixels that this changed."""
    new, old, found = packed(source), packed(target), [np.empty(0, np.int32)]
    stride = new.shape[1]
    for rows, columns in regions:
        width = columns.stop - columns.start
        for top in range(rows.start, rows.stop, height := _BAND // width):
            band = slice(top, min(top + height, rows.stop)), columns
            within = (new[band] != old[band]).ravel().nonzero()[0].astype(np.int32)
            old[band] = new[band]
            corner = top * stride + columns.start
            found.append(within + within // width * (stride - width) + corner)
    return np.concatenate(found)


def _groups(regions: list[list[int]], axis: int) -> Iterator[list[list[int]]]:
    """Those with no gap between them along the axis."""
    group: list[list[int]] = []
    end = 0
    for region in sorted(regions, key=lambda each: each[axis]):
        if group and region[axis] >= end:
            yield group
            group = []
        group.append(region)
        end = max(end, region[axis + 2])
    if group:
        yield group
