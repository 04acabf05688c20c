"""Which columns to fit where the user has not said, and why each other one is left out."""

import re
from collections import Counter
from typing import NamedTuple

from gdviz.data.columns import kind_of, labels_of, sample_of, values_of
from gdviz.data.dataset import Reason
from gdviz.data.identifiers import is_identifier, is_index
from gdviz.data.numbers import is_missing, which_numeric
from gdviz.data.table import Column, Table
from gdviz.errors import GdvizError
from gdviz.options import DataOptions, flag
from gdviz.text import listed

_REMARKS = re.compile(
    r".*\b(notes?|comments?|remarks?|bemerkung(en)?|notiz(en)?)\W*", re.IGNORECASE
)
_ALMOST_A_NUMBER = re.compile(
    r"(?i:(about|approx|around|ca?|circa|over|under)\.? ?)?\W{0,3}\d[\W\d]*"
    r"(?![A-Z][a-z]+ [A-Z])([^\W\d]{1,12}\W*|([^\W\d]{1,4}[\W\d]*){1,3})?"
    r"|([^\W\d]{1,3}\.? )\d[\d., ]*|\D{1,8}\d+\.\d+\W?|#{3,}|#[A-Z/0]+[!?]"
)
"""Such as 1.2k, <5, 10-20, 1h 30m, Ksh 40, tensor(1.2) or ####, but not an address."""
_PREFIXED = re.compile(r"([^\W\d]{1,3})([1-9][\d,.]{2,})")
_CLASS = re.compile(r"\d\d?([A-F])")
_FEWEST_NUMBERS = 0.25
"""The fraction of such cells from which a column looks meant to hold numbers."""
_NEVER_Y = ("identifier", "index", "dates")
_CODE = re.compile(r"[A-Z].*\d.*")


class Choice(NamedTuple):
    features: list[int]
    target: int
    left_out: dict[int, Reason]


def choose(table: Table, options: DataOptions, *, two_classes: bool) -> Choice:
    features = list(dict.fromkeys(table.find(key) for key in options.x))
    target = None if options.y is None else table.find(options.y)
    if target in features:
        raise GdvizError(f"Column {table.names[target]!r} cannot be both --x and --y.")
    if features and target is not None:
        return Choice(features, target, {})
    reasons = {n: each for n, each in _reasons(table).items() if n not in (*features, target)}
    if not features:
        _refuse_rows_for_columns(table, reasons)
    if target is None:
        target = (_labels_target if two_classes else _numbers_target)(table, reasons)
    others = {n: reason for n, reason in reasons.items() if n != target}
    features = features or [n for n in others if others[n] is None] or _last_resort(table, others)
    if target is None or not features:
        raise _too_few_columns(table, options, others)
    left_out = {n: reason for n, reason in others.items() if reason and n not in features}
    # Where the features were named, only the columns passed over for the target need a reason.
    passed_over = {n: reason for n, reason in left_out.items() if n > target}
    return Choice(features, target, passed_over if options.x else left_out)


def has_text_target(table: Table, options: DataOptions) -> bool:
    """Whether y is two words, such as yes and no. Unnamed, it is the last that could be y."""
    if options.y is None:
        named = {table.find(key) for key in options.x}
        usable = (n for n, why in _reasons(table).items() if why not in _NEVER_Y)
        columns = [table.columns[n] for n in usable if n not in named]
        possible = [each for each in columns if kind_of(each) == "numbers" or _has_two_words(each)]
        return bool(possible) and _has_two_words(possible[-1])
    return _has_two_words(table.columns[table.find(options.y)])


def _has_two_words(column: Column) -> bool:
    return kind_of(column) in ("text", "booleans") and _has_two_labels(column)


def _reasons(table: Table) -> dict[int, Reason | None]:
    """For each column, why it is not fitted unasked. One with no name and no values is ignored."""
    kinds = {n: kind_of(column) for n, column in enumerate(table.columns)}
    present = [n for n in kinds if kinds[n] != "empty" or n not in table.unnamed]

    def reason(n: int) -> Reason | None:
        kind, column = kinds[n], table.columns[n]
        if kind == "empty" or kind == "dates":
            return kind
        if is_identifier(table, n):
            return "identifier"
        if kind == "text":
            assert isinstance(column, list)
            if _fraction_like_numbers(column) >= _FEWEST_NUMBERS or _is_money(column):
                return "mixed"
            is_pair = len(labels_of(sample_of(column))) <= 2 and len(labels_of(column)) == 2
            return "labels" if is_pair else "text"
        if is_index(table, n, is_first=n == present[0]):
            return "index"
        return "mixed" if kind == "numbers" and _holds_codes(column) else None

    return {n: reason(n) for n in present}


def _refuse_rows_for_columns(table: Table, reasons: dict[int, Reason | None]) -> None:
    rows = len(table.lines)
    is_wide = 2 <= rows <= 3 and len(table.names) > rows + 2
    if is_wide and not table.has_header and reasons.get(0) in ("text", "labels"):
        raise GdvizError(
            f"{table.source} seems to have a variable in each row, and gdviz needs one in each "
            f"column. Transpose it or, if the rows are samples, name the columns with {flag('x')}."
        )


def _numbers_target(table: Table, reasons: dict[int, Reason | None]) -> int | None:
    """The last column of numbers. If it cannot be read, the one before it is no substitute."""
    for n, reason in reversed(reasons.items()):
        if reason is None:
            return n
        if _REMARKS.fullmatch(table.names[n]):
            continue
        if reason == "empty":
            raise _no_values(table, n)
        if reason == "mixed" and not _holds_codes(table.columns[n], strictly=True):
            return n
    return None


def _labels_target(table: Table, reasons: dict[int, Reason | None]) -> int | None:
    """The last column of two labels, even if a typo or two will then get an error."""
    for n, reason in reversed(reasons.items()):
        if reason == "empty" and not _REMARKS.fullmatch(table.names[n]):
            raise _no_values(table, n)
        if reason not in _NEVER_Y and _has_two_labels(table.columns[n]):
            return n
    return _numbers_target(table, reasons)


def _has_two_labels(column: Column) -> bool:
    labels = len(labels_of(column))
    if labels not in (3, 4):
        return labels == 2
    cells = (str(cell).strip().casefold() for cell in column)
    uses = sorted(Counter(cell for cell in cells if not is_missing(cell)).values())
    return sum(uses[:-2]) <= 2 <= uses[-2] and uses[-2] > sum(uses[:-2])


def _last_resort(table: Table, reasons: dict[int, Reason | None]) -> list[int]:
    """With no other feature, ordered labels or a date will do, and so will a plain 1, 2, 3."""
    may_be_real = len(reasons) == 1 or not table.has_header
    usable = ("dates", "index") if may_be_real else ("dates",)
    found = [n for wanted in usable for n, reason in reasons.items() if reason == wanted]
    return [*(n for n in reasons if n in table.orders), *found][:1]


def _holds_codes(column: Column, *, strictly: bool = False) -> bool:
    """Whether the cells that are not numbers are too many and too varied to be typos.

    With `strictly`, they must also start with a capital and hold a digit, like PC 17599.
    """
    if not isinstance(column, list) or _is_money(column):
        return False
    cells = sample_of(column)
    classes = [found[1] for cell in cells if (found := _CLASS.fullmatch(cell.strip()))]
    if len(classes) == len(cells) and len(set(classes)) > 1:
        return True  # Such as 7A and 7B.
    odd = [cell.strip() for cell, ok in zip(cells, which_numeric(cells), strict=True) if not ok]
    # 1.0k and 1.4k are one kind of fault; 12A, 14B and C7 are three.
    varieties = {re.sub(r"^[\W\d]+", "", cell) for cell in odd}
    if len(varieties) < 3 or len(odd) < 0.05 * len(cells):
        return False
    like_codes = [cell for cell in odd if _CODE.fullmatch(cell)]
    prefixes = {re.sub(r"[\d.,]", "", cell) for cell in like_codes}
    is_one_currency = len(prefixes) == 1 and min(prefixes).endswith(" ")
    return not strictly or (2 * len(like_codes) > len(odd) and not is_one_currency)


def _is_money(column: list[str]) -> bool:
    """R500 and R620 may be rand. Codes such as S001, Q1 or P101, P102 are short or close."""
    cells = sample_of(column)
    parts = [found for cell in cells if (found := _PREFIXED.fullmatch(cell.strip()))]
    if len(parts) < 0.8 * len(cells) or len({found[1] for found in parts}) != 1:
        return False
    amounts = [int(re.sub(r"\D", "", found[2])[:18]) for found in parts]
    return max(amounts) - min(amounts) > 2 * len(column)


def _fraction_like_numbers(column: list[str]) -> float:
    cells = [cell.strip() for cell in sample_of(column)]
    pairs = zip(cells, which_numeric(cells), strict=True)
    return sum(ok or bool(_ALMOST_A_NUMBER.fullmatch(cell)) for cell, ok in pairs) / len(cells)


def _no_values(table: Table, index: int) -> GdvizError:
    return GdvizError(f"{table.no_values(index)} To fit another column, name it with {flag('y')}.")


def _too_few_columns(
    table: Table, options: DataOptions, reasons: dict[int, Reason | None]
) -> GdvizError:
    message = f"A fit needs two columns of numbers, and {table.source} has fewer."
    for index in sorted(reasons, key=lambda n: reasons[n] != "mixed"):
        name = table.names[index]
        if reasons[index] in ("identifier", "index"):
            return GdvizError(
                f"{message} Column {name!r} only identifies the rows; to fit against it all the "
                f"same, name it with {flag('x')}."
            )
        if reasons[index] == "empty":
            return GdvizError(f"{message} {table.no_values(index)}")
        if reasons[index] == "labels":
            return GdvizError(
                f"{message} Column {name!r} holds two labels: {flag('model')} logistic predicts "
                f"them, and naming it with {flag('x')} counts them as 0 and 1."
            )
        try:
            values_of(table, index, options, [])
        except GdvizError as fault:
            return GdvizError(f"{message} {fault}")
    names = listed([repr(name) for name in table.names])
    remedy = f"; if that is wrong, give {flag('separator')}" if table.separator else ""
    return GdvizError(f"{message} It was read as {names}{remedy}.")
