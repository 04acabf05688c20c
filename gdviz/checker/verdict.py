"""What to tell somebody about their log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdviz.checker.log import Log
from gdviz.checker.matching import Origin
from gdviz.checker.recorded import recorded_trace
from gdviz.engine.plan import Plan
from gdviz.engine.stopping import run_until_stop
from gdviz.files import Input
from gdviz.text import PYTHON_WORDS, Phrase, Words
from gdviz.trace import Trace


@dataclass(frozen=True)
class Verdict:
    """What `check` found. Printing it gives its message.

    Attributes:
        ok: Whether the log is what the right descent would have printed.
        message: The finding in words.
        mistakes: The names of those that explain the whole log.
        first_wrong: The first wrong iteration, as the log numbers it, or None.
        traces: The logged path and the right one, to animate together.
    """

    ok: bool
    _lines: Sequence[Phrase]
    _plan: Plan
    _log: Log
    _origin: Origin
    mistakes: tuple[str, ...] = ()
    first_wrong: int | None = None
    _inputs: tuple[Input, ...] = ()

    @property
    def message(self) -> str:
        return self.in_words(PYTHON_WORDS)

    def in_words(self, words: Words) -> str:
        return "\n".join(map(words.of, self._lines))

    def __str__(self) -> str:
        return self.message

    __repr__ = __str__

    @cached_property
    def traces(self) -> tuple[Trace, Trace]:
        """The logged path, and the right one at the same iterations."""
        logged, right = self._paths()
        return replace(logged, read_from=self._inputs), replace(right, read_from=self._inputs)

    def _paths(self) -> tuple[Trace, Trace]:
        plan, log, origin = self._plan, self._log, self._origin
        gaps = np.diff(log.numbers)
        stride = int(np.median(gaps).round()) if len(set(gaps)) > 2 else int(gaps.max())
        # A log of 1, 10, 20, ... keeps its rhythm from its second row.
        first_in_step = log.numbers[0] if gaps[0] == stride else log.numbers[1]
        in_step = (log.numbers - first_in_step) % stride == 0
        theirs, lead = (
            log.values[in_step],
            origin.lead + int(log.numbers[in_step][0] - log.numbers[0]),
        )
        if lead == stride:
            theirs, lead = np.vstack([origin.values, theirs]), 0
        length = lead + stride * (len(theirs) - 1)
        rows = run_until_stop(replace(plan, start=origin.values), length, exactly=True)
        logged = recorded_trace(plan.problem, plan.settings, theirs, stride)
        if stride == 1 and not lead:
            return logged, rows.as_trace(plan)
        right = rows.values[min(lead, len(rows.values) - 1) :: stride]
        return logged, recorded_trace(plan.problem, plan.settings, right, stride)
