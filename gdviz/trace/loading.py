"""Opening a trace file, and naming the field at fault when it is not one."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
from gdviz.text import COMMAND_WORDS, one_line
from gdviz.trace.consistency import inconsistency
from gdviz.trace.record import Status, rates_of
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


@contextmanager
def _field(name: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise GdvizError(f"field {error} is missing.") from None
    except (ValueError, TypeError, OverflowError) as error:
        raise GdvizError(f"field {name!r} is wrong: {str(error).rstrip('.'):.300}.") from None


def _trace(file: Any) -> Trace:
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        raise GdvizError(f"this is not a gdviz trace: field 'format' must be {FORMAT!r}.")
    with _field("version"):
        if not 1 <= (version := _typed(file["version"], int)) <= VERSION:
            raise ValueError(f"this gdviz reads 1 to {VERSION}, not {version}; upgrade gdviz")
    data = _dataset(file)
    with _field("settings"):
        settings = Settings.of(_typed(file["settings"], dict))
        problem = build_problem(data, settings)
        free = problem.free(settings.fix)
        if not free.any() or (settings.has_rate and np.isnan(rates_of(problem, settings)).any()):
            raise ValueError("it must leave a parameter free, and give each a rate")
    with _field("parameters"):
        if _texts(file["parameters"]) != problem.parameters:
            raise ValueError(f"this data and these settings have {list(problem.parameters)}")
    with _field("status"):
        if file["status"] not in get_args(Status):
            raise ValueError(f"it must be one of {', '.join(get_args(Status))}")
    with _field("result"):
        _numbers([_typed(file["result"], dict).get(name) for name in problem.parameters], (-1,))
    with _field("diagnosis"):
        findings = _findings(file)
    with _field("chosen"):
        chosen = _texts(file["chosen"])
    with _field("stride"):
        if not 1 <= (stride := _typed(file["stride"], int)) <= limits.ITERATIONS:
            raise ValueError(f"it must be from 1 to {limits.ITERATIONS:,}")
    rows = _rows(file, problem)
    values, *_, steps = rows
    rates = rates_of(problem, settings) if settings.has_rate else None
    with _field("rates"):
        if settings.schedule and settings.has_rate and len(steps):
            rates = _numbers(file["rates"], steps.shape)
    # Format 1 had no metrics, and nothing that they could not be worked out from.
    metrics = problem.metrics(values) if version == 1 else _metrics(file, problem, values)
    status = file["status"]
    return Trace(
        problem,
        settings,
        status,
        *rows,
        rates=rates,
        metrics=metrics,
        findings=findings,
        chosen=chosen,
        stride=stride,
    )


def _metrics(file: dict[str, Any], problem: Problem, values: Floats) -> dict[str, Floats]:
    with _field("metrics"):
        saved, names = _typed(file["metrics"], dict), list(problem.metrics(values[:1]))
        if set(saved) != set(names):
            raise ValueError(f"this data and these settings have {names}")
        return {name: _numbers(saved[name], (len(values),)) for name in names}


def _findings(file: dict[str, Any]) -> Diagnosis:
    """The saved sentence is what counts. The codes serve only if they come to the same words."""
    sentence = one_line(_typed(file["diagnosis"], str))[:1000]
    with suppress(LookupError, TypeError, ValueError, AttributeError, OverflowError):
        cause, advice, remark = (file["findings"][key] for key in ("cause", "advice", "remark"))
        findings = Diagnosis(
            cause and Finding(**cause), advice and Advice(**advice), remark and Finding(**remark)
        )
        if COMMAND_WORDS.of(findings.sentences()) == sentence:
            return findings
    return Diagnosis(Finding("saved", {"sentence": sentence}) if sentence else None)


def _dataset(file: dict[str, Any]) -> Dataset | None:
    with _field("columns"):
        if (columns := file["columns"]) is None:
            return None
        features, (target,) = _texts(columns["features"]), _texts([columns["target"]])
        dates, classes = _texts(columns["dates"]), None
        if columns["classes"] is not None:
            first, second = _texts(columns["classes"])
            classes = first, second
    with _field("levels"):
        levels = {
            one_line(name): _texts(each)
            for name, each in _typed(file.get("levels", {}), dict).items()
        }
    with _field("data"):
        rows = _numbers(file["data"], (-1, len(features) + 1))
        data = Dataset(rows[:, :-1], rows[:, -1], features, target, dates, classes, levels)
    if "validation_data" not in file:
        return data
    with _field("validation_data"):
        rows = _numbers(file["validation_data"], (-1, len(features) + 1))
        return replace(data, held_out=data.with_samples(rows[:, :-1], rows[:, -1]))


def _rows(file: dict[str, Any], problem: Problem) -> tuple[Floats, Floats, Floats, Floats]:
    width = len(problem.parameters)
    with _field("values"):
        values = _numbers(file["values"], (-1, width))
        limits.refuse_above(limits.ITERATIONS, len(values) - 1, "iterations")
        if not len(values):
            raise ValueError("it must hold the start")
    with _field("loss"):
        loss = _numbers(file["loss"], (len(values),))
    with _field("derivatives"):
        derivatives = _numbers(file["derivatives"], (len(values) - 1, width))
    with _field("steps"):
        steps = _numbers(file["steps"], (len(values) - 1, width))
    return values, loss, derivatives, steps


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise ValueError(f"expected {kind.__name__}, found {value!r:.40}")
    return value


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(one_line(_typed(each, str)) for each in _typed(value, list))


def _numbers(value: Any, shape: tuple[int, ...]) -> Floats:
    """A length of -1 in `shape` stands for any."""
    wanted = (len(_typed(value, list)) if shape[0] < 0 else shape[0], *shape[1:])
    array = np.array(value) if value else np.empty((0, *shape[1:]))
    if array.dtype.kind not in "if" or not np.isfinite(array).all():
        raise ValueError("it must hold only finite numbers")
    if array.shape != wanted:
        raise ValueError(f"its shape is {array.shape}, not {wanted}")
    return array.astype(float)
