"""The options that fit a picture, a lesson or a table to a course. A style file holds them all."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gdviz.errors import GdvizError
from gdviz.options.declaration import Kind, Options, option, refuse_unknown
from gdviz.options.kinds import SWITCH, choice, text

NOTATIONS = ("words", "wb", "mb", "theta")
THEME_NAMES = ("light", "dark")
ROLES = {
    "model": "The line or curve, the parameters' values and their path.",
    "error": "Residuals, the loss and its curve.",
    "derivative": "The tangent and its number.",
    "step": "The step's arrow and its number.",
    "background": "The page.",
    "ink": "Text, and the samples.",
    "muted": "Notes, and the numbers on the axes.",
    "axis": "The axes' lines.",
    "grid": "Grid lines and rules.",
    "low-fill": "The lowest band of the contours.",
    "high-fill": "The highest band of the contours.",
    "peak-fill": "The top of a surface.",
    "runs": "Compared runs, in order. Any after these take the theme's.",
}
"""What each colour is for."""
_DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ",", "·": "·", "\u066b": "\u066b"}


def _pairs(value: Any) -> list[tuple[str, Any]]:
    """From a mapping, or from "NAME=VALUE" texts. As in TOML, {a: {b: 1}} is {"a.b": 1}."""
    if not isinstance(value, Mapping):
        texts = [value] if isinstance(value, str) else value
        return [(name.strip(), rest) for name, rest in (str.split(each, "=", 1) for each in texts)]
    pairs = []
    for name, each in value.items():
        inner = _pairs(each) if isinstance(each, Mapping) else None
        pairs += [(str(name), each)] if inner is None else [(f"{name}.{k}", v) for k, v in inner]
    return pairs


def _read_texts(value: Any) -> dict[str, str]:
    texts = dict(_pairs(value))
    for key, each in texts.items():
        if not isinstance(each, str):
            raise GdvizError(f"The text for {key!r:.80} must be in quotes, not {each!r:.40}.")
    return texts


def _read_colours(value: Any) -> dict[str, str]:
    """By role, or by "THEME.ROLE". Several, for the runs, have spaces between."""
    colours = {}
    for name, given in _pairs(value):
        theme, dot, role = name.lower().replace("_", "-").rpartition(".")
        refuse_unknown([theme] if dot else [], THEME_NAMES, "theme")
        refuse_unknown([role], ROLES, "colour role")
        listed = " ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        codes = re.split(r"[\s,]+", listed.strip().lower())
        is_valid = all(re.fullmatch("#?([0-9a-f]{6})|#[0-9a-f]{3}", each) for each in codes)
        if not is_valid or (len(codes) > 1 and role != "runs"):
            raise GdvizError(f"The colour for {role} must be like #1268d8, not {given!r:.40}.")
        colours[theme + dot + role] = " ".join(map(_in_full, codes))
    return colours


def _in_full(code: str) -> str:
    digits = code.lstrip("#")
    return "#" + (digits if len(digits) == 6 else re.sub("(.)", r"\1\1", digits))


def _read_decimal_mark(value: Any) -> str:
    if (mark := _DECIMAL_MARKS.get(str(value).strip().lower())) is None:
        raise ValueError(value)
    return mark


@dataclass(frozen=True)
class WordOptions(Options):
    """Those that a printed table has too."""

    style: str | None = option(
        None,
        Kind("a file's path", "FILE.toml", os.fsdecode),
        "Style",
        "A file that sets any of this group. gdviz style prints one to start from. Options "
        "override it.",
    )
    notation: str = option(
        "words",
        choice(NOTATIONS),
        "Style",
        "words (default): slope and intercept. wb: w, b, J, α. mb: m, b. theta: θ₁, θ₀, J, α.",
    )
    text: dict[str, str] | None = option(
        None,
        Kind("KEY=TEXT", "KEY=TEXT", _read_texts, repeats=True),
        "Style",
        "Replace the words that have this key in gdviz style. Repeat for several.",
    )
    decimal_mark: str = option(
        ".",
        Kind("point or comma", "point|comma", _read_decimal_mark),
        "Style",
        "In the numbers that are shown. Default: point.",
    )
    math: bool = option(
        False,
        SWITCH,
        "Style",
        "Set $...$ in your own title, labels and texts as mathematics. Names from the data stay "
        "text.",
    )


@dataclass(frozen=True)
class StyleOptions(WordOptions):
    theme: str = option("light", choice(THEME_NAMES), "Style", "Default: light.")
    color: dict[str, str] | None = option(
        None,
        Kind("ROLE=#RRGGBB", "ROLE=#RRGGBB", _read_colours, repeats=True),
        "Style",
        f"Roles: {', '.join(ROLES)}. Repeat for several.",
    )
    font: str | None = option(
        None, text("NAME"), "Style", "A font family on this computer. Default: Roboto."
    )
    xlabel: str | None = option(
        None, text("TEXT"), "Style", "Under the data's axes. Default: the column's name."
    )
    ylabel: str | None = option(
        None, text("TEXT"), "Style", "Beside the data's axes. Default: the column's name."
    )
