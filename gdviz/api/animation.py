"""A picture that has not been drawn yet, and the files that it can become."""

import base64
import html
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from gdviz import export
from gdviz.api.outputs import check_outputs
from gdviz.errors import GdvizError
from gdviz.files import Input, PathLike, replacing, resolved
from gdviz.picture import STILLS, PictureOptions
from gdviz.trace import Trace, load
from gdviz.trace.race import check_race, race_labels
from gdviz.wording import one_line

if TYPE_CHECKING:
    from gdviz.render.reel import Reel

_PAGE_BYTES = 2_000_000


class Animation:
    def __init__(
        self,
        make_reel: Callable[[PictureOptions], "Reel"],
        options: PictureOptions,
        inputs: Sequence[Input],
    ) -> None:
        self._make_reel, self.options, self._inputs = make_reel, options, inputs

    @cached_property
    def reel(self) -> "Reel":
        return self._make_reel(self.options)

    @property
    def alt_text(self) -> str:
        return self.reel.description

    def save(self, *paths: PathLike, progress: export.Progress | None = None) -> list[str]:
        """Write each path in the format of its extension, and return any notes for the user."""
        targets = check_outputs(paths, self.options, inputs=self._inputs)
        films = [path for path in targets if path.suffix.lower() not in STILLS]
        with ExitStack() as drafts:
            for path in targets:
                if path not in films:
                    drafts.enter_context(replacing(path)).write_bytes(self._still(path))
            return self._write_films(films, progress) if films else []

    def _write_films(self, paths: list[Path], progress: export.Progress | None) -> list[str]:
        notes, budget = [], self.options.max_size
        if budget is None:
            notes, budget = export.write_film(self._film(self.reel), paths, progress), _PAGE_BYTES
            paths = [path for path in paths if self._is_too_heavy_a_page(path)]
        for path in paths:
            notes += export.write_within(budget, self._thrifty, path, progress)
        return notes

    def _is_too_heavy_a_page(self, path: Path) -> bool:
        """A player stays light unless its size or length was asked for."""
        asked = ("size", "fps", "duration", "frames")
        is_default = all(getattr(self.options, n) == getattr(PictureOptions(), n) for n in asked)
        is_page = path.suffix.lower() == ".html"
        return is_default and is_page and resolved(path).stat().st_size > _PAGE_BYTES

    def _film(self, reel: "Reel") -> export.Film:
        from gdviz.render.canvas import film_of

        return film_of(reel, loop=not self.options.once, merge=self.options.frames is None)

    def _thrifty(self, frame_share: float, pixel_share: float) -> export.Film:
        if frame_share == pixel_share == 1:
            return self._film(self.reel)
        size = self.options.size
        width, height = (
            size if pixel_share == 1 else (max(64, round(s * pixel_share / 2) * 2) for s in size)
        )
        frames = max(1, round(self.reel.length * frame_share))
        duration = max(0.1, self.reel.length / self.reel.fps)
        options = replace(self.options, size=(width, height), frames=frames, duration=duration)
        return self._film(self._make_reel(options))

    def _still(self, path: Path) -> bytes:
        from gdviz.render.stills import still_bytes

        reel, count, budget = self.reel, self.options.storyboard, self.options.max_size
        drawings = reel.storyboard(count) if count else [reel.still(self.options.at)]
        content = still_bytes(drawings, reel.page, path.suffix.lower()[1:])
        if budget is not None and len(content) > budget:
            raise GdvizError(
                f"{path} cannot fit in {budget:,} bytes: a still has no frames or colours to give "
                f"up, and this one takes {len(content):,}. Try a smaller --size or fewer --panels."
            )
        return content

    def _repr_html_(self) -> str:
        """A GIF, because notebook viewers and untrusted notebooks run no scripts."""
        with TemporaryDirectory() as folder:
            self._write_films([path := Path(folder, "animation.gif")], None)
            content = base64.b64encode(path.read_bytes()).decode()
        alt = html.escape(self.alt_text)
        return f'<img src="data:image/gif;base64,{content}" alt="{alt}" style="max-width:100%">'


def animate(
    *traces: Trace | PathLike | Iterable[Trace | PathLike],
    labels: Sequence[str] | None = None,
    **options: Any,
) -> Animation:
    """The picture of one trace, or of several racing. The keywords are the command's options."""
    picture = PictureOptions.of(options)
    given = [
        each
        for item in traces
        for each in ([item] if isinstance(item, Trace | str | os.PathLike) else item)
    ]
    runs = [each if isinstance(each, Trace) else load(each) for each in given]
    check_race(runs)
    names = race_labels(runs) if labels is None else [one_line(str(label)) for label in labels]
    if len(names) != len(runs):
        raise GdvizError(f"There are {len(names)} labels for {len(runs)} traces.")

    def make_reel(options: PictureOptions) -> "Reel":
        from gdviz.render.scene import Scene

        return Scene(runs, names, options)

    return Animation(make_reel, picture, [each for run in runs for each in run.inputs])
