"""A run in words, the same in the terminal, on the picture and in alt text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gdviz.problems import Function, Network
from gdviz.wording import count, figure, listed

if TYPE_CHECKING:
    from gdviz.trace.trace import Trace

_OUTCOMES = {
    "converged": "Converged after {}",
    "not-converged": "Not converged after {}",
    "diverged": "Diverged; stopped after {}",
    "frozen": "Every parameter frozen after {}",
}
_OPTIMIZERS = {"nesterov": "Nesterov", "adagrad": "Adagrad", "rmsprop": "RMSprop", "adam": "Adam"}


def outcome(trace: "Trace") -> str:
    return _OUTCOMES[trace.status].format(count(trace.iterations * trace.stride, "iteration"))


def title(trace: "Trace") -> str:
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


def conventions(trace: "Trace") -> list[str]:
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


def rates(trace: "Trace") -> str:
    if trace.rates is None:
        return ""
    used, names = trace.rates[trace.free], trace.parameters
    if len(set(used)) == 1:
        return f"rate {figure(used[0], 6)}"
    first, last = (
        names if len(names) == 2 else ("weights", "intercept" if "intercept" in names else "biases")
    )
    return f"rates {figure(used[0], 6)} ({first}) and {figure(used[-1], 6)} ({last})"


def distance(trace: "Trace") -> str:
    """The final loss, and how far that is from the exact minimum."""
    final = f"{trace.problem.loss_name} {figure(trace.loss[-1], 7)}"
    if trace.minimum is None:
        return final
    least = float(trace.problem.loss(trace.minimum))
    least = 0.0 if least < 1e-24 * trace.loss[0] else least
    excess = trace.loss[-1] - least
    if excess <= 1e-14 * least:
        return f"{final}, the exact minimum"
    return f"{final}, which is {figure(excess, 2)} above the exact minimum of {figure(least, 7)}"


def summary(trace: "Trace") -> str:
    chosen = " (chosen)" * any(name.startswith("lr") for name in trace.chosen)
    method = ", ".join(filter(None, [*conventions(trace), rates(trace) + chosen]))
    lines = [f"{outcome(trace)}: {method}.", trace.equation, distance(trace) + "."]
    return "\n".join(filter(None, [*lines, chosen_columns(trace), trace.diagnosis]))


def chosen_columns(trace: "Trace") -> str:
    if not (trace.data and "columns" in trace.chosen):
        return ""
    features = listed([repr(name) for name in trace.data.features], most=12)
    return f"Fitted {trace.data.target!r} against {features}; --y and --x choose others."


def shared_conventions(traces: Sequence["Trace"]) -> list[str]:
    """Those that every run has; where the runs differ, their labels say so."""
    first, *others = map(conventions, traces)
    return [part for part in first if all(part in other for other in others)]


def subtitle(traces: Sequence["Trace"]) -> str:
    words = ", ".join(shared_conventions(traces))
    return words if traces[0].data is None else words[:1].upper() + words[1:]


def alt_text(traces: Sequence["Trace"], labels: Sequence[str]) -> str:
    opening = f"Gradient descent. {title(traces[0])}."
    if len(traces) == 1:
        return f"{opening} {outcome(traces[0])}: {traces[0].equation:.200}."
    results = (
        f"{label}: {outcome(trace).lower()}" for trace, label in zip(traces, labels, strict=True)
    )
    return f"{opening} {'; '.join(results)}."
