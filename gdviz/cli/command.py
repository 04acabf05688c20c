"""What every command shares: options made from their declarations, grouped help, plain errors."""

import os
import warnings
from collections.abc import Callable
from itertools import groupby
from typing import Any, TypeVar

import click

from gdviz.cli import process
from gdviz.cli.bar import showing_progress, tell
from gdviz.errors import GdvizError, ReadingNote
from gdviz.options import Options, flag
from gdviz.options.declaration import PYTHON_ONLY, Option
from gdviz.options.kinds import SWITCH

Decorated = TypeVar("Decorated", bound=Callable[..., Any])
_HEADINGS = (
    "Output",
    "Lesson",
    "Comparing",
    "Data",
    "Descent",
    "Stopping",
    "Model",
    "Overfitting",
    "Optimizer",
    "Picture",
    "Style",
    "Timing",
)
_LONGEST_METAVAR = 24


class Refusal(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def main(self, *arguments: Any, **settings: Any) -> Any:
        process.prepare_streams()
        process.collect_garbage_seldom()
        try:
            # On Windows, click would expand a formula like x*x as a wildcard.
            return super().main(*arguments, windows_expand_args=False, **settings)
        except OSError as error:
            process.exit_after(error)

    def invoke(self, ctx: click.Context) -> Any:
        # Small products gain nothing from threads, and idle ones would spin on the encoder's core.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        process.interrupt_on_signals()
        try:
            with (
                showing_progress(ctx),
                warnings.catch_warnings(action="always", category=ReadingNote),
            ):
                warnings.showwarning = lambda message, *_, **__: tell([str(message)])
                return super().invoke(ctx)
        except GdvizError as error:
            raise Refusal(str(error)) from None
        except BrokenPipeError as error:
            # click would exit 1, which here means that something differs.
            process.exit_after(error)
        except KeyboardInterrupt:
            process.exit_interrupted()


class Grouped(click.Option):
    def __init__(self, *names: Any, group: str, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.group = group


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.params if isinstance(each, Grouped)]
        options.sort(key=lambda each: _HEADINGS.index(each.group))
        for heading, group in groupby(options, lambda each: each.group):
            with formatter.section(heading):
                formatter.write_dl(
                    [record for each in group if (record := each.get_help_record(ctx))], 26
                )


def option(*names: str, group: str, **settings: Any) -> Callable[[Decorated], Decorated]:
    return click.option(*names, cls=Grouped, group=group, **settings)


class _Word(click.types.StringParamType):
    """Text that the option's own declaration checks, with its choices for shell completion."""

    def __init__(self, choices: tuple[str, ...]) -> None:
        self._choices = click.Choice(choices)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[Any]:
        return self._choices.shell_complete(ctx, param, incomplete)


def declared(*sets: type[Options]) -> Callable[[Decorated], Decorated]:
    def decorate(function: Decorated) -> Decorated:
        every = [each for options in sets for each in options.declared().values()]
        for each in reversed([each for each in every if each.group != PYTHON_ONLY]):
            function = option(flag(each.name), group=each.group, **_click_settings(each))(function)
        return function

    return decorate


def _click_settings(declaration: Option) -> dict[str, Any]:
    kind, words = declaration.kind, declaration.help
    if kind is SWITCH:
        return {"is_flag": True, "help": words}
    metavar = kind.metavar or "|".join(kind.choices)
    if len(metavar) > _LONGEST_METAVAR:
        metavar, words = "NAME", f"{', '.join(kind.choices)}. {words}"
    word = _Word(tuple(kind.choices))
    return {"metavar": metavar, "multiple": kind.repeats, "type": word, "help": words}


def given(options: dict[str, Any], *sets: type[Options]) -> dict[str, Any]:
    """Those of the sets that the user typed."""
    names = [name for each in sets for name in each.declared()]
    return {name: options[name] for name in names if options.get(name) not in (None, False, ())}
