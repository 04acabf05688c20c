"""From a log and the intended settings to a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdviz.checker.explosion import explodes, first_broken_row
from gdviz.checker.fit.matching import Match, matches
from gdviz.checker.log import Log
from gdviz.checker.loops.printout import DOUBLE, SINGLE
from gdviz.checker.report.broken import never_finite, not_finite, stuck
from gdviz.checker.report.right import right_or_undecided
from gdviz.checker.report.unexplained import unexplained
from gdviz.checker.report.wrong import wrong_loss, wrong_steps
from gdviz.checker.search import BITS_TO_NAME, Search
from gdviz.checker.setups import Intent
from gdviz.checker.verdict import Verdict

_BEYOND_SINGLE = 1e-10
"""A number printed this finely shows digits that single precision does not have."""
_BITS_TO_NAME_A_USUAL_ONE, _BITS_TO_SHOW_THE_START = 10, 40
_BITS_TO_TEST = 6
"""A fitted start passes through any one row. With less evidence, it has done no more than that."""
_FIRST_ROWS = 4


class Accounts(NamedTuple):
    """Those that the whole log bears out."""

    right: list[Match]
    wrong: list[Match]
    precision: float = SINGLE


def judge(intent: Intent, logs: Sequence[Log]) -> Verdict:
    """`logs` are the ways to read one log's columns."""
    search = Search(intent.with_logged_rate(logs[0]), logs)
    if not len(logs[0].rows):
        return never_finite(search)
    if logs[0].is_frozen and not search.intent.has_rate:
        return stuck(search)
    right, wrong, precision = _accounts(search)
    if right and _outlives_log(right[0]):
        return not_finite(search, right[0].hypothesis)
    if right:
        return right_or_undecided(search, right, wrong)
    if wrong := _beyond_guessing(search, wrong):
        return wrong_steps(*_on_the_logged_loss(search, wrong))
    if stays_finite := [e for e in search.right(fitted=False) if _outlives_log(e)]:
        return not_finite(search, stays_finite[0].hypothesis)
    if search.uses_loss and not search.is_vaguely_right() and (verdict := _about_the_loss(search)):
        return verdict
    return unexplained(search, precision)


def _on_the_logged_loss(search: Search, wrong: list[Match]) -> tuple[Search, list[Match]]:
    """The accounts in which the loop descends the loss that it logs, if any can be found."""
    if agreeing := [each for each in wrong if not each.hypothesis.logs_another_loss]:
        return search, agreeing
    if not search.intent.convention and (form := wrong[0].hypothesis.loss):
        again = Search(replace(search.intent, logged_convention=form.convention), search.logs)
        if found := _beyond_guessing(again, _accounts(again).wrong):
            return again, found
    return search, wrong


def _outlives_log(right: Match) -> bool:
    """Whether the log breaks down where this loop would not."""
    is_broken = first_broken_row(right.hypothesis) is not None
    return is_broken and not (right.is_chaotic or explodes(right.hypothesis))


def _about_the_loss(search: Search) -> Verdict | None:
    """Nothing explains all of the log, but something may if its loss column is at fault."""
    if not search.logs[0].printed.any():
        culprit = search.wrong_loss(search.candidates.right(fitted=False))
        return culprit and wrong_loss(search, culprit, [], culprit)
    search.uses_loss = False
    right, wrong, _ = _accounts(search)
    if right:
        culprit = search.wrong_loss(each.hypothesis for each in right)
        return wrong_loss(search, right[0], wrong, culprit)
    wrong = [each for each in _beyond_guessing(search, wrong) if each.evidence >= BITS_TO_NAME]
    search.uses_loss = True
    return wrong_steps(search, wrong, has_wrong_loss=True) if wrong else None


def _beyond_guessing(search: Search, wrong: list[Match]) -> list[Match]:
    """A few digits fit some mistake by chance. That numbers stand still needs no more evidence."""

    def is_sure(match: Match) -> bool:
        hypothesis = match.hypothesis
        if hypothesis.timing.is_start_fitted and not (
            search.knows_start or hypothesis.log.is_frozen
        ):
            return False
        if match.evidence >= BITS_TO_NAME or search.is_vaguely_right():
            return match.evidence >= BITS_TO_NAME
        is_still = all(each.truncates or not each.factor.number for each in hypothesis.mistakes)
        is_shown = hypothesis.log.printed.any() or hypothesis.log.is_frozen
        return bool(is_still and is_shown) or match.evidence >= _BITS_TO_NAME_A_USUAL_ONE

    return list(filter(is_sure, wrong))


def _accounts(search: Search) -> Accounts:
    """A right loop is always held against the mistakes that would have printed the same."""
    right, wrong = list[Match](), list[Match]()
    for fitted in search.tiers:
        usual = _tested(search.right(fitted), fitted)
        if usual := usual or _tested(search.rescaled_right(fitted), fitted):
            accounts = _sharpened(usual, wrong + _rivals(search, usual))
            return accounts if accounts.right or accounts.wrong else _exactly_wrong(search)
        right += _tested(search.otherwise_right(fitted), fitted)
        wrong += _tested(search.wrong(fitted), fitted)
        # No loop from another start follows one from a round start this closely by chance.
        if any(each.evidence >= _BITS_TO_SHOW_THE_START for each in right + wrong):
            break
    if right:
        wrong += _rivals(search, right)
    return _sharpened(right, wrong or _first(search, search.otherwise_wrong))


def _exactly_wrong(search: Search) -> Accounts:
    """For a log that only single precision would excuse, and that shows that it has double."""
    wrong = _first(search, search.wrong) + _first(search, search.otherwise_wrong)
    return Accounts([], [each for each in wrong if each.precision == DOUBLE], DOUBLE)


def _rivals(search: Search, right: list[Match]) -> list[Match]:
    best = _most_exact(right)[0]
    rivals = _tested(search.wrong_as_well(best), fitted=False)
    if search.is_strained(best):
        for fitted in {False, best.hypothesis.timing.is_start_fitted}:
            rivals += _tested(search.wrong(fitted) + search.otherwise_wrong(fitted), fitted)
    return rivals


def _first(search: Search, find: Callable[[bool], list[Match]]) -> list[Match]:
    """From a round start if that will do, and otherwise from a fitted one."""
    found = (_tested(find(fitted), fitted) for fitted in search.tiers)
    return next(filter(None, found), [])


def _tested(found: list[Match], fitted: bool) -> list[Match]:
    """Without those that fit only because the start was fitted, or because the loop is chaotic."""

    def is_tested(match: Match) -> bool:
        is_vague = fitted and not match.hypothesis.log.is_frozen
        return not (match.is_chaotic or (is_vague and match.evidence < _BITS_TO_TEST))

    return list(filter(is_tested, found))


def _sharpened(right: list[Match], wrong: list[Match]) -> Accounts:
    """Those that are left by the log's NaNs, and by digits that only double precision has."""
    every = right + wrong
    every = [each for each in every if explodes(each.hypothesis)] or every
    if not every:
        return Accounts([], [])
    log, exact = every[0].hypothesis.log, _most_exact(every)
    is_fine = (log.rounding < _BEYOND_SINGLE * np.abs(log.cells)).any()
    right, wrong = _parted(every)
    if is_fine or not right or _parted(exact)[0]:
        right, wrong = _parted(exact)
    precision = (right + wrong)[0].precision
    if right and is_fine and precision == SINGLE and _begins_in_double(right):
        return Accounts([], [], DOUBLE)
    # A chaotic loop may print anything, and so fits without foretelling a digit.
    best = 0 if log.is_frozen else max(each.evidence for each in right + wrong)
    return Accounts(right, [each for each in wrong if each.evidence >= best / 3], precision)


def _most_exact(found: list[Match]) -> list[Match]:
    return [each for each in found if each.precision == DOUBLE] or found


def _parted(found: list[Match]) -> tuple[list[Match], list[Match]]:
    right = [each for each in found if not each.hypothesis.mistakes]
    return right, [each for each in found if each.hypothesis.mistakes]


def _begins_in_double(right: list[Match]) -> bool:
    """Whether its first rows are exact, so that single precision is no excuse for a later one."""
    first = right[0].hypothesis
    log, rows = first.log, first.log.rows[1:_FIRST_ROWS]
    if len(log.rows) <= _FIRST_ROWS or not first.setup.sums.is_linear or log.may_be_single:
        return False
    is_fine = (log.rounding[rows] < _BEYOND_SINGLE * np.abs(log.cells[rows])).all(axis=0).any()
    return bool(is_fine and matches([each.hypothesis for each in right], DOUBLE, _FIRST_ROWS))
