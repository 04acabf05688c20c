"""A function of x, or of x and y, with no data."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.problems.formula import parse
from gdviz.problems.formula_latex import as_latex
from gdviz.problems.problem import Problem
from gdviz.text import one_line, phrase


@dataclass(frozen=True)
class Landscape:
    formula: str
    start: tuple[float, ...] = (1.0, 1.0)
    minima: tuple[tuple[float, float], ...] = ()
    window: tuple[tuple[float, float], ...] = ()
    """Two corners of the region that shows its character."""


_VISIBLE_GAP = 0.1
_NO_GRADIENT = np.empty((0, 1))
"""Along no direction at all, so that a loss alone does not pay for derivatives."""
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
        if latex := as_latex(formula):
            self.latex = f"f({variables}) = {latex}"
        self.region = np.array(window, float) if window else None
        self._directions = np.eye(len(self.parameters), 2).tolist()

    @property
    def loss_key(self) -> Hashable:
        return self.landscape.formula

    @property
    def surface_key(self) -> Hashable:
        return self.loss_key

    def _loss(self, points: Floats, rows: Indices | None) -> Floats:
        variables = {name: (points[:, n], _NO_GRADIENT) for n, name in enumerate(self.parameters)}
        return np.asarray(self._term(variables)[0], float)

    def gradient(self, values: Floats, rows: Indices | None = None) -> Floats:
        # A pass on scalars for each variable takes a third of the time of one on arrays.
        x, y = values[0], values[-1]
        with np.errstate(all="ignore"):
            slopes = [self._term({"x": (x, dx), "y": (y, dy)})[1] for dx, dy in self._directions]
        return np.array(slopes, float)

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
        return self.neighbourhood(near, free).far_minimum()

    def is_far(self, values: Floats, minimum: Floats | None) -> bool:
        # A run may end at another minimum than the one nearest to its start.
        gaps = [np.abs(values - each).max() for each in self.landscape.minima]
        return minimum is not None and bool(min(gaps) > _VISIBLE_GAP)

    def default_start(self, seed: int) -> Floats:
        return np.array(self.landscape.start[: len(self.parameters)], float)
