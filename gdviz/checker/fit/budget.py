"""How much replaying a search may do. It is counted, not timed, so every machine agrees."""

from dataclasses import dataclass, field
from typing import Self

from gdviz.checker.loops.hypothesis import Hypothesis, LossForm
from gdviz.checker.loops.replay import Loops

_A_TRY, _A_CALL, _A_NUMBER, _A_CELL = 1e-3, 3e-5, 3e-9, 2e-7
_A_HYPOTHESIS = 1.5e-4
"""About how many seconds each takes."""
_AT_ONCE, _IN_ALL = 1.0, 4.0
"""The seconds allowed for one try, and for all of them."""
_DESCENTS_AT_ONCE, _DESCENTS_IN_ALL = 10, 40
"""Added to these, because whoever ran a long descent can wait for a few more."""
_LOSSES_A_TRY = 5


def seconds_for(
    loops: Loops, count: int, iterations: int, form: LossForm | None = None, rows: int = 0
) -> float:
    setup, width = loops.setup, len(loops.plan.start)
    batch, per_epoch = setup.batches.rows(0), setup.batches.per_epoch
    numbers = setup.plan.problem.cost if batch is None else width * len(batch)
    a_step = numbers * _A_NUMBER + (_A_CELL if setup.sums.has_rows else _A_CALL)
    steps = min(iterations, 2 * (per_epoch + width)) if loops.is_linear else iterations
    seconds = (
        _A_TRY
        + steps * (_A_CALL * (1 + len(loops.ways)) / 2 + count * a_step)
        + count * _A_CALL / 10
        + rows * count * width * _A_CELL
    )
    if form is None:
        return seconds
    losses = iterations if form.over.startswith("epoch") or form.measure == "not-reset" else rows
    calls = (
        1 if form.over == "all rows" else min(losses, per_epoch) if setup.batches.repeat else losses
    )
    return (
        seconds + _LOSSES_A_TRY * calls * _A_CALL + losses * count * (numbers * _A_NUMBER + _A_CELL)
    )


@dataclass
class Budget:
    """For all of one verdict's searches, of which none may take more than half."""

    one_descent: float
    """The seconds that the right loop takes to the end of the log."""
    skipped: list[Hypothesis] = field(default_factory=list)
    """By the search under way."""
    _spent: float = 0
    _limit: float = 0

    def renew(self) -> None:
        self._spent = 0

    def for_one_search(self) -> Self:
        total = _IN_ALL + _DESCENTS_IN_ALL * self.one_descent
        self._limit, self.skipped = min(total, self._spent + total / 2), []
        return self

    @property
    def most_hypotheses(self) -> int:
        return int((self._limit - self._spent) / _A_HYPOTHESIS)

    def allows(self, seconds: float) -> bool:
        at_once = _AT_ONCE + _DESCENTS_AT_ONCE * self.one_descent
        if is_allowed := seconds <= min(at_once, self._limit - self._spent):
            self._spent += seconds
        return is_allowed
