"""What to tell somebody about their log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.checker.explosion import path_of
from gdviz.checker.loops.hypothesis import Hypothesis
from gdviz.engine.stopping import run_until_stop
from gdviz.errors import GdvizError
from gdviz.files import Input
from gdviz.text import PYTHON_WORDS, Phrase, Words
from gdviz.trace import Trace
from gdviz.trace.recorded import recorded_trace

_GAPS_JUDGED = 9
"""The last ones, because a loop may print its first iterations more often."""


@dataclass(frozen=True)
class Verdict:
    """What `check` found. Printing it gives its message.

    Attributes:
        ok: True if the log is right, False if it is wrong, and None if it cannot settle that.
        message: The finding in words, and how the log was read.
        mistakes: The names of those that explain the whole log, each on its own.
        first_wrong: The first wrong iteration, as the log numbers it, or None.
        traces: The logged path and the right one, to animate together.
    """

    ok: bool | None
    _lines: Sequence[Phrase]
    _hypothesis: Hypothesis
    mistakes: tuple[str, ...] = ()
    first_wrong: int | None = None
    _is_explained: bool = True
    """Whether the hypothesis gives the whole log, and so also what the log left out."""
    _inputs: tuple[Input, ...] = ()

    @property
    def message(self) -> str:
        return "\n".join(filter(None, [self.in_words(PYTHON_WORDS), self.reading(PYTHON_WORDS)]))

    @property
    def is_explained(self) -> bool:
        """Whether some loop was found, right or wrong, that gives the whole log."""
        return bool(self.mistakes) or (self._is_explained and self.ok is not False)

    @property
    def has_own_path(self) -> bool:
        """Whether the log has every parameter. If not, its path is that of the loop found."""
        return bool(self._hypothesis.log.printed[self._hypothesis.setup.plan.free].all())

    def noting(self, remark: Phrase) -> "Verdict":
        return replace(self, _lines=[*self._lines, remark])

    def in_words(self, words: Words) -> str:
        return "\n".join(map(words.of, self._lines))

    def reading(self, words: Words) -> str:
        """Which column was taken for what."""
        return words.of(self._hypothesis.log.account or "")

    def __str__(self) -> str:
        return self.message

    __repr__ = __str__

    @cached_property
    def traces(self) -> tuple[Trace, Trace]:
        """The logged path, and the right one at the same iterations."""
        logged, right = self._paths()
        return replace(logged, read_from=self._inputs), replace(right, read_from=self._inputs)

    def _paths(self) -> tuple[Trace, Trace]:
        theirs, right = self._hypothesis, self._hypothesis.put_right()
        log, (plan, rate_factor) = theirs.log, right.as_plan()
        times, values = theirs.timing.times, np.where(log.printed, log.values, theirs.start)
        if not self.has_own_path:
            if not self._is_explained:
                raise GdvizError("The log lacks a parameter's values, so it has no path to draw.")
            values = np.where(log.printed, values, path_of(theirs, times))
        rows = np.flatnonzero(np.isfinite(values).all(axis=1) | log.is_broken[:, :-1].any(axis=1))
        times, values = times[rows], values[rows]
        if not len(times) or times[0]:
            times, values = np.append(0, times), np.vstack([theirs.start, values])
        rows, stride = _evenly_spaced(times)
        times, values = _from_the_start(theirs, times[rows], values[rows], stride)
        logged = recorded_trace(plan.problem, plan.settings, values, stride)
        setup = right.setup
        is_engines = rate_factor == 1 and not setup.changes_rate and setup.batches.rows(0) is None

        def replayed(loop: Hypothesis) -> Trace:
            return recorded_trace(plan.problem, plan.settings, path_of(loop, times), stride)

        if is_engines and stride == 1:
            meant = run_until_stop(plan, int(times[-1]), exactly=True).as_trace(plan)
        else:
            meant = replayed(right)
        if self._is_explained and not log.is_frozen and logged.status != "diverged":
            # Printed digits are too few to say whether it converged, but the loop behind them can.
            logged = replace(logged, status=(replayed(theirs) if theirs.mistakes else meant).status)
        return logged, meant


def _evenly_spaced(times: Indices) -> tuple[Indices, int]:
    """The first stretch of rows that keeps to one stride, as a trace must, and that stride."""
    gaps = np.diff(times)
    stride = max(1, int(np.median(gaps[-_GAPS_JUDGED:]))) if len(gaps) else 1
    # A log of 0, 1, 11, 21 and so on keeps its rhythm only from its second row.
    rows = np.flatnonzero(times % stride == np.bincount(times % stride).argmax())
    rows = rows[np.unique(times[rows], return_index=True)[1]]
    if len(rows) > 1 and not times[rows[0]] and times[rows[1]] != stride:
        rows = rows[1:]  # The log begins late.
    return rows[: 1 + np.append(np.diff(times[rows]) == stride, False).argmin()], stride


def _from_the_start(
    loop: Hypothesis, times: Indices, values: Floats, stride: int
) -> tuple[Indices, Floats]:
    """With the rows before the log's first, which are the loop's, so that row 0 is the start.

    Rows after 1, 11, 21... iterations count as 0, 10, 20..., and the start takes the first's place.
    """
    if len(earlier := np.arange(times[0] % stride, times[0], stride)):
        times, values = np.append(earlier, times), np.vstack([path_of(loop, earlier), values])
    if times[0]:
        first = 1 if 2 * times[0] <= stride and len(times) > 1 else 0
        times, values = np.append(0, times[first:]), np.vstack([loop.start, values[first:]])
    return times, values
