"""Numbers as people type them: decimal commas, thousands marks, signs, currencies and units."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats
from gdviz.data.dates import looks_like_date

MISSING = frozenset(
    ["", "?", "-", "--", "–", "—", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none"]
)
UNIT = (
    r"%|°[CF]?|[kcmμn]?m[23]?|[kmμ]?g|[mμn]?s|sec|min|h|hrs?|hours?|days?|years?|yrs?|lbs?|oz|in|"
    r"ft|sq ?ft|mi|mph|km/h|m/s2?|m?[lL]|k?Wh?|m?[VA]|k?[NJ]|[kh]?Pa|k?Hz|K"
)
"""Units that make a number of a single cell. Any other must be shared by its column."""
_GARBLED_CURRENCY = "ŁЈ」ЂˆĄҐ・\x80"
"""What £, € and ¥ become when one Windows encoding is taken for another."""
CURRENCY = (
    rf"[A-Z]{{0,2}}\$|[¢-¥฿\u20a0-\u20c0{_GARBLED_CURRENCY}]|(?:kr|Fr|Rs|Rp)\.?|zł|Kč|RM|R(?= )|"
    "USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|NZD|CNY|RMB|HKD|SGD|KRW|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|RUB|TRY"
    r"|AED|SAR|ILS|EGP|NGN|KES|PKR|PHP|IDR|MYR|THB|VND|HUF|RON|UAH|ARS|CLP|COP|PEN|S/\.?"
)
_ANY_UNIT = r"""/?(?:[^\W\d_]|[%"'$]|[^\x00-\x7f])[^,;|\t]{0,24}?"""
_TYPED = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?:(?P<before>{CURRENCY})|(?P<symbol>[^\x00-\x7f]))? *"
    r"(?P<inner>-)?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]{0,40}\d)?(?:\.(?!-))?(?:[eE][-+]?\d+)?|[iI]nf(?:inity)?$)"
    # A price like 12.- has no cents, while 12- is negative.
    rf"(?:[.,]--?)? *(?:(?P<after>{CURRENCY})|(?P<known>{UNIT})|(?P<other>{_ANY_UNIT}))?"
    r"(?P<trailing>-)?(?(open)\))"
)
_NOT_A_UNIT = re.compile(
    r"[x×·] ?\d|(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(uary|ruary|ch|il|e|y|ust)?\b|"
    r"(septem|octo|novem|decem)ber",
    re.IGNORECASE,
)
"""What follows the digits in 1.2×10^3, 2x4 or 1 March."""
_IN_ACCOUNTS = re.compile(rf"(?P<before>{CURRENCY})? *(?P<amount>\(.*\)|-) *(?P<after>{CURRENCY})?")
"""Excel's Accounting format: $ (300.00) is negative, and $ - is zero."""
_INDIAN_GROUPS = {"point": r"(,\d\d)+,\d{3}|", "comma": ""}
_MARKS = {"point": (".", ","), "comma": (",", ".")}
_SPELLINGS = {
    name: re.compile(
        rf"([1-9]\d{{0,2}}({_INDIAN_GROUPS[name]}([{group}' ]\d{{3}})+)|\d*)"
        rf"([{decimal}]\d*)?([eE][-+]?\d+)?|[iI]nf.*"
    )
    for name, (decimal, group) in _MARKS.items()
}
_PLAIN = re.compile(r"-?[0-9]{1,20}([.,][0-9]{1,20})?")
_COULD_BE_THOUSANDS = re.compile(r"\s*[-+]?[1-9]\d{0,2}\.\d{3}\s*")
_MOST_READ_SINGLY = 1000


class CellError(Exception):
    def __init__(self, cell: str, problem: str) -> None:
        self.cell, self.problem = cell, problem


class _MixedUnitsError(CellError):
    pass


class Typed(NamedTuple):
    """The parts of a cell that holds a number."""

    digits: str
    is_negative: bool
    currency: str
    unit: str
    is_unit_known: bool

    @property
    def marks(self) -> list[str]:
        """The decimal marks that it can be read with."""
        return [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(self.digits)]


def typed(cell: str) -> Typed | None:
    if not cell.isascii():
        # Normalising would turn 10² into 102, and 1½ into 11/2.
        if re.search(r"\d[²³¹⁰-⁹]|[¼-¾⅐-⅞]", cell):
            return None
        cell = re.sub("[−–]", "-", unicodedata.normalize("NFKC", cell)).replace("’", "'")
    cell = cell.strip()
    if not (parts := _TYPED.fullmatch(cell) or _TYPED.fullmatch(_without_accounting(cell))):
        return None
    if parts["other"] and _NOT_A_UNIT.match(parts["other"]):
        return None
    is_negative = parts["sign"] == "-" or any(parts.group("open", "inner", "trailing"))
    # A strange symbol in front may be a currency sign in the wrong encoding.
    unit = (parts["symbol"] or "") + (parts["known"] or parts["other"] or "")
    currency = (parts["before"] or "") + (parts["after"] or "")
    is_known = not (parts["other"] or parts["symbol"])
    return Typed(parts["digits"], is_negative, currency, _unit_key(unit), is_known)


def _without_accounting(cell: str) -> str:
    parts = _IN_ACCOUNTS.fullmatch(cell)
    if not parts or not (currency := parts["before"] or parts["after"]):
        return ""
    return f"{currency}0" if parts["amount"] == "-" else f"({currency}{parts['amount'][1:]}"


def _unit_key(unit: str) -> str:
    """Year and years are one unit, and so are Kg and kg; m and ms are not, nor mW and MW."""
    unit = unit.removesuffix("s") if len(unit) > 2 else unit
    return unit.lower() if len(unit) > 1 and unit[0] not in "mM" else unit


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def looks_numeric(cell: str, *, dates: bool = False) -> bool:
    number = typed(cell)
    return bool(number and number.is_unit_known) or (dates and looks_like_date(cell))


def are_plain(cells: Iterable[str]) -> bool:
    """Whether all are bare numbers, which spares them every other test."""
    return all(map(_PLAIN.fullmatch, cells))


def which_numeric(column: Sequence[str], *, dates: bool = False) -> list[bool]:
    """For each cell, whether it is a number, counting those in a unit that the column shares."""
    if are_plain(column):
        return [True] * len(column)
    numbers = [typed(cell) for cell in column]
    shared = _shared_unit(numbers)
    return [
        bool(number and (number.is_unit_known or number.unit == shared))
        or (dates and looks_like_date(cell))
        for cell, number in zip(column, numbers, strict=True)
    ]


def _shared_unit(cells: list[Typed | None]) -> str | None:
    """A code such as 1Fam or 2Story also starts with a digit, but its column's endings vary."""
    numbers = [number for number in cells if number]
    for unit, uses in Counter(number.unit for number in numbers).most_common(1):
        varies = len({number.digits for number in numbers if number.unit == unit}) > 1
        if varies and len(numbers) - uses <= max(2, len(numbers) // 50):
            return unit
    return None


def marks_proved(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell can only be read with."""
    fits = (number.marks for number in map(typed, cells) if number and number.is_unit_known)
    return {marks[0] for marks in fits if len(marks) == 1}


def read_numbers(
    cells: list[str], decimal: str | None, settle: Callable[[str, str], str]
) -> Floats:
    """NaN stands for a missing cell. `settle(cell, digits)` picks the mark if the column cannot."""
    if decimal != "comma" and (plain := _plain(cells)) is not None:
        pointed = (cell for cell in cells if "." in cell)
        if decimal or not all(map(_COULD_BE_THOUSANDS.fullmatch, pointed)):
            return plain
        if b"." not in joined(cells):
            return plain
    if len(cells) <= _MOST_READ_SINGLY:
        return _read_singly(cells, decimal, settle)[0]
    examples = _one_of_each_form(cells)
    try:
        values, mark = _read_singly(examples, decimal, settle)
    except _MixedUnitsError:
        # The cell to blame has the rarer unit, which only the whole column shows.
        return _read_singly(cells, decimal, settle)[0]
    # If leaving out the other characters reads one cell of each form rightly, it reads them all.
    bare = _plain(_bare(examples, mark))
    if bare is not None and np.array_equal(bare, values, equal_nan=True):
        return np.asarray(_plain(_bare(cells, mark)))
    return _read_singly(cells, mark, settle)[0]


def _read_singly(
    cells: list[str], decimal: str | None, settle: Callable[[str, str], str]
) -> tuple[Floats, str]:
    """With the decimal mark that they were read by."""
    numbers = {cell: _number(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
    _refuse_mixed_units(numbers)
    point, group = _MARKS[mark := _mark(numbers, decimal, settle)]
    to_plain = str.maketrans(point, ".", group + "' ")
    values = {
        cell: float(number.digits.translate(to_plain)) * (-1 if number.is_negative else 1)
        for cell, number in numbers.items()
    }
    return np.array([values.get(cell, np.nan) for cell in cells]), mark


def joined(cells: list[str]) -> bytes:
    """With a null between each two, so that one call can work on a whole column."""
    return "\0".join(cells).encode(errors="replace")


def _one_of_each_form(cells: list[str]) -> list[str]:
    """The first. Cells are of one form if they differ only in their digits from 1 to 9."""
    forms = joined(cells).translate(bytes.maketrans(b"23456789", b"11111111")).split(b"\0")
    if len(forms) != len(cells):
        return cells
    first = dict(zip(reversed(forms), reversed(cells), strict=True))
    return [first[form] for form in dict.fromkeys(forms)]


def _bare(cells: list[str], mark: str) -> list[str]:
    """Only their digits, signs and decimal marks, as Python writes those."""
    point = _MARKS[mark][0].encode()
    others = bytes(set(range(256)) - set(b"\x000123456789-(" + point))
    return (
        joined(cells).translate(bytes.maketrans(point + b"(", b".-"), others).decode().split("\0")
    )


def _plain(cells: list[str]) -> Floats | None:
    with suppress(ValueError):
        return np.fromiter(map(float, cells), float, len(cells))
    with suppress(ValueError):
        filled = ("nan" if cell.lower() in MISSING else cell for cell in cells)
        return np.fromiter(map(float, filled), float, len(cells))
    return None


def _number(cell: str) -> Typed:
    if not (number := typed(cell)):
        raise CellError(cell, "is not a number.")
    return number


def _mark(numbers: dict[str, Typed], decimal: str | None, settle: Callable[[str, str], str]) -> str:
    mark, reason, doubtful = decimal, f"--decimal {decimal}", None
    for cell, number in numbers.items():
        if not (fitting := number.marks):
            raise CellError(cell, "is not a number.")
        if mark and mark not in fitting:
            raise CellError(cell, f"has a decimal {fitting[0]}, which disagrees with {reason}.")
        if not mark and len(fitting) == 1:
            mark, reason = fitting[0], repr(cell.strip())
        if not doubtful and re.search("[.,]", number.digits):
            doubtful = cell, number.digits
    return mark or (settle(*doubtful) if doubtful else "point")


def _refuse_mixed_units(numbers: dict[str, Typed]) -> None:
    """A currency may be left off some cells; 5% beside 0.05, or 2 kg beside 300 g, is unclear."""
    nonzero = {cell: number for cell, number in numbers.items() if number.digits.strip("0.,")}
    units = {cell: number.unit for cell, number in nonzero.items()}
    currencies = {cell: number.currency for cell, number in nonzero.items() if number.currency}
    for by_cell in (units, currencies):
        if len(uses := Counter(by_cell.values())) > 1:
            usual = "" if 3 * uses[""] >= len(by_cell) else uses.most_common(1)[0][0]
            example = next(cell for cell, unit in by_cell.items() if unit == usual)
            odd = next(cell for cell, unit in by_cell.items() if unit != usual)
            if not (usual or numbers[odd].is_unit_known):
                raise _MixedUnitsError(odd, "is not a number.")
            raise _MixedUnitsError(odd, f"is not a number in the same unit as {example.strip()!r}.")
