import click

from gdviz.cli.command import Command


@click.command(cls=Command)
def style() -> None:
    """Print the default style file, to start your own from.

    It holds the notation, the font, the colours and every word of a picture or a lesson.

    \b
      gdviz style > course.toml
      gdviz animate --style course.toml
    """
    from gdviz.api.default_style import default_style

    click.echo(default_style(), nl=False)
