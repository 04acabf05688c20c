"""Many rows reduced to a few, with the same sums of squared residuals."""

from contextlib import suppress

import numpy as np

from gdviz.arrays import Floats, chunks

_CELLS_IN_CACHE = 100_000
_WELL_CONDITIONED = 3e6
"""The normal equations square it, which leaves a Newton step three digits: enough to go on from."""


def triangle(rows: Floats) -> Floats:
    """R of a QR factorisation. That of several blocks' triangles is that of them all."""
    size = max(_CELLS_IN_CACHE // rows.shape[1], 10 * rows.shape[1])
    if len(rows) > size:
        return triangle(np.vstack([triangle(each) for each in chunks(rows, size)]))
    return np.asarray(np.linalg.qr(rows, mode="r"))


def lengths_of(columns: Floats) -> Floats:
    """With 1 in place of 0, so that they can be divided by."""
    lengths = np.linalg.norm(columns, axis=0)
    return np.where(lengths == 0, 1.0, lengths)


def roughly_reduced(columns: Floats, target: Floats) -> tuple[Floats, Floats]:
    """By the normal equations, which are six times as quick as QR, wherever they will do."""
    with suppress(np.linalg.LinAlgError):
        lower = np.asarray(np.linalg.cholesky(columns.T @ columns), float)
        if np.linalg.cond(lower.T / lengths_of(lower.T)) <= _WELL_CONDITIONED:
            return lower.T, np.asarray(np.linalg.solve(lower, target @ columns), float)
    upper = triangle(np.column_stack([columns, target]))[: columns.shape[1]]
    return upper[:, :-1], upper[:, -1]


def reduced(design: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """A few rows of the design and of y, and the features' means.

    The rows are the triangle of the centred columns, and one row of means.
    """
    # NumPy reduces a column several times as fast when its numbers are side by side.
    columns = np.empty(design.shape, order="F")
    columns[:, :-1], columns[:, -1] = design[:, :-1], y
    means = np.where(np.ptp(columns, axis=0) == 0, columns[0], columns.mean(axis=0))
    columns -= means
    upper, root = triangle(columns), np.sqrt(len(y))
    rows = np.vstack([upper, root * means])
    ones = np.append(np.zeros(len(upper)), root)
    return np.column_stack([rows[:, :-1], ones]), rows[:, -1], np.append(means[:-1], 0)
