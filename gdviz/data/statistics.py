"""The statistics that people put among their rows, by the labels that they give them."""

import re
from collections.abc import Callable
from decimal import Decimal
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gdviz.arrays import Floats


class Trust(IntEnum):
    """Where a label makes a summary of a row whose numbers cannot be confirmed."""

    NOWHERE = 0
    AT_AN_EDGE = 1
    ANYWHERE = 2


class Statistic(NamedTuple):
    labels: str
    values: Callable[[Floats], list[Any]]
    """Those that it may have for a column, as conventions differ."""
    trust: Trust = Trust.NOWHERE
    comes_once: bool = False
    """Whether the label, when repeated, is a category instead: M for male."""

    def gives(self, shown: float, column: Floats) -> bool:
        """Whether `shown` is this statistic of the column, as far as its digits go."""
        last_place = min(0, int(Decimal(repr(shown)).normalize().as_tuple().exponent))
        slack = 0.5 * 10.0**last_place + 1e-9 * abs(shown)
        return any(abs(shown - exact) <= slack for exact in self.values(column))


def _deviations(x: Floats) -> list[Any]:
    return [x.std(), x.std(ddof=1)]


STATISTICS = (
    Statistic(
        "(grand |sub-? ?|sous-)?totals?|sum|(zwischen|gesamt)?summe|(ins)?gesamt|total[ei]|totaal|"
        "(gesamt|teil)?ergebnis|(?-i:Σ)|∑|somm[ae]|suma|razem|"
        "合计|总计|小计|合計|小計|합계|итого|всего",
        lambda x: [x.sum()],
        Trust.ANYWHERE,
    ),
    Statistic(
        "means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|平均|среднее",
        lambda x: [x.mean()],
        Trust.AT_AN_EDGE,
    ),
    Statistic("m[eé]dian[ae]?", lambda x: [np.median(x)], Trust.AT_AN_EDGE),
    Statistic(
        r"(st(andar)?d?|s)\.?[ _]?dev(iation)?(\.?[sp])?|standardabweichung|[eé]cart[- ]type",
        _deviations,
        Trust.AT_AN_EDGE,
    ),
    Statistic("m[eé]dia|ave?", lambda x: [x.mean()]),
    Statistic("m", lambda x: [x.mean()], comes_once=True),
    Statistic(r"s\.?d|std|σ", _deviations),
    Statistic("var(iance)?", lambda x: [x.var(), x.var(ddof=1)]),
    Statistic(r"sem?|st(andar)?d\.? ?err(or)?", lambda x: [x.std(ddof=1) / np.sqrt(len(x))]),
    Statistic("min(imum)?|lowest|smallest", lambda x: [x.min()]),
    Statistic("max(imum)?|highest|largest", lambda x: [x.max()]),
    Statistic("range", lambda x: [np.ptp(x)]),
    Statistic("count|n|anzahl", lambda x: [len(x)]),
    Statistic("(25|50|75)%|q[13]|iqr|mode", lambda x: []),
    Statistic("correl(ation)?|slope|intercept|r[2²]|skew(ness)?|kurtosis|cv", lambda x: []),
    Statistic("all|overall", lambda x: [x.sum(), x.mean()]),
)
_ANY = "|".join(f"(?P<_{n}>{each.labels})" for n, each in enumerate(STATISTICS))
_ALONE = rf"(?i)\W*(?:{_ANY})\W*(\(.*\))?"
_AMONG_WORDS = rf"(?i)(?<![\w.'’-])(?:{_ANY})(?![\w-])"
_ROUGHLY = r"(?<![^\W_])(?:{})(?![^\W_])".format(
    "|".join(each.labels.lower() for each in STATISTICS)
)
"""Finds all that the other two do in lower-case text, several times as fast."""
_compiled = cache(re.compile)
"""On first use, because these take milliseconds and a table of numbers needs none of them."""


def may_name_statistic(label: str) -> bool:
    return bool(_compiled(_ROUGHLY).search(label.lower()))


def statistic_named(label: str) -> Statistic | None:
    """For a bare label, such as "Total:" or "Mean (kg)"."""
    return _statistic(_compiled(_ALONE).fullmatch(label))


def statistic_mentioned(label: str) -> Statistic | None:
    """For one such as "North total", or "Total Recall"."""
    return _statistic(_compiled(_AMONG_WORDS).search(label))


def _statistic(match: re.Match[str] | None) -> Statistic | None:
    if match is None:
        return None
    return next(each for n, each in enumerate(STATISTICS) if match[f"_{n}"])
