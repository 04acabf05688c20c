"""How two traces differ."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdviz.arrays import Floats
from gdviz.data import Dataset
from gdviz.files import PathLike
from gdviz.options import PENALTIES, Settings, Tolerances
from gdviz.progress import phase
from gdviz.text import PYTHON_WORDS, Phrase, phrase
from gdviz.trace.loading import load_with_result
from gdviz.trace.trace import Trace

RELATIVE_TO_SIZE = 1e-12
"""The default absolute tolerance, as a fraction of each quantity's size over the run."""
_OF_THE_PROBLEM = (
    "loss",
    "scale",
    "model",
    "degree",
    "hidden",
    "activation",
    "power",
    "function",
    *PENALTIES,
)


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


@phase("diff")
def differences(a: Trace | PathLike, b: Trace | PathLike, tolerances: Tolerances) -> Comparison:
    (first, first_result), (second, second_result) = _opened(a), _opened(b)
    with np.errstate(all="ignore"):
        rows = list(_rows(first, second, tolerances))
        if _has_own_names(first, second) and len(first_result) == len(second_result):
            names = [second.parameters[n] for n in _order(first, second)]
            first_result = dict(
                zip(names, map(first_result.__getitem__, first.parameters), strict=False)
            )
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
    sizes = np.abs(trace.values).max(axis=0)
    if trace.data:
        origin = trace.problem.to_data_units(np.zeros(len(trace.parameters)))
        terms = trace.problem.to_data_units(np.diag(sizes)) - origin
        sizes = np.abs(terms).sum(axis=0) + np.abs(origin)
    for name, size in zip(trace.parameters, sizes, strict=True):
        atol = RELATIVE_TO_SIZE * size if tolerances.atol is None else tolerances.atol
        if abs(ours[name] - theirs[name]) > atol + tolerances.rtol * abs(theirs[name]):
            yield _against(phrase("diff.result", name=name), ours[name], theirs[name])
            return


def _against(what: Phrase, ours: object, theirs: object) -> str:
    return PYTHON_WORDS("diff", what=what, ours=repr(ours), theirs=repr(theirs))


def _facts(a: Trace, b: Trace, tolerances: Tolerances) -> Iterator[str]:
    facts: list[tuple[Phrase, Any, Any]] = [
        (phrase("diff.iterations"), a.iterations * a.stride, b.iterations * b.stride),
    ]
    if _has_own_names(a, b):
        facts.insert(0, (phrase("diff.weights"), _weights(a), _weights(b)))
    else:
        facts.insert(0, (phrase("diff.parameters"), a.parameters, b.parameters))
    # A recorder does not know its loop's rule for stopping.
    if a.is_recorded == b.is_recorded and a.is_only_reported == b.is_only_reported:
        facts.append((phrase("diff.status"), a.status, b.status))
    for name in _knowable_settings(a, b):
        ours, theirs = getattr(a.settings, name), getattr(b.settings, name)
        facts.append((phrase("diff.setting", name=name), ours, theirs))
    for what, ours, theirs in facts:
        both_floats = isinstance(ours, float) and isinstance(theirs, float)
        is_close = both_floats and math.isclose(ours, theirs, rel_tol=tolerances.rtol)
        if ours != theirs and not is_close:
            yield _against(what, ours, theirs)
    if a.data and b.data:
        yield from _data(a.data, b.data, tolerances)
        yield from _held_out(a.data.held_out, b.data.held_out, tolerances)


def _weights(trace: Trace) -> int:
    directions = trace.problem.directions
    return directions.weights if directions else len(trace.parameters)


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
    ours, theirs = a.samples, b.samples
    wrong = ~np.isclose(ours, theirs, tolerances.rtol, tolerances.atol or 0)
    if wrong.any():
        row, column = divmod(int(wrong.argmax()), len(names))
        where = phrase(f"{key}.cell", row=row + 1, column=repr(names[column]))
        yield _against(where, ours[row, column].item(), theirs[row, column].item())


def _rows(a: Trace, b: Trace, tolerances: Tolerances) -> Iterator[str]:
    if len(a.parameters) != len(b.parameters):
        return
    length, pairs = min(len(a.values), len(b.values)), _paired_columns(a, b)
    names = list(pairs)
    ours, theirs = (np.column_stack([e[n][:length] for e in pairs.values()]) for n in range(2))
    gaps = np.nan_to_num(np.abs(ours - theirs))
    sizes = np.nan_to_num(np.abs(theirs))
    default = RELATIVE_TO_SIZE * np.maximum.accumulate(sizes)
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


def _paired_columns(a: Trace, b: Trace) -> dict[str, tuple[Floats, Floats]]:
    """The parameters' columns pair off by place, whatever their names; the extras, by name."""
    ours, theirs, count = a.to_dict(), b.to_dict(), len(a.parameters)
    usual, order = 3 * count + 2, np.array(_order(a, b))
    places = [*(order + 1), count + 1, *(order + count + 2), *(order + 2 * count + 2)]
    columns = list(theirs.values())
    pairs = list(zip(list(ours)[1:usual], (columns[n] for n in places), strict=True))
    if a.is_recorded or b.is_recorded:
        # Its steps follow from its values, and its derivatives are not those that it used.
        pairs = pairs[: count + 1 if _is_one_loss(a, b) else count]
    extras = [name for name in list(ours)[usual:] if name in theirs] if _is_one_loss(a, b) else []
    found = {name: (ours[name], other) for name, other in pairs}
    found |= {name: (ours[name], theirs[name]) for name in extras}
    if (a.is_recorded or b.is_recorded) and a.rates is not None and b.rates is not None:
        found["rate"] = _rates(a), _rates(b)
    return found


def _rates(trace: Trace) -> Floats:
    """For each row, where all parameters share one. A recorded loop gives no other."""
    rates = np.atleast_2d(np.asarray(trace.rates))
    shared = np.where(np.ptp(rates, axis=1) == 0, rates[:, 0], np.nan)
    return np.append(np.resize(shared, trace.iterations), np.nan)


def _order(a: Trace, b: Trace) -> list[int]:
    """For each parameter of `a`, its place in `b`. A loop with no data chose its own order."""
    if _has_own_names(a, b) and set(a.parameters) == set(b.parameters):
        return [b.problem.index(name) for name in a.parameters]
    return list(range(len(a.parameters)))


def _has_own_names(a: Trace, b: Trace) -> bool:
    return a.is_only_reported or b.is_only_reported


def _is_one_loss(a: Trace, b: Trace) -> bool:
    """Not if a recorder, told nothing of the loss, scored its rows by another convention."""
    return a.settings.loss == b.settings.loss or "loss" not in (*a.chosen, *b.chosen)


def _knowable_settings(a: Trace, b: Trace) -> list[str]:
    """A recorder knows what is minimised, if it was given the data, but not how."""
    if _has_own_names(a, b):
        return []
    if a.is_recorded or b.is_recorded:
        return [name for name in _OF_THE_PROBLEM if name != "loss" or _is_one_loss(a, b)]
    return list(Settings.declared())
