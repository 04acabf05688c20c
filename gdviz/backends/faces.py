"""Font files: the faces of a family, and which face draws each letter."""

import difflib
import os
import re
import threading
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.font_manager import findSystemFonts
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import TextToPath

from gdviz.errors import GdvizError
from gdviz.text.plain import listed

_OWN = Path(__file__).with_name("fonts")
_MATPLOTLIBS = Path(matplotlib.get_data_path(), "fonts", "ttf")
REGULAR_WEIGHT, _BOLD_WEIGHT, _NORMAL_WIDTH = 400, 700, 5
_FAMILY_NAME_IDS, _WINDOWS = (1, 16), 3
_MOST_POINTS_WITHOUT_SERIFS = 24
"""In the outline of an H."""


class Face(NamedTuple):
    path: str
    number: int = 0
    """Its place in a file that holds several."""

    @property
    def font(self) -> FT2Font:
        return _opened(self, (os.getpid(), threading.get_ident()))

    @property
    def weight(self) -> int:
        table = self.font.get_sfnt_table("OS/2")
        return table["usWeightClass"] if table else REGULAR_WEIGHT

    def has(self, letter: str) -> bool:
        return _is_usable(self) and bool(self.font.get_char_index(ord(letter)))


class Family(NamedTuple):
    name: str
    regular: Face
    bold: Face

    def face(self, bold: bool) -> Face:
        return self.bold if bold else self.regular

    @property
    def has_serifs(self) -> bool:
        """Few fonts say so themselves."""
        self.regular.font.load_char(ord("H"))
        return len(self.regular.font.get_path()[0]) > _MOST_POINTS_WITHOUT_SERIFS


def _family(name: str, folder: Path, regular: str, bold: str) -> Family:
    return Family(name, Face(str(folder / f"{regular}.ttf")), Face(str(folder / f"{bold}.ttf")))


ROBOTO = _family("Roboto", _OWN, "Roboto-Regular", "Roboto-Medium")
STIX = _family("STIXGeneral", _MATPLOTLIBS, "STIXGeneral", "STIXGeneralBol")
_DEJAVU = _family("DejaVu Sans", _MATPLOTLIBS, "DejaVuSans", "DejaVuSans-Bold")


@cache
def family_named(name: str | None) -> Family:
    """From the files themselves, because matplotlib's list misses fonts that are newer than it."""
    if name is None or _key(name) == _key(ROBOTO.name):
        return ROBOTO
    known = {_key(ROBOTO.name): ROBOTO.name}
    for folders in ([str(_MATPLOTLIBS)], None):
        faces = []
        for face in _faces(sorted(findSystemFonts(folders))):
            names = {_key(each): each for each in _family_names(face.font)}
            known |= names
            if _key(name) in names:
                faces.append(face)
        if faces:
            regular, bold = (_nearest(faces, each) for each in (REGULAR_WEIGHT, _BOLD_WEIGHT))
            return Family(known[_key(name)], regular, bold)
    nearest = [known[key] for key in difflib.get_close_matches(_key(name), known, 3, cutoff=0)]
    raise GdvizError(
        f"There is no font {name!r:.80} on this computer. The nearest names are {listed(nearest)}."
    )


@cache
def face_for(letter: str, bold: bool, families: tuple[Family, ...]) -> Face:
    """The first that has the letter: of these, of those that come with gdviz, of the system's."""
    families = (*families, *([STIX] if families[0].has_serifs else []), ROBOTO, _DEJAVU)
    for face in (family.face(weight) for weight in (bold, False) for family in families):
        if face.has(letter):
            return face
    return next((face for face in _system_faces(bold) if face.has(letter)), _DEJAVU.face(bold))


def missing_letters(text: str, font: str | None) -> list[str]:
    """Those that no font has, and that are drawn as boxes."""
    letters = (each for each in dict.fromkeys(text) if not each.isascii() and each.isprintable())
    return [each for each in letters if not face_for(each, False, (family_named(font),)).has(each)]


@cache
def _system_faces(bold: bool) -> list[Face]:
    def suitability(path: str) -> tuple[bool, bool, bool, str, str]:
        name = Path(path).name.lower()
        return "serif" in name, ("bold" in name) != bold, "regular" not in name, name, path

    return [Face(path) for path in sorted(findSystemFonts(), key=suitability)]


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _faces(paths: Iterable[str]) -> Iterator[Face]:
    for path in paths:
        yield from takewhile(_is_usable, (Face(path, number) for number in count()))


def _family_names(font: FT2Font) -> list[str]:
    """A font has several: "Arial" and "Arial Narrow", or one in each language."""
    records = font.get_sfnt().items() if font.get_sfnt_table("head") else ()
    return [font.family_name] + [
        name.decode("utf-16-be", "replace")
        for (platform, _, _, kind), name in records
        if platform == _WINDOWS and kind in _FAMILY_NAME_IDS
    ]


def _nearest(faces: list[Face], weight: int) -> Face:
    def distance(face: Face) -> tuple[bool, int, int]:
        table = face.font.get_sfnt_table("OS/2")
        is_slanted = bool(re.search("italic|oblique", face.font.style_name, re.IGNORECASE))
        width = table["usWidthClass"] if table else _NORMAL_WIDTH
        return is_slanted, abs(width - _NORMAL_WIDTH), abs(face.weight - weight)

    return min(faces, key=distance)


def _is_usable(face: Face) -> bool:
    try:
        return face.font.scalable
    except (OSError, RuntimeError, TypeError):  # The last: before 3.11, only a file's first face.
        return False


@lru_cache(maxsize=32)
def _opened(face: Face, owner: object) -> FT2Font:
    """An open font has a current glyph and a place in its file, so each thread needs its own."""
    font = FT2Font(face.path, face_index=face.number) if face.number else FT2Font(face.path)
    font.set_size(TextToPath.FONT_SCALE, TextToPath.DPI)
    return font
