"""The verdict on a log that neither a right loop nor a usual mistake gives."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from gdviz.checker.fit.matching import Mismatch, last_to_fail, matches
from gdviz.checker.loops.hypothesis import Hypothesis, Setup
from gdviz.checker.loops.printout import DOUBLE
from gdviz.checker.rates import loss_follows_values, rates_by_step
from gdviz.checker.report import wording
from gdviz.checker.report.broken import stuck
from gdviz.checker.report.mistakes import UNSCALED
from gdviz.checker.search import BITS_TO_NAME, Search
from gdviz.checker.verdict import Verdict
from gdviz.engine.plan import Plan
from gdviz.text import Mention, Number, Phrase, phrase, plural

_FAR = 10
"""Times the step from the first row to the second."""
_OPTIONS = {name: Mention({name: None}) for name in ("lr", "loss", "update", "start")} | {
    "no_shuffle": Mention({"no_shuffle": True})
}


def unexplained(search: Search, precision: float) -> Verdict:
    intent, log, known = search.intent, search.logs[0], search.candidates.comparable(fitted=False)
    mismatch = last_to_fail(known, precision) or last_to_fail(known, DOUBLE)
    right = mismatch.hypothesis if mismatch else known[0]
    ends_still = len(log.rows) > 2 and not np.nansum(np.ptp(log.cells[log.rows[-2:]], axis=0))
    has_decimals = len(log.rows) > 2 and (log.rounding[-1, :-1][log.printed] < 0.1).all()
    if log.lacks_fractions and (ends_still or has_decimals):
        return stuck(search)
    if cause := _why_no_verdict(search):
        return Verdict(
            None,
            [phrase(f"verdict.{cause}", line=log.example, **_OPTIONS)],
            right,
            _is_explained=False,
        )
    if verdict := _changing_rate(search, right):
        return verdict
    if verdict := _not_standardised(search, known[0].setup):
        return verdict
    if not (intent.has_rate and mismatch):
        return Verdict(
            False,
            [phrase("verdict.no-rates", **_OPTIONS), _assumed(search)],
            right,
            _is_explained=False,
        )
    lines = []
    if not intent.has_start and mismatch.row == log.rows[0]:
        other = _from_any_start(search, precision)
        # A fitted start passes through as many numbers as it has, whatever they are.
        given = 1 if log.printed.any() else min(len(right.start), len(log.rows) - 1)
        if other and (other.row > log.rows[given] or _begins_far_from(right)):
            mismatch = other
        elif other:
            lines.append(phrase("verdict.no-other-start", iteration=f"{other.iteration:,}"))
    key = "verdict.too-long" if search.has_skipped_mistakes else "verdict.no-mistake"
    inferred = wording.inferred(mismatch.hypothesis, intent)
    lines = [wording.first_wrong(mismatch), phrase(key), *inferred, *lines, _assumed(search)]
    return Verdict(False, lines, mismatch.hypothesis, (), mismatch.iteration, False)


def _not_standardised(search: Search, meant: Setup) -> Verdict | None:
    """The loop was meant to work on z-scores, and is right for the raw features."""
    intent, plan = search.intent, search.intent.plan
    if not plan.settings.is_scaled:
        return None
    settings = replace(plan.settings, scale="none", unscaled_penalty=False)
    raw = Search(replace(intent, plan=Plan.of(plan.problem.data, settings)), search.logs)
    found = (each for fitted in raw.tiers for each in raw.right(fitted))
    match = next((e for e in found if e.evidence >= BITS_TO_NAME and not e.is_chaotic), None)
    if match is None:
        return None
    right = replace(match.hypothesis.put_right(), setup=meant)
    # With no rate stated, nothing says what a row should have been.
    mismatch = last_to_fail([right], match.precision) if intent.has_rate else None
    lines = [wording.first_wrong(mismatch)] if mismatch else []
    lines += [phrase("verdict.unscaled"), phrase("verdict.remedy", line=phrase("remedy.unscaled"))]
    lines += wording.inferred(right, intent)
    first = mismatch.iteration if mismatch else None
    return Verdict(False, lines, right, (UNSCALED,), first, False)


def _assumed(search: Search) -> Phrase:
    """A loop on other rows or in other units looks like one with an unknown bug."""
    if (data := search.intent.plan.problem.data) is None:
        return phrase("verdict.assumed.function")
    key = "verdict.assumed.example" if search.intent.is_on_default_data else "verdict.assumed"
    rows = plural("count.row", len(data))
    return phrase(key, rows=rows, target=data.target, features=data.features)


def _why_no_verdict(search: Search) -> str | None:
    """A right loop might have printed it, for all that can be known."""
    log = search.logs[0]
    if not search.intent.knows_batches(log):
        return "unknown-batches"
    if log.is_guessed:
        return "unknown-columns"
    if search.knows_start and any(
        e.is_chaotic and not e.hypothesis.start.any() for e in search.right(fitted=False)
    ):
        return "chaotic"
    if search.is_vaguely_right():
        return "too-little"
    if not search.knows_start:
        return "unknown-start"
    is_complete = log.printed[search.intent.plan.free].all()
    is_searched = not search.has_skipped_right and (is_complete or search.candidates.is_linear)
    return None if search.intent.has_rate or is_searched else "unknown-rate"


def _changing_rate(search: Search, right: Hypothesis) -> Verdict | None:
    """Every step goes straight downhill, but by no one rate and no usual rule."""
    verdicts = []
    for convention in search.intent.conventions:
        own = replace(right, convention=convention, loss=None)
        if (found := rates_by_step(own)) is None:
            continue
        # The stated rate is its first or, after a warm-up, its largest.
        is_stated = found.low[0] <= 1 <= found.high[0] or found.low.max() <= 1 <= found.high.max()
        if not (found.is_tested or (is_stated and search.intent.has_rate)):
            continue
        rates = own.rates[0] * (found.low + found.high) / 2
        ends = {"first": Number(rates[0], 3), "last": Number(rates[-1], 3)}
        lines = [phrase("verdict.changing-rate", loss=wording.loss_name(own), **ends)]
        is_right = found.is_tested and loss_follows_values(
            own, search.candidates.with_losses([own])
        )
        lines += [] if is_right else [phrase("verdict.changing-rate.untested")]
        verdict = Verdict(True if is_right else None, lines, own, _is_explained=False)
        verdicts.append((abs(np.log(rates.max() / own.rates[0])), verdict))
    return min(verdicts, key=lambda each: each[0])[1] if verdicts else None


def _from_any_start(search: Search, precision: float) -> Mismatch | None:
    """Of the right loop that stays with the log for longest."""
    hypotheses, lengths = (
        search.candidates.comparable(fitted=True),
        range(1, len(search.logs[0].rows) + 1),
    )
    # Most go wrong at once, so the rows are doubled before they are halved.
    most = next(
        (
            2**n
            for n in range(len(lengths).bit_length())
            if not matches(hypotheses, precision, 2**n)
        ),
        len(lengths),
    )
    length = bisect_left(
        lengths, True, most // 2, most, key=lambda n: not matches(hypotheses, precision, n)
    )
    found = matches(hypotheses, precision, length)
    return last_to_fail([each.hypothesis for each in found], precision)


def _begins_far_from(right: Hypothesis) -> bool:
    """Whether the first row is further from this start than such steps could have led."""
    log, sizes = right.log, right.setup.plan.problem.typical_sizes()
    first, second = np.nan_to_num(log.values[log.rows[:2]]) / sizes
    way = np.abs(first - right.start / sizes)[log.printed].max(initial=0)
    iterations = max(1, int(right.timing.times[log.rows[0]]))
    return bool(way > _FAR * iterations * np.abs(second - first).max())
