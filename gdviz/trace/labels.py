"""Names for several runs, from the settings in which they differ."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from gdviz.options import RATES
from gdviz.text import Words, format_number
from gdviz.trace import describe
from gdviz.trace.trace import Trace

_SPEAK_FOR_THEMSELVES = ("optimizer", "update", "loss", "model", "activation")
_FOLLOW_THE_OPTIMIZER = ("momentum", "decay", "epsilon")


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
