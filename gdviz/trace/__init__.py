"""The read-only record of a run, its files, and the comparison of two."""

from gdviz.trace.difference import Comparison, differences
from gdviz.trace.loading import load
from gdviz.trace.record import Status
from gdviz.trace.trace import Trace

__all__ = ["Comparison", "Status", "Trace", "differences", "load"]
