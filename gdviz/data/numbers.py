"""Numbers as people type them: decimal commas, thousands marks, signs and currencies."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np

from gdviz.arrays import Floats
from gdviz.data.dates import looks_like_date

MISSING = frozenset(["", "?", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none"])
UNIT = (
    r"%|°[CF]?|[kcmμn]?m[23]?|[kmμ]?g|[mμn]?s|sec|min|h|hrs?|hours?|days?|years?|yrs?|lbs?|oz|in|"
    r"ft|sq ?ft|mi|mph|km/h|m/s2?|m?[lL]|k?Wh?|m?[VA]|k?[NJ]|[kh]?Pa|k?Hz|K"
)
CURRENCY = r"[A-Z]{0,2}\$|[¢-¥\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|INR|kr|zł"
_TYPED = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{CURRENCY})? ?(?P<inner>-)?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]{0,40}\d)?\.?(?:[eE][-+]?\d+)?|inf(?:inity)?|Inf(?:inity)?)"
    rf" ?(?P<after>{CURRENCY}|{UNIT})?(?P<trailing>-)?(?(open)\))"
)
_MARKS = {"point": (".", ","), "comma": (",", ".")}
_SPELLINGS = {
    name: re.compile(
        rf"([1-9]\d{{0,2}}((,\d\d)+,\d{{3}}|([{group}' ]\d{{3}})+)|\d*)"
        rf"([{decimal}]\d*)?([eE][-+]?\d+)?|[iI]nf.*"
    )
    for name, (decimal, group) in _MARKS.items()
}
_COULD_BE_THOUSANDS = re.compile(r"\s*[-+]?[1-9]\d{0,2}\.\d{3}\s*")


class CellError(Exception):
    def __init__(self, cell: str, problem: str) -> None:
        self.cell, self.problem = cell, problem


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def looks_numeric(cell: str, *, dates: bool = False) -> bool:
    return bool(_typed(cell)) or (dates and looks_like_date(cell))


def marks_proved(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell can only be read with."""
    fits = (_fitting(typed["digits"]) for typed in map(_typed, cells) if typed)
    return {marks[0] for marks in fits if len(marks) == 1}


def read_numbers(
    cells: list[str], decimal: str | None, settle: Callable[[str, str], str]
) -> Floats:
    """NaN stands for a missing cell. `settle(cell, digits)` picks the mark if the column cannot."""
    if decimal != "comma" and (plain := _plain(cells)) is not None:
        pointed = (cell for cell in cells if "." in cell)
        if decimal or not all(map(_COULD_BE_THOUSANDS.fullmatch, pointed)):
            return plain
        if not any("." in cell for cell in cells):
            return plain
    distinct = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
    mark = _mark(distinct, decimal, settle)
    values = dict(zip(distinct, _values(distinct, mark), strict=True))
    return np.array([values.get(cell, np.nan) for cell in cells])


def _plain(cells: list[str]) -> Floats | None:
    try:
        return np.array(["nan" if cell.lower() in MISSING else cell for cell in cells], float)
    except ValueError:
        return None


def _typed(cell: str) -> re.Match[str] | None:
    if not cell.isascii():
        # Normalising would turn 10² into 102.
        if re.search(r"\d[²³¹⁰-⁹]", cell):
            return None
        cell = re.sub("[−–]", "-", unicodedata.normalize("NFKC", cell)).replace("’", "'")
    return _TYPED.fullmatch(cell.strip())


def _fitting(digits: str) -> list[str]:
    return [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(digits)]


def _mark(cells: list[str], decimal: str | None, settle: Callable[[str, str], str]) -> str:
    mark, reason, doubtful = decimal, f"--decimal {decimal}", None
    for cell in cells:
        typed = _typed(cell)
        fitting = _fitting(typed["digits"]) if typed else []
        if not typed or not fitting:
            raise CellError(cell, "is not a number.")
        if mark and mark not in fitting:
            raise CellError(cell, f"has a decimal {fitting[0]}, which disagrees with {reason}.")
        if not mark and len(fitting) == 1:
            mark, reason = fitting[0], repr(cell.strip())
        if not doubtful and re.search("[.,]", typed["digits"]):
            doubtful = cell, typed["digits"]
    return mark or (settle(*doubtful) if doubtful else "point")


def _values(cells: list[str], mark: str) -> Iterable[float]:
    decimal, group = _MARKS[mark]
    to_plain = str.maketrans(decimal, ".", group + "' ")
    units: dict[str, str] = {}
    for cell, typed in zip(cells, map(_typed, cells), strict=True):
        assert typed
        value = float(typed["digits"].translate(to_plain))
        if value:
            units.setdefault(typed["before"] or typed["after"] or "", cell)
            _refuse_mixed(units, cell)
        negative = typed["sign"] == "-" or typed["open"] or typed["inner"] or typed["trailing"]
        yield -value if negative else value


def _refuse_mixed(units: dict[str, str], cell: str) -> None:
    """A currency may be left off some cells; 5% beside 0.05, or 2 kg beside 300 g, is unclear."""
    if len(units) > 1 and not (
        len(units) == 2 and re.fullmatch(CURRENCY, max(units)) and "" in units
    ):
        raise CellError(cell, f"is not in the same unit as {next(iter(units.values())).strip()!r}.")
