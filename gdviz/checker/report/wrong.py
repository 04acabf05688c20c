"""The verdict on a log whose mistake is known: in its steps, or in its loss column."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gdviz.checker.explosion import climbs, first_broken_row
from gdviz.checker.fit.matching import Match, last_to_fail
from gdviz.checker.fit.rounder import has_round_rate, with_round_numbers
from gdviz.checker.loops.hypothesis import Hypothesis
from gdviz.checker.loops.printout import DOUBLE, SINGLE
from gdviz.checker.rates import loss_follows_values
from gdviz.checker.report import wording
from gdviz.checker.report.broken import breakdown
from gdviz.checker.report.mistakes import (
    MOST_NAMED,
    WRONG_LOSS,
    distinct,
    explanation,
    name_of,
    named,
)
from gdviz.checker.report.right import rivals_of, unsettled
from gdviz.checker.search import Search
from gdviz.checker.verdict import Verdict
from gdviz.text import phrase


def wrong_steps(search: Search, wrong: list[Match], *, has_wrong_loss: bool = False) -> Verdict:
    wrong = sorted(wrong, key=lambda each: _oddness(search, each))
    by_hypothesis = {each.hypothesis: each for each in wrong}
    found = [with_round_numbers(by_hypothesis[each]) for each in distinct(by_hypothesis)]
    best, right = found[0], found[0].put_right()
    mismatch = last_to_fail([right], wrong[0].precision) or last_to_fail([right], DOUBLE)
    row = mismatch.row if mismatch else first_broken_row(best) or 0
    lines = [wording.first_wrong(mismatch) if mismatch else breakdown(search, right, row)]
    if len(found) > MOST_NAMED:
        briefs = wording.either(explanation(each, brief=True) for each in found)
        lines.append(phrase("verdict.many-mistakes", mistakes=briefs))
    else:
        lines += [*named(found), *wording.would_diverge(right)]
    if best.logs_another_loss:
        lines.append(next(wording.about_loss_column(best)))
    if has_wrong_loss and _is_apart(best, search.candidates.with_losses([best])):
        lines.append(phrase("verdict.loss-wrong-too"))
    if best.timing.is_start_fitted and not best.log.printed.any():
        lines.append(phrase("verdict.from-the-loss"))
    if not search.intent.has_rate:
        lines.append(
            phrase("inferred.rate", rates=wording.rates(best), loss=wording.loss_name(best))
        )
    lines += wording.inferred(best, search.intent)
    names, iteration = tuple(map(name_of, found)), best.timing.iteration(row)
    return Verdict(False, lines, best, names, iteration, _is_explained=len(found) == 1)


def _oddness(search: Search, match: Match) -> tuple[bool, ...]:
    """Of accounts that fit equally, the plainest supplies the numbers."""
    hypothesis, form = match.hypothesis, match.hypothesis.loss
    has_odd_rate = not (search.intent.has_rate or has_round_rate(match))
    has_odd_loss = bool(form and form.lag < 0)
    log, timing = hypothesis.log, hypothesis.timing
    # In a log that stands still, a first row that may be the start is not yet wrong.
    blames_start = log.is_frozen and not log.number(0) and bool(timing.times[0])
    # Nobody means a loss and a rate that diverge, and a remedy for those would not work.
    is_unworkable = climbs(hypothesis.put_right())
    return has_odd_rate, timing.is_start_fitted, blames_start, has_odd_loss, is_unworkable


def wrong_loss(search: Search, right: Match, wrong: list[Match], culprit: Match | None) -> Verdict:
    """A right loop fits, but for its loss column, which `culprit` explains if anything does."""
    best = replace(with_round_numbers(right), loss=None)
    inferred, method = [*wording.inferred(best, search.intent)], wording.method(best)
    if best.setup.batches.rows(0) is not None and not culprit:
        return Verdict(None, [phrase("verdict.batch-loss", method=method), *inferred], best)
    forms, held = list(search.candidates.with_losses([best])), culprit and culprit.hypothesis.loss
    if held:
        forms = [each for each in forms if each.loss and each.loss.lag == held.lag][:1] or forms
    mismatch = last_to_fail(forms, SINGLE) or last_to_fail(forms, DOUBLE)
    is_certain = bool(culprit or _is_apart(best, forms)) or not unsettled(
        search, right, rivals_of(search, right, wrong)
    )
    lines = [phrase("verdict.wrong-loss" if is_certain else "verdict.wrong-either", method=method)]
    lines += [wording.first_wrong(mismatch)] if mismatch else []
    if held:
        lines.append(phrase("verdict.loss-holds", holds=wording.loss_column(best, held)))
    meant = (mismatch.hypothesis if mismatch else forms[0]).loss
    if is_certain and meant and best.setup.plan.problem.has_squared_residuals:
        lines.append(phrase("verdict.remedy", line=phrase(f"remedy.loss.{meant.convention}")))
    names = (WRONG_LOSS,) if is_certain else ()
    return Verdict(
        False, [*lines, *inferred], best, names, mismatch.iteration if mismatch else None
    )


def _is_apart(hypothesis: Hypothesis, with_losses: Iterable[Hypothesis]) -> bool:
    """Whether the loss column is surely not the loss of the parameters printed with it."""
    log, setup = hypothesis.timing.log, hypothesis.setup
    is_dense = log.printed[setup.plan.free].all() and np.diff(log.numbers).max(initial=1) == 1
    is_whole = setup.batches.rows(0) is None
    return bool(is_dense and is_whole and not loss_follows_values(hypothesis, with_losses))
