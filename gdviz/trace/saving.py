"""A trace as JSON or CSV, in pieces so that a long one needs no more memory."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

import numpy as np

from gdviz.arrays import Floats
from gdviz.text import COMMAND_WORDS, tables
from gdviz.trace import describe
from gdviz.trace.columns import columns
from gdviz.trace.record import Record

FORMAT, VERSION = "gdviz-trace", 1
_ROWS_AT_ONCE = 10_000
_dumps = partial(json.dumps, allow_nan=False)


def as_json(trace: Record) -> Iterator[str]:
    data = trace.data
    about_columns = ("features", "target", "dates", "classes")
    head = {
        "format": FORMAT,
        "version": VERSION,
        "parameters": trace.parameters,
        "status": trace.status,
        "result": trace.result,
        "diagnosis": describe.diagnosis(trace, COMMAND_WORDS),
        "settings": {name: v for name, v in asdict(trace.settings).items() if v is not None},
        "chosen": trace.chosen,
        "stride": trace.stride,
        "columns": {name: getattr(data, name) for name in about_columns} if data else None,
    }
    if trace.findings.advice:
        head["findings"] = asdict(trace.findings)
    if data and data.levels:
        head["levels"] = dict(data.levels)
    yield "{\n" + ",\n".join(f'"{name}": {_dumps(value)}' for name, value in head.items())
    samples = np.column_stack([data.x, data.y]) if data else np.empty((0, 0))
    yield from _rows("data", samples)
    for name in ("values", "loss", "derivatives", "steps"):
        yield from _rows(name, getattr(trace, name))
    yield "\n}\n"


def _rows(name: str, array: Floats) -> Iterator[str]:
    yield f',\n"{name}": ['
    for start in range(0, len(array), _ROWS_AT_ONCE):
        rows = array[start : start + _ROWS_AT_ONCE].tolist()
        yield (",\n" if start else "\n") + ",\n".join(map(repr, rows))
    yield "\n]"


def as_csv(trace: Record) -> Iterator[str]:
    table = columns(trace)
    yield tables.as_csv([list(table)])
    for start in range(0, len(trace.values), _ROWS_AT_ONCE):
        block = (map(repr, each[start : start + _ROWS_AT_ONCE].tolist()) for each in table.values())
        yield "".join(",".join(row) + "\n" for row in zip(*block, strict=True)).replace("nan", "")


FORMATS = {"json": as_json, "csv": as_csv}
