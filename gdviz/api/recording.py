"""Recording a loop that somebody wrote themselves."""

from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from gdviz import limits
from gdviz.api.descending import prepare
from gdviz.api.keywords import DescentKeywords, spelled_out
from gdviz.arrays import Floats
from gdviz.checker import recorded_trace
from gdviz.checker.log import parameter_columns
from gdviz.errors import GdvizError
from gdviz.options import Settings
from gdviz.problems import Problem, build_problem
from gdviz.text import count, listed
from gdviz.trace import Trace


class Recorder:
    """Collects the values that a loop of your own visits. `record` makes one.

    Attributes:
        trace: The rows so far, with the loss and the true derivatives at each.
    """

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self._problem, self._settings = problem, settings
        self._rows: list[Floats] = []

    def __repr__(self) -> str:
        return f"<Recorder: {count(len(self._rows), 'row')} of {listed(self._problem.parameters)}>"

    def add(self, **values: Any) -> None:
        """Copy one row.

        Args:
            **values: A number, an array or a tensor for each parameter. `slope` may hold every
                feature's weight.

        Example:
            >>> gdviz.record([1, 2], [3, 5]).add(slope=0.5, intercept=0)
        """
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


@spelled_out
def record(data: Any = None, target: Any = None, /, **options: Unpack[DescentKeywords]) -> Recorder:
    """A recorder for a loop of your own on this data.

    Args:
        data: As for `descend`.
        target: As for `descend`.
        **options: As for `descend`. They name the model and the loss that your loop descends.

    Example:
        >>> recorder = gdviz.record([1, 2], [3, 5], loss="mse")
        >>> recorder.add(slope=0, intercept=0)
        >>> recorder.trace.loss.tolist()
        [17.0]
    """
    dataset, settings = prepare(data, target, options)
    settings = replace(settings, scale="none") if settings.scale == "auto" else settings
    settings = settings.with_model_defaults(has_labels=bool(dataset and dataset.classes))
    return Recorder(build_problem(dataset, settings), settings)


def _copied(name: str, value: Any) -> list[float]:
    # Tensors answer tolist() on any device and with gradients attached.
    plain = value.tolist() if hasattr(value, "tolist") else value
    try:
        return [float(each) for each in np.ravel(plain)]
    except (TypeError, ValueError, OverflowError):
        raise GdvizError(
            f"{name} must be a number, an array or a tensor, not {value!r:.40}."
        ) from None
