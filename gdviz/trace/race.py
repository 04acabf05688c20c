"""Several traces side by side: whether they belong together, and what tells them apart."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from gdviz import limits
from gdviz.errors import GdvizError
from gdviz.options import RATES
from gdviz.text import Words, format_number
from gdviz.trace import describe
from gdviz.trace.trace import Trace

_SPEAK_FOR_THEMSELVES = ("optimizer", "update", "loss", "model", "activation")
_FOLLOW_THE_OPTIMIZER = ("momentum", "decay", "epsilon")


def check_comparable(traces: Sequence[Trace]) -> None:
    if not traces:
        raise GdvizError("Give a trace to animate.")
    limits.refuse_above(limits.RUNS, len(traces), "runs in one picture")
    first = traces[0]
    for number, trace in enumerate(traces[1:], 2):
        if first.data and trace.data:
            same = first.data.has_same_samples(trace.data)
        else:
            same = first.problem.loss_key == trace.problem.loss_key
        if not same:
            raise GdvizError(
                f"Run {number} is on different data from run 1, so they cannot share axes."
            )
        if first.problem.predicts_probability != trace.problem.predicts_probability:
            raise GdvizError(
                "A logistic run predicts probabilities, so it cannot share axes with a fit."
            )
        if trace.stride != first.stride:
            raise GdvizError(f"Run {number} records other iterations than run 1.")


def setting_label(name: str, value: Any, words: Words) -> str:
    if isinstance(value, dict):
        shown = " ".join(f"{key}={format_number(each)}" for key, each in value.items())
    elif isinstance(value, float):
        shown = format_number(value, 6)
    else:
        shown = words("run.default") if value is None else str(value)
    return shown if name in _SPEAK_FOR_THEMSELVES and value else f"{name.replace('_', '-')} {shown}"


def run_labels(traces: Sequence[Trace], words: Words) -> list[str]:
    """The settings in which each differs from the others, and a number if that is not enough."""
    settings = [asdict(trace.settings) for trace in traces]
    differing = [
        name for name in settings[0] if any(each[name] != settings[0][name] for each in settings)
    ]
    if "optimizer" in differing:
        differing = [name for name in differing if name not in _FOLLOW_THE_OPTIMIZER]
    labels = []
    for trace, own in zip(traces, settings, strict=True):
        names = [name for name in differing if name not in RATES and own[name] is not None]
        parts = [setting_label(name, own[name], words) for name in names]
        if set(differing) & set(RATES):
            parts.append(describe.rates(trace, words) or words("run.recorded"))
        labels.append(", ".join(parts))
    if len(set(labels)) == len(labels) and all(labels):
        return labels
    return [f"{words('run.numbered', number=n)} {each}".strip() for n, each in enumerate(labels, 1)]
