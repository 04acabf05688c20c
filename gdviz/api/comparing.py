"""Running several descents that differ in some settings."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from gdviz import limits
from gdviz.api.descending import dataset_for, finished, settings_for
from gdviz.api.keywords import DescentKeywords, spelled_out
from gdviz.api.race import Race
from gdviz.data import Dataset
from gdviz.engine import run
from gdviz.engine.classic import classic_four
from gdviz.engine.planning import complete
from gdviz.errors import GdvizError
from gdviz.options import RATES, DataOptions, Settings, flag, refuse_unknown
from gdviz.problems import with_parameters_own_names
from gdviz.progress import phase
from gdviz.text import Number, phrase, with_commas
from gdviz.trace import Trace
from gdviz.trace.batches import iterations_per_epoch, length_asked
from gdviz.trace.comparable import check_comparable
from gdviz.trace.labels import as_typed, in_plain_words

_EPOCHS, _MOST_ITERATIONS = 20, 20_000
_DECLARED = Settings.declared()

Vary = Mapping[str, Iterable[Any]] | Iterable[str]


@spelled_out
def compare(
    data: Any = None,
    target: Any = None,
    /,
    *,
    vary: Vary | None = None,
    **options: Unpack[DescentKeywords],
) -> Race:
    """Run several descents on the same data.

    Args:
        data: As for `descend`.
        target: As for `descend`.
        vary: A list of values for each option that differs. Several lists advance together.
            Default: a rate too small, a good one, one that oscillates and one that diverges.
        **options: As for `descend`; they hold for every run.

    Example:
        >>> gdviz.compare(vary={"optimizer": ["gd", "adam"]}).labels
        ('gd', 'adam')
    """
    changes = _changes(read_vary({} if vary is None else vary))
    every = [settings_for(data, {**options, **change}) for change in changes or [{}]]
    # If any run is a classifier, y is read as labels for all.
    dataset = dataset_for(
        data, target, options, max(every, key=lambda each: bool(each.has_two_classes))
    )
    every = [with_parameters_own_names(dataset, each) for each in every]
    if not changes:
        named = classic_four(dataset, every[0], Settings.pick(options).keys())
        names = [phrase(f"run.{key}") for key in named]
        labels = [
            phrase("run.at-rate", name=name, rate=Number(settings.lr or 0))
            for name, settings in zip(names, named.values(), strict=True)
        ]
        traces = _run_each(dataset, [*named.values()], shares_scale=False)
        return Race(tuple(_advised_from(each, every[0]) for each in traces), labels, names)
    if any(each.batch_size for each in every):
        every = [each if each.batch_size else replace(each, no_shuffle=False) for each in every]
    given = every = _for_equal_epochs(dataset, every)
    if changes[0].keys() == {"schedule"}:
        every = _from_one_rate(dataset, every)
    traces = finished(_run_each(dataset, every, shares_scale="scale" not in changes[0]))
    check_comparable(traces)
    traces = [_advised_from(*each) for each in zip(traces, given, strict=True)]
    return _race(traces, [_as_read(*each) for each in zip(changes, every, strict=True)])


def _as_read(change: dict[str, Any], settings: Settings) -> dict[str, Any]:
    """With parameters by their own names, though they were given as symbols or bare numbers."""
    return {
        name: getattr(settings, name) if name in ("start", "fix") else _DECLARED[name].read(value)
        for name, value in change.items()
    }


def _race(traces: list[Trace], changes: list[dict[str, Any]]) -> Race:
    labels = [with_commas([as_typed(*each) for each in change.items()]) for change in changes]
    names = [
        with_commas(
            [in_plain_words(name, value) for name, value in change.items() if name not in RATES]
        )
        for change in changes
    ]
    return Race(tuple(traces), labels, names)


def _for_equal_epochs(dataset: Dataset | None, every: list[Settings]) -> list[Settings]:
    """Where batch sizes differ and no length is given, each run sees the data equally often."""
    per_epoch = {iterations_per_epoch(dataset, each) for each in every}
    is_open = all(length_asked(dataset, e) is None and e.tolerance is None for e in every)
    epochs = min(_EPOCHS, _MOST_ITERATIONS // max(per_epoch))
    if len(per_epoch) == 1 or not (is_open and epochs):
        return every
    return [replace(each, epochs=epochs) for each in every]


def _from_one_rate(dataset: Dataset | None, every: list[Settings]) -> list[Settings]:
    """Schedules are compared from the same first rate: the one that gdviz picks for a decay."""
    chosen = complete(dataset, max(every, key=lambda each: bool(each.schedule))).settings
    shared = {name: getattr(chosen, name) for name in (*RATES, "scale", "unscaled_penalty")}
    return [replace(each, **shared) for each in every]


def _run_each(dataset: Dataset | None, every: list[Settings], *, shares_scale: bool) -> list[Trace]:
    traces: list[Trace] = []
    for settings in every:
        if traces and shares_scale:
            settings = _scaled_like(settings, every[0], traces[0])
        with phase("run", len(traces), len(every)):
            traces.append(run(dataset, settings))
    return traces


def _scaled_like(settings: Settings, first: Settings, its_run: Trace) -> Settings:
    """Where gdviz picks the scale, the first run's holds for all: the race must be fair."""
    shape = ("model", "degree", "function")
    is_alike = all(getattr(settings, name) == getattr(first, name) for name in shape)
    if settings.scale != "auto" or not is_alike:
        return settings
    scaling = settings.scaling if its_run.settings.is_scaled else {"scale": "none"}
    return replace(settings, **scaling)


def _advised_from(trace: Trace, given: Settings) -> Trace:
    """A rate turns automatic scaling off, so advice asks for a scale that the race chose."""
    advice = trace.findings.advice
    has_rate = advice and advice.changes.keys() & set(RATES)
    if not (advice and has_rate and trace.settings.is_scaled) or given.is_scaled:
        return trace
    advice = replace(advice, changes={**given.scaling, **advice.changes})
    return replace(trace, findings=replace(trace.findings, advice=advice))


def read_vary(vary: Any) -> dict[str, list[Any]]:
    """From a mapping of lists, or from "NAME=A,B,C" texts."""
    try:
        if isinstance(vary, Mapping):
            pairs: list[Any] = list(vary.items())
        else:
            pairs = [each.split("=", 1) for each in ([vary] if isinstance(vary, str) else vary)]
        lists = {}
        for name, values in pairs:
            key = name.strip().lstrip("-").replace("-", "_")
            lists[key] = _split(values) if isinstance(values, str) else list(values)
    except (ValueError, TypeError, AttributeError):
        raise GdvizError(
            f"--vary takes NAME=A,B,C, such as lr=0.01,0.05, not {vary!r:.80}."
        ) from None
    if len(lists) < len(pairs):
        raise GdvizError("--vary names an option twice. List all of its values once.")
    for name in lists.keys() & DataOptions.declared().keys():
        raise GdvizError(f"--vary cannot change {flag(name)}: compared runs share their data.")
    refuse_unknown(lists, Settings.declared(), "descent option")
    return lists


def _split(text: str) -> list[str]:
    """At commas, unless it is only between semicolons that every run names the same coordinates."""

    def is_even(parts: list[str]) -> bool:
        return len({frozenset(re.findall(r"(\w+) *=", part)) for part in parts}) == 1

    by_commas, by_semicolons = text.split(","), text.split(";")
    is_meant = len(by_semicolons) > 1 and is_even(by_semicolons) and not is_even(by_commas)
    return by_semicolons if is_meant else by_commas


def _changes(lists: dict[str, list[Any]]) -> list[dict[str, Any]]:
    lengths = {len(values) for values in lists.values()}
    if len(lengths) > 1 or 0 in lengths:
        sizes = ", ".join(f"{name} has {len(values)}" for name, values in lists.items())
        raise GdvizError(
            f"--vary lists advance together, so each needs a value for every run: {sizes}."
        )
    limits.refuse_above(limits.RUNS, max(lengths, default=0), "runs")
    return [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]
