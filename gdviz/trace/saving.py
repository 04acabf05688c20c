"""A trace as JSON or CSV, in pieces so that a long one needs no more memory."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from gdviz.arrays import Floats
from gdviz.data import Dataset
from gdviz.text import COMMAND_WORDS, tables
from gdviz.trace import describe, sampled_fields
from gdviz.trace.columns import columns
from gdviz.trace.record import Record

FORMAT, VERSION = "gdviz-trace", 2
_ROWS_AT_ONCE = 10_000
_dumps = partial(json.dumps, allow_nan=False)


def as_json(trace: Record) -> Iterator[str]:
    data = trace.data
    head = {
        "format": FORMAT,
        "version": VERSION,
        "parameters": trace.parameters,
        "status": trace.status,
        "result": trace.result,
        "diagnosis": describe.diagnosis(trace, COMMAND_WORDS),
        "settings": trace.settings.to_dict(),
        "chosen": trace.chosen,
        "stride": trace.stride,
        "columns": about_columns(data),
    }
    if trace.findings.has_codes:
        head["findings"] = asdict(trace.findings)
    if data and data.levels:
        head["levels"] = dict(data.levels)
    if not trace.problem.can_evaluate:
        head["sampled"] = sampled_fields.head_of(trace)
    yield "{\n" + ",\n".join(f'"{name}": {_dumps(value)}' for name, value in head.items())
    yield from _rows("data", data.samples if data else np.empty((0, 0)))
    if data and data.held_out:
        yield from _rows("validation_data", data.held_out.samples)
    if trace.rates is not None and (trace.has_schedule or trace.is_recorded):
        yield from _rows("rates", trace.rates)
    for name, array in sampled_fields.arrays_of(trace):
        yield from _rows(name, array)
    yield ',\n"metrics": {'
    for n, (name, numbers) in enumerate(trace.metrics.items()):
        yield from _rows(name, numbers, before="," if n else "")
    yield "}"
    for name in ("values", "loss", "derivatives", "steps"):
        is_unknown = name == "derivatives" and trace.is_only_reported
        yield from [f',\n"{name}": null'] if is_unknown else _rows(name, getattr(trace, name))
    yield "\n}\n"


def about_columns(data: Dataset | None) -> dict[str, Any] | None:
    names = ("features", "target", "dates", "classes")
    return {name: getattr(data, name) for name in names} if data else None


def _rows(name: str, array: Floats, before: str = ",") -> Iterator[str]:
    yield f"{before}\n{_dumps(name)}: ["
    # One format for a whole block is quicker than a list for each row.
    line = "%r" if array.ndim == 1 else f"[{', '.join(['%r'] * array.shape[1])}]"
    for start in range(0, len(array), _ROWS_AT_ONCE):
        rows = array[start : start + _ROWS_AT_ONCE]
        text = ",\n".join([line] * len(rows)) % tuple(rows.ravel().tolist())
        yield (",\n" if start else "\n") + text.replace("nan", "null")
    yield "\n]"


def as_csv(trace: Record) -> Iterator[str]:
    table = columns(trace)
    yield tables.as_csv([list(table)])
    for start in range(0, len(trace.values), _ROWS_AT_ONCE):
        block = (map(repr, each[start : start + _ROWS_AT_ONCE].tolist()) for each in table.values())
        yield "".join(",".join(row) + "\n" for row in zip(*block, strict=True)).replace("nan", "")


FORMATS = {"json": as_json, "csv": as_csv}
