"""What a trace keeps of the user's own function or model: names and numbers, and no code."""

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.errors import GdvizError
from gdviz.problems.grid import Grid
from gdviz.problems.problem import Problem
from gdviz.problems.structure import Directions, Source
from gdviz.text import Words, one_line, phrase, plural

DIRECTIONS = ("direction_1", "direction_2")
_MOST_LISTED = 4


class UserProblem(Problem):
    """Named after its `source`, or as a recorded loop if it has none."""

    def __init__(self, parameters: tuple[str, ...], source: Source | None) -> None:
        self.parameters, self.source = parameters, source
        self._places = {name: n for n, name in enumerate(parameters)}
        self.model_key = "function" if source else "recorded"
        count = self.directions.weights if self.directions else len(parameters)
        self.loss_description = plural(
            "loss.description.function-of" if source else "count.parameter", count
        )
        self.loss_name = phrase("loss.whole", name=self.loss_name)
        if source:
            variables = one_line(", ".join(parameters)) if count <= 2 else "x"
            self.loss_name = phrase("loss.name.function", variables=variables)

    def index(self, name: str) -> int:
        is_known = isinstance(name, str) and name in self._places
        return self._places[name] if is_known else super().index(name)

    @cached_property
    def is_intercept(self) -> Mask:
        return np.zeros(len(self.parameters), bool)


class Sampled(UserProblem):
    """Its loss is known on its `grid`, if it has one, and is NaN elsewhere."""

    can_evaluate = False

    def __init__(
        self,
        parameters: tuple[str, ...],
        source: Source | None = None,
        *,
        grid: Grid | None = None,
        directions: Directions | None = None,
        plane: "Sampled | None" = None,
        end: tuple[Floats, Floats] | None = None,
    ) -> None:
        """`end` is the last row and its derivatives, which no iteration recorded."""
        self.grid, self.directions, self.plane, self._end = grid, directions, plane, end
        super().__init__(parameters, source)

    def _loss(self, points: Floats, rows: Indices | None) -> Floats:
        return self.grid.at(points) if self.grid else np.full(len(points), np.nan)

    def gradient(self, values: Floats, rows: Indices | None = None) -> Floats:
        if self._end and np.array_equal(values, self._end[0]):
            return self._end[1]
        return np.full(len(values), np.nan)

    @property
    def loss_key(self) -> Hashable:
        return self.model_key

    @property
    def surface_key(self) -> Hashable:
        if self.plane:
            return self.parameters, self.plane.surface_key
        return self.parameters, self.directions, self.grid and self.grid.key

    def predict(self, values: Floats, x: Floats) -> Floats:
        raise GdvizError("This trace has no data and no model, so it predicts nothing.")

    def label(self, parameter: int, words: Words) -> str:
        if self.directions:
            return words("name.direction", number=parameter + 1)
        return super().label(parameter, words)

    def equation(self, values: Floats, words: Words, *, brief: bool = False) -> str:
        if self.directions:
            return words.plural("count.parameter", self.directions.weights)
        if len(values) <= _MOST_LISTED:
            return super().equation(values, words)
        shown = _MOST_LISTED - 1
        first = Sampled(self.parameters[:shown]).equation(values[:shown], words)
        return words("equation.and-more", first=first, count=len(values) - shown)
