import click

from gdviz.cli.command import Command
from gdviz.options.examples import EXAMPLES
from gdviz.text import COMMAND_WORDS, Mention


@click.command(cls=Command)
def examples() -> None:
    """List the built-in examples."""
    for name, example in EXAMPLES.items():
        flags = COMMAND_WORDS.of(Mention(example.settings))
        click.echo(f"{name:9}{example.about}\n{'':9}{flags}")
