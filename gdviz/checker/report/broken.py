"""The verdict on a log that holds NaN, or in which nothing moves."""

from dataclasses import replace

import numpy as np

from gdviz.checker.explosion import explodes, first_broken_row, path_of
from gdviz.checker.fit.matching import matches
from gdviz.checker.loops.hypothesis import Hypothesis
from gdviz.checker.loops.mistakes import NOTHING_MOVES, WHOLE_NUMBERS
from gdviz.checker.report import wording
from gdviz.checker.report.mistakes import GAP, WRONG_LOSS, distinct, name_of, named
from gdviz.checker.search import Search
from gdviz.checker.verdict import Verdict
from gdviz.text import Phrase, phrase

_SATURATED = 16
"""A score whose probability single precision rounds to 1."""


def never_finite(search: Search) -> Verdict:
    hypotheses = search.candidates.comparable(fitted=False)
    data = search.intent.plan.problem.data
    if search.intent.has_rate and not (data and data.first_gap):
        right = next(filter(explodes, hypotheses), None)
        if right and (warning := wording.would_diverge(right)):
            lines = [phrase("verdict.no-numbers"), *warning]
            return Verdict(None, [*lines, *wording.inferred(right, search.intent)], right)
    return not_finite(search, max(hypotheses, key=lambda each: each.timing.times[0] > 0))


def not_finite(search: Search, right: Hypothesis) -> Verdict:
    """The finite rows are this loop's, which would not have broken down."""
    row, data = first_broken_row(right) or 0, right.setup.plan.problem.data
    lines, names = [breakdown(search, right, row)], list[str]()
    if data and data.first_gap:
        lines += [phrase("verdict.gap", place=data.first_gap), _remedy("gap")]
        names.append(GAP)
    elif _takes_log_of_zero(right, row):
        lines += [phrase("verdict.log-of-zero"), _remedy("log-of-zero")]
        names.append(WRONG_LOSS)
    elif right.timing.times[row] <= right.timing.unit:
        lines.append(phrase("verdict.from-the-start"))
    else:
        lines += wording.inferred(right, search.intent)
    return Verdict(False, lines, right, tuple(names), right.timing.iteration(row), False)


def breakdown(search: Search, right: Hypothesis, row: int) -> Phrase:
    iteration = f"{right.timing.iteration(row):,}"
    if row and search.intent.has_rate:
        return phrase("verdict.not-finite", iteration=iteration, method=wording.method(right))
    return phrase("verdict.never-finite", iteration=iteration)


def _remedy(key: str) -> Phrase:
    return phrase("verdict.remedy", line=phrase(f"remedy.{key}"))


def _takes_log_of_zero(right: Hypothesis, row: int) -> bool:
    problem, is_broken = right.setup.plan.problem, right.log.is_broken
    if not (problem.data and problem.predicts_probability) or is_broken[:, :-1].any():
        return False
    points = path_of(right, (right.timing.times[row] + np.arange(-1, 1)).clip(0))
    return any(np.abs(problem.scores(each, problem.data.x)).max() > _SATURATED for each in points)


def stuck(search: Search) -> Verdict:
    """The log ends standing still, and no loop was found that gives it all."""
    right = search.candidates.comparable(fitted=not search.intent.has_start)[0]
    log = right.log
    is_late = log.number(0) > 1 and not log.has_only_whole_values
    if log.is_frozen and (is_late or _is_at_minimum(search)):
        return Verdict(None, [phrase("verdict.only-the-end")], right)
    kinds = [WHOLE_NUMBERS] if log.has_only_whole_values else []
    kinds += [NOTHING_MOVES] if log.is_frozen else []
    found = distinct(replace(right, mistakes=(each,)) for each in kinds)
    lines = [phrase("verdict.frozen" if log.is_frozen else "verdict.stuck"), *named(found)]
    first = right.timing.iteration(int(log.rows[1])) if log.is_frozen else None
    return Verdict(False, lines, right, tuple(map(name_of, found)), first, False)


def _is_at_minimum(search: Search) -> bool:
    resting = (
        replace(each, start=minimum, rate_factors=np.zeros(2), settled=each.unknowns)
        for each in search.candidates.comparable(fitted=False)
        if (minimum := each.setup.plan.minimum) is not None
    )
    return bool(matches(resting))
