"""Several traces side by side: whether they belong together, and what tells them apart."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from gdviz import limits
from gdviz.errors import GdvizError
from gdviz.options import RATES
from gdviz.text import format_number
from gdviz.trace import describe
from gdviz.trace.trace import Trace

_SPEAK_FOR_THEMSELVES = ("optimizer", "update", "loss", "model", "activation")
_FOLLOW_THE_OPTIMIZER = ("momentum", "decay", "epsilon")


def check_race(traces: Sequence[Trace]) -> None:
    if not traces:
        raise GdvizError("Give a trace to animate.")
    limits.refuse_above(limits.RUNS, len(traces), "runs in one picture")
    first = traces[0]
    for number, trace in enumerate(traces[1:], 2):
        if first.data and trace.data:
            same = first.data.has_same_samples(trace.data)
        else:
            same = first.problem.loss_words == trace.problem.loss_words
        if not same:
            raise GdvizError(
                f"Run {number} is on different data from run 1, so they cannot share axes."
            )
        if (first.settings.model == "logistic") != (trace.settings.model == "logistic"):
            raise GdvizError(
                "A logistic run predicts probabilities, so it cannot share axes with a fit."
            )
        if trace.stride != first.stride:
            raise GdvizError(f"Run {number} records other iterations than run 1.")


def setting_in_words(name: str, value: Any) -> str:
    if isinstance(value, dict):
        value = " ".join(f"{key}={format_number(each)}" for key, each in value.items())
    shown = (
        format_number(value, 6)
        if isinstance(value, float)
        else "default"
        if value is None
        else str(value)
    )
    return shown if name in _SPEAK_FOR_THEMSELVES and value else f"{name.replace('_', '-')} {shown}"


def race_labels(traces: Sequence[Trace]) -> list[str]:
    settings = [asdict(trace.settings) for trace in traces]
    differing = [
        name for name in settings[0] if any(each[name] != settings[0][name] for each in settings)
    ]
    if "optimizer" in differing:
        differing = [name for name in differing if name not in _FOLLOW_THE_OPTIMIZER]
    labels = []
    for trace, own in zip(traces, settings, strict=True):
        words = [
            setting_in_words(n, own[n]) for n in differing if n not in RATES and own[n] is not None
        ]
        rates = [describe.rates(trace) or "recorded"] * any(name in differing for name in RATES)
        labels.append(", ".join(words + rates))
    is_clear = len(set(labels)) == len(labels) and all(labels)
    return labels if is_clear else [f"run {n} {label}".strip() for n, label in enumerate(labels, 1)]
