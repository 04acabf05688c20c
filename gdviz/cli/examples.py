import click

from gdviz.cli.command import Command
from gdviz.examples import EXAMPLES
from gdviz.options import flag


@click.command(cls=Command)
def examples() -> None:
    """List the built-in examples."""
    for name, example in EXAMPLES.items():
        words = []
        for setting, value in example.settings.items():
            values = (
                [f"{key}={each}" for key, each in value.items()]
                if isinstance(value, dict)
                else [value]
            )
            words += [f"{flag(setting)} {each}" for each in values]
        click.echo(f"{name:9}{example.about}\n{'':9}{' '.join(words)}")
