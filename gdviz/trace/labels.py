"""Names for several runs, from the settings in which they differ."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from gdviz.options import RATES
from gdviz.text import Words
from gdviz.trace import describe
from gdviz.trace.trace import Trace

_SPEAK_FOR_THEMSELVES = ("optimizer", "update", "loss", "model", "activation")
_FOLLOW_THE_OPTIMIZER = ("momentum", "decay", "epsilon")


def setting_label(name: str, value: Any, words: Words) -> str:
    """As an option is typed or, on a picture, in plain words."""
    if isinstance(value, dict):
        shown = " ".join(f"{key}={words.number(each)}" for key, each in value.items())
    elif isinstance(value, float):
        shown = words.number(value, 6)
    elif name == "optimizer" and value and words.is_typeset:
        shown = describe.optimizer_name(value, words)
    else:
        shown = words("run.default") if value is None else str(value)
    if name in _SPEAK_FOR_THEMSELVES and value:
        return shown
    return f"{name.replace('_', ' ' if words.is_typeset else '-')} {shown}"


def differing_settings(traces: Sequence[Trace]) -> list[str]:
    first, *others = (asdict(trace.settings) for trace in traces)
    names = [name for name in first if any(each[name] != first[name] for each in others)]
    return [n for n in names if not (n in _FOLLOW_THE_OPTIMIZER and "optimizer" in names)]


def run_labels(traces: Sequence[Trace], words: Words) -> list[str]:
    """The settings in which each differs from the others, and a number if that is not enough.

    Rates are left out, because a picture gives them anyway.
    """
    differing, labels = [name for name in differing_settings(traces) if name not in RATES], []
    for trace in traces:
        own = [(name, getattr(trace.settings, name)) for name in differing]
        labels.append(", ".join(setting_label(n, v, words) for n, v in own if v is not None))
    rates = [describe.rate_values(trace, words) for trace in traces]
    pairs = set(zip(labels, rates, strict=True))
    if len(pairs) == len(labels) and ("", "") not in pairs:
        return labels
    return [f"{words('run.numbered', number=n)} {each}".strip() for n, each in enumerate(labels, 1)]
