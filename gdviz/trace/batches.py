"""Which rows each iteration uses. A trace stores only the seed, so this is part of its format."""

from functools import lru_cache

import numpy as np

from gdviz.arrays import Indices


def batch_rows(count: int, size: int, seed: int, iteration: int) -> Indices:
    """Each epoch is a fresh shuffle, cut into batches; its last may be short."""
    epoch, position = divmod(iteration, -(-count // size))
    return _shuffle(count, seed, epoch)[position * size : (position + 1) * size]


@lru_cache(maxsize=2)
def _shuffle(count: int, seed: int, epoch: int) -> Indices:
    # NumPy promises that RandomState's streams never change; it does not for Generator's.
    return np.random.RandomState([seed, epoch]).permutation(count)
