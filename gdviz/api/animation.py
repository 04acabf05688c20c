"""A picture that has not been drawn yet, and the files that it can become."""

import base64
import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from gdviz import export
from gdviz.api.keywords import PictureKeywords, spelled_out
from gdviz.api.lettering import notes_on_letters
from gdviz.api.outputs import (
    ANIMATED,
    PLAYER,
    check_files,
    check_outputs,
    is_numbered,
    leftovers,
    numbered,
)
from gdviz.api.style import with_style
from gdviz.api.traces import TraceLike, as_trace
from gdviz.errors import GdvizError
from gdviz.files import PathLike, expanded, replacing
from gdviz.options import PictureOptions
from gdviz.options.picture import DECKS, SMALLEST_SIDE, Span, is_one_moment
from gdviz.text import PICTURE_WORDS, Phrase, count, styled
from gdviz.text.inline_maths import with_dollars
from gdviz.trace import Trace, describe
from gdviz.trace.comparable import check_comparable
from gdviz.trace.labels import run_labels
from gdviz.trace.merging import on_one_grid

if TYPE_CHECKING:
    from gdviz.backends.axes import Axes
    from gdviz.scene.marks import Drawing
    from gdviz.scene.scene import Click, Scene

_THE_END = (Span(None, None),)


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
        return f"<{type(self).__name__}: {with_dollars(self._title)}; {runs}, {width}x{height}>"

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

    def files(self, path: PathLike) -> list[Path]:
        """Those that `save` writes for one name: several for a name like step-%02d.png."""
        name = expanded(path)
        if not is_numbered(name):
            return [name]
        return [numbered(name, n) for n in range(len(self._clicks))]

    def alt_texts(self, path: PathLike) -> list[str]:
        """A description of each of `files(path)`."""
        is_chosen = self._is_one_moment and expanded(path).suffix.lower() not in ANIMATED
        if is_chosen or is_numbered(path):
            return [click.alt_text for click in self._clicks]
        return [self.alt_text]

    def save(self, *paths: PathLike, progress: export.Progress | None = None) -> list[str]:
        """Write each file, and return any notes, such as what `max_size` gave up.

        Args:
            *paths: Each ends in .gif, .mp4, .webm, .webp, .html, .pptx, .pdf, .png or .svg. A name
                like step-%02d.png gives a file for each slide, numbered from 0.
            progress: Is told how many frames or slides are done, and of how many.

        Example:
            >>> gdviz.animate(gdviz.descend(), frames=10).save("descent.gif", "end.png")
            []
        """
        targets = check_outputs(paths, self.options, inputs=self._inputs)
        if not (progress is None or callable(progress)):
            raise GdvizError(f"progress must be a function, not {progress!r:.40}.")
        check_files([file for path in targets for file in self.files(path)], self._inputs)
        animated = [path for path in targets if path.suffix.lower() in export.FORMATS]
        notes = notes_on_letters(self._traces[0], self.options, self.scene.title, self.alt_text)
        with ExitStack() as drafts:
            for path in (path for path in targets if path not in animated):
                if path.suffix.lower() == PLAYER:
                    content, remarks = self._player(path, progress)
                    drafts.enter_context(replacing(path)).write_bytes(content)
                    notes += remarks
                    continue
                files = self.files(path)
                for file, content in zip(files, self._contents(path, progress), strict=True):
                    self._refuse_too_large(file, content)
                    drafts.enter_context(replacing(file)).write_bytes(content)
                notes += leftovers(path, len(files))
            return notes + (self._write_animated(animated, progress) if animated else [])

    def draw(self, ax: "Axes", at: int | str | None = None) -> None:
        """Put one moment into matplotlib axes of your own, in place of their ticks and frame.

        Args:
            ax: The axes. They take the picture's shape.
            at: An iteration, or "end". Default: the animation's own `at`, or the end.

        Example:
            >>> from matplotlib.figure import Figure
            >>> left, right = Figure((12, 4)).subplots(1, 2)
            >>> gdviz.animate(gdviz.descend()).draw(left, at=3)
        """
        from gdviz.backends import axes

        axes.refuse_unless_axes(ax)
        spans = PictureOptions.of({"at": at}).at or self.options.at or _THE_END
        if not is_one_moment(spans):
            raise GdvizError("Axes hold one moment. Call draw(ax, at=...) for each, on its own.")
        scene, size = self.scene, self.options.size
        if size == PictureOptions().size and (legible := axes.legible_size(ax, size)) != size:
            scene = self._make_scene(replace(self.options, size=legible))
        axes.put(scene.still(spans[0].first), scene.page, ax)

    @cached_property
    def _clicks(self) -> list["Click"]:
        return self.scene.clicks(self.options.at)

    @property
    def _is_one_moment(self) -> bool:
        return self.options.at is not None and is_one_moment(self.options.at)

    def _contents(self, path: Path, progress: export.Progress | None) -> Iterable[bytes]:
        """Of each file that a name stands for, unless it is animated."""
        from gdviz.api import decks
        from gdviz.backends.stills import still_bytes

        scene, suffix = self.scene, path.suffix.lower()
        if is_numbered(path):
            clicks = _reported(self._clicks, progress)
            return (still_bytes([click.drawing()], scene.page, suffix[1:]) for click in clicks)
        if suffix == ".pptx":
            return [decks.as_pptx(_reported(self._clicks, progress), scene)]
        if suffix in DECKS and not (self._is_one_moment or self.options.storyboard):
            return [decks.as_pdf(_reported(self._clicks, progress), scene)]
        return [still_bytes(self._sheet(), scene.page, suffix[1:])]

    def _sheet(self) -> list["Drawing"]:
        """What a picture of one page shows."""
        if self.options.storyboard:
            return self.scene.storyboard(self.options.storyboard)
        return [self.scene.still((self.options.at or _THE_END)[0].first)]

    def _refuse_too_large(self, file: Path, content: bytes) -> None:
        if (budget := self.options.max_size) is not None and len(content) > budget:
            raise GdvizError(
                f"{file} cannot fit in {budget:,} bytes: stills and slides have no frames or "
                f"colours to give up, and it takes {len(content):,}. Try fewer --panels, fewer "
                "slides with --at, or for a PNG a smaller --size."
            )

    def _player(self, path: Path, progress: export.Progress | None) -> tuple[bytes, list[str]]:
        from gdviz.api.pages import page_with_notes
        from gdviz.web.player import other_size, player_page

        options = self.options
        scenes = [self.scene, self._make_scene(replace(options, size=other_size(options)))]
        return page_with_notes(path, scenes, player_page, options, progress)

    def _write_animated(self, paths: list[Path], progress: export.Progress | None) -> list[str]:
        if (budget := self.options.max_size) is None:
            return export.write_frames(stream_of(self.scene, self.options), paths, progress)
        written = (export.write_within(budget, self._reduced_stream, e, progress) for e in paths)
        return [note for notes in written for note in notes]

    def _reduced_stream(self, frame_fraction: float, pixel_fraction: float) -> export.FrameStream:
        if frame_fraction == pixel_fraction == 1:
            return stream_of(self.scene, self.options)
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
        return stream_of(self._make_scene(options), self.options)

    def _repr_html_(self) -> str:
        """A GIF or stills, because notebook viewers and untrusted notebooks run no scripts."""
        name = "still.png" if self.options.storyboard else "animation.gif"
        with TemporaryDirectory() as folder:
            self.save(path := Path(folder, "still-%d.png" if self.options.at else name))
            return "\n".join(map(_inline_image, self.files(path), self.alt_texts(path)))


def stream_of(scene: "Scene", options: PictureOptions) -> export.FrameStream:
    from gdviz.backends.frames import frame_stream

    return frame_stream(scene, loop=not options.once, merge=options.frames is None)


def _inline_image(file: Path, alt_text: str) -> str:
    source = f"data:image/{file.suffix[1:]};base64,{base64.b64encode(file.read_bytes()).decode()}"
    return f'<img src="{source}" alt="{html.escape(alt_text)}" style="max-width:100%">'


def _reported(clicks: Sequence["Click"], progress: export.Progress | None) -> Iterator["Click"]:
    for done, click in enumerate(clicks, 1):
        yield click
        if progress:
            progress(done, len(clicks))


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
