"""A run in words, the same in the terminal, on the picture and in alt text."""

from collections.abc import Sequence

from gdviz.arrays import Floats
from gdviz.data.dataset import Reason
from gdviz.options import flag
from gdviz.problems import Function, Network
from gdviz.text import count, format_number, listed
from gdviz.trace.record import Record

_OUTCOMES = {
    "converged": "Converged after {}",
    "not-converged": "Not converged after {}",
    "diverged": "Diverged; stopped after {}",
    "frozen": "Every parameter frozen after {}",
}
_REASONS: dict[Reason, str] = {
    "identifier": "an identifier, not a measurement",
    "index": "it only numbers the rows",
    "dates": f"dates, which count only if named with {flag('x')}",
    "labels": (
        f"two labels, which count as 0 and 1 if named with {flag('x')}, and which "
        f"{flag('model')} logistic predicts"
    ),
    "text": "text",
    "mixed": "codes, or a mix of numbers and text",
    "empty": "no values",
}
_OPTIMIZERS = {"nesterov": "Nesterov", "adagrad": "Adagrad", "rmsprop": "RMSprop", "adam": "Adam"}


def outcome(trace: Record) -> str:
    return _OUTCOMES[trace.status].format(count(trace.iterations * trace.stride, "iteration"))


def title(trace: Record) -> str:
    problem, data = trace.problem, trace.data
    if data is None:
        name = problem.name if isinstance(problem, Function) else None
        name = name if name in (None, "saddle", "ravine") else str(name).capitalize()
        return f"Descending the {name} function" if name else "Descending a function"
    few = len(data.features) <= 2
    features = listed(data.features) if few else count(len(data.features), "feature")
    if trace.settings.model == "logistic":
        return f"Classifying {data.target} by {features}"
    with_model = {"network": " with a network", "polynomial": " with a polynomial"}
    return f"Fitting {data.target} to {features}{with_model.get(trace.settings.model, '')}"


def conventions(trace: Record) -> list[str]:
    """The loss, the update order, any scaling, and whatever else is not plain descent."""
    settings, names = trace.settings, trace.parameters
    order = f" ({names[0]}, then {names[1]})" if settings.is_sequential and len(names) == 2 else ""
    scaled = "x and y" if isinstance(trace.problem, Network) else "features"
    optimizer = _OPTIMIZERS.get(settings.optimizer, settings.optimizer)
    held = [name for name, free in zip(names, trace.free, strict=True) if not free]
    parts = [
        trace.problem.loss_words,
        f"{settings.update} updates{order}" if settings.has_rate else "steps as recorded",
        f"{scaled} standardised" * (settings.scale == "standard"),
        optimizer * (optimizer != "gd"),
        f"batches of {settings.batch_size:,}" if settings.batch_size else "",
        f"{listed(held, most=3)} fixed" * bool(held),
    ]
    return [part for part in parts if part]


def rates(trace: Record) -> str:
    if trace.rates is None:
        return ""
    used, names = trace.rates[trace.free], trace.parameters
    if len(set(used)) == 1:
        return f"rate {format_number(used[0], 6)}"
    first, last = (
        names if len(names) == 2 else ("weights", "intercept" if "intercept" in names else "biases")
    )
    return f"rates {format_number(used[0], 6)} ({first}) and {format_number(used[-1], 6)} ({last})"


def distance(trace: Record) -> str:
    """The final loss, and how far that is from the exact minimum."""
    final = f"{trace.problem.loss_name} {format_number(trace.loss[-1], 7)}"
    if trace.minimum is None:
        return final
    least = float(trace.problem.loss(trace.minimum))
    least = 0.0 if least < 1e-24 * trace.loss[0] else least
    excess = trace.loss[-1] - least
    if excess <= 1e-14 * least:
        return f"{final}, the exact minimum"
    if format_number(trace.loss[-1], 7) == format_number(least, 7):
        return f"{final}, the exact minimum to the digits shown"
    if 0 <= least < 0.01 * excess:
        return f"{final}; the exact minimum is {format_number(least, 7)}"
    gap = format_number(excess, 2)
    return f"{final}, which is {gap} above the exact minimum of {format_number(least, 7)}"


def summary(trace: Record) -> str:
    chosen = " (chosen)" * any(name.startswith("lr") for name in trace.chosen)
    method = ", ".join(filter(None, [*conventions(trace), rates(trace) + chosen]))
    lines = [f"{outcome(trace)}: {method}.", trace.equation, distance(trace) + "."]
    return "\n".join(filter(None, [*lines, *columns(trace), trace.diagnosis]))


def columns(trace: Record) -> list[str]:
    """Those that gdviz chose and left out, what labels count as, and a better model for them."""
    if (data := trace.data) is None:
        return []
    lines = []
    if "columns" in trace.chosen:
        features = listed([repr(name) for name in data.features], most=12)
        choosers = f"{flag('y')} and {flag('x')}"
        lines.append(f"Fitted {data.target!r} against {features}; {choosers} choose others.")
    for reason, words in _REASONS.items():
        if names := [repr(name) for name, why in data.left_out if why == reason]:
            lines.append(f"Left out {listed(names, most=len(names))}: {words}.")
    for name, labels in data.levels.items():
        codes = [f"{label!r} as {code}" for code, label in enumerate(labels)]
        lines.append(f"Column {name!r} counts {listed(codes, most=len(codes))}.")
    if trace.settings.model in ("linear", "polynomial") and _is_zero_or_one(data.y):
        lines.append(
            f"Column {data.target!r} holds only 0 and 1; {flag('model')} logistic predicts the "
            "chance of a 1."
        )
    return lines


def _is_zero_or_one(values: Floats) -> bool:
    return bool(values.min() == 0 and values.max() == 1 and not (values % 1).any())


def shared_conventions(traces: Sequence[Record]) -> list[str]:
    """Those that every run has; where the runs differ, their labels say so."""
    first, *others = map(conventions, traces)
    return [part for part in first if all(part in other for other in others)]


def subtitle(traces: Sequence[Record]) -> str:
    words = ", ".join(shared_conventions(traces))
    return words if traces[0].data is None else words[:1].upper() + words[1:]


def alt_text(traces: Sequence[Record], labels: Sequence[str]) -> str:
    opening = f"Gradient descent. {title(traces[0])}."
    if len(traces) == 1:
        return f"{opening} {outcome(traces[0])}: {traces[0].equation:.200}."
    results = (
        f"{label}: {outcome(trace).lower()}" for trace, label in zip(traces, labels, strict=True)
    )
    return f"{opening} {'; '.join(results)}."
