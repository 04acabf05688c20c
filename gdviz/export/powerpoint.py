"""PowerPoint: a picture that fills each slide, with its title, its alt text and its notes."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import pptx
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.opc.constants import RELATIONSHIP_TYPE as RELATION
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from gdviz.arrays import Pixels
from gdviz.export.writer import Backlog

_WIDTH, _HEIGHT = 12_192_000, 6_858_000
"""PowerPoint's own widescreen slide, in 914,400ths of an inch."""
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class Slide(NamedTuple):
    pixels: Pixels
    """Opaque RGBA, of the shape 16:9."""
    title: str
    alt_text: str
    notes: str


def pptx_bytes(
    slides: Iterable[Slide], title: str, language: str, background: str, ink: str
) -> bytes:
    deck = _empty_deck()
    deck.core_properties.title = _as_xml(title)[:255]  # python-pptx takes no more.
    with closing(Backlog()) as backlog:
        for slide in slides:
            backlog.run(partial(_add, deck, slide, background, ink), slide.pixels.nbytes)
        backlog.finish()
    for page in deck.slides:
        # Or the notes would be spell-checked, and read aloud, as the computer's own language.
        for run in (*page.element.xpath("//a:r"), *page.notes_slide.element.xpath("//a:r")):
            run.get_or_add_rPr().set("lang", _as_xml(language))
    _list_notes_master(deck)
    file = io.BytesIO()
    deck.save(file)
    return _undated(file)


def _empty_deck() -> Any:
    """python-pptx's template, made wide, and without what it says of its own author and slides."""
    deck: Any = pptx.Presentation()
    for layout in (deck.slide_master, *deck.slide_layouts):
        for shape in layout.placeholders:
            if shape.element.spPr.xfrm is not None:
                shape.left = shape.left * _WIDTH // deck.slide_width
                shape.width = shape.width * _WIDTH // deck.slide_width
    deck.slide_width, deck.slide_height = _WIDTH, _HEIGHT
    del deck.element.sldSz.attrib["type"]
    deck.core_properties._element.clear()
    unwanted = RELATION.THUMBNAIL, RELATION.EXTENDED_PROPERTIES, RELATION.PRINTER_SETTINGS
    for owner in (deck.part.package, deck.part):
        for key in [key for key, each in owner._rels.items() if each.reltype in unwanted]:
            owner.drop_rel(key)
    return deck


def _add(deck: Any, slide: Slide, background: str, ink: str) -> None:
    page = deck.slides.add_slide(deck.slide_layouts.get_by_name("Title Only"))
    page.background.fill.solid()
    page.background.fill.fore_color.rgb = _colour(background)
    # The picture has a heading of its own, and covers this one, which is for the outline.
    title = page.shapes.title.text_frame.paragraphs[0].add_run()
    title.text, title.font.color.rgb = _as_xml(slide.title), _colour(ink)
    png = io.BytesIO()
    # On flat artwork, counting runs packs as well as a search does, in half the time.
    Image.fromarray(slide.pixels).convert("RGB").save(png, "PNG", compress_type=zlib.Z_RLE)
    picture = page.shapes.add_picture(png, 0, 0, _WIDTH, _HEIGHT)
    picture.element.nvPicPr.cNvPr.set("descr", _as_xml(slide.alt_text))
    page.notes_slide.notes_text_frame.text = _as_xml(slide.notes)


def _list_notes_master(deck: Any) -> None:
    """python-pptx leaves it out, which is reported to make Keynote refuse the file."""
    key = deck.part.relate_to(deck.part.notes_master_part, RELATION.NOTES_MASTER)
    entry = f'<p:notesMasterId r:id="{key}"/>'
    listing = parse_xml(f"<p:notesMasterIdLst {nsdecls('p', 'r')}>{entry}</p:notesMasterIdLst>")
    deck.element.sldMasterIdLst.addnext(listing)


def _undated(file: io.BytesIO) -> bytes:
    """A zip file holds the time of writing, so the same deck would be other bytes each time."""
    copy = io.BytesIO()
    with zipfile.ZipFile(file) as dated, zipfile.ZipFile(copy, "w") as undated:
        for name in dated.namelist():
            undated.writestr(zipfile.ZipInfo(name), dated.read(name), zipfile.ZIP_DEFLATED)
    return copy.getvalue()


def _colour(code: str) -> Any:
    return RGBColor.from_string(code[1:])  # type: ignore[no-untyped-call]


def _as_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
