"""One offline HTML file that plays the rendered frames, kept as PNG patches."""

import base64
import html
import io
import json
from functools import partial
from importlib.resources import files
from string import Template

from PIL import Image

from gdviz.export.frames import Frame
from gdviz.export.screen import UNCHANGED, Patch, Screen
from gdviz.export.writer import Backlog, Job, Quality, Writer


class PlayerWriter(Writer):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._screen = Screen(job)
        self._backlog = Backlog()
        stream = job.stream
        page = files(__package__).joinpath("player.html").read_text("utf-8")
        before, self._after = (Template(half) for half in page.split("$frames"))
        background = stream.flat_colours[0]
        self._fields = {
            **{f"words_{key}": html.escape(text) for key, text in stream.controls.items()},
            "title": html.escape(stream.title),
            "description": html.escape(stream.description),
            "background": background,
            "scheme": "dark" if stream.is_dark else "light",
            "width": stream.size[0],
            "height": stream.size[1],
            "fps": stream.fps,
            "loop": json.dumps(stream.loop),
            "script": files(__package__).joinpath("player.js").read_text("utf-8"),
        }
        self._file = job.file.open("w", encoding="utf-8", newline="")
        self._file.write(before.substitute(self._fields))
        self._separator, self._words = "", dict[str, object]()

    def add(self, frame: Frame) -> None:
        patch = self._screen.patch(self._screen.show(frame.pixels))
        words = {
            "ticks": frame.ticks,
            "step": frame.step,
            "caption": frame.caption,
            "chapter": frame.chapter,
        }
        new = {key: value for key, value in words.items() if self._words.get(key) != value}
        self._words = words
        self._backlog.run(partial(self._write, patch, self._screen.palette.to_bytes(), new))

    def finish(self) -> None:
        self._backlog.finish()
        self._file.write(self._after.substitute(self._fields))

    def close(self) -> None:
        self._backlog.close()
        self._file.close()

    def quality(self) -> Quality:
        return Quality("colours", len(self._screen.palette.colours))

    def _write(self, patch: Patch, palette: bytes, words: dict[str, object]) -> None:
        # Moving the clear index round to 0 lets each PNG carry only the colours that exist.
        image, png = Image.fromarray(patch.indices + (256 - UNCHANGED)), io.BytesIO()
        image.putpalette(b"\0\0\0" + palette)
        image.save(png, "PNG", transparency=0)
        entry = {
            "left": patch.left,
            "top": patch.top,
            "png": base64.b64encode(png.getvalue()).decode(),
        }
        # With no "<" in it, no caption can close the script element that holds it.
        self._file.write(self._separator + json.dumps(words | entry).replace("<", "\\u003c"))
        self._separator = ",\n"
