"""A log of parameter values: which column is which, and how much rounding each number may hide."""

import re
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats, Indices
from gdviz.data import Table
from gdviz.data.columns import values_of
from gdviz.errors import GdvizError
from gdviz.options import DataOptions
from gdviz.text import listed

_ITERATION = ("iteration", "iterations", "iter", "it", "i", "t", "epoch", "step")
_SLOPE = ("w", "m", "theta1", "weight", "w1")
_INTERCEPT = ("b", "c", "theta0", "bias", "w0")


@dataclass(frozen=True)
class Log:
    values: Floats
    """The rows before any that is not finite."""
    rounding: Floats
    """For each number, how far its printed form may lie from the one that the loop held."""
    numbers: Indices
    """The iteration column, or 0, 1, 2 and so on."""
    is_numbered: bool
    overflowed: bool
    precision: float = 1.2e-7
    """The relative error of the loop's own arithmetic. Any part of it may be single precision."""


def parameter_columns(names: tuple[str, ...], parameters: tuple[str, ...]) -> list[int]:
    plain = [_plain(name) for name in names]
    found = []
    for number, parameter in enumerate(parameters, 1):
        aliases: tuple[str, ...] = {"slope": _SLOPE, "intercept": _INTERCEPT}.get(parameter, ())
        if "intercept" in parameters and not aliases:
            aliases = (f"w{number}", f"theta{number}")
        known = [name for name in (_plain(parameter), *aliases) if name in plain]
        if not known:
            raise GdvizError(
                f"There is no value for {parameter!r}: name it "
                f"{listed([parameter, *aliases[:3]], joiner='or')}. Found {listed(names, most=12)}."
            )
        found.append(names.index(parameter) if parameter in names else plain.index(known[0]))
    return found


def read_log(table: Table, parameters: tuple[str, ...]) -> Log:
    if not table.has_header:
        raise GdvizError(
            f"{table.source} needs a first line of names, such as {','.join(parameters)}."
        )
    options = DataOptions(decimal=None if table.separator == ";" else "point")
    columns = parameter_columns(table.names, parameters)
    values = np.column_stack([values_of(table, n, options, []) for n in columns])
    finite = np.asarray(np.isfinite(values).all(axis=1))
    kept = len(values) if finite.all() else int(finite.argmin())
    if finite[kept:].any():
        raise table.fault(
            columns[int(np.isfinite(values[kept]).argmin())], kept, "is not a number."
        )
    if kept < 2:
        raise GdvizError(f"{table.source} needs two rows of finite values to show a step.")
    decimals, digits = np.array(
        [_printed(table, n, values[:kept, at]) for at, n in enumerate(columns)]
    ).T
    # A column that never changes says nothing of how it was printed.
    is_constant = np.ptp(values[:kept], axis=0) == 0
    decimals[is_constant], digits[is_constant] = decimals.max(), digits.max()
    values = values[:kept]
    magnitudes = np.floor(np.log10(np.maximum(np.abs(values), 1e-300)))
    rounding = 0.5 * 10.0 ** np.maximum(-decimals, magnitudes - digits + 1)
    numbers = _numbers(table, columns, kept, options)
    is_numbered = numbers is not None
    return Log(
        values,
        rounding,
        np.arange(kept) if numbers is None else numbers,
        is_numbered,
        overflowed=kept < len(finite),
    )


def _plain(name: str) -> str:
    return re.sub(r"[\s_\[\]#]", "", name.casefold().replace("θ", "theta"))


def _printed(table: Table, column: int, values: Floats) -> tuple[int, int]:
    """The most decimals and the most significant digits. A print may drop trailing zeros."""
    shapes = [Decimal(repr(value)).normalize().as_tuple() for value in values[:5000].tolist()]
    decimals = max(-int(shape.exponent) for shape in shapes)
    cells = table.columns[column][:50]
    written = [len(found[1]) for cell in cells if (found := re.search(r"[.,](\d+)\s*$", str(cell)))]
    is_fixed = isinstance(cells, list) and len(set(written)) == 1 and len(written) == len(cells)
    if is_fixed:
        return written[0], 17
    return max(decimals, 0), max(len(shape.digits) for shape in shapes)


def _numbers(table: Table, taken: list[int], kept: int, options: DataOptions) -> Indices | None:
    plain = ["" if n in taken else _plain(name) for n, name in enumerate(table.names)]
    name = next((name for name in _ITERATION if name in plain), None)
    if name is None:
        return None
    numbers = values_of(table, plain.index(name), options, [])[:kept]
    wrong = ~((numbers == np.round(numbers)) & (np.diff(numbers, prepend=-1) > 0))
    if wrong.any() and name == "step":
        return None  # It holds step sizes.
    if wrong.any():
        raise table.fault(plain.index(name), int(wrong.argmax()), "is not a later whole iteration.")
    limits.refuse_above(limits.ITERATIONS, int(min(numbers[-1], 1e18)), "iterations")
    return numbers.astype(np.intp)
