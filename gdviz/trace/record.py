"""The record of one descent."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from gdviz.arrays import Floats, Indices, Mask, read_only
from gdviz.data import Dataset
from gdviz.files import Input
from gdviz.findings import Diagnosis
from gdviz.options import Settings
from gdviz.options.descent import PLAIN_DESCENT
from gdviz.problems import Problem
from gdviz.trace.batches import batch_rows, iterations_per_epoch
from gdviz.trace.reported import CLEAR_RISE, Reported

Status = Literal["converged", "not-converged", "diverged", "frozen", "recorded"]
LONE_OVERSHOOT = 9
"""How many times its loss may grow before a diverging run leaves a picture of its own."""
_FIRST_OVERSHOOTS_POWER = 2.5
"""Lets a lone run's loss grow about 240 times, which leaves its start a fifteenth of the axis."""
_NEGLIGIBLE_LOG_LOSS, _NEGLIGIBLE_FRACTION = 0.02, 1e-10
"""The first is about 2% of a probability. The second, of the first loss, is a perfect fit."""


class LearningCurves(NamedTuple):
    """Two losses that can be compared: with no penalty, and as means where the loss is a sum."""

    training: Floats
    held_out: Floats
    best: int
    """The row at which the held-out loss is lowest."""
    negligible: float
    """A difference in loss that tells nothing, however large it is as a ratio."""

    def exceeds(self, loss: float, other: float, ratio: float) -> bool:
        return bool(loss > ratio * other and loss - other > self.negligible)

    @property
    def has_turned(self) -> bool:
        """Whether the held-out loss fell, and then clearly rose again."""
        return self.best > 0 and self.exceeds(
            self.held_out[-1], self.held_out[self.best], CLEAR_RISE
        )


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    """For T iterations and P parameters: values[t + 1] = values[t] - steps[t]."""

    problem: Problem
    settings: Settings
    status: Status
    values: Floats
    """T + 1 rows of P; row 0 is the start."""
    loss: Floats
    derivatives: Floats
    """T rows of P: those that each iteration used."""
    steps: Floats
    _: KW_ONLY
    rates: Floats | None = None
    """P or, under a schedule, T rows of P. A recorded loop has only those that it gave."""
    metrics: Mapping[str, Floats] = field(default_factory=dict)
    """By name, such as "validation_loss", a number for each row of `values`."""
    findings: Diagnosis = field(default_factory=Diagnosis)
    """What went wrong and what to try, as data."""
    chosen: tuple[str, ...] = ()
    """The settings that gdviz picked, such as the rates, the scale or the columns."""
    stride: int = 1
    """Iterations from one row to the next: more than 1 only for a log that skips some."""
    read_from: tuple[Input, ...] = ()
    """The saved trace or the log that the rows came from, if any."""
    projected: Floats | None = None
    """T + 1 rows of 2: where the rows fall on the problem's `plane`, if it has one."""

    def __post_init__(self) -> None:
        for name in ("values", "loss", "derivatives", "steps"):
            object.__setattr__(self, name, read_only(getattr(self, name)))
        for name in ("rates", "projected"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, read_only(getattr(self, name)))
        metrics = {name: read_only(each) for name, each in self.metrics.items()}
        object.__setattr__(self, "metrics", metrics)

    __iter__ = None  # Or Python would try to iterate by indexing with 0, 1, 2.

    def __getitem__(self, parameter: str) -> Floats:
        return self.values[:, self.problem.index(parameter)]

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.problem.parameters

    @property
    def iterations(self) -> int:
        return len(self.steps)

    @property
    def data(self) -> Dataset | None:
        return self.problem.data

    @property
    def inputs(self) -> tuple[Input, ...]:
        """The files behind this trace, which nothing made from it may replace."""
        return (*self.read_from, *(self.data.inputs if self.data else ()))

    @property
    def result(self) -> dict[str, float]:
        """The final values in the data's own units, even when the descent was scaled."""
        final = self.problem.to_data_units(self.values[-1]).tolist()
        held = {self.problem.index(name): v for name, v in (self.settings.fix or {}).items()}
        return {name: held.get(n, final[n]) for n, name in enumerate(self.parameters)}

    @cached_property
    def free(self) -> Mask:
        return self.problem.free(self.settings.fix)

    @cached_property
    def minimum(self) -> Floats | None:
        """The exact minimum, where one is known, in the units of `values`."""
        return self.problem.minimum(self.values[0 if self.status == "diverged" else -1], self.free)

    @cached_property
    def unpenalised_minimum(self) -> Floats | None:
        """Where the minimum would be without the penalty, if there is one such place."""
        if self.problem.penalty is None:
            return None
        problem = self.problem.unpenalised
        minima = problem.isolated_minima(problem.minimum(self.values[0], self.free), self.free)
        return minima[0] if len(minima) else None

    @cached_property
    def learning_curves(self) -> LearningCurves | None:
        """None if no rows were held out."""
        data, held_out = self.data, self.metrics.get("validation_loss")
        if data is None or data.held_out is None or held_out is None:
            return None
        training = np.maximum(self.loss - self.metrics.get("penalty", 0), self.loss.clip(max=0))
        if self.problem.convention == "ssr":
            training, held_out = training / len(data), held_out / len(data.held_out)
        is_log = self.problem.predicts_probability
        negligible = _NEGLIGIBLE_LOG_LOSS if is_log else _NEGLIGIBLE_FRACTION * abs(training[0])
        return LearningCurves(training, held_out, int(held_out.argmin()), float(negligible))

    @property
    def is_recorded(self) -> bool:
        """Whether the steps are those of somebody's own loop."""
        return not self.settings.has_rate

    @property
    def is_only_reported(self) -> bool:
        """Whether it is a loop on an unknown problem, with no loss or derivative of gdviz's own."""
        return not (self.problem.can_evaluate or self.problem.source)

    @cached_property
    def reported_loss(self) -> Reported | None:
        return Reported.of(self.loss)

    @cached_property
    def reported_validation(self) -> Reported | None:
        """A recorded loop's own validation loss."""
        return None if self.learning_curves else Reported.of(self.metrics.get("validation_loss"))

    @cached_property
    def in_plane(self) -> Self:
        """The same run in its two main directions, if it has them."""
        if (plane := self.problem.plane) is None or (path := self.projected) is None:
            return self
        settings = replace(self.settings, fix=None, update="simultaneous", optimizer=PLAIN_DESCENT)
        steps, rates = path[:-1] - path[1:], self.rates
        return replace(
            self,
            problem=plane,
            settings=settings,
            values=path,
            derivatives=np.full(steps.shape, np.nan),
            steps=steps,
            rates=None if rates is None else rates[..., :2],
            projected=None,
        )

    def rows_within(self, growth: float) -> int:
        """All, unless the run diverges: then those before its loss has grown so many times."""
        if self.status != "diverged":
            return len(self.values)
        least = 0.0 if self.minimum is None else float(self.problem.loss(self.minimum))
        if not (reported := self.reported_loss):
            return self._rows_of_short_steps(growth)
        heights = np.abs(reported.numbers - least)
        first_height = heights[0]
        if not reported.numbers[-1] > least:
            # A function that falls from about zero has no first height to go by.
            growth, first_height = 1.5, heights[:10].max()
        allowed = np.full(len(heights), growth, float)
        # However violent, the first two overshoots are shown if the start can still be made out.
        allowed[:3] = growth**_FIRST_OVERSHOOTS_POWER
        beyond = heights > allowed * first_height
        # With no minimum to frame, a start alone would be all that there is to see.
        fewest = 2 if self.is_only_reported else 1
        if not beyond.any():
            return len(self.values)
        return min(max(fewest, int(reported.rows[beyond.argmax()])), len(self.values))

    def _rows_of_short_steps(self, growth: float) -> int:
        lengths = np.abs(self.steps).max(axis=1)
        beyond = lengths > growth * (lengths[:2].max(initial=0) or np.inf)
        return int(beyond.argmax()) + 1 if beyond.any() else len(self.values)

    @property
    def iterations_per_epoch(self) -> int:
        return iterations_per_epoch(self.data, self.settings)

    @property
    def is_in_epochs(self) -> bool:
        """Whether its length was given so. A recorded loop's batches are not known."""
        return self.settings.epochs is not None and not self.is_recorded

    @property
    def has_schedule(self) -> bool:
        """Whether the rates were recorded for each iteration."""
        return self.rates is not None and self.rates.ndim == 2

    @property
    def has_batches(self) -> bool:
        return self.settings.batch_size is not None

    @property
    def takes_turns(self) -> bool:
        """Whether, from one row to the next, the parameters moved one after another."""
        return self.settings.is_sequential and self.stride == 1

    def rates_at(self, iteration: int) -> Floats | None:
        """Those of one iteration. Whatever shows an iteration's rate asks here."""
        if self.rates is None or not self.has_schedule:
            return self.rates
        return np.asarray(self.rates[min(iteration, self.iterations - 1)])

    def meets_zero(self, iterations: Indices | int) -> Mask:
        """For each parameter, whether an L1 penalty cut its step short, at 0 or just past it."""
        before, after = self.values[iterations], self.values[np.add(iterations, 1)]
        has_corner = self.problem.corner_slopes() > 0
        return np.asarray(has_corner & (before != 0) & (np.sign(before) != np.sign(after)))

    def is_frozen(self, iteration: int, parameter: int) -> bool:
        """Whether it stood still in this iteration, though on a slope."""
        step, derivative = self.steps[iteration, parameter], self.derivatives[iteration, parameter]
        return bool(abs(derivative) > 0 and not step)

    def seen_by(self, iteration: int, parameter: int) -> Floats:
        """The values at which an iteration worked out this parameter's derivative."""
        moved = parameter if self.settings.is_sequential else 0
        return np.append(self.values[iteration + 1, :moved], self.values[iteration, moved:])

    def batch(self, iteration: int) -> Indices | None:
        """The rows that an iteration used, or None for all of them."""
        return batch_rows(self.data, self.settings, iteration)


def rates_of(problem: Problem, settings: Settings) -> Floats:
    """NaN where the settings give none."""
    for_weights = settings.lr_slope or settings.lr or np.nan
    for_intercepts = settings.lr_intercept or settings.lr or np.nan
    return np.where(problem.is_intercept, for_intercepts, for_weights)
