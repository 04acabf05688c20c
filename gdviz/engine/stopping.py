"""Running a plan until a stop rule holds. Rows are judged in blocks, which keeps the loop bare."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats, Mask
from gdviz.engine.plan import Plan
from gdviz.engine.stability import stability_margin
from gdviz.trace import Status, Trace

_BLOWN_UP = 1e12
"""A loss this many times its natural size never comes back; a smaller rise may."""
_LARGEST_BLOCK = 4096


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
        return Trace(plan.problem, plan.settings, self.status, *arrays)


def run_until_stop(plan: Plan, most: int, *, exactly: bool = False) -> Rows:
    """Up to `most` iterations; with `exactly`, only an overflow ends them sooner."""
    problem, width = plan.problem, len(plan.start)
    values, losses = [plan.start[None]], [problem.loss(plan.start[None])]
    moves = [np.empty((0, 2, width))]
    judge, iterations = _Judge(plan), plan.iterate()
    done, met, overflowed = 0, False, False
    with np.errstate(all="ignore"):
        while done < most and not overflowed:
            size = min(most - done, 8 + done // 8, _LARGEST_BLOCK)
            block = np.array(list(islice(iterations, size))) + 0.0  # Adding 0 turns -0 into 0.
            points = np.subtract.accumulate(np.vstack([values[-1][-1], block[:, 1]]))
            loss = problem.loss(points[1:])
            sizes = np.abs(np.column_stack([loss, points[1:], block[:, 0]]))
            kept = _first(~(sizes < limits.OVERFLOWING).all(axis=1), size)
            if overflowed := kept < size:
                if not kept:
                    break
                block, points, loss = block[:kept], points[: kept + 1], loss[:kept]
            arrived = judge.arrived(points, block[:, 0])
            stop = kept if exactly else _first(arrived | judge.blown_up(loss), kept)
            values.append(points[1 : stop + 2])
            losses.append(loss[: stop + 1])
            moves.append(block[: stop + 1])
            done, met = done + kept, bool(arrived[min(stop, kept - 1)])
            if stop < kept:
                overflowed = False
                break
    loss, block = np.concatenate(losses), np.concatenate(moves)
    status, dead_end = "diverged" if overflowed else judge.status(loss, met), None
    if status != "diverged":
        dead_end = problem.dead_end(values[-1][-1], plan.free, has_stopped=met)
        status = "not-converged" if dead_end else status
    return Rows(np.concatenate(values), loss, block[:, 0], block[:, 1], status, dead_end)


def _first(mask: Mask, otherwise: int) -> int:
    return int(mask.argmax()) if mask.any() else otherwise


class _Judge:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._frozen = ~plan.free
        self._ceiling = _BLOWN_UP * plan.natural_loss

    def blown_up(self, loss: Floats) -> Mask:
        return np.abs(loss) > self._ceiling

    def arrived(self, points: Floats, derivatives: Floats) -> Mask:
        """For each iteration, which leads from one of the points to the next."""
        plan, tolerance = self._plan, self._plan.settings.tolerance
        if tolerance is None:
            there = plan.problem.has_arrived(points, plan.minimum, plan.free)
            # Momentum can carry a run through the minimum and out the other side.
            return there[1:] & there[:-1] if plan.settings.optimizer != "gd" else there[1:]
        if plan.settings.batch_size:
            derivatives = np.array([plan.problem.gradient(point) for point in points[:-1]])
        small = (np.abs(derivatives) <= tolerance) | self._frozen
        if plan.settings.stop == "separately":
            small = np.logical_or.accumulate(small)
            self._frozen = small[-1]
        return np.asarray(small.all(axis=1))

    def status(self, loss: Floats, met: bool) -> Status:
        plan = self._plan
        if plan.lacks_minimum:
            return "not-converged"
        if met:
            return "frozen" if plan.settings.stop == "separately" else "converged"
        is_unstable = (stability_margin(plan) or np.inf) < 1 and loss[-1] > loss.min()
        return "diverged" if is_unstable or self.blown_up(loss[-1:])[0] else "not-converged"
