"""Running a plan until a stop rule holds. Rows are judged in blocks, which keeps the loop bare."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats, Mask
from gdviz.engine.loop import Descent
from gdviz.engine.plan import Plan
from gdviz.engine.stability import stability_margin
from gdviz.progress import report
from gdviz.trace import Status, Trace

_BLOWN_UP = 1e12
"""A loss this many times its natural size never comes back; a smaller rise may."""
_SMALLEST_BLOCK, _LARGEST_BLOCK = 8, 4096


@dataclass(frozen=True)
class Rows:
    values: Floats
    loss: Floats
    derivatives: Floats
    steps: Floats
    status: Status
    dead_end: str | None = None
    """The problem's code for a place that the run cannot leave, and that is no minimum."""

    def as_trace(self, plan: Plan) -> Trace:
        arrays = self.values, self.loss, self.derivatives, self.steps
        rates, metrics = plan.rates_over(len(self.steps)), plan.problem.metrics(self.values)
        return Trace(
            plan.problem, plan.settings, self.status, *arrays, rates=rates, metrics=metrics
        )


class _Block(NamedTuple):
    """Some iterations in a row, with the values and the loss that each led to."""

    values: Floats
    loss: Floats
    derivatives: Floats
    steps: Floats

    def first(self, count: int) -> "_Block":
        return _Block(*(column[:count] for column in self))


def run_until_stop(plan: Plan, most: int, *, exactly: bool = False) -> Rows:
    """Up to `most` iterations; with `exactly`, only an overflow ends them sooner."""
    rule, descent = _StopRule(plan), plan.descent()
    no_rows = np.empty((0, len(plan.start)))
    blocks = [_Block(plan.start[None], plan.problem.loss(plan.start[None]), no_rows, no_rows)]
    done, has_arrived, overflowed = 0, False, False
    with np.errstate(all="ignore"):
        while done < most and not overflowed:
            report(done, most if exactly else None)
            # Blocks grow with the run, so at most an eighth of the work is past the stop.
            size = min(most - done, _SMALLEST_BLOCK + done // 8, _LARGEST_BLOCK)
            before = blocks[-1].values[-1]
            block = _until_overflow(_next_block(plan, descent, before, size))
            overflowed = len(block.loss) < size
            if not len(block.loss):
                break
            if exactly and done + size < most and not (overflowed or plan.settings.freezes):
                blocks.append(block)  # Only the last can say how it ended.
                done += size
                continue
            losses = np.append(blocks[-1].loss[-1], block.loss)
            arrived = rule.arrived(np.vstack([before, block.values]), losses, block.derivatives)
            stops = np.flatnonzero(arrived | rule.blown_up(block.loss))
            if len(stops) and not exactly:
                blocks.append(block.first(stops[0] + 1))
                has_arrived, overflowed = bool(arrived[stops[0]]), False
                break
            blocks.append(block)
            done, has_arrived = done + size, bool(arrived[-1])
    whole = _Block(*map(np.concatenate, zip(*blocks, strict=True)))
    status: Status = "diverged" if overflowed else rule.status(whole.loss, has_arrived)
    if status == "diverged":
        return Rows(*whole, status)
    dead_end = plan.problem.dead_end(whole.values[-1], plan.free, has_stopped=has_arrived)
    return Rows(*whole, "not-converged" if dead_end else status, dead_end)


def _next_block(plan: Plan, descent: Descent, before: Floats, size: int) -> _Block:
    derivatives, steps = np.array(descent.advance(size)) + 0.0  # Adding 0 turns -0 into 0.
    values = np.subtract.accumulate(np.vstack([before, steps]))[1:]
    return _Block(values, plan.problem.loss(values), derivatives, steps)


def _until_overflow(block: _Block) -> _Block:
    sizes = np.abs(np.column_stack([block.loss, block.values, block.derivatives]))
    overflows = np.nonzero(~(sizes < limits.OVERFLOWING))[0]
    return block.first(overflows[0]) if len(overflows) else block


class _StopRule:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._frozen = ~plan.free
        self._ceiling = _BLOWN_UP * plan.natural_loss

    def blown_up(self, loss: Floats) -> Mask:
        return np.abs(loss) > self._ceiling

    def arrived(self, points: Floats, losses: Floats, derivatives: Floats) -> Mask:
        """For each iteration, which leads from one of the points to the next."""
        plan, tolerance = self._plan, self._plan.settings.tolerance
        if tolerance is None:
            there = plan.problem.has_arrived(points, plan.minimum, plan.free, losses)
            # Momentum can carry a run through the minimum and out the other side.
            return there[1:] if plan.settings.is_plain else there[1:] & there[:-1]
        if plan.settings.batch_size:
            derivatives = np.array([plan.problem.gradient(point) for point in points[:-1]])
        small = (np.abs(derivatives) <= tolerance) | self._frozen
        if plan.settings.freezes:
            small = np.logical_or.accumulate(small)
            self._frozen = small[-1]
        return np.asarray(small.all(axis=1))

    def status(self, loss: Floats, has_arrived: bool) -> Status:
        plan = self._plan
        if plan.lacks_minimum:
            return "not-converged"
        if has_arrived:
            return "frozen" if plan.settings.freezes else "converged"
        is_unstable = loss[-1] > loss.min() and (stability_margin(plan) or np.inf) < 1
        return "diverged" if is_unstable or self.blown_up(loss[-1:])[0] else "not-converged"
