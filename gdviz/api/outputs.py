"""What an output's name stands for, and refusing a hopeless one before any work is done."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from gdviz.errors import GdvizError
from gdviz.export import FORMATS
from gdviz.files import Input, PathLike, expanded, refuse_unwritable, resolved
from gdviz.options import PictureOptions
from gdviz.options.picture import DECKS, STILLS, is_one_moment
from gdviz.text import listed

_NUMBER = re.compile(r"(%(?:0[1-9])?d)(?![^\W_])")
"""As in printf, but not at the start of a word: 50%discount and my%20d.png are plain names."""
PLAYER = ".html"
ANIMATED = (*FORMATS, PLAYER)
_UNANIMATED = tuple(dict.fromkeys((*DECKS, *STILLS)))


def is_numbered(path: PathLike) -> bool:
    """Whether it is a name like step-%02d.png, which stands for a file for each slide."""
    return bool(_NUMBER.search(expanded(path).name))


def numbered(path: Path, number: int) -> Path:
    return path.with_name(_NUMBER.sub(lambda found: found[0] % number, path.name))


def leftovers(path: Path, count: int) -> list[str]:
    """A note on any files that carry on from the `count` that a numbered name now stands for."""
    if not is_numbered(path):
        return []
    before, _, after = map(re.escape, _NUMBER.split(path.name))
    names = {file.name for file in resolved(path.parent).glob("*")}
    found = filter(None, (re.fullmatch(f"{before}([0-9]+){after}", name) for name in names))
    later = sorted({int(each[1]) for each in found if int(each[1]) >= count})
    if not (extra := [str(file) for n in later if (file := numbered(path, n)).name in names]):
        return []
    return [
        f"Left {listed(extra, most=3)} alone, though this run ends at {numbered(path, count - 1)}. "
        "Delete what is left from a longer run, or your slides may show it."
    ]


def check_outputs(
    paths: Sequence[PathLike],
    options: PictureOptions,
    also: Sequence[str] = (),
    inputs: Sequence[Input] = (),
) -> list[Path]:
    """The names, each once. A numbered one is not yet spelled out."""
    targets = list(dict.fromkeys(map(expanded, paths)))
    if not targets:
        raise GdvizError("Name a file to write, such as descent.gif.")
    known = (*ANIMATED, *_UNANIMATED, *also)
    for path in targets:
        if path.suffix.lower() not in known:
            raise GdvizError(f"Cannot write {path}: end its name with one of {', '.join(known)}.")
        if is_numbered(path) and path.suffix.lower() not in STILLS:
            raise GdvizError(f"Cannot write {path}: only {listed(STILLS)} files can be numbered.")
        if len(_NUMBER.findall(path.name)) > 1:
            raise GdvizError(f"Cannot write {path}: give it one number, as in step-%02d.png.")
        refuse_unwritable(path, inputs)
    if options.at is not None and options.storyboard:
        raise GdvizError("Give --at or --storyboard, not both.")
    stills = [path for path in targets if path.suffix.lower() in _UNANIMATED]
    if options.storyboard:
        _check_storyboard(stills)
    if options.at is not None and not stills:
        raise GdvizError(
            f"--at makes a still or slides, so it needs an output in {', '.join(_UNANIMATED)}."
        )
    if options.at is not None and not is_one_moment(options.at):
        _check_room_for_several([path for path in stills if not is_numbered(path)])
    return targets


def check_files(files: Sequence[Path], inputs: Sequence[Input]) -> None:
    """Once numbered names are spelled out, one may turn out to be an input or another output."""
    for file, times in Counter(files).items():
        refuse_unwritable(file, inputs)
        if times > 1:
            raise GdvizError(f"Cannot write {file}: two of the outputs have that name.")


def _check_storyboard(stills: list[Path]) -> None:
    if not stills:
        raise GdvizError(
            f"--storyboard makes a still, so it needs an output in {', '.join(STILLS)}."
        )
    for path in stills:
        if is_numbered(path) or path.suffix.lower() not in STILLS:
            raise GdvizError(
                f"--storyboard makes one page, and {path} has a slide for each moment. "
                "Choose those with --at."
            )


def _check_room_for_several(paths: list[Path]) -> None:
    kinds = [path.suffix.lower() for path in paths]
    for path, kind in zip(paths, kinds, strict=True):
        if kind not in DECKS:
            name = path.with_stem(f"{path.stem}-%02d")
            raise GdvizError(
                f"--at names several moments, and {path} holds one. For a file each, give "
                f'-o "{name}"; for a slide each, a name in .pdf or .pptx.'
            )
        if kinds.count(kind) > 1:
            raise GdvizError(
                f"Every output gets all the moments of --at, so the {kind} files would be the "
                'same. For a file each, give one name such as -o "step-%02d.pdf".'
            )
