"""What to tell somebody about their log."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdviz.checker.inference import explanations
from gdviz.checker.log import Log
from gdviz.checker.matching import Origin, first_mismatch, fitting_origin, origins, step_before
from gdviz.checker.mistakes import Hypothesis, mistakes
from gdviz.checker.recorded import recorded_trace
from gdviz.engine.diagnosis import diagnose, judged
from gdviz.engine.plan import Plan
from gdviz.engine.stopping import run_until_stop
from gdviz.errors import GdvizError
from gdviz.files import Input
from gdviz.problems import LeastSquares
from gdviz.text import count, format_number, listed
from gdviz.text.diagnosis import in_words
from gdviz.trace import Trace

_DOUBLE_PRECISION = 1e-14


@dataclass(frozen=True)
class Verdict:
    ok: bool
    message: str
    _plan: Plan
    _log: Log
    _origin: Origin
    mistakes: tuple[str, ...] = ()
    """The names of those that explain the whole log."""
    first_wrong: int | None = None
    """The iteration, as the log numbers it."""
    _inputs: tuple[Input, ...] = ()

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
        on_beat = (log.numbers - log.numbers[int(gaps[0] != stride)]) % stride == 0
        theirs, lead = (
            log.values[on_beat],
            origin.lead + int(log.numbers[on_beat][0] - log.numbers[0]),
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


def judge(plan: Plan, log: Log, *, rates_known: bool, updates: tuple[str, ...]) -> Verdict:
    return _against(plan, log) if rates_known else _inferred(plan, log, updates)


def _against(plan: Plan, log: Log) -> Verdict:
    right, candidates = Hypothesis(plan), origins(plan, log)
    earlier = step_before(plan, log)
    # A log that is exact to double precision can show a slip that single precision would excuse.
    for precision in (_DOUBLE_PRECISION, log.precision):
        log = replace(log, precision=precision)
        if origin := fitting_origin(right, candidates, log):
            rows = count(len(log.values), "row")
            message = f"The log is right: its {rows} match {_method(plan)}, to within rounding."
            return _matched(plan, log, origin, message)
        fits = (
            (each, fitting_origin(each, [*candidates, *earlier], log)) for each in mistakes(plan)
        )
        if found := {each.name: (each, origin) for each, origin in fits if origin}:
            break

    def rows_matched(origin: Origin) -> float:
        # Taking the first row as given matches it for nothing.
        mismatch = first_mismatch(right, origin, log)
        return (mismatch.row if mismatch else 0) - 0.5 * origin.doubt.any()

    origin = next(iter(found.values()))[1] if found else max(candidates, key=rows_matched)
    mismatch = first_mismatch(right, origin, log)
    assert mismatch
    iteration = int(log.numbers[mismatch.row]) + (0 if log.is_numbered else origin.lead)
    lines = [
        f"First wrong at iteration {iteration:,}: {plan.problem.parameters[mismatch.parameter]} "
        f"should be {format_number(mismatch.expected, 8)} but is "
        f"{format_number(log.values[mismatch.row, mismatch.parameter], 8)}.",
        *(
            f"{'Or, equally' if n else 'The mistake'}: {each.name} ({each.explanation})."
            for n, (each, _) in enumerate(found.values())
        ),
    ]
    if not found:
        lines.append("None of the usual mistakes explains the whole log, so gdviz will not guess.")
    return Verdict(False, "\n".join(lines), plan, log, origin, tuple(found), iteration)


def _inferred(plan: Plan, log: Log, updates: tuple[str, ...]) -> Verdict:
    problem = plan.problem
    if (
        not isinstance(problem, LeastSquares)
        or plan.settings.optimizer != "gd"
        or plan.settings.batch_size
    ):
        raise GdvizError("Give --lr: gdviz infers rates only for plain descent on least squares.")
    found = explanations(plan, log, updates)
    if not found:
        message = (
            f"No rates explain this log as {listed(updates, joiner='or')} descent on this data. "
            "Give the intended --lr, --loss and --update to have the mistake named."
        )
        return Verdict(False, message, plan, log, origins(plan, log)[-1])
    lines = [
        f"{'Or, equally, by' if n else 'The log is explained by'} {_method(each)}."
        for n, each in enumerate(found)
    ]
    conventions = {"ssr": 1, "mse": len(problem.data), "half-mse": 2 * len(problem.data)}
    same = [
        f"{_rate_words(found[0], divisor / problem.divisor())} with --loss {name}"
        for name, divisor in conventions.items()
    ]
    lines.append(
        f"Rate and loss convention cannot be told apart: {listed(same)} take the same steps."
    )
    origin = fitting_origin(Hypothesis(found[0]), origins(plan, log), log, 3)
    assert origin
    return _matched(found[0], log, origin, "\n".join(lines))


def _method(plan: Plan) -> str:
    settings = plan.settings
    optimizer = "descent" if settings.optimizer == "gd" else settings.optimizer
    return f"{settings.update} {optimizer} on {plan.problem.loss_name} with {_rate_words(plan, 1)}"


def _rate_words(plan: Plan, factor: float) -> str:
    slope, intercept = (format_number(rate * factor, 5) for rate in plan.rates[[0, -1]])
    return (
        f"--lr {slope}" if slope == intercept else f"--lr-slope {slope} --lr-intercept {intercept}"
    )


def _matched(plan: Plan, log: Log, origin: Origin, message: str) -> Verdict:
    """Every finite row fits. A loop with no bug still ends in NaN when its rate is too large."""
    with np.errstate(all="ignore"):
        first, last = plan.problem.loss(log.values[[0, -1]])
    if last <= first and not log.overflowed:
        return Verdict(True, message, plan, log, origin)
    own = replace(plan, start=origin.values)
    rows = judged(own, run_until_stop(own, int(log.numbers[-1]) + 100))
    if rows.status == "diverged":
        message += f"\nThe arithmetic is right but the {plan.problem.loss_name} diverges. "
        message += in_words(diagnose(own, rows, own.settings))
        return Verdict(True, message, plan, log, origin)
    if not log.overflowed:
        return Verdict(True, message, plan, log, origin)
    wrong = int(2 * log.numbers[-1] - log.numbers[-2]) + (0 if log.is_numbered else origin.lead)
    message = (
        f"First wrong at iteration {wrong:,}: the log has no finite values from there on, though "
        f"the rows before match {_method(plan)}, which stays finite."
    )
    return Verdict(False, message, plan, log, origin, first_wrong=wrong)
