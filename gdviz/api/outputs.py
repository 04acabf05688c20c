"""Refusing a hopeless output before any work is done."""

from collections.abc import Sequence
from pathlib import Path

from gdviz.errors import GdvizError
from gdviz.export import FORMATS
from gdviz.files import Input, PathLike, expanded, refuse_unwritable
from gdviz.options import PictureOptions, flag
from gdviz.options.picture import STILLS


def check_outputs(
    paths: Sequence[PathLike],
    options: PictureOptions,
    also: Sequence[str] = (),
    inputs: Sequence[Input] = (),
) -> list[Path]:
    targets = list(dict.fromkeys(map(expanded, paths)))
    if not targets:
        raise GdvizError("Name a file to write, such as descent.gif.")
    known = (*FORMATS, *STILLS, *also)
    for path in targets:
        if path.suffix.lower() not in known:
            raise GdvizError(f"Cannot write {path}: end its name with one of {', '.join(known)}.")
        refuse_unwritable(path, inputs)
    if options.at is not None and options.storyboard:
        raise GdvizError("Give --at or --storyboard, not both.")
    for name in ("at", "storyboard"):
        if getattr(options, name) is not None and not any(
            p.suffix.lower() in STILLS for p in targets
        ):
            raise GdvizError(
                f"{flag(name)} makes a still, so it needs an output in {', '.join(STILLS)}."
            )
    return targets
