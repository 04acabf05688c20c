"""Several descents on the same data."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from gdviz import limits
from gdviz.api.animation import Animation, animate
from gdviz.api.descending import dataset_for, settings_for
from gdviz.data import Dataset
from gdviz.engine import run
from gdviz.engine.classic import classic_four
from gdviz.errors import GdvizError
from gdviz.options import Settings, refuse_unknown
from gdviz.text import COMMAND_WORDS, PYTHON_WORDS, Words, format_number, phrase, tables
from gdviz.trace import Trace, describe
from gdviz.trace.race import check_comparable, setting_label

_COLUMNS = ("run", "rates", "status", "iterations", "result", "loss")


@dataclass(frozen=True)
class Race:
    traces: tuple[Trace, ...]
    labels: tuple[str, ...]

    def animate(self, **options: Any) -> Animation:
        return animate(self.traces, labels=self.labels, **options)

    def rows(self, words: Words = PYTHON_WORDS) -> list[dict[str, Any]]:
        """For each run: its label, settings, status, length, result, loss and diagnosis."""
        return [
            {
                "run": label,
                "settings": {n: v for n, v in asdict(trace.settings).items() if v is not None},
                "status": trace.status,
                "iterations": trace.iterations,
                "result": trace.result,
                "equation": trace.equation,
                "loss": float(trace.loss[-1]),
                "diagnosis": describe.diagnosis(trace, words),
            }
            for trace, label in zip(self.traces, self.labels, strict=True)
        ]

    def table(self, format: str = "table") -> str:
        """One row a run, as "table", "markdown", "csv" or "json"."""
        refuse_unknown([format], ("table", "markdown", "csv", "json"), "format")
        if format == "json":
            return json.dumps(self.rows(COMMAND_WORDS), indent=1)
        if format == "csv":
            return tables.as_csv(self._exact_cells()).rstrip("\n")
        return (
            tables.as_text(self._cells(), (0, 1, 2, 4))
            if format == "table"
            else tables.as_markdown(self._cells())
        )

    def method(self) -> str:
        """What every run has in common."""
        shared = ", ".join(describe.method(self.traces, PYTHON_WORDS))
        return PYTHON_WORDS("comparison.shared", method=shared or phrase("comparison.only-data"))

    def remarks(self, words: Words = PYTHON_WORDS) -> list[str]:
        """What the runs share, and the diagnosis of each that has one."""
        diagnoses = (describe.diagnosis(trace, words) for trace in self.traces)
        return [
            self.method(),
            *describe.columns(self.traces[0], words),
            *(
                f"{label}: {text}"
                for label, text in zip(self.labels, diagnoses, strict=True)
                if text
            ),
        ]

    def _cells(self) -> list[list[str]]:
        return [[PYTHON_WORDS(f"comparison.column.{key}") for key in _COLUMNS]] + [
            [
                label,
                describe.rate_values(trace, PYTHON_WORDS),
                trace.status,
                f"{trace.iterations:,}",
                trace.equation,
                format_number(trace.loss[-1], 7),
            ]
            for trace, label in zip(self.traces, self.labels, strict=True)
        ]

    def _exact_cells(self) -> list[list[Any]]:
        rows = self.rows()
        settings, parameters = (
            {n: None for row in rows for n in row[key]} for key in ("settings", "result")
        )
        headings = [f"setting_{name}" for name in settings]
        return [["run", "status", "iterations", *parameters, "loss", *headings]] + [
            [
                row["run"],
                row["status"],
                row["iterations"],
                *map(row["result"].get, parameters),
                row["loss"],
                *map(row["settings"].get, settings),
            ]
            for row in rows
        ]

    def __repr__(self) -> str:
        return self.table()

    def _repr_html_(self) -> str:
        return tables.as_html(self._cells(), self.method())


def compare(data: Any = None, target: Any = None, /, *, vary: Any = None, **options: Any) -> Race:
    """One run for each value in `vary={"lr": [0.01, 0.05]}`; several lists advance together.

    With no `vary`: a rate too small, a good one, one that oscillates and one that diverges.
    """
    changes = _changes(read_vary(vary or {}))
    every = [settings_for(data, options | change) for change in changes or [{}]]
    dataset = dataset_for(data, target, options | (changes or [{}])[0], every[0])
    if not changes:
        named = classic_four(dataset, every[0], Settings.pick(options).keys())
        labels = [
            PYTHON_WORDS(f"run.{key}", rate=format_number(settings.lr or 0))
            for key, settings in named.items()
        ]
        return Race(tuple(run(dataset, each) for each in named.values()), tuple(labels))
    traces = _on_one_surface(dataset, every, is_scale_varied="scale" in changes[0])
    check_comparable(traces)
    return Race(tuple(traces), tuple(map(_label, changes)))


def _label(change: dict[str, Any]) -> str:
    values = {name: Settings.declared()[name].read(value) for name, value in change.items()}
    return ", ".join(setting_label(name, value, PYTHON_WORDS) for name, value in values.items())


def _on_one_surface(
    dataset: Dataset | None, every: list[Settings], is_scale_varied: bool
) -> list[Trace]:
    """Where gdviz picks the scale, the first run's holds for all: the race must be fair."""
    first = run(dataset, every[0])

    def like_first(settings: Settings) -> Settings:
        shape = ("model", "degree", "function")
        is_alike = all(getattr(settings, name) == getattr(every[0], name) for name in shape)
        follows = settings.scale == "auto" and is_alike and not is_scale_varied
        return replace(settings, scale=first.settings.scale) if follows else settings

    return [first, *(run(dataset, like_first(each)) for each in every[1:])]


def read_vary(vary: Any) -> dict[str, list[Any]]:
    """From a mapping of lists, or from "NAME=A,B,C" texts."""
    try:
        texts = [vary] if isinstance(vary, str) else vary
        pairs = (
            list(vary.items())
            if isinstance(vary, Mapping)
            else [each.split("=", 1) for each in texts]
        )
        lists = {
            name.strip().lstrip("-").replace("-", "_"): values.split(",")
            if isinstance(values, str)
            else list(values)
            for name, values in pairs
        }
    except (ValueError, TypeError, AttributeError):
        raise GdvizError(
            f"--vary takes NAME=A,B,C, such as lr=0.01,0.05, not {vary!r:.80}."
        ) from None
    if len(lists) < len(pairs):
        raise GdvizError("--vary names an option twice. List all of its values once.")
    refuse_unknown(lists, Settings.declared(), "descent option")
    return lists


def _changes(lists: dict[str, list[Any]]) -> list[dict[str, Any]]:
    lengths = {len(values) for values in lists.values()}
    if len(lengths) > 1 or 0 in lengths:
        sizes = ", ".join(f"{name} has {len(values)}" for name, values in lists.items())
        raise GdvizError(
            f"--vary lists advance together, so each needs a value for every run: {sizes}."
        )
    limits.refuse_above(limits.RUNS, max(lengths, default=0), "runs")
    return [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]
