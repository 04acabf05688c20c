"""A scene's clicks as one file of 16:9 slides."""

from collections.abc import Iterable

from gdviz import limits
from gdviz.backends.canvas import Canvas
from gdviz.backends.stills import pages_bytes
from gdviz.scene.letterbox import Letterbox
from gdviz.scene.scene import Click, Scene
from gdviz.scene.sizes import SLIDE


def as_pdf(clicks: Iterable[Click], scene: Scene) -> bytes:
    box = Letterbox(scene.page, SLIDE)
    return pages_bytes((box.holding(click.drawing()) for click in clicks), box.page, scene.title)


def as_pptx(clicks: Iterable[Click], scene: Scene) -> bytes:
    from gdviz.export.powerpoint import Slide, pptx_bytes

    box = Letterbox(scene.page, _sharp_size(*scene.page.pixels))
    canvas, theme = Canvas(box.page), scene.page.theme
    slides = (
        Slide(canvas.paint(box.holding(click.drawing())), click.title, click.alt_text, click.notes)
        for click in clicks
    )
    return pptx_bytes(
        slides, scene.title, scene.page.words("language"), theme.background, theme.ink
    )


def _sharp_size(width: int, height: int) -> tuple[int, int]:
    """1080p, or more for a picture that is larger."""
    largest = (limits.PIXELS / (16 * 9)) ** 0.5
    unit = round(min(max(1080 / 9, width / 16, height / 9), largest))
    return 16 * unit, 9 * unit
