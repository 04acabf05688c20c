"""From whatever the user has to a trace."""

import os
from dataclasses import replace
from typing import Any

from gdviz.data import DataOptions, Dataset, read_table, select, table_of
from gdviz.engine import run
from gdviz.errors import GdvizError
from gdviz.examples import example_named
from gdviz.options import flag, refuse_unknown
from gdviz.settings import Settings
from gdviz.trace import Trace


def descend(data: Any = None, target: Any = None, /, **options: Any) -> Trace:
    """Run gradient descent and return its trace.

    Give `descend(x, y)` as lists, arrays or series; a file's path or a data frame, with
    `x="column"` and `y="column"`; `example="houses"`; or `function="x^2"`. The other keywords are
    the command's options, such as `lr_slope=0.01` or `fix={"slope": 0.64}`.
    """
    return run(*prepare(data, target, options))


def prepare(data: Any, target: Any, options: dict[str, Any]) -> tuple[Dataset | None, Settings]:
    refuse_unknown(options, ["example", *DataOptions.declared(), *Settings.declared()], "option")
    columns, example = DataOptions.pick(options), options.get("example")
    given = {name: Settings.declared()[name].read(v) for name, v in Settings.pick(options).items()}
    if data is None and not isinstance(columns.get("y", ""), str | int):
        data, target = columns.pop("x", None), columns.pop("y")
    if (data is not None) + (example is not None) + ("function" in given) > 1:
        raise GdvizError("Give one of DATA, --example and --function, not several.")
    if "function" in given:
        for name in columns:
            raise GdvizError(f"{flag(name)} needs data, and a --function has none.")
        return None, Settings(**given)
    if data is not None:
        settings = Settings(**given)
        return _dataset(data, target, columns, settings), settings
    built_in = example_named(example or "heights")
    settings = Settings(**built_in.settings_under(given))
    return replace(_dataset(built_in.columns, None, columns, settings), guessed=False), settings


def _dataset(data: Any, target: Any, columns: dict[str, Any], settings: Settings) -> Dataset:
    if isinstance(target, str):
        target, columns = None, columns | {"y": target}
    options = DataOptions(**columns)
    if isinstance(data, str | os.PathLike):
        if target is not None:
            raise GdvizError("With a file, name its columns: descend(path, x='size', y='price').")
        table = read_table(data, options)
    elif target is None:
        table = table_of(data)
    else:
        table = table_of(data, target)
        width = len(table.names)
        if len(table_of(target).names) > 1:
            raise GdvizError("y must be one column.")
        options = replace(options, x=options.x or tuple(range(1, width)), y=width)
    return select(table, options, two_classes=settings.model == "logistic")
