"""Checking the log of somebody's own descent."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from gdviz import limits
from gdviz.api.descending import prepare, with_named_start
from gdviz.api.keywords import DescentKeywords, spelled_out
from gdviz.api.recording import Recorder, Recording
from gdviz.checker import Intent, Verdict, judge
from gdviz.checker.reading import Printed, log_of_numbers, logs_of, read_log
from gdviz.data import Dataset, Table, table_of
from gdviz.engine.optimizers import CONSTANTS
from gdviz.engine.planning import complete
from gdviz.engine.schedules import spans_the_run
from gdviz.errors import GdvizError
from gdviz.files import Input, is_path
from gdviz.options import LENGTHS, RATES, Settings, refuse_unknown
from gdviz.progress import phase
from gdviz.text import phrase
from gdviz.trace import Trace
from gdviz.trace.batches import length_asked


@spelled_out
def check(
    log: Any, data: Any = None, target: Any = None, /, **options: Unpack[DescentKeywords]
) -> Verdict:
    """Test a log against the intended settings. Any that are not given are inferred.

    Args:
        log: A file's path, the printed text itself if it has several lines, a data frame, a mapping
            of columns, an array, a recorder or a trace. The last two bring their data and settings.
        data: As for `descend`.
        target: As for `descend`.
        **options: As for `descend`: the settings that the loop was meant to have.

    Example:
        >>> log = {"w": [0, -0.26, -0.5556], "b": [0, -0.16, -0.342]}
        >>> gdviz.check(log, [1, 2], [3, 5], lr=0.01).mistakes
        ('sign reversed',)
    """
    refuse_unknown(options, DescentKeywords.__annotations__, "option")
    if isinstance(log, Recorder | Trace):
        return _check_recording(log, data, target, options)
    if is_path(log) and is_path(data) and log == data == "-":
        raise GdvizError("Only one of the log and the data can come from standard input.")
    (dataset, settings), stated = prepare(data, target, options), Settings.pick(options)
    is_default = data is None and all(options.get(e) is None for e in ("example", "function", "y"))
    intent = replace(_intent(dataset, settings, stated), is_on_default_data=is_default)
    parameters, free = intent.plan.problem.parameters, intent.plan.free
    with phase("read"):
        printed = read_log(log, parameters) if is_path(log) else Printed(_table(log))
        logs = logs_of(printed, parameters, free)
    with phase("check"):
        verdict = judge(intent, logs)
        if not (verdict.ok or verdict.mistakes) and _may_be_logistic(dataset, settings, stated):
            other = judge(_intent(dataset, replace(settings, model="logistic"), stated), logs)
            verdict = other.noting(phrase("inferred.logistic")) if other.is_explained else verdict
    return replace(verdict, _inputs=printed.table.inputs)


def _table(log: Any) -> Table:
    table = table_of(log)
    if isinstance(log, Mapping) or hasattr(log, "columns") or getattr(log, "name", None):
        return table
    is_structured = bool(getattr(getattr(log, "dtype", None), "names", None))
    unnamed = frozenset(range(len(table.names)))
    return table if is_structured else replace(table, unnamed=unnamed, has_header=False)


def _may_be_logistic(
    dataset: Dataset | None, settings: Settings, stated: Mapping[str, Any]
) -> bool:
    is_open = not stated.keys() & {"model", "loss", "power"} and not (
        settings.degree or settings.hidden
    )
    is_small = dataset is not None and len(dataset) <= limits.ROWS_WITHOUT_REDUCTION
    return bool(is_open and dataset and is_small and set(np.unique(dataset.y)) == {0, 1})


def _check_recording(
    source: Recorder | Trace, data: Any, target: Any, options: Mapping[str, Any]
) -> Verdict:
    recording = source.recording() if isinstance(source, Recorder) else _recording_of(source)
    held, given = recording.options, Settings.pick(options)
    for alternatives in (RATES, LENGTHS):
        if given.keys() & set(alternatives):
            held = {name: value for name, value in held.items() if name not in alternatives}
    if given.get("optimizer", held.get("optimizer")) != held.get("optimizer"):
        held = {k: v for k, v in held.items() if k not in CONSTANTS}
    stated = dict(with_named_start(held | given))
    settings = dict(stated)
    if callable(stated.get("function")) and "start" not in stated:
        # A Python function has as many variables as its start.
        settings = dict(with_named_start(stated | {"start": recording.values[0]}))
    if data is None and target is None and not options.keys() & {"example", "x", "y", "function"}:
        intent = _intent(recording.data, Settings.of(settings), stated)
    else:
        intent = _intent(*prepare(data, target, dict(options) | settings), stated)
    if (width := len(intent.plan.start)) != recording.values.shape[1]:
        raise GdvizError(
            f"The rows hold {recording.values.shape[1]} parameters, and this model has {width}."
        )
    stride = source.stride if isinstance(source, Trace) else 1
    logs = [log_of_numbers(recording.values, recording.loss, stride)]
    if recording.is_order_open:
        other = log_of_numbers(np.roll(recording.values, -1, axis=1), recording.loss, stride)
        logs.append(replace(other, account=phrase("read.intercept-first")))
    rates = np.empty(0) if recording.rates is None else recording.rates
    verdict = judge(intent, [replace(e, rates=rates, batches=recording.batches) for e in logs])
    inputs: tuple[Input, ...] = source.inputs if isinstance(source, Trace) else ()
    return replace(verdict, _inputs=inputs)


def _recording_of(trace: Trace) -> Recording:
    if trace.is_only_reported:
        raise GdvizError("Checking needs the data: record with gdviz.record(x, y).")
    held = trace.settings.to_dict()
    if trace.is_recorded:
        # Nobody stated a recorded loop's defaults.
        defaults = Settings(scale="none").to_dict() | (
            {"loss": held["loss"]} if "loss" in trace.chosen else {}
        )
        held = {name: value for name, value in held.items() if value != defaults.get(name)}
    rates = None
    if trace.is_recorded and trace.rates is not None:
        rates = np.append(np.broadcast_to(trace.rates, trace.steps.shape)[:, 0], np.nan)
    return Recording(trace.data, held, np.array(trace.values), None, rates, [])


def _intent(dataset: Dataset | None, settings: Settings, stated: Mapping[str, Any]) -> Intent:
    if spans_the_run(settings) and length_asked(dataset, settings) is None:
        raise GdvizError(
            f"The rates of --schedule {settings.schedule} depend on the length of the whole run, "
            "which a log need not reach. Give it as --iterations or --epochs."
        )
    has_rate = bool(stated.keys() & set(RATES))
    if not has_rate:  # It is fitted to the log, as a multiple of this one.
        settings = replace(settings, lr=1, lr_slope=None, lr_intercept=None)
        if dataset and settings.with_model_defaults().loss == "ssr" and "loss" not in stated:
            # A wrong factor in one parameter is then named as it is for a mean.
            settings = replace(settings, loss="mse" if not dataset.classes else None)
    scale = "none" if settings.scale == "auto" else settings.scale
    plan = complete(dataset, replace(settings, scale=scale, tolerance=stated.get("tolerance")))
    chosen = plan.with_settings(**{name: getattr(settings, name) for name in RATES})
    if np.isnan(chosen.rates[plan.free]).any():
        raise GdvizError("Give a rate for every parameter: --lr, or --lr-slope and --lr-intercept.")
    names = {name for name, value in stated.items() if (name, value) != ("scale", "auto")}
    return Intent(plan, frozenset(names))
