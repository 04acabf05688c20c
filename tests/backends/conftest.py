import pytest

from gdviz.backends.glyphs import measure_in
from gdviz.backends.stills import still_bytes
from gdviz.scene.marks import Drawing
from gdviz.scene.page import Page
from gdviz.scene.theme import THEMES
from gdviz.scene.typesetting import Typesetter


@pytest.fixture
def written():
    """A 400x200 file with one label, anchored at (200, 100)."""

    def write(kind, text, font=None, **style):
        setter = Typesetter(measure_in(font))
        page = Page((400, 200), 1, THEMES["light"], setter, None, font)
        label = setter.label(text, 200, 100, 20, "#000000", **style)
        return still_bytes([Drawing([label])], page, kind)

    return write
