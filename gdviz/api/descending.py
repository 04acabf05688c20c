"""From whatever the user has to a trace."""

import numbers
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from gdviz import limits
from gdviz.api.keywords import DescentKeywords, spelled_out
from gdviz.arrays import as_floats
from gdviz.data import Dataset, Table, read_table, select, table_of
from gdviz.data.holding_out import with_fraction_held_out, with_table_held_out
from gdviz.data.table import plain_names
from gdviz.engine import run
from gdviz.errors import GdvizError, GradientWarning, ReadingNote
from gdviz.files import is_path
from gdviz.options import DataOptions, Settings, flag, refuse_unknown
from gdviz.options.descent import variable_names
from gdviz.options.examples import example_named
from gdviz.problems import with_parameters_own_names
from gdviz.progress import phase
from gdviz.text import PYTHON_WORDS
from gdviz.trace import Trace
from gdviz.trace.sampling import without_code


@spelled_out
def descend(data: Any = None, target: Any = None, /, **options: Unpack[DescentKeywords]) -> Trace:
    """Run gradient descent and return its trace.

    Args:
        data: x as a list, an array or a series; or a table: a file's path, a data frame or a
            mapping of columns. With none, give `example` or `function`, which may be a Python
            function of a 1-D array, with `start=[...]`.
        target: y, or the name of a table's column to predict.
        **options: The command's options, with underscores.

    Example:
        >>> trace = gdviz.descend([1, 2, 3], [3, 5, 7], lr=0.05, loss="mse")
        >>> trace.status, trace.equation
        ('converged', 'y = 2 × x + 1')
    """
    return finished([run(*prepare(data, target, options))])[0]


def finished(traces: Sequence[Trace]) -> list[Trace]:
    """As the user gets them: with no code, and with a warning if their gradient was wrong."""
    causes = (trace.findings for trace in traces if trace.findings.is_about_gradient)
    if findings := next(causes, None):
        warnings.warn(PYTHON_WORDS.of(findings.sentences()), GradientWarning, stacklevel=3)
    return without_code(traces)


def prepare(data: Any, target: Any, options: Mapping[str, Any]) -> tuple[Dataset | None, Settings]:
    settings = settings_for(data, options)
    dataset = dataset_for(data, target, options, settings)
    return dataset, with_parameters_own_names(dataset, settings)


def settings_for(data: Any, options: Mapping[str, Any]) -> Settings:
    refuse_unknown(options, DescentKeywords.__annotations__, "option")
    options = with_named_start(options)
    given = {name: Settings.declared()[name].read(v) for name, v in Settings.pick(options).items()}
    has_data, example = data is not None or holds_values(options), options.get("example")
    if [has_data, example is not None, "function" in given].count(True) > 1:
        raise GdvizError("Give one of DATA, --example and --function, not several.")
    if has_data or "function" in given:
        return Settings(**given)
    return Settings(**example_named(example).settings_under(given))


def with_named_start(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """A function's start may be bare numbers, in the order of its variables."""
    start = options.get("start")
    texts = start if isinstance(start, list | tuple) else [start]
    is_named = isinstance(start, Mapping | None) or all(isinstance(each, str) for each in texts)
    if is_named or options.get("function") is None:
        return options
    values = as_floats(start, "start").ravel()
    limits.refuse_above(limits.VARIABLES, len(values), "variables")
    return {
        **options,
        "start": dict(zip(variable_names(len(values)), values.tolist(), strict=True)),
    }


def dataset_for(
    data: Any, target: Any, options: Mapping[str, Any], settings: Settings
) -> Dataset | None:
    columns = DataOptions.pick(options)
    if data is None and target is not None:
        raise GdvizError("There is a y but no x: give both, as in descend(x, y).")
    if settings.function is not None:
        for name in columns:
            raise GdvizError(f"{flag(name)} needs data, and a --function has none.")
        return None
    if data is None and holds_values(options):
        data, target = columns.pop("x", ()), columns.pop("y")
    example = example_named(options.get("example")) if data is None else None
    if example:
        data = example.columns()
        columns.setdefault("validation", example.held_out and example.held_out())
    with phase("read"):
        table, chosen = _table(data, target, columns)
        dataset = select(table, chosen, two_classes=settings.has_two_classes)
        dataset = _with_held_out(dataset, chosen, settings.seed)
    for note in dataset.notes:
        warnings.warn(note, ReadingNote, stacklevel=4)
    return replace(dataset, guessed=False) if example else dataset


def _with_held_out(dataset: Dataset, options: DataOptions, seed: int) -> Dataset:
    given = options.validation
    if options.validation_sheet is not None and not is_path(given):
        raise GdvizError("--validation-sheet needs a workbook as --validation.")
    if given is None or isinstance(given, float):
        return with_fraction_held_out(dataset, given, seed) if given else dataset
    if is_path(given):
        table = read_table(given, replace(options, sheet=options.validation_sheet))
    else:
        table = (
            _table_of_pair(dataset, *given) if isinstance(given, tuple | list) else table_of(given)
        )
        table = replace(table, source="the held-out data")
    return with_table_held_out(dataset, table, options)


def _table_of_pair(dataset: Dataset, x: Any, y: Any) -> Table:
    """Features are matched by name if both sides have names, and otherwise by place."""
    table, count = table_of(x, y), len(dataset.features)
    features = table.names[:-1]
    plain = [tuple(plain_names(len(each) + 1)[:-1]) for each in (features, dataset.features)]
    is_unnamed = features == plain[0] or dataset.features == plain[1]
    if is_unnamed and not set(dataset.features) <= set(features):
        if len(features) != count:
            raise GdvizError(f"validation has {len(features)} features, and the data has {count}.")
        features = dataset.features
    return replace(table, names=(*features, dataset.target))


def holds_values(options: Mapping[str, Any]) -> bool:
    """Whether this is `descend(x=[...], y=[...])`, where x and y are not names of columns."""
    return not isinstance(options.get("y"), str | numbers.Integral | None)


def _table(data: Any, target: Any, columns: dict[str, Any]) -> tuple[Table, DataOptions]:
    is_table = is_path(data) or isinstance(data, Mapping) or hasattr(data, "columns")
    if isinstance(target, str) or (is_table and isinstance(target, numbers.Integral)):
        target, columns = None, columns | {"y": target}
    options = DataOptions(**columns)
    if is_path(data):
        if target is not None:
            raise GdvizError("With a file, name its columns: descend(path, x='size', y='price').")
        table = read_table(data, options)
    elif target is None:
        table = table_of(data)
    else:
        table, x_alone = table_of(data, target), table_of(data)
        features = len(x_alone.names)
        if len(table.names) > features + 1:
            raise GdvizError("y must be one column.")
        # From here on a number is a position, whatever labels the two parts came with.
        positions = [x_alone.find(key) for key in options.x] or range(features)
        options = replace(options, x=tuple(n + 1 for n in positions), y=features + 1)
        table = replace(table, integer_labels={})
    return table, options
