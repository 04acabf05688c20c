"""Telling the line of names from the titles above it, and the units and samples below."""

import re
from itertools import zip_longest

from gdviz.data.numbers import CURRENCY, UNIT, is_missing, which_numeric
from gdviz.data.table import Row, filled_width
from gdviz.errors import GdvizError

_UNITS = re.compile(
    rf"[(\[].*[)\]]|[-:]+|{UNIT}|{CURRENCY}|\w{{1,4}}/\w\w?\w?|deg.*|mpg|hp|[rbp]pm|dB|k?cal|"
    r"(unit|ton|tonne|metre|meter|second|minute|week|month|dollar|euro|pound)s?|percent",
    re.IGNORECASE,
)
_IN_PLACE_OF_A_NUMBER = re.compile(
    r"tb[acd]|todo|pending|unknown|missing|absent|error|nil|n\.?[/.]?[adk]\.?|(no|not|see) .*|"
    r"zero|one|two|three|four|five|six|seven|eight|nine|ten|\W*\d.*|\W+|#.*[!?]",
    re.IGNORECASE,
)


def number_positions(rows: list[Row]) -> list[set[int]]:
    """For each row, which of its cells hold a number or a date."""
    columns = zip_longest(*(cells for _, cells in rows), fillvalue="")
    positions: list[set[int]] = [set() for _ in rows]
    for n, column in enumerate(columns):
        if any(column):
            for found, is_numeric in zip(positions, which_numeric(column, dates=True), strict=True):
                if is_numeric:
                    found.add(n)
    return positions


class Head:
    """The first rows of a file. `values` are their `number_positions`."""

    def __init__(
        self, rows: list[Row], values: list[set[int]], source: str, separator: str | None
    ) -> None:
        self._rows, self._values, self._source, self._separator = rows, values, source, separator
        with_values = [row for row in values if row]
        if not with_values:
            raise GdvizError(f"{source} has no rows of numbers.")
        # The later rows say which columns hold numbers: export details come first.
        later = with_values[len(with_values) // 2 :]
        usual = {n for n in set().union(*later) if 2 * sum(n in row for row in later) >= len(later)}
        self.numeric = usual or later[-1]

    def split(self, header_line: int | None) -> tuple[Row | None, int]:
        """The header, and the position of the first sample."""
        lines = [line for line, _ in self._rows]
        if header_line:
            if header_line not in lines[:-1]:
                raise GdvizError(
                    f"--header {header_line}: that line of {self._source} is empty or the last."
                )
            return self._under(lines.index(header_line))
        counts = [len(row & self.numeric) for row in self._values]
        complete = next(n for n, count in enumerate(counts) if count >= min(max(counts), 2))
        if header_line is None and (found := self._header(complete)) is not None:
            return self._under(found)
        width = len(self._cells(complete))
        return None, next(
            n for n, count in enumerate(counts) if count and len(self._cells(n)) >= width
        )

    def _under(self, header: int) -> tuple[Row, int]:
        has_units = header + 2 < len(self._rows) and self._is_units(header + 1)
        return self._rows[header], header + 2 if has_units else header + 1

    def _header(self, complete: int) -> int | None:
        """The row above the first complete sample that names most of the columns of numbers."""
        sample = self._cells(complete)
        if not sample[0] and sample[1:] == [str(n) for n in range(len(sample) - 1)]:
            return complete  # What pandas writes for unnamed columns.
        candidates = [n for n in range(complete) if self._could_be_names(n, filled_width(sample))]
        if not candidates:
            self._refuse_numbers_for_names(complete)
            return None
        candidates = [n for n in candidates if not (n - 1 in candidates and self._is_units(n))]
        most = max(map(self._count_of_names, candidates))
        best = [n for n in candidates if self._count_of_names(n) == most]
        return next((n for n in best[:-1] if not self._is_preamble(n, best[-1])), best[-1])

    def _could_be_names(self, row: int, width: int) -> bool:
        cells = self._cells(row)
        filled = sum(bool(cell.strip()) for cell in cells)
        needed = min(2, width if cells[0] else width - 1)
        return not self._values[row] & self.numeric and bool(self._texts(row)) and filled >= needed

    def _count_of_names(self, row: int) -> int:
        names = [text for text in self._texts(row) if not _IN_PLACE_OF_A_NUMBER.fullmatch(text)]
        return len(set(names))

    def _is_preamble(self, upper: int, lower: int) -> bool:
        """Whether the upper of two rows of words is a title, and not the names of the lower."""
        width = filled_width(self._cells(lower))
        # Any title splits at its spaces, and any "Author,Office" fills two columns.
        if self._separator == " " or width <= 2:
            return True
        is_apart = self._rows[lower][0] - self._rows[upper][0] > lower - upper
        return is_apart or filled_width(self._cells(upper)) != width

    def _is_units(self, row: int) -> bool:
        texts = self._texts(row)
        units = [text for text in texts if _UNITS.fullmatch(text)]
        # A word such as "day" is as often a name, so it needs a majority; "kg" needs only half.
        has_symbol = any(len(unit) < 3 or not unit.isalpha() for unit in units)
        is_mostly_units = 2 * len(units) > len(texts) or (
            has_symbol and 2 * len(units) == len(texts)
        )
        return is_mostly_units and not self._values[row]

    def _refuse_numbers_for_names(self, row: int) -> None:
        if row + 1 == len(self._rows):
            return
        are_years = self._has_years(row) and not self._has_years(row + 1)
        if are_years or self._numbers_the_columns(row):
            line = self._rows[row][0]
            raise GdvizError(
                f"{self._source}, line {line}: these {'years' if are_years else 'numbers'} could "
                f"be column names (give --header {line}) or a sample (--header 0)."
            )

    def _has_years(self, row: int) -> bool:
        return sum(bool(re.fullmatch(r"(19|20)\d\d", text)) for text in self._texts(row)) > 1

    def _numbers_the_columns(self, row: int) -> bool:
        """As pandas does. A first sample of 0, 1 is common, but not above nothing but decimals."""
        cells = self._cells(row)
        if len(cells) < 2 or cells != [str(n) for n in range(len(cells))]:
            return False
        below = (text for n in range(row + 1, len(self._rows)) for text in self._texts(n))
        return len(cells) > 3 or all("." in text for text in below)

    def _cells(self, row: int) -> list[str]:
        return self._rows[row][1]

    def _texts(self, row: int) -> list[str]:
        """What a row holds in the columns of numbers."""
        cells = self._cells(row)
        return [
            cells[n].strip() for n in self.numeric if n < len(cells) and not is_missing(cells[n])
        ]
