"""How two traces differ."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from gdviz.data import Dataset
from gdviz.files import PathLike
from gdviz.options import Tolerances
from gdviz.text import PYTHON_WORDS, Phrase, phrase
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
        return "\n".join(self.differences) or PYTHON_WORDS("diff.none")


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
        yield _against(phrase("diff.result-names"), tuple(ours), tuple(theirs))
        return
    # Unscaling subtracts terms that may nearly cancel, so a result is only as exact as they are.
    origin = trace.problem.to_data_units(np.zeros(len(trace.parameters)))
    terms = trace.problem.to_data_units(np.diag(np.abs(trace.values).max(axis=0))) - origin
    sizes = np.abs(terms).sum(axis=0) + np.abs(origin)
    for name, size in zip(trace.parameters, sizes, strict=True):
        atol = _RELATIVE_TO_SIZE * size if tolerances.atol is None else tolerances.atol
        if abs(ours[name] - theirs[name]) > atol + tolerances.rtol * abs(theirs[name]):
            yield _against(phrase("diff.result", name=name), ours[name], theirs[name])
            return


def _against(what: Phrase, ours: object, theirs: object) -> str:
    return PYTHON_WORDS("diff", what=what, ours=repr(ours), theirs=repr(theirs))


def _facts(a: Trace, b: Trace, tolerances: Tolerances) -> Iterator[str]:
    facts: list[tuple[Phrase, Any, Any]] = [
        (phrase("diff.parameters"), a.parameters, b.parameters),
        (phrase("diff.iterations"), a.iterations * a.stride, b.iterations * b.stride),
        (phrase("diff.status"), a.status, b.status),
    ]
    for name, value in asdict(a.settings).items():
        facts.append((phrase("diff.setting", name=name), value, getattr(b.settings, name)))
    for what, ours, theirs in facts:
        both_floats = isinstance(ours, float) and isinstance(theirs, float)
        is_close = both_floats and math.isclose(ours, theirs, rel_tol=tolerances.rtol)
        if ours != theirs and not is_close:
            yield _against(what, ours, theirs)
    if a.data and b.data:
        yield from _data(a.data, b.data, tolerances)
        yield from _held_out(a.data.held_out, b.data.held_out, tolerances)


def _data(a: Dataset, b: Dataset, tolerances: Tolerances) -> Iterator[str]:
    names = (*a.features, a.target)
    if names != (*b.features, b.target):
        yield _against(phrase("diff.columns"), names, (*b.features, b.target))
    if a.classes != b.classes:
        yield _against(phrase("diff.classes"), a.classes, b.classes)
    if a.levels != b.levels:
        yield _against(phrase("diff.levels"), a.levels, b.levels)
    if set(a.dates) != set(b.dates):
        yield _against(phrase("diff.dates"), a.dates, b.dates)
    yield from _samples(a, b, tolerances, "diff")


def _held_out(a: Dataset | None, b: Dataset | None, tolerances: Tolerances) -> Iterator[str]:
    if a and b:
        yield from _samples(a, b, tolerances, "diff.held-out")
    elif a or b:
        yield _against(phrase("diff.held-out"), len(a or ()), len(b or ()))


def _samples(a: Dataset, b: Dataset, tolerances: Tolerances, key: str) -> Iterator[str]:
    if a.x.shape != b.x.shape:
        yield _against(phrase(f"{key}.shape"), a.x.shape, b.x.shape)
        return
    names = (*a.features, a.target)
    ours, theirs = np.column_stack([a.x, a.y]), np.column_stack([b.x, b.y])
    wrong = ~np.isclose(ours, theirs, tolerances.rtol, tolerances.atol or 0)
    if wrong.any():
        row, column = divmod(int(wrong.argmax()), len(names))
        where = phrase(f"{key}.cell", row=row + 1, column=repr(names[column]))
        yield _against(where, ours[row, column].item(), theirs[row, column].item())


def _rows(a: Trace, b: Trace, tolerances: Tolerances) -> Iterator[str]:
    if len(a.parameters) != len(b.parameters):
        return
    length = min(len(a.values), len(b.values))
    # The parameters' columns pair off by place, whatever their names; the extras, by name.
    our_columns, their_columns, usual = a.to_dict(), b.to_dict(), 3 * len(a.parameters) + 2
    extras = [name for name in list(our_columns)[usual:] if name in their_columns]
    names, their_names = ([*list(each)[1:usual], *extras] for each in (our_columns, their_columns))
    ours = np.column_stack([our_columns[name][:length] for name in names])
    theirs = np.column_stack([their_columns[name][:length] for name in their_names])
    gaps = np.nan_to_num(np.abs(ours - theirs))
    sizes = np.nan_to_num(np.abs(theirs))
    default = _RELATIVE_TO_SIZE * np.maximum.accumulate(sizes)
    atol = default if tolerances.atol is None else tolerances.atol
    wrong = gaps > atol + tolerances.rtol * sizes
    if not wrong.any():
        return
    for key, flat in (("first", wrong.argmax()), ("largest", np.where(wrong, gaps, 0).argmax())):
        row, column = divmod(int(flat), len(names))
        yield PYTHON_WORDS(
            "diff.with-gap",
            what=phrase(f"diff.{key}", iteration=row * a.stride, column=names[column]),
            ours=ours[row, column].item(),
            theirs=theirs[row, column].item(),
            gap=f"{gaps[row, column]:.3g}",
        )
