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
from gdviz.options import PictureOptions
from gdviz.options.picture import STILLS
from gdviz.text import COMMAND_WORDS, one_line
from gdviz.trace import Trace, load
from gdviz.trace.race import check_comparable, run_labels

if TYPE_CHECKING:
    from gdviz.scene.scene import Scene

_PAGE_BYTES = 2_000_000


class Animation:
    def __init__(
        self,
        make_scene: Callable[[PictureOptions], "Scene"],
        options: PictureOptions,
        inputs: Sequence[Input],
    ) -> None:
        self._make_scene, self.options, self._inputs = make_scene, options, inputs

    @cached_property
    def scene(self) -> "Scene":
        return self._make_scene(self.options)

    @property
    def alt_text(self) -> str:
        return self.scene.description

    def save(self, *paths: PathLike, progress: export.Progress | None = None) -> list[str]:
        """Write each path in the format of its extension, and return any notes for the user."""
        targets = check_outputs(paths, self.options, inputs=self._inputs)
        animated = [path for path in targets if path.suffix.lower() not in STILLS]
        with ExitStack() as drafts:
            for path in targets:
                if path not in animated:
                    drafts.enter_context(replacing(path)).write_bytes(self._still(path))
            return self._write_animated(animated, progress) if animated else []

    def _write_animated(self, paths: list[Path], progress: export.Progress | None) -> list[str]:
        notes, budget = [], self.options.max_size
        if budget is None:
            notes, budget = (
                export.write_frames(self._stream(self.scene), paths, progress),
                _PAGE_BYTES,
            )
            paths = [path for path in paths if self._is_too_heavy_a_page(path)]
        for path in paths:
            notes += export.write_within(budget, self._reduced_stream, path, progress)
        return notes

    def _is_too_heavy_a_page(self, path: Path) -> bool:
        """A player stays light unless its size or length was asked for."""
        asked = ("size", "fps", "duration", "frames")
        is_default = all(getattr(self.options, n) == getattr(PictureOptions(), n) for n in asked)
        is_page = path.suffix.lower() == ".html"
        return is_default and is_page and resolved(path).stat().st_size > _PAGE_BYTES

    def _stream(self, scene: "Scene") -> export.FrameStream:
        from gdviz.backends.canvas import frame_stream

        return frame_stream(scene, loop=not self.options.once, merge=self.options.frames is None)

    def _reduced_stream(self, frame_fraction: float, pixel_fraction: float) -> export.FrameStream:
        if frame_fraction == pixel_fraction == 1:
            return self._stream(self.scene)
        size = self.options.size
        width, height = (
            size
            if pixel_fraction == 1
            else (max(64, round(s * pixel_fraction / 2) * 2) for s in size)
        )
        frames = max(1, round(self.scene.length * frame_fraction))
        duration = max(0.1, self.scene.length / self.scene.fps)
        options = replace(self.options, size=(width, height), frames=frames, duration=duration)
        return self._stream(self._make_scene(options))

    def _still(self, path: Path) -> bytes:
        from gdviz.backends.stills import still_bytes

        scene, count, budget = self.scene, self.options.storyboard, self.options.max_size
        drawings = scene.storyboard(count) if count else [scene.still(self.options.at)]
        content = still_bytes(drawings, scene.page, path.suffix.lower()[1:])
        if budget is not None and len(content) > budget:
            raise GdvizError(
                f"{path} cannot fit in {budget:,} bytes: a still has no frames or colours to give "
                f"up, and this one takes {len(content):,}. Try a smaller --size or fewer --panels."
            )
        return content

    def _repr_html_(self) -> str:
        """A GIF, because notebook viewers and untrusted notebooks run no scripts."""
        with TemporaryDirectory() as folder:
            self._write_animated([path := Path(folder, "animation.gif")], None)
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
    check_comparable(runs)
    names = (
        run_labels(runs, COMMAND_WORDS)
        if labels is None
        else [one_line(str(label)) for label in labels]
    )
    if len(names) != len(runs):
        raise GdvizError(f"There are {len(names)} labels for {len(runs)} traces.")

    def make_scene(options: PictureOptions) -> "Scene":
        from gdviz.backends.glyphs import measure
        from gdviz.scene.descent import DescentScene

        return DescentScene(runs, names, options, measure)

    return Animation(make_scene, picture, [each for run in runs for each in run.inputs])
