"""Whether a trace's numbers agree with each other, so that no picture is drawn from a wrong one."""

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.trace.trace import Trace

_SLACK = 1e-7
"""Far above the rounding by which machines differ, and below any edit that would show."""
_NUDGE = 1 + 1e-9
"""What values are multiplied by, to see how much their rounding can change a result."""
_MOST_WORK = 50_000_000
_DERIVATIVES_CHECKED = 300


def inconsistency(trace: Trace, result: dict[str, float]) -> str | None:
    with np.errstate(all="ignore"):
        return _first_fault(trace, result)


def _first_fault(trace: Trace, result: dict[str, float]) -> str | None:
    problem, values = trace.problem, trace.values
    sizes = np.abs(values[:-1]) + np.abs(values[1:])
    if (row := _differing(values[1:], values[:-1] - trace.steps, 1e-5 * sizes)) is not None:
        return f"fields 'values' and 'steps' disagree: row {row + 1} is not row {row} less its step"
    if problem.can_evaluate and (fault := _fault_in_losses(trace)):
        return fault
    is_product = trace.settings.is_plain and trace.stride == 1 and not trace.is_recorded
    if trace.rates is not None and is_product:
        wanted = np.where(trace.steps == 0, 0, trace.rates * trace.derivatives)
        wanted = np.where(trace.meets_zero(np.arange(trace.iterations)), trace.steps, wanted)
        if (row := _differing(trace.steps, wanted, np.abs(wanted))) is not None:
            rates = "'rates'" if trace.has_schedule else "the rates in 'settings'"
            return f"field 'steps' is not 'derivatives' times {rates} at row {row}"
    final = np.array([[value, result[name]] for name, value in trace.result.items()])
    if (
        _differing(final[:, 0], final[:, 1], np.abs(final).max(axis=1) + 1e-6 * np.abs(final).max())
        is not None
    ):
        return "field 'result' is not the last row of 'values'"
    return None


def _fault_in_losses(trace: Trace) -> str | None:
    problem, values = trace.problem, trace.values
    rows = _spread(len(values), _MOST_WORK // problem.cost + 2)
    expected = problem.loss(values[rows])
    # Near a perfect fit, the loss is mostly the rounding of much larger terms.
    nearby = np.nan_to_num(np.abs(problem.loss(values[rows] * _NUDGE) - expected))
    sizes = np.abs(expected) + nearby / _SLACK + 1e-12 * abs(expected[0])
    if (row := _differing(trace.loss[rows], expected, sizes)) is not None:
        return f"field 'loss' is not the loss of 'values' on 'data' at row {rows[row]}"
    nudged = problem.metrics(values[rows] * _NUDGE)
    for name, expected in problem.metrics(values[rows]).items():
        sizes = (
            np.abs(expected) + np.abs(nudged[name] - expected) / _SLACK + 1e-12 * abs(expected[0])
        )
        if (row := _differing(trace.metrics[name][rows], expected, sizes)) is not None:
            return f"field 'metrics' is not the {name} of 'values' at row {rows[row]}"
    for row in _spread(trace.iterations, _DERIVATIVES_CHECKED // len(trace.parameters) + 2):
        if not _is_derivative(trace, row):
            return f"field 'derivatives' is not the loss's derivative at row {row}"
    return None


def _is_derivative(trace: Trace, row: int) -> bool:
    batch = trace.batch(row)
    sequential = trace.takes_turns
    for turn in range(len(trace.parameters)) if sequential else [0]:
        point = trace.seen_by(row, turn)
        expected = trace.problem.gradient(point, batch)
        rounding = np.abs(trace.problem.gradient(point * _NUDGE, batch) - expected)
        allowed = _SLACK * np.abs(expected) + rounding.max() + 1e-12 * np.abs(trace.derivatives[0])
        wrong = np.abs(trace.derivatives[row] - expected) > allowed
        if wrong[turn] if sequential else wrong.any():
            return False
    return True


def _spread(count: int, most: int) -> Indices:
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def _differing(found: Floats, expected: Floats, sizes: Floats) -> int | None:
    rows = np.nonzero(~(np.abs(found - expected) <= _SLACK * sizes))[0]
    return int(rows[0]) if rows.size else None
