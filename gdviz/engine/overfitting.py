"""Whether a run went on to fit its training rows at the cost of the held-out ones."""

from gdviz.findings import Finding
from gdviz.trace import Trace

_CLEAR_GAP = 1.5
"""The last held-out loss over the last training loss, row for row."""
_LONG_AGO = 0.75
"""As a fraction of the run."""
_ROWS_A_PARAMETER, _FEWEST_HELD_OUT, _PLENTY_HELD_OUT = 10, 3, 50
"""A rise can be the luck of the split. It counts for a model with few rows to a parameter, and for
any model if there are plenty of held-out rows."""


def overfitting(trace: Trace) -> Finding | None:
    """Short of that, whether the later steps did nothing for the held-out rows."""
    data, curves = trace.data, trace.learning_curves
    if not (data and data.held_out and curves) or trace.status == "diverged":
        return None
    training, held_out, best, _ = curves
    if not training[-1] < training[best]:
        return None
    is_free = len(data) < _ROWS_A_PARAMETER * trace.free.sum()
    is_no_luck = len(data.held_out) >= (_FEWEST_HELD_OUT if is_free else _PLENTY_HELD_OUT)
    if is_no_luck and curves.has_turned and held_out[-1] > _CLEAR_GAP * training[-1]:
        return Finding("overfits", {"iteration": best})
    return Finding("no-gain", {"iteration": best}) if best < _LONG_AGO * trace.iterations else None
