"""A trace's rows as named columns."""

from typing import Any

import numpy as np

from gdviz.arrays import Floats
from gdviz.text import Words, format_for_column
from gdviz.text.tables import Cells
from gdviz.trace.describe import with_meaning
from gdviz.trace.record import Record

_HEAD, _TAIL = 10, 5
_MOST_IN_FULL = 20
"""Iterations. A longer run is cut to its head and tail."""
_MOST_OWN = 8
"""Parameters in a table, of the user's own function or model."""


def columns(trace: Record) -> dict[str, Any]:
    padding = np.full((1, len(trace.parameters)), np.nan)
    derivatives, steps = np.vstack([trace.derivatives, padding]), np.vstack([trace.steps, padding])
    names = [
        "iteration",
        *trace.parameters,
        trace.problem.loss_column,
        *(f"{kind}_{name}" for kind in ("derivative", "step") for name in trace.parameters),
    ]
    numbers = np.arange(len(trace.values)) * trace.stride
    rows = [numbers, *trace.values.T, trace.loss, *derivatives.T, *steps.T]
    table: dict[str, Any] = {}
    for name, column in [*zip(names, rows, strict=True), *_extras(trace).items()]:
        while name in table:  # A feature may be called "iteration" or "ssr".
            name += "_"
        table[name] = np.array(column)
    return table


def _extras(trace: Record) -> dict[str, Floats]:
    """The rates, if they vary, and the metrics."""
    rates = {}
    if trace.rates is not None and trace.has_schedule:
        padded = np.vstack([trace.rates, np.full(len(trace.parameters), np.nan)]).T
        rates = {f"rate_{name}": each for name, each in zip(trace.parameters, padded, strict=True)}
        if not (np.ptp(trace.rates, axis=1) > 0).any():
            rates = {"rate": padded[0]}
    return rates | dict(trace.metrics)


def _headings(trace: Record, keys: list[str], words: Words, gap: str) -> dict[str, str]:
    """What a printed table calls each of `columns`, whose keys these are."""
    problem, every = trace.problem, range(len(trace.parameters))
    symbols = [problem.symbol(n, words) for n in every]
    by_parameter = {
        key: [words(f"table.{key}", parameter=symbol, gap=gap) for symbol in symbols]
        for key in ("derivative", "step", "rate-of")
    }
    rates = dict(zip((f"rate_{e}" for e in trace.parameters), by_parameter["rate-of"], strict=True))
    titles = [
        words("table.iteration"),
        *(problem.label(n, words) for n in every),
        words("table.loss", loss=problem.loss_column),
        *by_parameter["derivative"],
        *by_parameter["step"],
    ]
    titles += [rates.get(key) or words.name("table", key, gap=gap) for key in _extras(trace)]
    return dict(zip(keys, titles, strict=True))


def head_and_tail(trace: Record, words: Words, *, is_handout: bool = False) -> Cells:
    """A handout has no summary beside it, so its headings say what a standardised value means."""
    table, last = columns(trace), trace.iterations
    # With many parameters, the derivatives and steps are left to the CSV.
    names, count = list(table), len(trace.parameters)
    if count > 3:
        del names[count + 2 : 3 * count + 2]
    elif trace.is_only_reported:
        del names[count + 2 : 2 * count + 2]
    if not trace.problem.can_evaluate:
        del names[_MOST_OWN + 1 : count + 1]

    def row(number: int) -> list[str]:
        cells = (table[name][number] for name in names[1:])
        texts = (
            "" if np.isnan(cell) else words.localised(format_for_column(cell)) for cell in cells
        )
        return [str(table["iteration"][number]), *texts]

    # A terminal's headings are each one word, as in the CSV.
    headings = _headings(trace, list(table), words, gap=" " if is_handout else "_")
    titles = [headings[name] for name in names]
    for n in range(count if is_handout and trace.settings.is_scaled else 0):
        titles[n + 1] = with_meaning(trace, n, words)[0]
    if last <= _MOST_IN_FULL:
        return [titles, *map(row, range(last + 1))]
    tail = range(last + 1 - _TAIL, last + 1)
    return [titles, *map(row, range(_HEAD)), ["..."] * len(names), *map(row, tail)]
