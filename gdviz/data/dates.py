"""Dates as people type them, counted in days since 1970-01-01."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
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
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")

Reader = Callable[[str], datetime]


def looks_like_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell.strip()))


def readers(order: str | None) -> dict[str, Reader]:
    """Each way to read a date, by name. A reader raises ValueError on a cell that it cannot."""
    orders = _ORDERS | ({"ymd": (*_ORDERS["ymd"], "%y %m %d")} if order == "ymd" else {})
    allowed = (order, "ymd", "named") if order else orders
    return {name: partial(_read, orders[name]) for name in allowed}


def days(moment: datetime) -> float:
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / timedelta(days=1)


def as_date(days: float) -> str:
    """In ISO's order, with no time at midnight."""
    moment = (_EPOCH + timedelta(days=days)).replace(tzinfo=None)
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def _read(formats: tuple[str, ...], cell: str) -> datetime:
    cell = cell.strip()
    if re.match(r"\d{4}-\d\d-\d\d", cell):
        return datetime.fromisoformat(cell)
    spaced = re.sub(r"[-/., ]+", " ", cell)
    for time in _TIMES[1:] if ":" in cell else _TIMES[:1]:
        for date in formats:
            try:
                return datetime.strptime(spaced, date + time)
            except ValueError:
                continue
    raise ValueError(cell)
