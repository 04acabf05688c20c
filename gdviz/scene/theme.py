"""One colour for one idea. They stay apart under each kind of colour blindness."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from gdviz.options import StyleOptions
from gdviz.options.style import ROLES

_LUMA = 0.2126, 0.7152, 0.0722


@dataclass(frozen=True)
class Theme:
    background: str
    ink: str
    muted: str
    axis: str
    grid: str
    model: str
    error: str
    derivative: str
    step: str
    low_fill: str
    high_fill: str
    peak_fill: str
    """For the lowest and the highest contours, and the top of a surface."""
    runs: tuple[str, ...]
    gamma: float = 1
    """Below 1 for a dark background, in which a faint colour is lost sooner."""

    @property
    def is_dark(self) -> bool:
        return _is_dark(self.background)

    @property
    def is_error_orange(self) -> bool:
        return any(self.error == each.error for each in THEMES.values())

    @property
    def flat_colours(self) -> tuple[str, ...]:
        ideas = (self.model, self.error, self.derivative, self.step)
        pale = (self.faint(colour, 0.22) for colour in ideas)
        return (self.background, self.ink, self.muted, self.axis, self.grid, *ideas, *pale)

    def for_comparison(self) -> "Theme":
        """With several runs the colours belong to them, so the contours are grey."""
        low, high = self.faint(self.muted, 0), self.faint(self.muted, 0.2)
        peak = self.faint(self.muted, 0.45)
        return replace(self, low_fill=low, high_fill=high, peak_fill=peak, error=self.muted)

    def faint(self, colour: str, strength: float) -> str:
        return blend(self.background, colour, strength**self.gamma)

    def contour_fill(self, height: float) -> str:
        """The loss's own tint, for a height from 0 to 1."""
        return blend(self.low_fill, self.high_fill, height)

    def surface_fill(self, height: float) -> str:
        """Stronger, because it has no frame to set it off from the page."""
        return blend(self.contour_fill(0.18), self.peak_fill, height**0.75)


@lru_cache(maxsize=512)
def blend(first: str, second: str, fraction: float) -> str:
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * fraction) for a, b in pairs).hex()


def _colours(text: str) -> tuple[str, ...]:
    return tuple(f"#{each}" for each in text.split())


THEMES = {
    "light": Theme(
        background="#ffffff",
        ink="#1c2530",
        muted="#5c6775",
        axis="#aab2bd",
        grid="#eceff2",
        model="#1268d8",
        error="#cc5500",
        derivative="#911a66",
        step="#068660",
        low_fill="#fffdf9",
        high_fill="#f9d5b0",
        peak_fill="#eba462",
        runs=_colours(
            "1268d8 068660 911a66 cc5500 1c2530 2f9ad6 857a00 5b3fb5 882255 6b7785 117733 c4566a"
        ),
    ),
    "dark": Theme(
        background="#0d1117",
        ink="#e8edf3",
        muted="#9ba6b4",
        axis="#4b5563",
        grid="#1d242e",
        model="#58b0ff",
        error="#ffa23e",
        derivative="#ee6a9e",
        step="#86f5cf",
        low_fill="#0d1117",
        high_fill="#353d52",
        peak_fill="#626c8c",
        gamma=0.8,
        runs=_colours(
            "58b0ff 86f5cf ee6a9e ffa23e fff59d 8a6cff e8edf3 a5e4ff ee8877 9ba6b4 8fbf4d ffc2d4"
        ),
    ),
}

_TINTS = {
    "light": {
        "axis": ("ink", 0.35),
        "grid": ("ink", 0.07),
        "low_fill": ("error", 0.015),
        "high_fill": ("error", 0.26),
        "peak_fill": ("error", 0.58),
    },
    "dark": {
        "axis": ("ink", 0.31),
        "grid": ("ink", 0.09),
        "low_fill": ("ink", 0),
        "high_fill": ("muted", 0.32),
        "peak_fill": ("muted", 0.65),
    },
}
"""The colours that are a little of another on the background, and so follow a change in either."""


def theme_for(options: StyleOptions) -> Theme:
    """With the user's own colours. The rest are those that suit the background."""
    own = _own_colours(options)
    name = options.theme
    if "background" in own:
        name = "dark" if _is_dark(own["background"]) else "light"
    theme, runs = THEMES[name], own.pop("runs", "").split()
    rest = (colour for colour in theme.runs if colour not in runs)
    colours: dict[str, Any] = vars(theme) | own | {"runs": (*runs, *rest)}
    for role, (source, strength) in _TINTS[name].items():
        if role not in own and own.keys() & {"background", source}:
            colours[role] = blend(colours["background"], colours[source], strength)
    return Theme(**colours)


def colour_of(theme: Theme, role: str) -> str:
    """As an option gives it."""
    colour = getattr(theme, role.replace("-", "_"))
    return colour if isinstance(colour, str) else " ".join(colour)


def _own_colours(options: StyleOptions) -> dict[str, str]:
    """By field. A style file may list all of a theme's colours; those left alone are not chosen."""
    given, theme, own = options.color or {}, THEMES[options.theme], {}
    for role in ROLES:
        for_theme = given.get(f"{options.theme}.{role}")
        is_changed = for_theme not in (None, colour_of(theme, role))
        if colour := for_theme if is_changed else given.get(role):
            own[role.replace("-", "_")] = colour
    return own


def _is_dark(colour: str) -> bool:
    channels = zip(_LUMA, bytes.fromhex(colour[1:]), strict=True)
    return sum(weight * channel for weight, channel in channels) < 128
