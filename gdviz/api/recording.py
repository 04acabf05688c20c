"""Recording a loop that somebody wrote themselves."""

from dataclasses import replace
from typing import Any

import numpy as np

from gdviz import limits
from gdviz.api.descending import prepare
from gdviz.arrays import Floats
from gdviz.checker import recorded_trace
from gdviz.checker.log import parameter_columns
from gdviz.errors import GdvizError
from gdviz.options import Settings
from gdviz.problems import Problem, build_problem
from gdviz.trace import Trace


class Recorder:
    def __init__(self, problem: Problem, settings: Settings) -> None:
        self._problem, self._settings = problem, settings
        self._rows: list[Floats] = []

    def add(self, **values: Any) -> None:
        """Copy one row: `slope=w, intercept=b`. `slope` may hold every feature's weight."""
        limits.refuse_above(limits.ITERATIONS, len(self._rows), "iterations")
        parameters = self._problem.parameters
        named: dict[str, float] = {}
        for name, value in values.items():
            numbers = _copied(name, value)
            if len(numbers) not in (1, len(parameters) - 1):
                raise GdvizError(f"{name} holds {len(numbers)} numbers, which fits no parameters.")
            named |= zip([name] if len(numbers) == 1 else parameters, numbers, strict=False)
        row = np.array(list(named.values()))
        self._rows.append(row[parameter_columns(tuple(named), parameters)])

    @property
    def trace(self) -> Trace:
        """The rows so far, up to any that overflowed."""
        if not self._rows:
            raise GdvizError("Nothing is recorded yet: call recorder.add(...) in the loop.")
        return recorded_trace(self._problem, self._settings, np.array(self._rows))


def record(data: Any = None, target: Any = None, /, **options: Any) -> Recorder:
    """A recorder for a loop on this data. The keywords, such as `loss="mse"`, are `descend`'s."""
    dataset, settings = prepare(data, target, options)
    settings = replace(settings, scale="none") if settings.scale == "auto" else settings
    return Recorder(build_problem(dataset, settings), settings.with_model_defaults())


def _copied(name: str, value: Any) -> list[float]:
    # Tensors answer tolist() on any device and with gradients attached.
    plain = value.tolist() if hasattr(value, "tolist") else value
    try:
        return [float(each) for each in np.ravel(plain)]
    except (TypeError, ValueError):
        raise GdvizError(
            f"{name} must be a number, an array or a tensor, not {value!r:.40}."
        ) from None
