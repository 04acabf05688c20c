"""Ticks on an axis of dates, which are days since 1970."""

import math
from datetime import datetime

import numpy as np

from gdviz.text import Words

_EARLIEST, _LATEST = -719_000, 2_932_000
"""Only the years 1 to 9999 are dates to Python."""
_STEPS = {
    "Y": (1, 2, 4, 5, 10, 20, 40, 50, 100, 200, 400, 500, 1000, 2000),
    "M": (1, 2, 3, 4, 6),
    "D": (1, 2, 4, 7, 14),
    "h": (1, 2, 3, 4, 6, 12),
    "m": (1, 5, 10, 15, 30),
    "s": (1, 5, 10, 15, 30),
}
"""By NumPy's letter for each unit, from the longest."""
_FEWEST_CANDIDATES, _SECONDS_A_DAY = 7, 86_400


def round_dates(low: float, high: float, most: int) -> list[float]:
    low, high = (float(np.clip(end, _EARLIEST, _LATEST)) for end in (low, high))
    start, end = _as_date(low), _as_date(high)
    lengths = _whole_units(start, end)
    unit = next((unit for unit in _STEPS if lengths[unit] >= 2), "s")
    gaps = max(most, _FEWEST_CANDIDATES) - 1
    step = next((s for s in _STEPS[unit] if lengths[unit] <= s * gaps), _STEPS[unit][-1])
    first, last = np.array([start, end], f"datetime64[{unit}]").astype(np.int64)
    moments = np.arange(first, last + 1).astype(f"datetime64[{unit}]").astype("datetime64[s]")
    is_kept = [_is_round(each, unit, step) and each >= start for each in moments.tolist()]
    days = (moments[is_kept].astype(np.int64) / _SECONDS_A_DAY).tolist() or [(low + high) / 2]
    return days[:: math.ceil(len(days) / (most + 1))]


def _as_date(days: float) -> datetime:
    """To the millisecond."""
    return np.datetime64(round(1000 * _SECONDS_A_DAY * days), "ms").item()


def _whole_units(start: datetime, end: datetime) -> dict[str, int]:
    months = 12 * (end.year - start.year) + end.month - start.month
    if (end.day, end.time()) < (start.day, start.time()):
        months -= 1
    seconds = int((end - start).total_seconds())
    lengths = {"D": _SECONDS_A_DAY, "h": 3600, "m": 60, "s": 1}
    by_clock = {unit: seconds // length for unit, length in lengths.items()}
    return {"Y": months // 12, "M": months} | by_clock


def _is_round(moment: datetime, unit: str, step: int) -> bool:
    if unit == "D" and step >= 7 and moment.day > 28:
        return False  # Too close to the first of the next month.
    counts = (
        moment.year,
        moment.month - 1,
        moment.day - 1,
        moment.hour,
        moment.minute,
        moment.second,
    )
    return dict(zip(_STEPS, counts, strict=True))[unit] % step == 0


def date_labels(days: list[float], span: float, words: Words) -> tuple[list[str], str]:
    """Each tick's text, with only the parts that vary, and a note of what they leave out."""
    moments = list(map(_as_date, days))
    first, months = moments[0], words("months").split()

    def dated(key: str, moment: datetime) -> str:
        month = months[moment.month - 1]
        return words(key, day=f"{moment.day:02}", month=month, year=str(moment.year))

    if any(each.hour or each.minute or each.second for each in moments):
        clock = "%H:%M:%S" if any(each.second for each in moments) else "%H:%M"
        texts = [
            f"{dated('date.day', e)} {e:{clock}}" if span > 1 else f"{e:{clock}}" for e in moments
        ]
        return texts, words("axis.from-date", date=f"{first:%Y-%m-%d}")
    if any(each.day > 1 for each in moments):
        return [dated("date.day", e) for e in moments], words(
            "axis.from-date", date=str(first.year)
        )
    has_months = any(each.month > 1 for each in moments)
    return [dated("date.month", each) if has_months else str(each.year) for each in moments], ""
