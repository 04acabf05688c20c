"""Dates as people type them, counted in days since 1970-01-01."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial

_EPOCH, _DAY = datetime(1970, 1, 1), timedelta(days=1)
_EPOCH_IN_UTC = _EPOCH.replace(tzinfo=UTC)
_MIDNIGHT = datetime(1900, 1, 1)
"""Of the day on which strptime puts a bare time."""
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_BEFORE_TIME = re.compile(r"[-/.,\s]+(?=\d\d?:)")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"(\d{4}-\d\d(-\d\d)?|\d{1,4}([-/])\d\d?\3\d{1,4}|\d\d?\.\d\d?\.(\d\d){1,2}|\d{4}\.\d\d\.\d\d"
    rf"|(\d\d?[- ])?{_MONTH}[- ](\d\d?,? )?(\d\d){{1,2}})([ T]\d\d?:.*)?",
    re.IGNORECASE,
)
_ORDERS = {
    "ymd": ("%Y %m %d", "%Y %m"),
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "named": ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%b %Y", "%B %Y"),
}
_TIMES = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")

Reader = Callable[[str], float]


def looks_like_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell.strip()))


def readers(order: str | None) -> dict[str, Reader]:
    """Each way to read a date, by name. A reader raises ValueError on a cell that it cannot."""
    orders = _ORDERS | ({"ymd": (*_ORDERS["ymd"], "%y %m %d")} if order == "ymd" else {})
    allowed = (order, "ymd", "named") if order else orders
    return {name: partial(_read, orders[name]) for name in allowed}


def as_date(days: float) -> str:
    """In ISO's order, with no time at midnight."""
    moment = _EPOCH + timedelta(days=days)
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def _read(formats: tuple[str, ...], cell: str) -> float:
    cell = cell.strip()
    if _ISO.match(cell):
        moment = datetime.fromisoformat(cell)
        return (moment - (_EPOCH_IN_UTC if moment.tzinfo else _EPOCH)) / _DAY
    if not (time := _BEFORE_TIME.search(cell)):
        return (_parsed(formats, cell) - _EPOCH) / _DAY
    since_midnight = _parsed(_TIMES, cell[time.end() :]) - _MIDNIGHT
    return (_parsed(formats, cell[: time.start()]) - _EPOCH + since_midnight) / _DAY


@lru_cache(maxsize=100_000)
def _parsed(formats: tuple[str, ...], text: str) -> datetime:
    """strptime is slow, and in a long column each day and each time of day comes again."""
    for format in formats:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[-/., ]+", " ", text), format)
    raise ValueError(text)
