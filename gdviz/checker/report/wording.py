"""A hypothesis in words: its method, what was inferred, and where a log parts from it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce

from gdviz.checker.explosion import divergence
from gdviz.checker.fit.matching import Mismatch
from gdviz.checker.loops.hypothesis import Hypothesis, LossForm
from gdviz.checker.setups import Intent
from gdviz.findings import Diagnosis
from gdviz.text import PICTURE_WORDS, Mention, Number, Phrase, format_number, phrase


def loss_name(hypothesis: Hypothesis, convention: str | None = None) -> Phrase | str:
    problem, convention = hypothesis.setup.plan.problem, convention or hypothesis.convention
    if convention == problem.convention:
        return problem.loss_name
    if problem.has_squared_residuals:
        return phrase(f"loss.name.{convention}")
    return phrase(f"loss.as.{convention}", loss=problem.loss_name)


def method(hypothesis: Hypothesis) -> Phrase:
    settings = hypothesis.plan.settings
    return phrase(
        "verdict.plain-method" if settings.is_plain else "verdict.method",
        update=settings.update,
        optimizer=settings.optimizer,
        loss=loss_name(hypothesis),
        rates=rates(hypothesis),
    )


def rates(hypothesis: Hypothesis, factor: float = 1) -> Mention:
    used = hypothesis.rates[hypothesis.setup.plan.free]
    slope, intercept = (float(f"{rate * factor:.5g}") for rate in used[[0, -1]])
    if slope == intercept:
        return Mention({"lr": slope})
    return Mention({"lr_slope": slope, "lr_intercept": intercept})


def equivalent_rates(hypothesis: Hypothesis) -> Phrase:
    first, second, third = (
        phrase(
            "verdict.convention",
            rates=rates(hypothesis, 1 / hypothesis.factor_to(name)),
            loss=Mention({"loss": name}),
        )
        for name in ("ssr", "mse", "half-mse")
    )
    return phrase("verdict.equivalent", first=first, second=second, third=third)


def start(hypothesis: Hypothesis) -> Phrase:
    """Where it was taken to be, since the user did not say."""
    plan, timing = hypothesis.setup.plan, hypothesis.timing
    pairs = tuple(
        phrase("inferred.value", name=name, value=format_number(value, 5))
        for name, value, free in zip(
            plan.problem.parameters, hypothesis.start, plan.free, strict=True
        )
        if free
    )
    if not timing.is_start_fitted:
        is_first_row = not timing.times[0] and timing.log.printed[plan.free].all()
        return phrase("inferred.first-row" if is_first_row else "inferred.start", values=pairs)
    if not timing.log.printed[plan.free].all():
        return phrase("inferred.some-start")
    return phrase(
        "inferred.fitted-start" if timing.times[0] else "inferred.first-row", values=pairs
    )


def inferred(hypothesis: Hypothesis, intent: Intent) -> Iterator[Phrase]:
    """All that the account rests on, and that the user did not state."""
    setup, timing = hypothesis.setup, hypothesis.timing
    problem = setup.plan.problem
    is_obvious = problem.predicts_probability and problem.convention == hypothesis.convention
    is_open = len(intent.conventions) > 1 or (intent.logged_convention and intent.has_rate)
    if is_open and not is_obvious:
        yield phrase("inferred.convention", loss=loss_name(hypothesis))
    yield from setup.remarks
    if setup.decays:
        yield setup.decays.in_words(hypothesis.decay, hypothesis.rule)
    if timing.unit > 1:
        yield phrase("inferred.epochs")
    if timing.stride > 1:
        yield phrase("inferred.stride", stride=f"{timing.stride:,}")
    if not intent.has_start:
        yield start(hypothesis)


def loss_column(hypothesis: Hypothesis, form: LossForm) -> Phrase:
    """What it holds."""
    return phrase(f"column.{form.measure}", loss=loss_name(hypothesis, form.convention))


def about_loss_column(hypothesis: Hypothesis) -> Iterator[Phrase]:
    if (form := hypothesis.loss) is None:
        return
    when = "same" if not form.lag else "before" if form.lag > 0 else "after"
    if form.over != "all rows":
        when = form.over.replace(" ", "-")
    has_values = hypothesis.log.printed.any() or form.over != "all rows"
    key = f"column.when.{when}" if has_values else "column.alone"
    yield phrase(key, holds=loss_column(hypothesis, form))
    factor = 1 / hypothesis.factor_to(form.convention)
    if form.measure == "loss" and form.over == "all rows" and factor != 1:
        loss = loss_name(hypothesis, form.convention)
        yield phrase("column.other-convention", factor=Number(factor), loss=loss)


def would_diverge(right: Hypothesis) -> list[Phrase]:
    """A warning, if the loop would diverge even without a mistake."""
    if (diagnosis := divergence(right)) is None:
        return []
    return [phrase("verdict.would-diverge", loss=loss_name(right), diagnosis=advised(diagnosis))]


def advised(diagnosis: Diagnosis) -> list[Phrase]:
    """Its sentences, with the advice as a change to the reader's own code."""
    sentences = replace(diagnosis, advice=None).sentences()
    if advice := diagnosis.advice:
        sentences.append(phrase("verdict.advice", changes=in_prose(Mention(advice.changes))))
    return sentences


def in_prose(options: Mention) -> Phrase | str:
    """For what is to change in the loop, where gdviz's own options would be of no use."""
    return PICTURE_WORDS.spell(options)


def first_wrong(mismatch: Mismatch) -> Phrase:
    right, row, column, expected = mismatch
    found, names = right.log.cells[row, column], right.setup.plan.problem.parameters
    differing = (n for n in range(8, 18) if f"{found:.{n - 1}g}" != f"{expected:.{n - 1}g}")
    digits, is_loss = next(differing, 17), column == len(names)
    return phrase(
        "verdict.first-wrong",
        iteration=f"{mismatch.iteration:,}",
        parameter=loss_column(right, right.loss) if is_loss and right.loss else names[column],
        expected=format_number(expected, digits),
        found=format_number(found, digits) if found else f"{found:g}",
    )


def either(phrases: Iterable[Phrase]) -> Phrase:
    """For alternatives that have commas of their own."""
    return reduce(
        lambda first, second: phrase("verdict.either", first=first, second=second), phrases
    )
