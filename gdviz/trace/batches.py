"""Which rows each iteration uses. A trace stores only the seed, so this is part of its format."""

import threading
from functools import lru_cache

import numpy as np

from gdviz.arrays import Indices
from gdviz.data import Dataset
from gdviz.options import Settings


class _Random(threading.local):
    """Seeding a RandomState again is ten times as quick as making one."""

    def __init__(self) -> None:
        self.state = np.random.RandomState(0)


_RANDOM = _Random()


def batch_rows(data: Dataset | None, settings: Settings, iteration: int) -> Indices | None:
    """Each epoch is the rows, freshly shuffled, cut into batches; its last may be short."""
    if data is None or (size := settings.batch_size) is None:
        return None
    epoch, position = divmod(iteration, iterations_per_epoch(data, settings))
    if settings.no_shuffle:
        return np.arange(position * size, min((position + 1) * size, len(data)))
    return _shuffle(len(data), settings.seed, epoch)[position * size : (position + 1) * size]


def iterations_per_epoch(data: Dataset | None, settings: Settings) -> int:
    return (
        1 if data is None or settings.batch_size is None else -(-len(data) // settings.batch_size)
    )


def length_asked(data: Dataset | None, settings: Settings) -> int | None:
    """In iterations, whether it is exact or the most; None if the settings leave it open."""
    if settings.epochs is not None:
        return settings.epochs * iterations_per_epoch(data, settings)
    return settings.max_iterations if settings.iterations is None else settings.iterations


@lru_cache(maxsize=2)
def _shuffle(count: int, seed: int, epoch: int) -> Indices:
    # NumPy promises that RandomState's streams never change; it does not for Generator's.
    _RANDOM.state.seed([seed, epoch])
    return _RANDOM.state.permutation(count)
