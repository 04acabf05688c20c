"""The options as typed keywords, for editors and type checkers.

Each option's default, check and help are declared in `options/`. A test holds the two together.
"""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar, get_args

from gdviz.files import PathLike
from gdviz.options import DataOptions, ExampleOptions, PictureOptions, Settings

Function = TypeVar("Function", bound=Callable[..., Any])
_DECLARED = {
    name: option
    for each in (ExampleOptions, DataOptions, Settings, PictureOptions)
    for name, option in each.declared().items()
}


class DescentKeywords(TypedDict, total=False):
    example: str | None
    x: Any
    y: Any
    sheet: str | int | None
    encoding: str | None
    separator: str | None
    header: int | None
    decimal: Literal["point", "comma"] | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    total_row: Literal["drop", "keep"] | None
    validation: Any
    validation_sheet: str | int | None
    lr: float | None
    lr_slope: float | None
    lr_intercept: float | None
    schedule: str | None
    loss: Literal["ssr", "mse", "half-mse", "log"] | None
    update: Literal["simultaneous", "sequential"] | None
    start: Mapping[str, float] | Iterable[str] | Iterable[float] | float | None
    fix: Mapping[str, float] | Sequence[str] | None
    seed: int | None
    scale: Literal["auto", "none", "standard"] | None
    tolerance: float | None
    stop: Literal["together", "separately"] | None
    max_iterations: int | None
    iterations: int | None
    epochs: int | None
    optimizer: str | None
    momentum: float | None
    decay: float | None
    epsilon: float | None
    batch_size: int | str | None
    no_shuffle: bool | None
    model: str | None
    degree: int | None
    hidden: int | str | Sequence[int] | None
    activation: Literal["softplus", "tanh", "relu", "sigmoid"] | None
    power: float | None
    function: str | Callable[[Any], Any] | None
    gradient: Callable[[Any], Any] | None
    l2: float | None
    l1: float | None
    unscaled_penalty: bool | None


class WordKeywords(TypedDict, total=False):
    style: PathLike | None
    notation: Literal["words", "wb", "mb", "theta"] | None
    text: Mapping[str, str] | Sequence[str] | None
    decimal_mark: str | None
    math: bool | None


class PictureKeywords(WordKeywords, total=False):
    theme: Literal["light", "dark"] | None
    color: Mapping[str, str | Sequence[str]] | Sequence[str] | None
    font: str | None
    xlabel: str | None
    ylabel: str | None
    panels: str | Sequence[str] | None
    size: str | tuple[int, int] | None
    title: str | None
    equal_axes: bool | None
    loss_axis: Literal["linear", "log"] | None
    view: str | tuple[float, float] | None
    fps: float | None
    duration: float | None
    frames: int | None
    pace: Literal["auto", "even"] | None
    once: bool | None
    max_size: str | int | None
    at: int | str | Iterable[int | str] | None
    storyboard: int | None


class PlayKeywords(DescentKeywords, PictureKeywords, total=False):
    pass


def spelled_out(function: Function) -> Function:
    """Put each of its `**options` into its signature and its docstring, for help() and Jupyter."""
    signature = inspect.signature(function)
    *own, options = signature.parameters.values()
    (keywords,) = get_args(options.annotation)
    types: dict[str, Any] = keywords.__annotations__
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in types.items()
    ]
    function.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
    lines = "\n".join(map(_help_for, types))
    function.__doc__ = f"{inspect.cleandoc(function.__doc__ or '')}\n\nKeyword Args:\n{lines}"
    return function


def _help_for(name: str) -> str:
    option = _DECLARED[name]
    choices = f"One of {', '.join(option.kind.choices)}. " if option.kind.choices else ""
    entry = f"{name}: {choices}{option.help}"
    return textwrap.fill(entry, 88, initial_indent=" " * 4, subsequent_indent=" " * 8)
