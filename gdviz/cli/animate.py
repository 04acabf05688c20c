from typing import Any

import click

import gdviz
from gdviz.cli.command import Command
from gdviz.cli.descent import descent_keywords, descent_options
from gdviz.cli.output import (
    DEFAULT_OUTPUT,
    picture_keywords,
    picture_options,
    tell_summary,
    write,
)


@click.command(cls=Command)
@picture_options("Default: output/descent.gif.")
@descent_options
def animate(data: str | None, output: tuple[str, ...], **options: Any) -> None:
    """Descend and animate.

    DATA is a CSV, TSV, text or spreadsheet file, or - for standard input.

    \b
      gdviz animate --lr-slope 0.01 --lr-intercept 0.1
      gdviz animate cars.xlsx --x weight --y mpg --size 1920x1080 -o slide.mp4
      gdviz animate --theme dark --max-size 500kB --snippet md -o dark.gif
      gdviz animate -o lecture.pptx
      gdviz animate --at 0..5 -o "step-%02d.pdf"
      gdviz animate --function rosenbrock --optimizer adam
      gdviz animate data.csv --l2 10 --validation 0.25
      gdviz animate --example spiral
    """
    outputs = output or DEFAULT_OUTPUT
    picture = picture_keywords(options, outputs)
    trace = gdviz.descend(data, **descent_keywords(options))
    write(gdviz.animate(trace, **picture), outputs, options["snippet"])
    tell_summary(trace, picture.get("notation"))
