"""How two traces differ."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from gdviz.data import Dataset
from gdviz.files import PathLike
from gdviz.options import Tolerances
from gdviz.trace.loading import load_with_result
from gdviz.trace.trace import Trace

_RELATIVE_TO_SIZE = 1e-12
"""The default absolute tolerance, as a fraction of each quantity's size over the run."""


@dataclass(frozen=True)
class Comparison:
    """What `diff` found. Printing it gives the differences.

    Attributes:
        same: Whether the traces agree.
        differences: A sentence for each.
    """

    differences: tuple[str, ...]

    @property
    def same(self) -> bool:
        return not self.differences

    def __str__(self) -> str:
        return "\n".join(self.differences) or "The traces agree."


def differences(a: Trace | PathLike, b: Trace | PathLike, tolerances: Tolerances) -> Comparison:
    (first, first_result), (second, second_result) = _opened(a), _opened(b)
    with np.errstate(all="ignore"):
        rows = list(_rows(first, second, tolerances))
        results = list(_results(first_result, second_result, second, tolerances))
    return Comparison((*rows, *results, *_facts(first, second, tolerances)))


def _opened(trace: Trace | PathLike) -> tuple[Trace, dict[str, float]]:
    if isinstance(trace, Trace):
        return trace, trace.result
    # An edited number is what a diff is asked to find, so it is no reason to refuse the file.
    return load_with_result(trace, verify=False)


def _results(
    ours: dict[str, float], theirs: dict[str, float], trace: Trace, tolerances: Tolerances
) -> Iterator[str]:
    """The first that differs. `trace` is the one whose result is `theirs`."""
    if ours.keys() != theirs.keys():
        yield f"Result names: {tuple(ours)} against {tuple(theirs)}."
        return
    # Unscaling subtracts terms that may nearly cancel, so a result is only as exact as they are.
    origin = trace.problem.to_data_units(np.zeros(len(trace.parameters)))
    terms = trace.problem.to_data_units(np.diag(np.abs(trace.values).max(axis=0))) - origin
    sizes = np.abs(terms).sum(axis=0) + np.abs(origin)
    for name, size in zip(trace.parameters, sizes, strict=True):
        atol = _RELATIVE_TO_SIZE * size if tolerances.atol is None else tolerances.atol
        if abs(ours[name] - theirs[name]) > atol + tolerances.rtol * abs(theirs[name]):
            yield f"Result {name}: {ours[name]!r} against {theirs[name]!r}."
            return


def _facts(a: Trace, b: Trace, tolerances: Tolerances) -> Iterator[str]:
    def facts(trace: Trace) -> dict[str, Any]:
        settings = {f"Setting {name}": value for name, value in asdict(trace.settings).items()}
        length = trace.iterations * trace.stride
        return {
            "Parameters": trace.parameters,
            "Iterations": length,
            "Status": trace.status,
        } | settings

    for (name, ours), theirs in zip(facts(a).items(), facts(b).values(), strict=True):
        both_floats = isinstance(ours, float) and isinstance(theirs, float)
        if not (
            math.isclose(ours, theirs, rel_tol=tolerances.rtol) if both_floats else ours == theirs
        ):
            yield f"{name}: {ours!r} against {theirs!r}."
    if a.data and b.data:
        yield from _data(a.data, b.data, tolerances)


def _data(a: Dataset, b: Dataset, tolerances: Tolerances) -> Iterator[str]:
    names = (*a.features, a.target)
    if names != (*b.features, b.target):
        yield f"Data columns: {names} against {(*b.features, b.target)}."
    if a.classes != b.classes:
        yield f"Class labels: {a.classes} against {b.classes}."
    if a.levels != b.levels:
        yield f"Feature labels: {a.levels} against {b.levels}."
    if set(a.dates) != set(b.dates):
        yield f"Date columns: {a.dates} against {b.dates}."
    if a.x.shape != b.x.shape:
        yield f"Data shape: {a.x.shape} against {b.x.shape}."
        return
    ours, theirs = np.column_stack([a.x, a.y]), np.column_stack([b.x, b.y])
    for row, column in np.argwhere(
        ~np.isclose(ours, theirs, tolerances.rtol, tolerances.atol or 0)
    )[:1]:
        yield (
            f"Data row {row + 1}, column {names[column]!r}: "
            f"{ours[row, column].item()!r} against {theirs[row, column].item()!r}."
        )


def _rows(a: Trace, b: Trace, tolerances: Tolerances) -> Iterator[str]:
    if len(a.parameters) != len(b.parameters):
        return
    length = min(len(a.values), len(b.values))
    names = list(columns := a.to_dict())[1:]
    ours = np.column_stack(list(columns.values())[1:])[:length]
    theirs = np.column_stack(list(b.to_dict().values())[1:])[:length]
    gaps = np.nan_to_num(np.abs(ours - theirs))
    sizes = np.nan_to_num(np.abs(theirs))
    default = _RELATIVE_TO_SIZE * np.maximum.accumulate(sizes)
    atol = default if tolerances.atol is None else tolerances.atol
    wrong = gaps > atol + tolerances.rtol * sizes
    if not wrong.any():
        return
    for what, flat in (("First", wrong.argmax()), ("Largest", np.where(wrong, gaps, 0).argmax())):
        row, column = divmod(int(flat), len(names))
        yield (
            f"{what} difference: iteration {row * a.stride}, {names[column]}: "
            f"{ours[row, column].item()!r} against {theirs[row, column].item()!r} "
            f"({gaps[row, column]:.3g} apart)."
        )
