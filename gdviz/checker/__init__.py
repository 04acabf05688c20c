"""Somebody else's descent: its log, the mistakes that it may hold, and the verdict."""

from gdviz.checker.judging import judge
from gdviz.checker.log import Log, read_log
from gdviz.checker.recorded import recorded_trace
from gdviz.checker.verdict import Verdict

__all__ = ["Log", "Verdict", "judge", "read_log", "recorded_trace"]
