"""The files that a playground offers, made in memory."""

from collections.abc import Callable, Sequence

from gdviz.data import Dataset
from gdviz.data.dates import as_date
from gdviz.options import PictureOptions
from gdviz.text.tables import as_csv
from gdviz.trace import Trace

MakeGif = Callable[[Sequence[Trace], PictureOptions], bytes]
Download = tuple[str, Callable[[], bytes]]
"""The key of its button's words, and how to make it."""

DATA_FILE, HELD_OUT_FILE = "playground-data.csv", "playground-held-out.csv"


def downloads(
    data: Dataset | None,
    traces: Callable[[], Sequence[Trace]],
    options: PictureOptions,
    make_gif: MakeGif | None,
) -> dict[str, Download]:
    """By their names. `traces` gives the finished runs, with the current one last."""
    offered: dict[str, Download] = {}
    if make_gif:
        offered["playground.gif"] = "gif", lambda: make_gif(traces(), options)
    offered["playground-trace.json"] = "trace", lambda: "".join(traces()[-1].text("json")).encode()
    if data:
        offered[DATA_FILE] = "data", lambda: _as_table(data).encode()
    if data and (held_out := data.held_out):
        offered[HELD_OUT_FILE] = "held-out", lambda: _as_table(held_out).encode()
    return offered


def _as_table(data: Dataset) -> str:
    """As CSV that gdviz reads back to the same samples."""
    labels = {**data.levels, **({data.target: data.classes} if data.classes else {})}

    def cell(name: str, value: float) -> str | float:
        if name in labels:
            return _label(labels[name][int(value)])
        if name in data.dates:
            return as_date(value)
        return value

    names = (*data.features, data.target)
    columns = zip(names, data.samples.T.tolist(), strict=True)
    cells = ([cell(name, value) for value in column] for name, column in columns)
    return as_csv([names, *zip(*cells, strict=True)])


def _label(text: str) -> str | float:
    """One such as -1 is a number, which needs no guarding from a spreadsheet."""
    return int(text) if text[:1] == "-" and text[1:].isdecimal() else text
