"""The loss close round one point. Where no minimum is known, this is all there is to go by."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from gdviz.arrays import Floats, Mask

CLOSE_ENOUGH = 1e-6
"""How near the minimum counts as there, as a fraction of the problem's own scale."""
_RADII = np.array([1e-4, 1e-3, 1e-2, 1e-1])
_FAR = 10
"""As a multiple of the point's own size."""
SHORT_STEP = 1e-6
_KRYLOV_SIZE, _NOTHING_NEW = 6, 1e-6
_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_COMPASS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class Differentiable(Protocol):
    def loss(self, values: Floats) -> Floats: ...

    def gradient(self, values: Floats) -> Floats: ...

    def typical_sizes(self) -> Floats: ...


@dataclass(frozen=True)
class Neighbourhood:
    """Along the free parameters, each measured in its typical size."""

    problem: Differentiable
    point: Floats
    free: Mask
    basis: Floats | None = None
    """If the free parameters are too many, a few rows at right angles to look along."""
    step: float = SHORT_STEP
    """For differences of the gradient, as a fraction of each parameter's scale."""

    @cached_property
    def gradient(self) -> Floats:
        return self._gradient_at(self.point)

    @cached_property
    def hessian(self) -> Floats:
        """By central differences."""
        rows, scales = [], self._scales[self.free]
        if self.basis is not None:
            scales = np.full(len(self.basis), scales.max())
        for length, axis in zip(self.step * scales, self._axes, strict=True):
            ahead, behind = (self._gradient_at(self.point + s * axis) for s in (length, -length))
            rows.append((ahead - behind) / length)
        return np.asarray(np.nan_to_num(np.array(rows) / 2))

    def moved(self, steps: Floats) -> Floats:
        return self.point + steps @ self._axes

    def is_flat(self) -> bool:
        """Whether Newton's method, which sees the distance left, would hardly move."""
        reach = CLOSE_ENOUGH * self._scales.max()
        eigenvalues, directions = np.linalg.eigh(self.hessian)
        slopes = np.abs(self.gradient @ directions)
        if not (slopes <= reach * np.abs(eigenvalues)).all():
            return False
        # Beside a pole, Newton's step is short too, but the loss changes hugely over it.
        return bool(
            slopes.max() * reach <= 0.01 * max(1, abs(float(self.problem.loss(self.point))))
        )

    def far_minimum(self) -> Floats | None:
        """One Newton step, if it leads far and the loss falls about as it predicts."""
        hessian, gradient, loss = self.hessian, self.gradient, self.problem.loss
        if not (np.isfinite(gradient).all() and np.linalg.eigvalsh(hessian).min() > 0):
            return None
        step = np.asarray(np.linalg.lstsq(hessian, gradient, None)[0], float)
        goal = self.moved(-step)
        is_far = np.abs(step @ self._axes).max() > _FAR * max(1, np.abs(self.point).max())
        return goal if is_far and loss(self.point) - loss(goal) >= 0.25 * gradient @ step else None

    def dead_end(self) -> str | None:
        """Second derivatives cannot tell x^3 from x^4 at 0, so this looks round the point."""
        # The Hessian's own directions find a way down that is too narrow for the compass.
        axes = np.linalg.eigh(self.hessian)[1].T
        directions = np.vstack([axes, -axes, _COMPASS] if len(axes) == 2 else [axes, -axes])
        here, slope = float(self.problem.loss(self.point)), np.linalg.norm(self.gradient)
        rounding, is_level = 1e-14 * abs(here), True
        for radius in _RADII * self._scales.max():
            rises = self.problem.loss(self.moved(radius * directions)) - here
            # No convex bowl falls faster than its slope here says.
            if (rises < -2 * slope * radius - rounding).any():
                return "no-minimum"
            if not (rises <= rounding).any():
                return None
            is_level &= bool((np.abs(rises) <= rounding).all())
        return "plateau" if is_level else None

    @cached_property
    def _units(self) -> Floats:
        return self.problem.typical_sizes()

    @cached_property
    def _axes(self) -> Floats:
        return np.diag(self._units)[self.free] if self.basis is None else self.basis

    @cached_property
    def _scales(self) -> Floats:
        """For each parameter, the length that "near" is a fraction of.

        It grows with the value only so far, as sin(x) turns no slower at a million, and then only
        to stay above rounding.
        """
        sizes = np.abs(self.point / self._units)
        return np.asarray(np.maximum(np.clip(sizes, 1, 100), 1e-6 * sizes))

    def _gradient_at(self, point: Floats) -> Floats:
        gradient = self.problem.gradient(point)
        return (gradient * self._units)[self.free] if self.basis is None else self.basis @ gradient


def krylov_basis(problem: Differentiable, point: Floats, free: Mask, step: float) -> Floats:
    """The gradient, the Hessian times that, and so on: where Newton's step mostly lies."""
    gradient, random = np.nan_to_num(problem.gradient(point)), np.random.RandomState(0)
    basis, vector = np.empty((0, len(point))), gradient
    length = step * max(1, np.abs(point).max())
    while len(basis) < _KRYLOV_SIZE:
        vector = np.where(free, vector, 0)
        vector /= np.abs(vector).max() or 1
        vector -= basis @ vector @ basis
        if not (size := np.linalg.norm(vector)) > _NOTHING_NEW:
            vector = random.standard_normal(len(point))  # Nothing new lies that way.
            continue
        basis = np.vstack([basis, vector / size])
        vector = problem.gradient(point + length * basis[-1]) - gradient
    return basis


def flat_points(problem: Differentiable, points: Floats, free: Mask) -> Mask:
    """Those from the first flat one on. The test is costly, so it starts with the last."""

    def is_flat(point: Floats) -> bool:
        return Neighbourhood(problem, point, free).is_flat()

    flat = np.zeros(len(points), bool)
    if np.isfinite(points[-1]).all() and is_flat(points[-1]):
        flat[next(row for row, point in enumerate(points) if is_flat(point)) :] = True
    return flat
