"""Traces, whether in hand or in files."""

from typing import Protocol

from gdviz.errors import GdvizError
from gdviz.files import PathLike, is_path
from gdviz.options import Tolerances
from gdviz.trace import Comparison, Trace, differences, load


class HasTrace(Protocol):
    """A `Recorder`, which most jobs need not import."""

    @property
    def trace(self) -> Trace: ...


TraceLike = Trace | HasTrace | PathLike


def diff(
    a: TraceLike,
    b: TraceLike,
    *,
    rtol: float | None = None,
    atol: float | None = None,
) -> Comparison:
    """Compare two traces. Numbers agree when |a - b| <= atol + rtol * |b|.

    Args:
        a: A trace, a recorder, or the path of a saved trace.
        b: The one to hold it against.
        rtol: Default: 1e-9.
        atol: Default: 1e-12 of each quantity's size over the run, so that it suits any units.

    Example:
        >>> gdviz.diff(gdviz.descend(), gdviz.descend(lr_slope=0.02)).same
        False
    """
    tolerances = Tolerances.of({"rtol": rtol, "atol": atol})
    return differences(_trace_or_path(a), _trace_or_path(b), tolerances)


def as_trace(given: object) -> Trace:
    source = _trace_or_path(given)
    return source if isinstance(source, Trace) else load(source)


def _trace_or_path(given: object) -> Trace | PathLike:
    if isinstance(given, Trace) or is_path(given):
        return given
    from gdviz.api.recording import Recorder

    if isinstance(given, Recorder):
        return given.trace
    raise GdvizError(
        f"Expected a trace, as descend returns, or a saved one's path, not {type(given).__name__}."
    )
