"""The verdict on a log that a right loop would have printed."""

from dataclasses import replace

import numpy as np

from gdviz.checker.explosion import climbs, divergence
from gdviz.checker.fit.matching import Match
from gdviz.checker.fit.rounder import in_likeliest_convention, with_round_numbers
from gdviz.checker.loops.hypothesis import Hypothesis, conversion
from gdviz.checker.loops.mistakes import Factor
from gdviz.checker.report import wording
from gdviz.checker.report.mistakes import MOST_NAMED, distinct, explanation, remedy_for
from gdviz.checker.search import Search
from gdviz.checker.verdict import Verdict
from gdviz.text import Mention, Phrase, phrase, plural


def right_or_undecided(search: Search, right: list[Match], wrong: list[Match]) -> Verdict:
    """`wrong` are the loops with a mistake that would have printed the same."""
    intent, rivals = search.intent, rivals_of(search, right[0], wrong)
    has_any_convention = not intent.has_rate and intent.plan.problem.has_squared_residuals

    def as_typed(match: Match) -> Hypothesis:
        rounded = with_round_numbers(match)
        is_free = has_any_convention and not intent.convention
        return in_likeliest_convention(rounded) if is_free else rounded

    best = as_typed(right[0])
    is_open = unsettled(search, right[0], rivals)
    if not is_open and (slip := _slip_that_diverges(search, best)):
        return _likely_slip(search, best, slip)
    if (
        rivals
        and all(each.setup is not best.setup for each in rivals)
        and search.is_strained(right[0])
    ):
        lines = [
            phrase("verdict.two-accounts", method=wording.method(best), mistakes=_listed(rivals))
        ]
    elif is_open:
        lines = _undecided(best, is_open, rivals)
    elif intent.has_rate:
        rows = plural("verdict.rows", len(best.log))
        lines = [phrase("verdict.right", rows=rows, method=wording.method(best))]
    else:
        lines = [phrase("verdict.explained", method=wording.method(best))]
        others = [each for each in right if _has_other_order(each, best)][:1]
        methods = (wording.method(as_typed(each)) for each in others)
        lines += [phrase("verdict.also-explained", method=each) for each in methods]
    if has_any_convention:
        lines.append(wording.equivalent_rates(best))
    if diagnosis := divergence(best):
        key = "verdict.would-diverge" if is_open else "verdict.diverges"
        sentences = wording.advised(diagnosis)
        lines.append(phrase(key, loss=wording.loss_name(best), diagnosis=sentences))
    lines += [*wording.about_loss_column(best), *wording.inferred(best, intent)]
    if not is_open and _order_matters(best) and any(_has_other_order(e, best) for e in wrong):
        lines.append(phrase("verdict.order-unseen"))
    return Verdict(None if is_open else True, lines, best)


def _slip_that_diverges(search: Search, right: Hypothesis) -> Hypothesis | None:
    """The same steps as a mistake in descending the logged loss, if only that makes it diverge."""
    intent, form = search.intent, right.loss
    if intent.convention or not (intent.has_rate and form and right.logs_another_loss):
        return None
    meant = replace(right, convention=form.convention)
    if climbs(meant) or not divergence(right):
        return None
    number, power = conversion(meant.convention, right.convention)
    singles = (each for (each,) in search.candidates.singles(meant.setup, meant.convention))
    factors = {each.factor: each for each in singles if each.is_only_a_factor and not each.scope}
    mistakes = tuple(factors[e] for e in (Factor(1, power), Factor(number)) if e in factors)
    return replace(meant, mistakes=mistakes) if mistakes else None


def _likely_slip(search: Search, right: Hypothesis, slip: Hypothesis) -> Verdict:
    """Not called wrong, because a right loop may log one loss and descend another."""
    losses = {"logged": wording.loss_name(slip), "descended": wording.loss_name(right)}
    lines = [
        phrase("verdict.likely-mistake", mistake=explanation(slip)),
        phrase("verdict.two-losses", **losses, loss=Mention({"loss": None})),
        phrase("verdict.remedy.if", loss=losses["logged"], line=remedy_for(slip)),
    ]
    intent = replace(search.intent, stated=search.intent.stated | {"loss"})  # None is inferred.
    return Verdict(None, [*lines, *wording.inferred(slip, intent)], slip)


def rivals_of(search: Search, right: Match, wrong: list[Match]) -> list[Hypothesis]:
    """A slight mistake counts only where it explains the log with less strain."""
    hypothesis = right.hypothesis
    is_strained = search.is_strained(right)

    def counts(each: Match) -> bool:
        is_more_exact = each.precision < right.precision and not hypothesis.log.may_be_single
        is_slight = all(mistake.is_slight for mistake in each.hypothesis.mistakes)
        is_plainer = is_strained and not search.is_strained(each)
        return not is_slight or is_more_exact or is_plainer

    return [each.hypothesis for each in wrong if counts(each)]


def unsettled(search: Search, right: Match, rivals: list[Hypothesis]) -> list[int]:
    """The parameters that were not really tested."""
    log, free = right.hypothesis.log, right.hypothesis.setup.plan.free
    is_open = np.where(log.printed, ~right.tested, search.has_skipped_rivals)
    for mistake in (mistake for each in rivals for mistake in each.mistakes):
        is_open[list(mistake.scope or range(len(free)))] = True
    return np.flatnonzero(is_open & free).tolist()


def _undecided(right: Hypothesis, is_open: list[int], rivals: list[Hypothesis]) -> list[Phrase]:
    plan = right.setup.plan
    names = tuple(plan.problem.parameters[n] for n in is_open)
    lines = [phrase("verdict.undecided", names=names, method=wording.method(right))]
    others = (n for n in np.flatnonzero(plan.free) if n not in is_open)
    if settled := tuple(plan.problem.parameters[n] for n in others):
        lines.append(phrase("verdict.settled", names=settled))
    if rivals:
        lines.append(phrase("verdict.rivals", mistakes=_listed(rivals)))
    return [*lines, phrase("verdict.print-more")]


def _listed(rivals: list[Hypothesis]) -> Phrase:
    return wording.either(explanation(each, brief=True) for each in distinct(rivals)[:MOST_NAMED])


def _has_other_order(match: Match, right: Hypothesis) -> bool:
    return match.hypothesis.plan.settings.update != right.plan.settings.update


def _order_matters(right: Hypothesis) -> bool:
    """It does not where no parameter's derivative depends on another, as with one z-score."""
    if (hessian := right.setup.plan.problem.hessian) is None or right.setup.batches.per_epoch > 1:
        return True
    roots = np.sqrt(hessian.diagonal())
    return bool((np.abs(np.triu(hessian, 1)) > 1e-12 * np.outer(roots, roots)).any())
