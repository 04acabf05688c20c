"""Opening a trace file, and naming the field at fault when it is not one."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats
from gdviz.data import Dataset
from gdviz.errors import GdvizError, refuse_unless_bool
from gdviz.files import Input, PathLike, read_bytes
from gdviz.findings import Advice, Diagnosis, Finding
from gdviz.options import Settings
from gdviz.problems import Problem, build_problem
from gdviz.progress import phase
from gdviz.text import COMMAND_WORDS, one_line
from gdviz.trace.consistency import inconsistency
from gdviz.trace.fields import field, numbers, texts, typed
from gdviz.trace.record import Status, rates_of
from gdviz.trace.sampled_fields import sampled_problem
from gdviz.trace.saving import FORMAT, VERSION
from gdviz.trace.trace import Trace


def load(path: PathLike, *, verify: bool = True) -> Trace:
    """Open a trace that was saved as JSON.

    Args:
        path: The file's.
        verify: Whether its numbers must also agree with each other and with its data.

    Example:
        >>> gdviz.descend().save("run.json")
        >>> gdviz.load("run.json").iterations
        131
    """
    refuse_unless_bool(verify=verify)
    return load_with_result(path, verify=verify)[0]


@phase("read")
def load_with_result(path: PathLike, *, verify: bool) -> tuple[Trace, dict[str, float]]:
    """The trace, and the result that its file states, which an edit can part from its rows."""
    content = read_bytes(path, limits.TRACE_BYTES)
    try:
        file = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise GdvizError(f"{path} is not a whole JSON trace{_where(content)}: {error}.") from None
    try:
        trace = _trace(file)
        if verify and (fault := inconsistency(trace, file["result"])):
            raise GdvizError(f"{fault}. Was the file edited?")
    except GdvizError as error:
        raise GdvizError(f"{path}: {error}") from None
    result = dict.fromkeys(file["result"], np.nan)
    result |= {name: float(file["result"][name]) for name in trace.parameters}
    return replace(trace, read_from=(Input.of(path, content),)), result


def _where(content: bytes) -> str:
    """The last field of a file that was cut short."""
    _, found, rest = content.rpartition(b'\n"')
    name = rest.partition(b'"')[0][:20].decode("ascii", "replace")
    return f" (it ends in field {name!r})" if found and not content.rstrip().endswith(b"}") else ""


def _trace(file: Any) -> Trace:
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        raise GdvizError(f"this is not a gdviz trace: field 'format' must be {FORMAT!r}.")
    with field("version"):
        if not 1 <= (version := typed(file["version"], int)) <= VERSION:
            raise ValueError(f"this gdviz reads 1 to {VERSION}, not {version}; upgrade gdviz")
    data = dataset_in(file)
    sampled = sampled_problem(file) if data is None and "sampled" in file else None
    with field("settings"):
        settings = Settings.of(typed(file["settings"], dict))
        problem = sampled or build_problem(data, settings)
        free = problem.free(settings.fix)
        if not free.any() or (settings.has_rate and np.isnan(rates_of(problem, settings)).any()):
            raise ValueError("it must leave a parameter free, and give each a rate")
        if sampled and not sampled.source and settings.has_rate:
            raise ValueError("a recorded loop has its rates in 'rates'")
    with field("parameters"):
        if texts(file["parameters"]) != problem.parameters:
            raise ValueError(f"this data and these settings have {list(problem.parameters)}")
    with field("status"):
        if file["status"] not in get_args(Status):
            raise ValueError(f"it must be one of {', '.join(get_args(Status))}")
    with field("result"):
        numbers([typed(file["result"], dict).get(name) for name in problem.parameters], (-1,))
    with field("diagnosis"):
        findings = _findings(file)
    with field("chosen"):
        chosen = texts(file["chosen"])
    with field("stride"):
        if not 1 <= (stride := typed(file["stride"], int)) <= limits.ITERATIONS:
            raise ValueError(f"it must be from 1 to {limits.ITERATIONS:,}")
    rows = _rows(file, problem)
    values, *_, steps = rows
    rates = rates_of(problem, settings) if settings.has_rate else None
    with field("rates"):
        if settings.schedule and settings.has_rate and len(steps):
            rates = numbers(file["rates"], steps.shape)
        elif not settings.has_rate and "rates" in file:
            is_constant = np.ndim(file["rates"]) == 1
            rates = numbers(
                file["rates"],
                steps.shape[1:] if is_constant else steps.shape,
                has_gaps=not is_constant,
                may_be_empty=False,
            )
    with field("projected"):
        projected = numbers(file["projected"], (len(values), 2)) if problem.plane else None
    # Format 1 had no metrics, and nothing that they could not be worked out from.
    metrics = problem.metrics(values) if version == 1 else _metrics(file, problem, values, settings)
    return Trace(
        problem,
        settings,
        file["status"],
        *rows,
        rates=rates,
        metrics=metrics,
        findings=findings,
        chosen=chosen,
        stride=stride,
        projected=projected,
    )


def _metrics(
    file: dict[str, Any], problem: Problem, values: Floats, settings: Settings
) -> dict[str, Floats]:
    with field("metrics"):
        saved, names = typed(file["metrics"], dict), list(problem.metrics(values[:1]))
        own = ["validation_loss", "weight_norm"] if problem.directions else ["validation_loss"]
        reported = [] if settings.has_rate else [n for n in own if n in saved and n not in names]
        if set(saved) != {*names, *reported}:
            raise ValueError(f"this data and these settings have {names}")
        return {
            name: numbers(
                saved[name], (len(values),), has_gaps=name in reported, may_be_empty=False
            )
            for name in (*names, *reported)
        }


def _findings(file: dict[str, Any]) -> Diagnosis:
    """The saved sentence is what counts. The codes serve only if they come to the same words."""
    sentence = one_line(typed(file["diagnosis"], str))[:1000]
    with suppress(LookupError, TypeError, ValueError, AttributeError, OverflowError):
        cause, advice, remark = (file["findings"][key] for key in ("cause", "advice", "remark"))
        findings = Diagnosis(
            cause and Finding(**cause), advice and Advice(**advice), remark and Finding(**remark)
        )
        if COMMAND_WORDS.of(findings.sentences()) == sentence:
            return findings
    return Diagnosis(Finding("saved", {"sentence": sentence}) if sentence else None)


def dataset_in(file: dict[str, Any]) -> Dataset | None:
    with field("columns"):
        if (columns := file["columns"]) is None:
            return None
        features, (target,) = texts(columns["features"]), texts([columns["target"]])
        dates, classes = texts(columns["dates"]), None
        if columns["classes"] is not None:
            first, second = texts(columns["classes"])
            classes = first, second
    with field("levels"):
        levels = {
            one_line(name): texts(each)
            for name, each in typed(file.get("levels", {}), dict).items()
        }
    with field("data"):
        rows = numbers(file["data"], (-1, len(features) + 1))
        data = Dataset(rows[:, :-1], rows[:, -1], features, target, dates, classes, levels)
    if "validation_data" not in file:
        return data
    with field("validation_data"):
        rows = numbers(file["validation_data"], (-1, len(features) + 1))
        return replace(data, held_out=data.with_samples(rows[:, :-1], rows[:, -1]))


def _rows(file: dict[str, Any], problem: Problem) -> tuple[Floats, Floats, Floats, Floats]:
    width, is_known = len(problem.parameters), problem.can_evaluate or problem.source
    with field("values"):
        values = numbers(file["values"], (-1, width))
        limits.refuse_above(limits.ITERATIONS, len(values) - 1, "iterations")
        if not len(values):
            raise ValueError("it must hold the start")
    with field("loss"):
        loss = numbers(file["loss"], (len(values),), has_gaps=not is_known)
    with field("derivatives"):
        shape = len(values) - 1, width
        derivatives = numbers(file["derivatives"], shape) if is_known else np.full(shape, np.nan)
    with field("steps"):
        steps = numbers(file["steps"], shape)
    return values, loss, derivatives, steps
