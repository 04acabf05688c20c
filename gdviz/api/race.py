"""Several descents on the same data, as a table or a picture."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Unpack, get_args

from gdviz.api.animation import Animation, animate
from gdviz.api.keywords import PictureKeywords, WordKeywords, spelled_out
from gdviz.api.style import with_style
from gdviz.options import PictureOptions, WordOptions, refuse_unknown
from gdviz.text import COMMAND_WORDS, PYTHON_WORDS, Phrase, Words, phrase, styled, tables
from gdviz.trace import Trace, describe
from gdviz.trace.measures import fitness, percent

_COLUMNS = ("run", "rates", "status", "iterations", "result", "loss")
_FRACTIONS = ("accuracy", "validation_accuracy")
_LONGEST_EQUATION = 44

Format = Literal["table", "markdown", "latex", "csv", "json"]


@dataclass(frozen=True)
class Race:
    """The runs of a comparison. `compare` makes one, and it prints as a table.

    Attributes:
        traces: One for each run.
        labels: Their names, from the settings that differ.
    """

    traces: tuple[Trace, ...]
    _labels: Sequence[Phrase | str]
    _names: Sequence[Phrase | str]
    """For a picture, which gives each run's rate under its name."""

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(map(PYTHON_WORDS.of, self._labels))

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
        return animate(self.traces, labels=self._names, **options)

    def rows(self, words: Words = PYTHON_WORDS) -> list[dict[str, Any]]:
        """For each run: its label, settings, status, length, result, loss and diagnosis."""
        return [
            {
                "run": label,
                "settings": trace.settings.to_dict(),
                "status": trace.status,
                "iterations": trace.iterations,
                "result": trace.result,
                "equation": trace.equation,
                "loss": float(trace.loss[-1]),
                **self._measures(trace),
                "diagnosis": describe.diagnosis(trace, words),
            }
            for trace, label in zip(self.traces, self.labels, strict=True)
        ]

    def table(self, format: Format = "table", **options: Unpack[WordKeywords]) -> str:
        """One row a run.

        Args:
            format: "table", "markdown" or "latex", to read; "csv" or "json", with every digit.
            **options: A notation or a style, for those that are to be read.
        """
        refuse_unknown([format], get_args(Format), "format")
        wording = with_style(WordOptions, options)
        words, labels = styled(PYTHON_WORDS, wording), self._labels
        if wording.text or wording.decimal_mark != ".":
            # Options as they are typed cannot be translated, and a picture's names can.
            labels = [
                name or phrase("run.numbered", number=n) for n, name in enumerate(self._names, 1)
            ]
        if format == "json":
            return json.dumps(self.rows(COMMAND_WORDS), indent=1)
        if format == "csv":
            return tables.as_csv(self._exact_cells()).rstrip("\n")
        if format == "markdown":
            return tables.as_markdown(self._cells(labels, words))
        left = [n for n, key in enumerate(_COLUMNS) if key not in ("iterations", "loss")]
        if format == "latex":
            return tables.as_latex(self._cells(labels, words), left)
        return tables.as_text(self._cells(labels, words), left)

    def method(self, words: Words = PYTHON_WORDS) -> str:
        """What every run has in common."""
        shared = ", ".join(describe.method(self.traces, words))
        return words("comparison.shared", method=shared or phrase("comparison.only-data"))

    def remarks(self, words: Words = PYTHON_WORDS) -> list[str]:
        """What the runs share, and the diagnosis of each that has one."""
        diagnoses = (describe.diagnosis(trace, words) for trace in self.traces)
        labels = list(map(words.of, self._labels))
        pairs = zip(labels, fitness(self.traces), strict=True)
        verdicts = [words(f"comparison.{key}", run=label) for label, key in pairs if key]
        shared = [words("comparison.same-split")] if self.traces[0].learning_curves else []
        return [
            " ".join([self.method(words), *shared]),
            *describe.columns(self.traces[0], words),
            *(
                [words("comparison.verdicts", verdicts=words.listed(verdicts, 12))]
                if verdicts
                else []
            ),
            *(f"{label}: {text}" for label, text in zip(labels, diagnoses, strict=True) if text),
            *([words("comparison.advice")] if any(e.findings.advice for e in self.traces) else []),
        ]

    def _measures(self, trace: Trace) -> dict[str, float]:
        """Those that the runs have besides their loss, at the end."""
        found: dict[str, float] = {}
        if len({each.iterations_per_epoch for each in self.traces}) > 1:
            found["epochs"] = trace.iterations / trace.iterations_per_epoch
        if curves := trace.learning_curves:
            found["validation_loss"] = float(trace.metrics["validation_loss"][-1])
            found["best_iteration"] = curves.best
        return found | {n: float(trace.metrics[n][-1]) for n in _FRACTIONS if n in trace.metrics}

    def _measures_to_read(self, trace: Trace) -> dict[str, float]:
        """With a training loss that the validation loss can be held against, if `loss` is none."""
        found, curves = self._measures(trace), trace.learning_curves
        problems = [each.problem for each in self.traces]
        is_a_sum = any(each.convention == "ssr" for each in problems)
        if curves is None or not (is_a_sum or any(each.penalty for each in problems)):
            return found
        del found["validation_loss"]
        names = (
            ("training_per_row", "validation_per_row")
            if is_a_sum
            else ("training_loss", "validation_loss")
        )
        return dict(zip(names, (curves.training[-1], curves.held_out[-1]), strict=True)) | found

    def _cells(self, labels: Sequence[Phrase | str], words: Words) -> list[list[str]]:
        keys = (*_COLUMNS, *self._measures_to_read(self.traces[0]))
        rows = [[words(f"comparison.column.{key}") for key in keys]]
        for trace, label in zip(self.traces, labels, strict=True):
            equation = describe.equation(trace, words)
            rows.append(
                [
                    words.of(label),
                    describe.rate_values(trace, words),
                    words.name("status", trace.status),
                    words.whole(trace.iterations),
                    _shortened(equation) if len(keys) > len(_COLUMNS) else equation,
                    words.number(trace.loss[-1], 7),
                    *(_shown(*each, words) for each in self._measures_to_read(trace).items()),
                ]
            )
        return rows

    def _exact_cells(self) -> list[list[Any]]:
        rows, losses = self.rows(), ["loss", *self._measures(self.traces[0])]
        settings, parameters = (
            {n: None for row in rows for n in row[key]} for key in ("settings", "result")
        )
        headings = [f"setting_{name}" for name in settings]
        return [["run", "status", "iterations", *parameters, *losses, *headings]] + [
            [
                row["run"],
                row["status"],
                row["iterations"],
                *map(row["result"].get, parameters),
                *map(row.get, losses),
                *map(row["settings"].get, settings),
            ]
            for row in rows
        ]

    def __repr__(self) -> str:
        return self.table()

    def _repr_html_(self) -> str:
        return tables.as_html(self._cells(self._labels, PYTHON_WORDS), self.method())


def _shown(measure: str, value: float, words: Words) -> str:
    if measure in _FRACTIONS:
        return words("comparison.percent", percent=percent(value))
    return words.whole(value) if isinstance(value, int) else words.number(value, 7)


def _shortened(equation: str) -> str:
    """A long one would push the columns after it off the screen."""
    if len(equation) <= _LONGEST_EQUATION:
        return equation
    return re.sub(r"^(.*) ([-+]) .*", r"\1 \2", equation[:_LONGEST_EQUATION]) + " ..."
