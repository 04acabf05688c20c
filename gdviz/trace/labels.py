"""Names for several runs, from the settings in which they differ."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from gdviz.options import PENALTIES, RATES
from gdviz.text import (
    Number,
    Phrase,
    Words,
    assignments,
    one_line,
    parameter_name,
    phrase,
    with_commas,
)
from gdviz.text.catalog import CATALOG
from gdviz.trace import describe
from gdviz.trace.trace import Trace

_FOLLOW_THE_OPTIMIZER = ("momentum", "decay", "epsilon")
_SPEAK_FOR_THEMSELVES = ("optimizer", "update", "loss", "model", "activation")
_WORDS_FOR_CHOICES = {
    "optimizer": "optimizer",
    "loss": "loss.name",
    "activation": "function",
    **dict.fromkeys(("update", "model", "scale", "stop"), "choice"),
}


def as_typed(name: str, value: Any) -> Phrase | str:
    """A setting as a run's name in a table."""
    shown: object
    if isinstance(value, dict):
        pairs = ((parameter_name(key), Number(each)) for key, each in value.items())
        shown = [phrase("typed.value", name=key, value=each) for key, each in pairs]
    elif value is None:
        shown = phrase(key if (key := f"run.default.{name}") in CATALOG else "run.default")
    elif name in _SPEAK_FOR_THEMSELVES:
        return str(value)
    else:
        shown = _shown(value)
    return phrase("typed.setting", name=name.replace("_", "-"), value=shown)


def in_plain_words(name: str, value: Any) -> Phrase | str:
    """A setting as a run's name on a picture."""
    if name == "schedule" and value:
        return describe.schedule_name(value)
    if name in _WORDS_FOR_CHOICES and value:
        key = f"{_WORDS_FOR_CHOICES[name]}.{value}"
        return phrase(key) if key in CATALOG else str(value)
    if not value and (key := f"setting.{name}.none") in CATALOG:
        return phrase(key)
    if name in _WORDS_FOR_CHOICES:
        return phrase("run.default")
    if name == "start" and isinstance(value, str):
        value = phrase(f"choice.{value}")
    return phrase(
        f"setting.{name}", value=phrase("run.default") if value is None else _shown(value)
    )


def _shown(value: Any) -> Phrase | Number | str:
    if isinstance(value, dict):
        return assignments(value)
    if callable(value):
        return one_line(getattr(value, "__name__", type(value).__name__))
    if isinstance(value, float):
        return Number(value, 6)
    return value if isinstance(value, Phrase) else one_line(str(value))


def differing_settings(traces: Sequence[Trace]) -> list[str]:
    first, *others = (asdict(trace.settings) for trace in traces)
    names = [name for name in first if any(each[name] != first[name] for each in others)]
    followers = [*(_FOLLOW_THE_OPTIMIZER if "optimizer" in names else ())]
    if "schedule" in names and any("max_iterations" in trace.chosen for trace in traces):
        followers.append("max_iterations")
    if set(names) & {"scale", *PENALTIES}:
        followers.append("unscaled_penalty")
    return [name for name in names if name not in followers]


def run_labels(traces: Sequence[Trace], words: Words) -> list[str]:
    """The settings in which each differs from the others, and a number if that is not enough.

    Rates are left out, because a picture gives them anyway.
    """
    differing, labels = [name for name in differing_settings(traces) if name not in RATES], []
    for trace in traces:
        own = [(name, getattr(trace.settings, name)) for name in differing]
        named = [(n, v) for n, v in own if v is not None or f"setting.{n}.none" in CATALOG]
        labels.append(words.of(with_commas([in_plain_words(*each) for each in named])))
    rates = [describe.rate_values(trace, words) for trace in traces]
    pairs = set(zip(labels, rates, strict=True))
    if len(pairs) == len(labels) and ("", "") not in pairs:
        return labels
    return [f"{words('run.numbered', number=n)} {each}".strip() for n, each in enumerate(labels, 1)]
