"""The derivatives of many points at once, as the right loop adds them up and as wrong ones do."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import Literal, NamedTuple, get_args

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.problems import Problem
from gdviz.problems.activations import sigmoid
from gdviz.problems.fit import all_or

_CELLS_IN_CACHE, _FEWEST_ROWS_AT_ONCE = 32_000, 500
_WORTH_REMEMBERING, _MOST_REMEMBERED = 1000, 100_000
"""Rows of data, and gradients."""
_SMALL_BATCH, _MOST_BATCHES = 32, 1024
"""The most rows and parameters of a batch whose matrices are kept, and how many are."""


class Sum(NamedTuple):
    """One way to add up error × x over the rows. The default is the right one."""

    rows: Literal[
        "all", "last", "first", "not last", "not first", "over m each time", "2 over m each time"
    ] = "all"
    column: Literal["own", "ones", "first", "reversed"] = "own"
    """What each parameter's errors are multiplied by."""
    error: Literal["own", "mean y", "mean prediction", "loss", "squared", "no sigmoid"] = "own"


EVERY_SUM = [Sum(*each) for each in product(*map(get_args, Sum.__annotations__.values()))]
_ROW_WEIGHTS: dict[str, Callable[[Indices, int], Floats]] = {
    "all": lambda row, m: np.ones(m),
    "last": lambda row, m: np.where(row == m - 1, 1.0, 0),
    "first": lambda row, m: np.where(row == 0, 1.0, 0),
    "not last": lambda row, m: np.where(row == m - 1, 0, 1.0),
    "not first": lambda row, m: np.where(row == 0, 0, 1.0),
    # The last of these divisions is the one that the right loop makes too.
    "over m each time": lambda row, m: (1 / m) ** (m - 1.0 - row),
    "2 over m each time": lambda row, m: (2 / m) ** (m - 1.0 - row),
}


class Sums:
    """Only a weighted sum with a squared or a log loss has any way but the right one."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._count = problem, len(problem.data or ())
        self.is_linear = problem.is_weighted_sum and problem.hessian is not None
        is_logistic = problem.is_weighted_sum and problem.predicts_probability
        self.has_rows = self.is_linear or (is_logistic and not problem.has_l1)
        self._of_all_rows = cache(self._linear_part)
        self._of_a_batch = lru_cache(_MOST_BATCHES)(
            lambda way, rows: self._linear_part(way, np.array(rows))
        )
        self._known: dict[tuple[Sum, bytes], Floats] = {}

    @cached_property
    def design(self) -> Floats:
        assert self._problem.data is not None
        return self._problem.scores(np.eye(len(self._problem.parameters)), self._problem.data.x)

    @cached_property
    def hessian_bounds(self) -> tuple[Floats, Floats]:
        """The most that a log loss can curve along each parameter: on all rows, and on any one."""
        return (self.design**2).mean(axis=0) / 4, (self.design**2).max(axis=0) / 4

    def at(self, points: Floats, rows: Indices | None, way: Sum) -> Floats:
        visits_rows = not self.is_linear or way.error == "squared"
        if rows is not None or not visits_rows or self._count < _WORTH_REMEMBERING:
            return self._at(points, rows, way)
        # One loop is replayed for many readings of a log, and many loops pass the same points.
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        keys = [(way, point.tobytes()) for point in points]
        if new := {key: n for n, key in enumerate(keys) if key not in self._known}:
            self._known.update(zip(new, self._at(points[[*new.values()]], None, way), strict=True))
        return np.array([self._known[key] for key in keys])

    def _at(self, points: Floats, rows: Indices | None, way: Sum) -> Floats:
        problem = self._problem
        if not self.has_rows:
            is_finite = np.isfinite(points).all(axis=1)
            gradients = np.full(points.shape, np.nan)
            if is_finite.any():
                gradients[is_finite] = [problem.gradient(each, rows) for each in points[is_finite]]
            return gradients
        if way.error == "loss":
            return np.outer(problem.loss(points, rows), self._columns(rows, way).mean(axis=0))
        if way.error == "squared":
            columns = self._columns(rows, way)
            return self._over_rows(points, rows, columns, self._y(rows)) / len(columns)
        if rows is None:
            matrix, constant = self._of_all_rows(way)
        elif len(rows) <= _SMALL_BATCH and len(problem.parameters) <= _SMALL_BATCH:
            matrix, constant = self._of_a_batch(way, tuple(rows.tolist()))
        else:
            matrix, constant = self._linear_part(way, rows)
        is_linear = self._is_linear(way)
        gradients = points.dot(matrix) if is_linear else self._over_rows(points, rows, matrix)
        gradients -= constant
        if problem.penalty:
            gradients += problem.penalty_share(rows) * points @ problem.penalty.l2_hessian
        return np.asarray(gradients)

    def _over_rows(
        self, points: Floats, rows: Indices | None, matrix: Floats, y: Floats | None = None
    ) -> Floats:
        """The predictions, or their squared errors against y, times the matrix."""
        design, total = self._design_of(rows), np.zeros(points.shape)
        size = max(_CELLS_IN_CACHE // len(points), _FEWEST_ROWS_AT_ONCE)
        for part in (slice(n, n + size) for n in range(0, len(design), size)):
            terms = self._predicted(points, design[part])
            total += (terms if y is None else (terms - y[part]) ** 2) @ matrix[part]
        return total

    def predictions(self, points: Floats, rows: Indices | None) -> Floats:
        return self._predicted(points, self._design_of(rows))

    def _predicted(self, points: Floats, design: Floats) -> Floats:
        scores = points @ design.T
        return scores if self.is_linear else sigmoid(scores)

    def _is_linear(self, way: Sum) -> bool:
        return self.is_linear or way.error == "no sigmoid"

    def _design_of(self, rows: Indices | None) -> Floats:
        return self.design if rows is None else self.design.take(rows, 0)

    def _y(self, rows: Indices | None) -> Floats:
        assert self._problem.data is not None
        return self._problem.data.y[all_or(rows)]

    def _columns(self, rows: Indices | None, way: Sum) -> Floats:
        design = self._design_of(rows)
        if way.column != "own":
            places = {"ones": [-1], "first": [0], "reversed": [1, 0]}[way.column]
            design = np.broadcast_to(design[:, places], design.shape)
        if way.rows == "all":
            return design
        return design * _ROW_WEIGHTS[way.rows](np.arange(len(design)), len(design))[:, None]

    def _linear_part(self, way: Sum, rows: Indices | None = None) -> tuple[Floats, Floats]:
        """The matrix that multiplies the predictions, or a line's parameters, and the rest."""
        columns = (
            (2 if self.is_linear else 1) / self._problem.divisor(rows) * self._columns(rows, way)
        )
        matrix = by_y = columns
        # Every prediction against every y: whichever of the two x does not follow is averaged.
        if way.error == "mean prediction":
            matrix = np.tile(columns.mean(axis=0), (len(columns), 1))
        elif way.error == "mean y":
            by_y = np.tile(columns.mean(axis=0), (len(columns), 1))
        constant = self._y(rows).dot(by_y)
        return self._design_of(rows).T.dot(matrix) if self._is_linear(way) else matrix, constant
