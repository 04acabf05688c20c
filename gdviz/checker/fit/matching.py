"""Which hypotheses a log bears out, and where it parts from one that it does not."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Mask
from gdviz.checker.fit.budget import Budget
from gdviz.checker.fit.fitting import Fitter
from gdviz.checker.loops.hypothesis import Hypothesis
from gdviz.checker.loops.printout import DOUBLE, SINGLE

_FOUR_DIGITS, _FORETOLD = 1e-4, 10
"""A log is taken to four digits, and a loop that foretells fewer bits of it may be chaotic."""


class Match(NamedTuple):
    hypothesis: Hypothesis
    """With its unknowns at their fitted values."""
    evidence: float
    """About how many bits of the log it foretold, beyond those that went into fitting it."""
    tested: Mask
    """For each parameter, whether it was printed, and moved by clearly more than its rounding."""
    precision: float

    @property
    def is_chaotic(self) -> bool:
        """Whether the log tells much, and rounding lets this loop print nearly anything."""
        log = self.hypothesis.log
        with np.errstate(all="ignore"):
            slack = _FOUR_DIGITS * np.abs(log.cells[log.rows])
        told = np.sort(self.hypothesis.bits(log.rows, self.hypothesis.start, slack), axis=None)
        return bool(self.evidence < min(_FORETOLD, told[: -len(self.tested) - 2].sum() / 10))


class Mismatch(NamedTuple):
    hypothesis: Hypothesis
    row: int
    column: int
    expected: float

    @property
    def gap(self) -> float:
        found = self.hypothesis.log.cells[self.row, self.column]
        return float(np.nan_to_num(abs(self.expected - found), nan=np.inf))

    @property
    def iteration(self) -> int:
        return self.hypothesis.timing.iteration(self.row)


def matches(
    hypotheses: Iterable[Hypothesis],
    precision: float = SINGLE,
    length: int | None = None,
    budget: Budget | None = None,
) -> list[Match]:
    """Those that fit all of the log or its first `length` checkable rows, in the order given."""
    return list(_by_place(hypotheses, precision, length, budget).values())


def best_matches(hypotheses: Iterable[Hypothesis], budget: Budget | None = None) -> list[Match]:
    """Each in double precision if it holds there, and otherwise in single."""
    found = matches(hypotheses, SINGLE, budget=budget)
    exact = _by_place([each.hypothesis for each in found], DOUBLE, None, budget)
    return [exact.get(place, each) for place, each in enumerate(found)]


def last_to_fail(hypotheses: Iterable[Hypothesis], precision: float) -> Mismatch | None:
    """With their numbers as they are. Of equals, the nearest that had taken a step by then."""
    found: dict[int, Mismatch] = {}
    with np.errstate(all="ignore"):
        for places, group in _groups(hypotheses):
            for n, row, column, expected in Fitter(group, precision).first_faults():
                found[places[n]] = Mismatch(group[n], row, column, expected)
    in_order = [found[place] for place in sorted(found)]
    if not in_order:
        return None
    first = max(in_order, key=lambda e: (e.row, e.hypothesis.timing.times[e.row] > 0))
    equals = (
        e for e in in_order if e.row == first.row and e.hypothesis.timing is first.hypothesis.timing
    )
    return min(equals, key=lambda each: (-each.column, each.gap))


def _by_place(
    hypotheses: Iterable[Hypothesis], precision: float, length: int | None, budget: Budget | None
) -> dict[int, Match]:
    found: dict[int, Match] = {}
    with np.errstate(all="ignore"):
        for places, group in _groups(hypotheses):
            for n, fitted, evidence, tested in Fitter(group, precision, length, budget).fitted():
                found.setdefault(places[n], Match(fitted, evidence, tested, precision))
    return dict(sorted(found.items(), key=lambda pair: pair[0]))


def _groups(hypotheses: Iterable[Hypothesis]) -> Iterator[tuple[list[int], list[Hypothesis]]]:
    groups: dict[Hashable, tuple[list[int], list[Hypothesis]]] = defaultdict(lambda: ([], []))
    for place, each in enumerate(hypotheses):
        places, group = groups[each.structure]
        places.append(place)
        group.append(each)
    return iter(groups.values())
