"""Traces as golden files. This needs neither pytest nor matplotlib."""

from gdviz.files import PathLike
from gdviz.trace import Trace, diff


def assert_traces_close(
    actual: Trace | PathLike,
    expected: Trace | PathLike,
    *,
    rtol: float | None = None,
    atol: float | None = None,
) -> None:
    """Raise an AssertionError that says where two traces, or trace files, first differ."""
    __tracebackhide__ = True
    comparison = diff(actual, expected, rtol=rtol, atol=atol)
    if not comparison.same:
        raise AssertionError(f"The traces differ (actual against expected).\n{comparison}")
