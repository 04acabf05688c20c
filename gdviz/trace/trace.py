"""The record of a descent as users meet it: something that prints and saves itself."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from gdviz.errors import GdvizError
from gdviz.files import (
    Input,
    PathLike,
    expanded,
    read_bytes,
    refuse_unwritable,
    replacing,
    resolved,
)
from gdviz.limits import TRACE_BYTES
from gdviz.options import refuse_unknown
from gdviz.text import PYTHON_WORDS, Words, tables
from gdviz.trace import describe, saving
from gdviz.trace.columns import columns, head_and_tail
from gdviz.trace.predicting import predictions
from gdviz.trace.record import Record

_SUFFIXES = {".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex"}
_HANDOUTS: dict[str, Callable[..., str]] = {
    "markdown": tables.as_markdown,
    "latex": tables.as_latex,
}


class Trace(Record):
    """The read-only record of one descent, for T iterations and P parameters.

    Attributes:
        parameters: P names. `trace["slope"]` is that parameter's column of `values`.
        status: "converged", "not-converged", "diverged" or "frozen"; or "recorded", for a loop
            whose minimum is not known.
        iterations: T.
        values: T + 1 rows of P, from the start: `values[t + 1] = values[t] - steps[t]`.
        loss: At each row of `values`. NaN where a recorded loop gave none.
        derivatives: T rows of P: those that each iteration used. NaN if they are not known.
        steps: T rows of P.
        rates: P or, if they vary, T rows of P. None if a recorded loop gave none.
        projected: For your own function or model of more than two parameters, T + 1 rows of 2:
            the path in its two main directions.
        metrics: By name, T + 1 numbers: any of "validation_loss", "accuracy",
            "validation_accuracy", "penalty" and, for a large recorded model, "weight_norm".
        result: The final values by name, in the data's own units.
        settings: What was run, with the scale and the rates that gdviz chose.
        minimum: The exact minimum in the units of `values`, or None if it is not known.
    """

    @property
    def equation(self) -> str:
        """The final model in the data's own units."""
        return describe.equation(self, PYTHON_WORDS)

    @property
    def diagnosis(self) -> str:
        """What went wrong and which keywords to try, or nothing."""
        return describe.diagnosis(self, PYTHON_WORDS)

    def predict(self, x: Any) -> Any:
        """What the final model predicts, in the data's own units.

        One sample gives a float, and several give an array. A classifier gives the probability of
        the second of `trace.data.classes`. A sample with a missing value gives NaN.

        Args:
            x: A number, list, array or series, with a row a sample and the features in order; or a
                data frame or mapping, whose columns are found by name. Dates and labels are given
                as they were in the data.

        Example:
            >>> round(gdviz.descend().predict(2.0), 2)
            2.23
        """
        return predictions(self, x)

    def to_dict(self) -> dict[str, Any]:
        """Equal columns for a data frame. The last row has no derivative or step: NaN."""
        return columns(self)

    def summary(self) -> str:
        """The whole outcome in words."""
        return describe.summary(self, PYTHON_WORDS)

    def text(self, format: str, words: Words = PYTHON_WORDS) -> Iterable[str]:
        """In pieces: the head and tail as a "table", "markdown" or "latex", or the whole as "json"
        or "csv". `gdviz.table` gives one string, in any notation."""
        refuse_unknown([format], ("table", *_HANDOUTS, *saving.FORMATS), "format")
        if format in saving.FORMATS:
            return saving.FORMATS[format](self)
        if format == "table":
            return [tables.as_text(head_and_tail(self, words)) + "\n"]
        cells = head_and_tail(self, words, is_handout=True)
        return [_HANDOUTS[format](cells, left=()) + "\n"]

    def save(self, path: PathLike, words: Words = PYTHON_WORDS) -> None:
        """Write the trace to a file.

        Args:
            path: Ends in .json, which `gdviz.load` opens, or .csv; or in .md or .tex, for a table
                of the head and tail.
            words: Those of that table. For a notation or a style, use `gdviz.table`.

        Example:
            >>> gdviz.descend().save("run.csv")
        """
        format = format_for(path)
        is_own_file = any(each.is_at(path) for each in self.read_from)
        if is_own_file and read_bytes(path, TRACE_BYTES) == "".join(self.text(format)).encode():
            return
        refuse_to_lose_input(path, self.inputs)
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(self.text(format, words))

    def __repr__(self) -> str:
        return f"<Trace: {describe.outcome(self, PYTHON_WORDS)}; {self.equation}>"

    def _repr_html_(self) -> str:
        return tables.as_html(head_and_tail(self, PYTHON_WORDS), self.summary())


def format_for(path: PathLike) -> str:
    if (suffix := expanded(path).suffix.lower()) not in _SUFFIXES:
        raise GdvizError(
            f"Cannot save a trace as {path}: end the name with .json or .csv or, for a table, "
            ".md or .tex."
        )
    return _SUFFIXES[suffix]


def refuse_to_lose_input(path: PathLike, inputs: Sequence[Input]) -> None:
    """A pipe may have filtered its file, so after one, no table but a trace is replaced."""
    refuse_unwritable(path, inputs)
    was_piped = any(each.path is None for each in inputs)
    if was_piped and format_for(path) == "csv" and resolved(path).exists():
        content = read_bytes(path, TRACE_BYTES)
        if content and not re.match(rb"iteration,.*,step_", content):
            raise GdvizError(
                f"Cannot write {path}: it holds a table that may be the piped input. "
                "Choose another name, or delete it first."
            )
