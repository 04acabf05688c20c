"""A run in words, the same in the terminal, on the picture and in alt text."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from gdviz.data.dataset import Reason
from gdviz.options import PENALTIES, RATES
from gdviz.options.descent import LOG_LOSS
from gdviz.options.schedule import Schedule
from gdviz.text import Mention, Number, Phrase, Words, format_number, phrase
from gdviz.trace import measures
from gdviz.trace.record import Record

_LOSS_DIGITS, _RATE_DIGITS = 7, 6
_ENOUGH = "overfits", "no-gain", "separated", "classified", "calmed"
"""Findings after which going on to converge would make the model no better."""
_FEWEST_TO_CLASSIFY = 4
"""Rows. Among fewer, two values of y are no sign of labels."""


def outcome(trace: Record, words: Words) -> str:
    return words(f"outcome.{trace.status}", iterations=length(trace, words))


def length(trace: Record, words: Words) -> str:
    """In epochs too, if that is how it was asked for."""
    iterations = words.plural("count.iteration", trace.iterations * trace.stride)
    epochs, rest = divmod(trace.iterations, trace.iterations_per_epoch)
    if rest or not trace.is_in_epochs:
        return iterations
    return words(
        "length.in-epochs", epochs=words.plural("count.epoch", epochs), iterations=iterations
    )


def is_no_failure(trace: Record) -> bool:
    """Whether it did not converge, but was asked for just so many steps or has done its job."""
    found = (trace.findings.cause, trace.findings.remark)
    has_done_enough = any(each.code in _ENOUGH for each in found if each)
    if trace.status == "recorded":
        return True
    return trace.status == "not-converged" and (trace.settings.is_counted or has_done_enough)


def ending(trace: Record, words: Words) -> str:
    """The outcome for a picture."""
    if not is_no_failure(trace):
        return outcome(trace, words)
    return words("outcome.counted", iterations=length(trace, words))


def equation(trace: Record, words: Words) -> str:
    with np.errstate(all="ignore"):
        return trace.problem.equation(trace.values[-1], words)


def with_meaning(trace: Record, parameter: int, words: Words) -> list[str]:
    """Its name, with what a standardised value means, in wordings from long to short."""
    name = trace.problem.label(parameter, words)
    if not trace.settings.is_scaled:
        return [name]
    key = f"axis.{trace.problem.scaled_as(parameter)}"
    return [words(key, name=name), words(f"{key}.short", name=name)]


def diagnosis(trace: Record, words: Words) -> str:
    return words.of(trace.findings.sentences())


def title(trace: Record, words: Words, given: str | None = None) -> str:
    """The user's own, if they gave one."""
    return _usual_title(trace, words) if given is None else words.own(given)


def _usual_title(trace: Record, words: Words) -> str:
    key = f"title.{trace.problem.model_key}"
    if (source := trace.problem.source) and len(source.name) > 1:
        return words("title.named-function", name=source.name)
    if (data := trace.data) is None:
        return words(key)
    count = len(data.features)
    features = words.listed(data.features) if count <= 2 else words.plural("count.feature", count)
    return words(key, target=data.target, features=features)


def method(traces: Sequence[Record], words: Words, *, with_loss: bool = True) -> list[str]:
    """The loss, the update order and whatever is not plain descent, as far as all runs share it."""
    first, *others = (_method(trace, words)[0 if with_loss else 1 :] for trace in traces)
    return [words.of(part) for part in first if all(part in other for other in others)]


def _method(trace: Record, words: Words) -> list[Phrase | str]:
    settings, problem = trace.settings, trace.problem
    penalties = [_penalty(trace, name) for name in PENALTIES if getattr(settings, name)]
    parts = [problem.loss_description, *penalties, _update_order(trace, words)]
    if problem.source:
        way = "given-gradient" if problem.source.has_gradient else "finite-differences"
        parts.insert(1, phrase(f"method.{way}"))
    if settings.is_scaled:
        parts.append(
            phrase("method.both-scaled" if problem.scales_target else "method.features-scaled")
        )
    if not settings.is_plain:
        parts.append(words.name("optimizer", settings.optimizer))
    if trace.has_batches:
        key = "method.batches-in-order" if settings.no_shuffle else "method.batches"
        parts.append(phrase(key, size=settings.batch_size))
    if settings.schedule:
        parts.append(schedule_name(settings.schedule))
    if held := [problem.symbol(n, words) for n in np.flatnonzero(~trace.free).tolist()]:
        parts.append(phrase("method.fixed", parameters=words.listed(held, most=3)))
    return parts


def _penalty(trace: Record, name: str) -> Phrase:
    problem, settings = trace.problem, trace.settings
    divided = f"method.over.{'half-mse' if problem.predicts_probability else problem.convention}"
    term = phrase(
        f"method.{name}",
        value=Number(getattr(settings, name), 6),
        weight="w" if problem.wiring else phrase("symbol.weight"),
        over=phrase(divided, count=phrase("symbol.count")),
    )
    is_unscaled = settings.is_scaled and settings.penalises_raw_weights
    return phrase("method.raw-penalty", penalty=term) if is_unscaled else term


def schedule_name(text: str) -> Phrase:
    name, arguments = Schedule.of(text)
    if arguments[:-1] == (1,):
        name, arguments = "exponential", arguments[1:]  # Steps of one iteration are just that.
    return phrase(f"schedule.{name}", **{f"n{n}": Number(e, 8) for n, e in enumerate(arguments, 1)})


def _update_order(trace: Record, words: Words) -> Phrase:
    if trace.is_recorded:
        return phrase("method.recorded")
    if trace.settings.is_sequential and len(trace.parameters) == 2:
        first, second = (trace.problem.label(n, words) for n in (0, 1))
        return phrase("method.sequential-pair", first=first, second=second)
    return phrase(f"method.{trace.settings.update}")


def rates(trace: Record, words: Words) -> str:
    """Such as "rate 0.01"; nothing if it is not known."""
    if (first := trace.rates_at(0)) is None or np.isnan(first).any():
        return ""
    key = "rate.first" if trace.has_schedule else "rate"
    return words.plural(key, len(set(first[trace.free])), rates=rate_values(trace, words))


def rate_values(trace: Record, words: Words, iteration: int = 0) -> str:
    if (every := trace.rates_at(iteration)) is None or np.isnan(every).any():
        return ""
    used, digits = every[trace.free], 3 if iteration else _RATE_DIGITS
    first_rate, last_rate = (words.number(rate, digits) for rate in used[[0, -1]])
    if len(set(used)) == 1:
        return first_rate
    names = trace.problem.label(0, words), trace.problem.label(1, words)
    if len(trace.parameters) > 2:
        last_key = "rate.of-biases" if trace.problem.wiring else "rate.of-intercept"
        names = words("rate.of-weights"), words(last_key)
    return words(
        "rate.pair", first_rate=first_rate, first=names[0], last_rate=last_rate, last=names[1]
    )


def least_loss(trace: Record) -> float | None:
    """At the exact minimum, where one is known."""
    if trace.minimum is None:
        return None
    least = float(trace.problem.loss(trace.minimum))
    return 0.0 if least < 1e-24 * trace.loss[0] else least  # The rounding of a perfect fit.


def distance(trace: Record, words: Words) -> str:
    """The final loss, and how far that is from the exact minimum."""
    loss = format_number(trace.loss[-1], _LOSS_DIGITS)
    final = f"{words.of(trace.problem.loss_name)} {loss}"
    if (least := least_loss(trace)) is None:
        return final
    gap, shown = trace.loss[-1] - least, format_number(least, _LOSS_DIGITS)
    if gap <= 1e-14 * least:
        return words("distance.none", final=final)
    if loss == shown:
        return words("distance.unseen", final=final)
    if 0 <= least < 0.01 * gap:
        return words("distance.large", final=final, least=shown)
    return words("distance.small", final=final, gap=format_number(gap, 2), least=shown)


def summary(trace: Record, words: Words) -> str:
    rate = rates(trace, words)
    if set(trace.chosen) & set(RATES):
        rate = words("rate.chosen", rates=rate)
    how = ", ".join(filter(None, [*method([trace], words), rate]))
    lines = [
        f"{outcome(trace, words)}: {how}.",
        "" if trace.problem.directions else equation(trace, words),
        "" if trace.is_only_reported else distance(trace, words) + ".",
        *measures.sentences(trace, words),
        *columns(trace, words),
        diagnosis(trace, words),
    ]
    return "\n".join(filter(None, lines))


def columns(trace: Record, words: Words) -> list[str]:
    """Those that gdviz chose and left out, what labels count as, and a better model for them."""
    if (data := trace.data) is None:
        return []
    x, y, logistic = Mention({"x": None}), Mention({"y": None}), Mention({"model": "logistic"})
    lines = []
    if "columns" in trace.chosen:
        features = words.listed([repr(name) for name in data.features], most=12)
        lines.append(words("columns.chosen", target=repr(data.target), features=features, x=x, y=y))
    for reason in get_args(Reason):
        if names := [repr(name) for name, why in data.left_out if why == reason]:
            every = words.listed(names, most=len(names))
            lines.append(words(f"columns.left-out.{reason}", names=every, x=x, logistic=logistic))
    for name, labels in data.levels.items():
        codes = [words("columns.level", label=repr(each), code=n) for n, each in enumerate(labels)]
        lines.append(
            words("columns.levels", name=repr(name), levels=words.listed(codes, len(codes)))
        )
    problem = trace.problem
    if not problem.predicts_probability and data.has_two_values:
        if problem.is_weighted_sum and (data.y.min(), data.y.max()) == (0, 1):
            lines.append(words("columns.binary", name=repr(data.target), logistic=logistic))
        elif problem.wiring and len(data) >= _FEWEST_TO_CLASSIFY:
            log = Mention({"loss": LOG_LOSS})
            lines.append(words("columns.two-values", name=repr(data.target), log=log))
    return lines


def alt_text(traces: Sequence[Record], labels: Sequence[str], words: Words) -> str:
    first = traces[0]
    if len(traces) == 1:
        results = f"{ending(first, words)}: {equation(first, words):.200}"
    else:
        runs = zip(labels, traces, strict=True)
        results = "; ".join(f"{label}: {ending(trace, words)}" for label, trace in runs)
    return words("alt-text", title=_usual_title(first, words), results=results)
