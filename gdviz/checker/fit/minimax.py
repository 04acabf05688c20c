"""Making the largest of some errors as small as it can be, for many linear problems at once."""

import numpy as np

from gdviz.arrays import Floats, Mask

_ROUNDS, _NEAR, _NEGLIGIBLE, _GOOD_ENOUGH = 200, 3, 1e-11, 1.02
_NO_GAIN = 0.9
"""A move that leaves this fraction of the error has found all that there is to find."""


def best_moves(errors: Floats, slopes: Floats, lowest: Floats) -> tuple[Floats, Mask]:
    """Those that make errors + slopes @ move smallest, and whether all may yet get within 1.

    A move that would pass below its `lowest` stops there, and the others are found again.
    """
    is_finite = np.isfinite(slopes).all(axis=(1, 2)) & np.isfinite(errors).all(axis=1)
    errors, slopes = (np.where(is_finite, each.T, 0).T for each in (errors, slopes))
    moves, is_held = np.zeros(lowest.shape), np.zeros(lowest.shape, bool)
    is_possible, going = np.array(is_finite), np.arange(len(errors))
    now = _root_mean_square(errors)
    while len(going):
        held = np.where(is_held, lowest, 0)[going]
        rest = errors[going] + _times(slopes[going], held)
        found, is_possible[going] = _unbounded(rest, slopes[going] * ~is_held[going, None])
        moves[going] = held + found
        passing = np.where(is_held, 0, lowest - moves)[going]
        going, passing = going[passing.max(axis=1) > 0], passing[passing.max(axis=1) > 0]
        is_held[going, passing.argmax(axis=1)] = True
    left = _root_mean_square(errors + _times(slopes, moves))
    return moves, is_finite & is_possible & ((left <= 1) | (left < _NO_GAIN * now))


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray((matrices @ vectors[..., None])[..., 0])


def _root_mean_square(errors: Floats) -> Floats:
    return np.asarray(np.sqrt((errors * errors).sum(axis=1) / errors.shape[1]))


def _unbounded(errors: Floats, slopes: Floats) -> tuple[Floats, Mask]:
    """Least squares, until the errors are so small that only the largest matters."""
    lengths = np.abs(slopes).max(axis=1)
    lengths[lengths == 0] = 1
    axes, singular, rotations = np.linalg.svd(slopes / lengths[:, None], full_matrices=False)
    is_real = singular > _NEGLIGIBLE * singular[:, :1]
    axes = np.where(is_real[:, None], axes, 0)
    amounts, is_possible = -_times(axes.transpose(0, 2, 1), errors), np.ones(len(errors), bool)
    if len(near := np.flatnonzero(_root_mean_square(errors) < _NEAR)):
        amounts[near], is_possible[near] = _lawson(errors[near], axes[near])
    amounts = np.where(is_real, amounts / np.where(is_real, singular, 1), 0)
    return _times(rotations.transpose(0, 2, 1), amounts) / lengths, is_possible


def _lawson(errors: Floats, axes: Floats) -> tuple[Floats, Mask]:
    """Least squares with ever more weight on the worst errors.

    No move can bring the largest error below the weighted root mean square, which proves a misfit.
    """
    weights, count = np.full(errors.shape, 1 / errors.shape[1]), axes.shape[2]
    amounts, is_possible = np.zeros((len(errors), count)), np.ones(len(errors), bool)
    going = np.arange(len(errors))
    for _ in range(_ROUNDS):
        own, weighted = axes[going], (axes[going] * weights[going, :, None]).transpose(0, 2, 1)
        normal = weighted @ own + 1e-15 * np.eye(count)
        amounts[going] = -np.linalg.solve(normal, weighted @ errors[going, :, None])[..., 0]
        left = np.abs(errors[going] + _times(own, amounts[going]))
        is_possible[going] = (weights[going] * left**2).sum(axis=1) <= 1
        weights[going] *= left + 1e-9
        weights[going] /= weights[going].sum(axis=1, keepdims=True)
        if not len(going := going[is_possible[going] & (left.max(axis=1) > _GOOD_ENOUGH)]):
            break
    return amounts, is_possible
