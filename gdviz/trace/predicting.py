"""What a run's final model predicts for new samples."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.arrays import Floats
from gdviz.data.arrays import samples_of
from gdviz.data.columns import kind_of
from gdviz.data.select import column_like
from gdviz.errors import GdvizError, ReadingNote
from gdviz.options import DataOptions
from gdviz.trace.record import Record


def predictions(trace: Record, given: Any) -> Floats | float:
    if (data := trace.data) is None:
        if trace.is_only_reported:
            raise GdvizError(
                "Only this model's weights were recorded, not its form, so gdviz cannot predict "
                "with it. Call the model itself, or give gdviz.record the data of a model it knows."
            )
        raise GdvizError("A function has no data, so it predicts nothing. See trace.result.")
    table, is_one = samples_of(given, data.features)
    table, notes = replace(table, source="the input"), list[str]()
    x = np.full((len(table.lines), len(data.features)), np.nan)
    for n, name in enumerate(data.features):
        index = n if table.names == data.features else table.find(name)
        if kind_of(table.columns[index]) != "empty":
            labels, is_dates = data.levels.get(name), name in data.dates
            x[:, n] = column_like(table, index, DataOptions(), notes, labels, is_dates=is_dates)
    for note in notes:
        warnings.warn(note, ReadingNote, stacklevel=3)
    with np.errstate(all="ignore"):
        predicted = trace.problem.predict(trace.values[-1], x)
    predicted = np.where(np.isnan(x).any(axis=1), np.nan, predicted)
    return float(predicted[0]) if is_one else predicted
