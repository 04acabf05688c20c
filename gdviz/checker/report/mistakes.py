"""A loop's mistakes in words, each with the line of mathematics that puts it right."""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from gdviz.checker.loops.hypothesis import Hypothesis
from gdviz.checker.loops.mistakes import NOTHING_MOVES, WHOLE_NUMBERS, Mistake
from gdviz.checker.report.wording import in_prose, loss_name, rates
from gdviz.text import Mention, Number, Phrase, listed, phrase

_NAMES = {
    "sign": "sign reversed",
    "never-updated": "never updated",
    "not-reset": "gradient not reset between iterations",
    "two-missing": "factor 2 missing",
    "two-extra": "factor 2 too many",
    "halved": "factor 1/2 too many",
    "doubled": "factor 2 twice",
    "mean": "mean for sum",
    "sum": "sum for mean",
    "divided-twice": "divided twice",
    "divided-inside": "divided inside the loop",
    "last-row": "only the last row used",
    "first-row": "only the first row used",
    "first-skipped": "first row skipped",
    "last-skipped": "last row skipped",
    "x-missing": "x missing from the slope's derivative",
    "x-extra": "x in the intercept's derivative",
    "swapped": "derivatives swapped",
    "broadcast": "(n, 1) broadcast against (n,)",
    "loss-as-error": "loss used as the error",
    "stale": "gradient worked out only once",
    "no-sigmoid": "sigmoid missing",
    "whole": "whole-number parameters",
    "sequential": "sequential for simultaneous",
    "simultaneous": "simultaneous for sequential",
    "l2": "unexpected L2 term",
    "other-rate": "another rate",
    "other-optimizer": "another optimizer",
}
"""What `Verdict.mistakes` calls each. Programs compare these, so they never follow the wording."""
GAP, WRONG_LOSS, UNSCALED = "gap in the data", "wrong loss column", "features not standardised"
_NAMES_ITS_PARAMETER = ("x-missing", "x-extra", "l2")
_SHARED_REMEDIES = {
    **dict.fromkeys(
        ("two-missing", "two-extra", "halved", "doubled", "mean", "sum"), "derivatives"
    ),
    **dict.fromkeys(("x-missing", "x-extra", "swapped"), "derivatives"),
    **dict.fromkeys(("last-row", "first-row", "first-skipped", "last-skipped"), "every-row"),
}
"""Any other mistake has a remedy under its own key."""
_NEEDS_A_CHANGE = (
    *("sign", "never-updated", "not-reset", "last-row", "divided-inside", "no-sigmoid"),
    *("broadcast", "sequential", "simultaneous"),
)
"""Of those that come in pairs, the ones that the right derivatives alone would not cure."""
_MOST_LISTED, MOST_NAMED = 4, 3


def distinct(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    """One of each name. Where nothing moves, that says all that several others would."""
    found: dict[str, Hypothesis] = {}
    for each in hypotheses:
        found.setdefault(name_of(each), each)
    whole = [each for each in found.values() if each.mistakes == (WHOLE_NUMBERS,)]
    still = [each for each in found.values() if each.mistakes == (NOTHING_MOVES,)]
    if not (whole and still):
        return still or (whole if whole and whole[0].log.are_whole else list(found.values()))
    log = whole[0].log
    if log.printed.any() and not np.nansum(np.abs(log.values)):
        return whole + still if log.are_whole else still  # Zeros are whole in any case.
    return whole if log.are_whole else whole + still


def named(hypotheses: list[Hypothesis]) -> Iterator[Phrase]:
    """Each account's mistakes, and one remedy after all the accounts that share it."""
    first, remedies = hypotheses[0], [remedy_for(each) for each in hypotheses]
    for remedy in (each for n, each in enumerate(remedies) if each not in remedies[:n]):
        for each, own in zip(hypotheses, remedies, strict=True):
            if own == remedy:
                yield _account(each, first)
        yield phrase("verdict.remedy", line=remedy)


def _account(hypothesis: Hypothesis, first: Hypothesis) -> Phrase:
    """The verdict states the first's loss and rates, so any that needs others must say so."""
    mistake = explanation(hypothesis)
    if hypothesis is first:
        return phrase("verdict.mistake", mistake=mistake)
    own, usual = (
        {"loss": loss_name(each), "rates": rates(each.put_right())} for each in (hypothesis, first)
    )
    key = "verdict.another-mistake" if own == usual else "verdict.another-mistake.if"
    return phrase(key, mistake=mistake, **own)


def name_of(hypothesis: Hypothesis) -> str:
    names = []
    for mistake in hypothesis.mistakes:
        name, scope = _NAMES[mistake.kind], listed(_scope(hypothesis, mistake), _MOST_LISTED)
        if mistake.kind == "never-updated":
            name = f"{scope} {name}" if scope else "nothing moves"
        elif scope and mistake.kind not in _NAMES_ITS_PARAMETER:
            name = f"{name} in {scope}"
        names.append(name)
    return " and ".join(names)


def _scope(hypothesis: Hypothesis, mistake: Mistake) -> list[str]:
    return [hypothesis.setup.plan.problem.parameters[n] for n in mistake.scope]


def explanation(hypothesis: Hypothesis, *, brief: bool = False) -> Phrase:
    """What is wrong, and in which parameter."""
    first, *others = (_explanation(hypothesis, each, brief) for each in hypothesis.mistakes)
    return phrase("mistake.both", first=first, second=others[0]) if others else first


def _explanation(hypothesis: Hypothesis, mistake: Mistake, brief: bool) -> Phrase:
    plan, scope = hypothesis.plan, tuple(_scope(hypothesis, mistake))
    setup = hypothesis.setup
    key = "nothing-moves" if mistake.kind == "never-updated" and not scope else mistake.kind
    values = {
        "rows": f"{setup.size_of(setup.batches.rows(0)):,}",
        "parameters": scope or phrase("mistake.every-parameter"),
        "rates": rates(hypothesis),
        "optimizer": Mention({"optimizer": plan.settings.optimizer}),
        "update": Mention({"update": plan.settings.update}),
        "gain": Number(hypothesis.l2, 5),
        "strength": Number(hypothesis.l2 / 2, 5),
    }
    what = phrase(f"mistake.{key}", **values)
    if scope and mistake.kind not in (*_NAMES_ITS_PARAMETER, "never-updated"):
        what = phrase(
            "mistake.in" if len(scope) == 1 else "mistake.in.plural", what=what, names=scope
        )
    return (
        what
        if brief
        else phrase("mistake.why", what=what, why=phrase(f"mistake.{key}.why", **values))
    )


def remedy_for(hypothesis: Hypothesis) -> Phrase:
    if len(hypothesis.mistakes) > 1:
        return _remedy_for_two(hypothesis)
    (mistake,), plan = hypothesis.mistakes, hypothesis.setup.plan
    problem, scope = plan.problem, _affected(hypothesis, mistake)
    key = _SHARED_REMEDIES.get(mistake.kind, mistake.kind)
    values: dict[str, Phrase | Mention | str] = {
        "update": _update(hypothesis, scope),
        "derivatives": _derivatives(hypothesis, scope),
    }
    if key == "never-updated" and len(mistake.scope) == 1:
        held = {problem.parameters[scope[0]]: float(f"{hypothesis.start[scope[0]]:.5g}")}
        key, values["fix"] = "held", Mention({"fix": held})
    elif key == "l2" and problem.is_intercept[scope].any():
        key = "l2.intercept"
    elif key == "l2":
        l2 = (
            hypothesis.l2 * hypothesis.factor_to("ssr") / (1 if problem.predicts_probability else 2)
        )
        values["l2"] = Mention({"l2": float(f"{l2 + (plan.settings.l2 or 0):.5g}")})
    elif key == "other-rate":
        values["rates"] = in_prose(rates(hypothesis.put_right()))
    return phrase(f"remedy.{key}", **values)


def _remedy_for_two(hypothesis: Hypothesis) -> Phrase:
    """What to change for each mistake, and then the derivatives, once."""
    scopes = {each: _affected(hypothesis, each) for each in hypothesis.mistakes}
    parts = [
        phrase(f"remedy.change.{each.kind}", update=_update(hypothesis, scope))
        for each, scope in scopes.items()
        if each.kind in _NEEDS_A_CHANGE
    ]
    parts.append(_derivatives(hypothesis, sorted({n for each in scopes.values() for n in each})))
    return reduce(lambda first, second: phrase("remedy.then", first=first, second=second), parts)


def _affected(hypothesis: Hypothesis, mistake: Mistake) -> list[int]:
    return list(mistake.scope or np.flatnonzero(hypothesis.setup.plan.free).tolist())


def _parameter(hypothesis: Hypothesis, scope: list[int]) -> Phrase | str:
    names = hypothesis.setup.plan.problem.parameters
    return names[scope[0]] if len(scope) == 1 else phrase("remedy.parameter")


def _update(hypothesis: Hypothesis, scope: list[int]) -> Phrase:
    settings, name = hypothesis.setup.plan.settings, _parameter(hypothesis, scope)
    if settings.is_plain:
        return phrase("remedy.update", name=name)
    return phrase("remedy.update.optimizer", name=name, optimizer=settings.optimizer)


def _derivatives(hypothesis: Hypothesis, scope: list[int]) -> Phrase:
    problem = hypothesis.setup.plan.problem
    if not hypothesis.setup.sums.has_rows:
        return phrase("remedy.derivative", name=_parameter(hypothesis, scope))
    kind = "log" if problem.predicts_probability else "squares"
    factor = phrase(f"remedy.factor.{kind}.{hypothesis.convention}")
    weights, lines = [problem.parameters[n] for n in scope if not problem.is_intercept[n]], []
    if weights:
        key = "remedy.of-weight.penalised" if problem.penalty else "remedy.of-weight"
        name = weights[0] if len(weights) == 1 else phrase("remedy.weight")
        lines.append(phrase(key, name=name, factor=factor))
    if len(weights) < len(scope):
        lines.append(phrase("remedy.of-intercept", factor=factor))
    return phrase("remedy.both", first=lines[0], second=lines[1]) if lines[1:] else lines[0]
