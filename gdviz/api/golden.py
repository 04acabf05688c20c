"""How a golden trace's file differs from the run made today."""

import io
from pathlib import Path

import numpy as np

from gdviz.api.traces import diff
from gdviz.errors import GdvizError
from gdviz.files import read_bytes
from gdviz.limits import TRACE_BYTES
from gdviz.options import Tolerances
from gdviz.progress import phase
from gdviz.trace import Trace
from gdviz.trace.difference import RELATIVE_TO_SIZE
from gdviz.trace.trace import format_for


@phase("diff")
def first_difference(trace: Trace, path: Path) -> str | None:
    """Beyond the tolerances of `diff`, since two computers' last digits need not agree."""
    format = format_for(path)
    saved = read_bytes(path, TRACE_BYTES).replace(b"\r\n", b"\n")
    if saved == (made := "".join(trace.text(format)).encode()):
        return None
    try:
        if format == "json":
            return next(iter(diff(trace, path).differences), None)
        return _in_csv(trace, made, saved)
    except (GdvizError, ValueError):
        return "the file cannot be read as a trace"


def _in_csv(trace: Trace, made: bytes, saved: bytes) -> str | None:
    (headings, _, _), (their_headings, _, rows) = made.partition(b"\n"), saved.partition(b"\n")
    if headings != their_headings or not rows.strip():
        return "the columns differ"
    columns = trace.to_dict()
    ours = np.column_stack(list(columns.values()))
    theirs = np.genfromtxt(io.BytesIO(rows), delimiter=",", ndmin=2)
    if ours.shape != theirs.shape:
        return f"{len(ours):,} rows against {len(theirs):,}"
    sizes = np.nan_to_num(np.abs(ours)).max(axis=0)
    agrees = np.isclose(ours, theirs, Tolerances().rtol, RELATIVE_TO_SIZE * sizes, equal_nan=True)
    for row, column in np.argwhere(~agrees)[:1].tolist():
        name = list(columns)[column]
        return f"iteration {row}, {name}: {ours[row, column]} against {theirs[row, column]}"
    return None
