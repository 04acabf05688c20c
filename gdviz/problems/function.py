"""A function of x, or of x and y, with no data."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.problems.formula import parse
from gdviz.problems.problem import CLOSE_ENOUGH, Problem
from gdviz.text import one_line, phrase


@dataclass(frozen=True)
class Landscape:
    formula: str
    start: tuple[float, ...] = (1.0, 1.0)
    minima: tuple[tuple[float, float], ...] = ()
    window: tuple[tuple[float, float], ...] = ()
    """Two corners of the region that shows its character."""


_VISIBLE_GAP = 0.1
_FAR = 10
"""As a multiple of the start's own size."""
_RADII = np.array([1e-4, 1e-3, 1e-2, 1e-1])
_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_COMPASS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_HIMMELBLAU_MINIMA = (
    (3.0, 2.0),
    (-2.805118086952745, 3.131312518250573),
    (-3.779310253377747, -3.283185991286170),
    (3.584428340330492, -1.848126526964404),
)
LANDSCAPES = {
    "rosenbrock": Landscape(
        "(1 - x)^2 + 100*(y - x^2)^2", (-1.2, 1.0), ((1, 1),), ((-1.5, -0.5), (1.5, 1.8))
    ),
    "himmelblau": Landscape(
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", (0, -0.5), _HIMMELBLAU_MINIMA, ((-4, -4), (4, 4))
    ),
    "beale": Landscape(
        "(1.5 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
        (1.0, 1.5),
        ((3, 0.5),),
        ((-0.5, -1), (3.5, 1.6)),
    ),
    "saddle": Landscape("x^2 - y^2", (1.8, 0.01), (), ((-2, -2), (2, 2))),
    "ravine": Landscape("x^2 + 25*y^2", (-4.0, 1.0), ((0, 0),), ((-4, -1.2), (1.5, 1.2))),
}


class Function(Problem):
    def __init__(self, text: str) -> None:
        name = text.strip().lower()
        self.model_key = name if name in LANDSCAPES else "function"
        self.landscape = LANDSCAPES.get(name, Landscape(one_line(text)))
        formula, window = self.landscape.formula, self.landscape.window
        self._term, self.parameters = parse(formula)
        variables = ", ".join(self.parameters)
        self.loss_name = phrase("loss.name.function", variables=variables)
        self.loss_description = phrase(
            "loss.description.function", variables=variables, formula=formula
        )
        self.region = np.array(window, float) if window else None
        self._directions = np.eye(len(self.parameters))

    @property
    def loss_key(self) -> Hashable:
        return self.landscape.formula

    @property
    def surface_key(self) -> Hashable:
        return self.loss_key

    def _loss(self, points: Floats, rows: Indices | None) -> Floats:
        variables = {name: (points[:, n], 0.0) for n, name in enumerate(self.parameters)}
        return np.asarray(self._term(variables)[0], float)

    def gradient(self, values: Floats, rows: Indices | None = None) -> Floats:
        variables = {
            name: (values[n], self._directions[n]) for n, name in enumerate(self.parameters)
        }
        with np.errstate(all="ignore"):
            return np.asarray(self._term(variables)[1], float)

    def hessian_at(self, values: Floats, free: Mask) -> Floats:
        """The second derivatives among the free parameters, by central differences."""
        nudges = np.diag(1e-6 * _local_scale(values))[free]
        rows = [(self.gradient(values + h) - self.gradient(values - h)) / h.sum() for h in nudges]
        return np.asarray(np.nan_to_num(np.array(rows)[:, free] / 2))

    def minimum(self, near: Floats, free: Mask) -> Floats | None:
        if not (self.landscape.minima and free.all()):
            return None
        minima = np.array(self.landscape.minima, float)
        return np.array(minima[np.abs(minima - near).sum(axis=1).argmin()])

    def isolated_minima(self, minimum: Floats | None, free: Mask) -> Floats:
        if minimum is None:
            return super().isolated_minima(None, free)
        return np.array(self.landscape.minima, float)

    def estimate_minimum(self, near: Floats, free: Mask) -> Floats | None:
        """One Newton step, if it leads far and the function falls about as it predicts."""
        hessian, gradient = self.hessian_at(near, free), self.gradient(near)[free]
        if not (np.isfinite(gradient).all() and np.linalg.eigvalsh(hessian).min() > 0):
            return None
        step = np.linalg.lstsq(hessian, gradient, None)[0]
        goal = near - step @ self._directions[free]
        is_far = np.abs(step).max() > _FAR * max(1, np.abs(near).max())
        falls = self.loss(near) - self.loss(goal) >= 0.25 * gradient @ step
        return goal if is_far and falls else None

    def has_arrived(self, points: Floats, minimum: Floats | None, free: Mask) -> Mask:
        """Whether Newton's method, which sees the distance left, would hardly move."""

        def is_flat(point: Floats) -> bool:
            reach = CLOSE_ENOUGH * _local_scale(point).max()
            eigenvalues, directions = np.linalg.eigh(self.hessian_at(point, free))
            slopes = np.abs(self.gradient(point)[free] @ directions)
            if not (slopes <= reach * np.abs(eigenvalues)).all():
                return False
            # Beside a pole, Newton's step is short too, but the function changes hugely over it.
            return bool(slopes.max() * reach <= 0.01 * max(1, abs(float(self.loss(point)))))

        arrived = np.zeros(len(points), bool)
        if np.isfinite(points[-1]).all() and is_flat(points[-1]):
            arrived[next(row for row, point in enumerate(points) if is_flat(point)) :] = True
        return arrived

    def is_far(self, values: Floats, minimum: Floats | None) -> bool:
        # A run may end at another minimum than the one nearest to its start.
        gaps = [np.abs(values - each).max() for each in self.landscape.minima]
        return minimum is not None and bool(min(gaps) > _VISIBLE_GAP)

    def dead_end(self, values: Floats, free: Mask, *, has_stopped: bool) -> str | None:
        """Second derivatives cannot tell x^3 from x^4 at 0, so this looks round the point."""
        if not has_stopped:
            return None
        # The Hessian's own directions find a way down that is too narrow for the compass.
        axes = np.linalg.eigh(self.hessian_at(values, free))[1].T
        directions = np.vstack([axes, -axes, _COMPASS] if free.sum() == 2 else [axes, -axes])
        here, slope = float(self.loss(values)), np.linalg.norm(self.gradient(values)[free])
        rounding, is_level = 1e-14 * abs(here), True
        for radius in _RADII * _local_scale(values).max():
            rises = self.loss(values + radius * directions @ self._directions[free]) - here
            # No convex bowl falls faster than its slope here says.
            if (rises < -2 * slope * radius - rounding).any():
                return "no-minimum"
            if not (rises <= rounding).any():
                return None
            is_level &= bool((np.abs(rises) <= rounding).all())
        return "plateau" if is_level else None

    def default_start(self, seed: int) -> Floats:
        return np.array(self.landscape.start[: len(self.parameters)], float)


def _local_scale(values: Floats) -> Floats:
    """For each value, the length that "near" is a fraction of.

    It grows with the value only so far, as sin(x) bends no slower at a million, and then only to
    stay above rounding.
    """
    sizes = np.abs(values)
    return np.asarray(np.maximum(np.clip(sizes, 1, 100), 1e-6 * sizes))
