"""Several descents on the same data, as a table or a picture."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Literal, Unpack

from gdviz.api.animation import Animation, animate
from gdviz.api.keywords import PictureKeywords, spelled_out
from gdviz.options import PictureOptions, refuse_unknown
from gdviz.text import COMMAND_WORDS, PYTHON_WORDS, Words, format_number, phrase, tables
from gdviz.trace import Trace, describe

_COLUMNS = ("run", "rates", "status", "iterations", "result", "loss")


@dataclass(frozen=True)
class Race:
    """The runs of a comparison. `compare` makes one, and it prints as a table.

    Attributes:
        traces: One for each run.
        labels: Their names, from the settings that differ.
    """

    traces: tuple[Trace, ...]
    labels: tuple[str, ...]
    _names: tuple[str, ...] | None = None
    """For a picture, which gives each run's rate under its name."""

    @spelled_out
    def animate(self, **options: Unpack[PictureKeywords]) -> Animation:
        """The picture of every run on axes of the same scale.

        Args:
            **options: As for `gdviz.animate`.

        Example:
            >>> gdviz.compare().animate(size="640x360")
            <Animation: Fitting height to weight; 4 runs, 640x360>
        """
        PictureOptions.of(options)  # Refuses labels, which a race has already.
        return animate(self.traces, labels=self._names or self.labels, **options)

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

    def table(self, format: Literal["table", "markdown", "csv", "json"] = "table") -> str:
        """One row a run, as "table", "markdown", "csv" or "json"."""
        refuse_unknown([format], ("table", "markdown", "csv", "json"), "format")
        if format == "json":
            return json.dumps(self.rows(COMMAND_WORDS), indent=1)
        if format == "csv":
            return tables.as_csv(self._exact_cells()).rstrip("\n")
        if format == "markdown":
            return tables.as_markdown(self._cells())
        left = [n for n, key in enumerate(_COLUMNS) if key not in ("iterations", "loss")]
        return tables.as_text(self._cells(), left)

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
