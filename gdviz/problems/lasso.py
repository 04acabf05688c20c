"""The exact minimum of a sum of squares with an L1 term, by an active-set method."""

import numpy as np

from gdviz.arrays import Floats, Mask
from gdviz.problems.reduction import lengths_of, triangle

_NUDGE = 1e-9
"""Of each column's length. A ridge so slight changes no answer, and keeps every step solvable."""
_SLACK = 1e-11
_MOST_ROUNDS = 20
"""For each column. Each round lowers the loss, so only rounding could make it go on."""


def lasso(columns: Floats, target: Floats, slopes: Floats) -> Floats:
    """The u for which ½ |columns @ u - target|² + Σ slope × |u| is least, with its exact zeros."""
    count, lengths = len(slopes), np.linalg.norm(columns, axis=0)
    ridge = np.diag(_NUDGE * lengths_of(columns))
    rows = np.vstack(
        [np.column_stack([columns, target]), np.column_stack([ridge, np.zeros(count)])]
    )
    upper = triangle(rows)[:count]
    columns, target = upper[:, :-1], upper[:, -1]
    rounding = _SLACK * lengths * np.linalg.norm(target)
    u, signs, is_active = np.zeros(count), np.zeros(count), slopes == 0
    for _ in range(_MOST_ROUNDS * count):
        goal = _with_signs(columns, target, signs * slopes, is_active)
        if (crosses := signs * goal < 0).any():
            # Go only as far as the first weight to reach 0, and let that one rest there.
            fractions = np.where(crosses, u / np.where(crosses, u - goal, 1), np.inf)
            first = int(fractions.argmin())
            u += fractions[first] * (goal - u)
            u[first], signs[first], is_active[first] = 0, 0, False
            continue
        u, pull = goal, (target - columns @ goal) @ columns
        excess = np.where(is_active, 0, np.abs(pull) - slopes - rounding)
        if not excess.max() > 0:
            break
        strongest = int(excess.argmax())
        signs[strongest], is_active[strongest] = np.sign(pull[strongest]), True
    return u


def _with_signs(columns: Floats, target: Floats, linear: Floats, is_active: Mask) -> Floats:
    """The minimum if no active weight changes its sign, for the L1 term is then linear."""
    u = np.zeros(len(linear))
    if is_active.any():
        q, r = np.linalg.qr(columns[:, is_active])
        u[is_active] = np.linalg.solve(r, target @ q - np.linalg.solve(r.T, linear[is_active]))
    return u
