"""Setting samples aside for validation: some of the rows, or those of another table."""

from dataclasses import replace

import numpy as np

from gdviz.data.dataset import Dataset
from gdviz.data.select import select_like
from gdviz.data.table import Table
from gdviz.errors import GdvizError
from gdviz.options import DataOptions
from gdviz.text import count


def with_fraction_held_out(data: Dataset, fraction: float, seed: int) -> Dataset:
    """Both parts keep the file's order, and two labels keep their fractions of the rows."""
    wanted = max(1, round(fraction * len(data)))
    # NumPy promises that RandomState's streams never change.
    order = np.random.RandomState(seed).permutation(len(data))
    if data.classes:
        by_label = order[np.argsort(data.y[order], kind="stable")]
        chosen = by_label[((np.arange(wanted) + 0.5) * len(data) / wanted).astype(int)]
    else:
        chosen = order[:wanted]
    is_held = np.isin(np.arange(len(data)), chosen)
    left = data.y[~is_held]
    if not len(left) or (data.classes and not np.ptp(left)):
        what = "only one label" if len(left) else "no row"
        raise GdvizError(
            f"--validation {fraction:g} of {count(len(data), 'row')} leaves {what} to train on."
        )
    return replace(data.only(~is_held), held_out=data.only(is_held))


def with_table_held_out(data: Dataset, table: Table, options: DataOptions) -> Dataset:
    held_out = select_like(data, table, options)
    if held_out.has_same_samples(data):
        raise GdvizError(
            "--validation has the very rows that are trained on, so it could show no overfitting. "
            "Give other rows, or a fraction such as 0.25."
        )
    notes = (*data.notes, *(f"Held-out rows: {note}" for note in held_out.notes))
    return replace(data, held_out=held_out, notes=notes, inputs=(*data.inputs, *table.inputs))
