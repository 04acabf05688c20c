"""A picture that has not been drawn yet, and the files that it can become."""

import base64
import html
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from gdviz import export
from gdviz.api.keywords import PictureKeywords, spelled_out
from gdviz.api.outputs import check_outputs
from gdviz.api.style import with_style
from gdviz.api.traces import TraceLike, as_trace
from gdviz.errors import GdvizError
from gdviz.files import PathLike, replacing, resolved
from gdviz.options import PictureOptions
from gdviz.options.picture import SMALLEST_SIDE, STILLS
from gdviz.text import PICTURE_WORDS, Phrase, count, styled
from gdviz.trace import Trace, describe
from gdviz.trace.comparable import check_comparable
from gdviz.trace.labels import run_labels
from gdviz.trace.merging import on_one_grid

if TYPE_CHECKING:
    from gdviz.scene.scene import Scene

_PAGE_BYTES = 2_000_000


class Animation:
    """A picture that is drawn when it is saved, or shown in a notebook. `animate` makes one.

    Attributes:
        alt_text: A description of the picture.
    """

    def __init__(
        self,
        make_scene: Callable[[PictureOptions], "Scene"],
        options: PictureOptions,
        traces: Sequence[Trace],
    ) -> None:
        self._make_scene, self.options, self._traces = make_scene, options, traces
        self._inputs = [each for trace in traces for each in trace.inputs]

    def __repr__(self) -> str:
        runs, (width, height) = count(len(self._traces), "run"), self.options.size
        return f"<{type(self).__name__}: {self._title}; {runs}, {width}x{height}>"

    @property
    def _title(self) -> str:
        return describe.title(
            self._traces[0], styled(PICTURE_WORDS, self.options), self.options.title
        )

    @cached_property
    def scene(self) -> "Scene":
        return self._make_scene(self.options)

    @property
    def alt_text(self) -> str:
        return self.scene.description

    def save(self, *paths: PathLike, progress: export.Progress | None = None) -> list[str]:
        """Write each file, and return any notes, such as what `max_size` gave up.

        Args:
            *paths: Each ends in .gif, .mp4, .webm, .webp, .html, .png, .svg or .pdf.
            progress: Is told how many frames are done, and of how many.

        Example:
            >>> gdviz.animate(gdviz.descend(), frames=10).save("descent.gif", "end.png")
            []
        """
        targets = check_outputs(paths, self.options, inputs=self._inputs)
        if not (progress is None or callable(progress)):
            raise GdvizError(f"progress must be a function, not {progress!r:.40}.")
        animated = [path for path in targets if path.suffix.lower() not in STILLS]
        with ExitStack() as drafts:
            for path in targets:
                if path not in animated:
                    drafts.enter_context(replacing(path)).write_bytes(self._still(path))
            return self._write_animated(animated, progress) if animated else []

    def _write_animated(self, paths: list[Path], progress: export.Progress | None) -> list[str]:
        notes, budget = [], self.options.max_size
        if budget is None:
            budget = _PAGE_BYTES
            # A lone page goes straight to its budget. With other files, one pass may do for all.
            if len(paths) > 1 or not self._is_light_page(paths[0]):
                notes = export.write_frames(self._stream(self.scene), paths, progress)
                pages = filter(self._is_light_page, paths)
                paths = [path for path in pages if resolved(path).stat().st_size > budget]
        for path in paths:
            notes += export.write_within(budget, self._reduced_stream, path, progress)
        return notes

    def _is_light_page(self, path: Path) -> bool:
        """A player stays light unless its size or length was asked for."""
        asked = ("size", "fps", "duration", "frames")
        is_default = all(getattr(self.options, n) == getattr(PictureOptions(), n) for n in asked)
        return is_default and path.suffix.lower() == ".html"

    def _stream(self, scene: "Scene") -> export.FrameStream:
        from gdviz.backends.canvas import frame_stream

        return frame_stream(scene, loop=not self.options.once, merge=self.options.frames is None)

    def _reduced_stream(self, frame_fraction: float, pixel_fraction: float) -> export.FrameStream:
        if frame_fraction == pixel_fraction == 1:
            return self._stream(self.scene)
        size = self.options.size
        if pixel_fraction != 1:
            # Video needs even sides.
            width, height = (
                max(SMALLEST_SIDE, round(side * pixel_fraction / 2) * 2) for side in size
            )
            size = width, height
        frames = max(1, round(self.scene.length * frame_fraction))
        duration = max(0.1, self.scene.length / self.scene.fps)
        options = replace(self.options, size=size, frames=frames, duration=duration)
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


@spelled_out
def animate(
    *traces: TraceLike | Iterable[TraceLike],
    labels: Sequence[str | Phrase] | None = None,
    **options: Unpack[PictureKeywords],
) -> Animation:
    """The picture of one descent, or of several on the same scales.

    Args:
        *traces: Traces, recorders, paths of saved traces, or lists of any of these.
        labels: A name for each. Default: the settings in which they differ.
        **options: The command's picture options, with underscores.

    Example:
        >>> gdviz.animate(gdviz.descend(), theme="dark", panels="fit,loss")
        <Animation: Fitting height to weight; 1 run, 960x540>
    """
    picture = with_style(PictureOptions, options)
    words = styled(PICTURE_WORDS, picture)
    runs = [as_trace(each) for item in traces for each in _as_list(item)]
    check_comparable(runs)
    runs = on_one_grid(runs)
    names = run_labels(runs, words)
    if labels is not None:
        names = [
            words.of(e) if isinstance(e, Phrase) else words.own(str(e)) for e in _as_list(labels)
        ]
    if len(names) != len(runs):
        raise GdvizError(f"There are {len(names)} labels for {len(runs)} traces.")

    def make_scene(options: PictureOptions) -> "Scene":
        from gdviz.backends.glyphs import measure_in
        from gdviz.scene.descent import DescentScene

        return DescentScene(runs, names, options, measure_in(options.font), words)

    return Animation(make_scene, picture, runs)


def _as_list(given: Any) -> list[Any]:
    if isinstance(given, np.ndarray):
        given = given.tolist()
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
