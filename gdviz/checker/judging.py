"""From a log and the intended settings to a verdict."""

from dataclasses import replace

import numpy as np

from gdviz.checker.inference import explanations
from gdviz.checker.log import Log
from gdviz.checker.matching import Origin, first_mismatch, fitting_origin, origins, step_before
from gdviz.checker.mistakes import Hypothesis, mistakes
from gdviz.checker.verdict import Verdict
from gdviz.engine.diagnosis import diagnose, judged
from gdviz.engine.plan import Plan
from gdviz.engine.stopping import run_until_stop
from gdviz.errors import GdvizError
from gdviz.text import Mention, Phrase, format_number, phrase

_DOUBLE_PRECISION = 1e-14


def judge(plan: Plan, log: Log, *, rates_known: bool, updates: tuple[str, ...]) -> Verdict:
    return _against(plan, log) if rates_known else _inferred(plan, log, updates)


def _against(plan: Plan, log: Log) -> Verdict:
    right, candidates = Hypothesis(plan), origins(plan, log)
    earlier = step_before(plan, log)
    # A log that is exact to double precision can show a slip that single precision would excuse.
    for precision in (_DOUBLE_PRECISION, log.precision):
        log = replace(log, precision=precision)
        if origin := fitting_origin(right, candidates, log):
            line = phrase("verdict.right", rows=f"{len(log.values):,}", method=_method(plan))
            return _matched(plan, log, origin, [line])
        fits = (
            (each, fitting_origin(each, [*candidates, *earlier], log)) for each in mistakes(plan)
        )
        if found := {each.name: (each, origin) for each, origin in fits if origin}:
            break

    def rows_matched(origin: Origin) -> float:
        # Taking the first row as given matches it for nothing.
        mismatch = first_mismatch(right, origin, log)
        matched = mismatch.row if mismatch else 0
        return matched - 0.5 if origin.doubt.any() else matched

    origin = next(iter(found.values()))[1] if found else max(candidates, key=rows_matched)
    mismatch = first_mismatch(right, origin, log)
    assert mismatch
    iteration = int(log.numbers[mismatch.row]) + (0 if log.is_numbered else origin.lead)
    lines = [
        phrase(
            "verdict.first-wrong",
            iteration=f"{iteration:,}",
            parameter=plan.problem.parameters[mismatch.parameter],
            expected=format_number(mismatch.expected, 8),
            found=format_number(log.values[mismatch.row, mismatch.parameter], 8),
        )
    ]
    for n, (mistake, _) in enumerate(found.values()):
        key = "verdict.another-mistake" if n else "verdict.mistake"
        lines.append(phrase(key, mistake=mistake.explanation))
    if not found:
        lines.append(phrase("verdict.no-mistake"))
    return Verdict(False, lines, plan, log, origin, tuple(found), iteration)


def _inferred(plan: Plan, log: Log, updates: tuple[str, ...]) -> Verdict:
    problem, settings = plan.problem, plan.settings
    is_plain = settings.is_plain and not (settings.batch_size or settings.schedule)
    if problem.hessian is None or not problem.data or not is_plain:
        raise GdvizError(
            "Give --lr: gdviz infers rates only for plain descent on least squares, with no "
            "schedule."
        )
    found = explanations(plan, log, updates)
    if not found:
        tried = updates[0] if len(updates) == 1 else phrase("verdict.either-update")
        options = {name: Mention({name: None}) for name in ("lr", "loss", "update")}
        line = phrase("verdict.no-rates", updates=tried, **options)
        return Verdict(False, [line], plan, log, origins(plan, log)[-1])
    lines = [
        phrase("verdict.also-explained" if n else "verdict.explained", method=_method(each))
        for n, each in enumerate(found)
    ]
    divisors = {"ssr": 1, "mse": len(problem.data), "half-mse": 2 * len(problem.data)}
    first, second, third = (
        phrase(
            "verdict.convention",
            rates=_rates(found[0], divisor / problem.divisor()),
            loss=Mention({"loss": name}),
        )
        for name, divisor in divisors.items()
    )
    lines.append(phrase("verdict.equivalent", first=first, second=second, third=third))
    origin = fitting_origin(Hypothesis(found[0]), origins(plan, log), log, 3)
    assert origin
    return _matched(found[0], log, origin, lines)


def _method(plan: Plan) -> Phrase:
    return phrase(
        "verdict.plain-method" if plan.settings.is_plain else "verdict.method",
        update=plan.settings.update,
        optimizer=plan.settings.optimizer,
        loss=plan.problem.loss_name,
        rates=_rates(plan, 1),
    )


def _rates(plan: Plan, factor: float) -> Mention:
    slope, intercept = (float(f"{rate * factor:.5g}") for rate in plan.rates[[0, -1]])
    if slope == intercept:
        return Mention({"lr": slope})
    return Mention({"lr_slope": slope, "lr_intercept": intercept})


def _matched(plan: Plan, log: Log, origin: Origin, lines: list[Phrase]) -> Verdict:
    """Every finite row fits. A loop with no bug still ends in NaN when its rate is too large."""
    with np.errstate(all="ignore"):
        first, last = plan.problem.loss(log.values[[0, -1]])
    if last <= first and not log.overflowed:
        return Verdict(True, lines, plan, log, origin)
    own = replace(plan, start=origin.values)
    rows = judged(own, run_until_stop(own, int(log.numbers[-1]) + 100))
    if rows.status == "diverged":
        why = diagnose(own, rows, own.settings).sentences()
        line = phrase("verdict.diverges", loss=plan.problem.loss_name, diagnosis=why)
        return Verdict(True, [*lines, line], plan, log, origin)
    if not log.overflowed:
        return Verdict(True, lines, plan, log, origin)
    wrong = int(2 * log.numbers[-1] - log.numbers[-2]) + (0 if log.is_numbered else origin.lead)
    line = phrase("verdict.not-finite", iteration=f"{wrong:,}", method=_method(plan))
    return Verdict(False, [line], plan, log, origin, first_wrong=wrong)
