"""Checking the log of somebody's own descent."""

from dataclasses import replace
from typing import Any, Unpack

from gdviz.api.descending import prepare
from gdviz.api.keywords import DescentKeywords, spelled_out
from gdviz.api.recording import Recorder
from gdviz.checker import Verdict, judge, read_log
from gdviz.data import Table, read_table, table_of
from gdviz.engine.planning import complete
from gdviz.engine.schedules import spans_the_run
from gdviz.errors import GdvizError
from gdviz.files import Input, is_path
from gdviz.options import RATES, DataOptions, Settings
from gdviz.trace import Trace
from gdviz.trace.batches import length_asked


@spelled_out
def check(
    log: Any, data: Any = None, target: Any = None, /, **options: Unpack[DescentKeywords]
) -> Verdict:
    """Test a log against the intended settings or, with no rate, find those that explain it.

    Args:
        log: A file's path, a data frame, a mapping of columns, a recorder or a trace.
        data: As for `descend`.
        target: As for `descend`.
        **options: As for `descend`: the settings that the loop was meant to have.

    Example:
        >>> log = {"w": [0, -0.26, -0.5556], "b": [0, -0.16, -0.342]}
        >>> gdviz.check(log, [1, 2], [3, 5], lr=0.01).mistakes
        ('sign reversed',)
    """
    inputs: tuple[Input, ...] = ()
    if isinstance(log, Recorder | Trace):
        trace = log.trace if isinstance(log, Recorder) else log
        inputs = trace.inputs
        log = {name: trace[name] for name in trace.parameters}
        if data is None and trace.data and not options.keys() & {"example", "function"}:
            data, target = dict(zip(trace.data.features, trace.data.x.T, strict=True)), trace.data.y
    given = Settings.pick(options)
    dataset, settings = prepare(data, target, options)
    if spans_the_run(settings) and length_asked(dataset, settings) is None:
        raise GdvizError(
            f"The rates of --schedule {settings.schedule} depend on the length of the whole run, "
            "which a log need not reach. Give it as --iterations or --epochs."
        )
    rates_known = bool(given.keys() & set(RATES))
    scale = "none" if settings.scale == "auto" else settings.scale
    plan = complete(dataset, replace(settings, scale=scale, tolerance=given.get("tolerance")))
    if rates_known and any(
        getattr(plan.settings, name) != getattr(settings, name) for name in RATES
    ):
        raise GdvizError("Give a rate for every parameter: --lr, or --lr-slope and --lr-intercept.")
    updates = (settings.update,) if "update" in given else ("simultaneous", "sequential")
    table = _table(log)
    logged = read_log(table, plan.problem.parameters)
    verdict = judge(plan, logged, rates_known=rates_known, updates=updates)
    return replace(verdict, _inputs=(*inputs, *table.inputs))


def _table(log: Any) -> Table:
    return read_table(log, DataOptions()) if is_path(log) else table_of(log)
