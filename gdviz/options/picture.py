"""The options of a picture."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from gdviz import limits
from gdviz.errors import GdvizError
from gdviz.options.declaration import Kind, option, refuse_unknown
from gdviz.options.kinds import SWITCH, choice, finite, number, text, whole
from gdviz.options.style import StyleOptions

PANELS = {
    "fit": 0,
    "parabola": 1,
    "contour": 2,
    "loss": 0,
    "weights": 0,
    "surface": 2,
    "network": 0,
    "accuracy": 0,
    "rate": 0,
}
"""Each panel's name, and how many parameters may follow it after a colon."""
STILLS = (".png", ".svg", ".pdf")
DECKS = (".pptx", ".pdf")
"""The formats that hold a slide for each moment."""
SMALLEST_SIDE = 64
_BYTES = {"": 1, "k": 10**3, "m": 10**6, "ki": 2**10, "mi": 2**20}


class PanelChoice(NamedTuple):
    name: str
    parameters: tuple[str, ...] = ()


class Span(NamedTuple):
    """Iterations from the first to the last, with both. None is the end of the run."""

    first: int | None
    last: int | None


def is_one_moment(spans: tuple[Span, ...]) -> bool:
    return len(spans) == 1 and spans[0].first == spans[0].last


def _read_moments(value: Any) -> tuple[Span, ...]:
    # A range may be of any length, so no more is taken than shows it to be too long.
    spans = tuple(islice(_spans(value), limits.MOMENTS + 1))
    if not spans:
        raise ValueError(value)
    closed = [last - first for first, last in spans if first is not None and last is not None]
    if len(spans) + sum(closed) > limits.MOMENTS:
        raise GdvizError(f"--at names more moments than the limit of {limits.MOMENTS}.")
    return spans


def _spans(value: Any) -> Iterator[Span]:
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Span)
    for item in value if is_list and getattr(value, "ndim", None) != 0 else [value]:
        if isinstance(item, str):
            yield from map(_read_span, item.split(","))
        else:
            yield item if isinstance(item, Span) else Span(*[whole(0).read(item)] * 2)


def _read_span(words: str) -> Span:
    ends = [each.strip().lower() for each in re.split(r"(?<!\.)\.\.(?!\.)", words, maxsplit=1)]
    first, last = (None if end == "end" else whole(0).read(end) for end in (ends[0], ends[-1]))
    if last is not None and (first is None or first > last):
        raise GdvizError(f"--at {words.strip():.40} runs backwards. Put the earlier end first.")
    return Span(first, last)


def _read_panels(value: Any) -> tuple[PanelChoice, ...]:
    if (
        not isinstance(value, str)
        and value
        and all(isinstance(each, PanelChoice) for each in value)
    ):
        return tuple(value)
    words = [
        word.strip() for word in (value if isinstance(value, str) else ",".join(value)).split(",")
    ]
    panels = []
    while words:
        name, colon, first = words.pop(0).partition(":")
        refuse_unknown([name := name.lower()], PANELS, "panel")
        if colon and not 0 < PANELS[name] <= len(words) + 1:
            wanted = ("no parameter", "one parameter", f"two parameters: {name}:slope,intercept")
            raise GdvizError(f"The {name} panel takes {wanted[PANELS[name]]}.")
        rest = [words.pop(0) for _ in range(PANELS[name] - 1 if colon else 0)]
        panels.append(PanelChoice(name, (first, *rest) if colon else ()))
    limits.refuse_above(limits.PANELS, len(panels), "panels")
    return tuple(panels)


def _pair(value: Any, between: str) -> tuple[float, float]:
    first, second = map(finite, re.split(between, value) if isinstance(value, str) else value)
    return first, second


def _read_size(value: Any) -> tuple[int, int]:
    width, height = (int(whole(SMALLEST_SIDE).read(side)) for side in _pair(value, "[xX×]"))
    limits.refuse_above(limits.SIDE, max(width, height), "pixels a side")
    limits.refuse_above(limits.PIXELS, width * height, "pixels")
    return width, height


def _read_view(value: Any) -> tuple[float, float]:
    azimuth, elevation = _pair(value, ",")
    if not 5 <= elevation <= 85:
        raise ValueError(value)
    return azimuth, elevation


def _read_bytes(value: Any) -> int:
    found = re.fullmatch(r"([\d.]+) *(|k|m|ki|mi)b?", str(value).strip().lower())
    if not found or (size := int(finite(found[1]) * _BYTES[found[2]])) < 1:
        raise ValueError(value)
    return size


@dataclass(frozen=True)
class PictureOptions(StyleOptions):
    panels: tuple[PanelChoice, ...] | None = option(
        None,
        Kind("names with commas between", "LIST", _read_panels),
        "Picture",
        f"Any of {', '.join(PANELS)}, in any order. parabola:intercept and contour:size,age pick "
        "parameters. Default: fit,parabola,contour, or those that suit the model.",
    )
    size: tuple[int, int] = option(
        (960, 540),
        Kind(f"WIDTHxHEIGHT in pixels, each from {SMALLEST_SIDE}", "WxH", _read_size),
        "Picture",
        "In pixels. Default: 960x540.",
    )
    title: str | None = option(None, text("TEXT"), "Picture", "Default: from the column names.")
    equal_axes: bool = option(
        False,
        SWITCH,
        "Picture",
        "One scale for both axes of the contours, so that plain steps cross them at right angles.",
    )
    loss_axis: str | None = option(
        None,
        choice(["linear", "log"]),
        "Picture",
        "The loss panel's scale. Default: linear, unless that would hide most of the descent.",
    )
    view: tuple[float, float] | None = option(
        None,
        Kind(
            "AZIMUTH,ELEVATION in degrees, with an elevation from 5 to 85",
            "AZIMUTH,ELEVATION",
            _read_view,
        ),
        "Picture",
        "The surface panel's camera, in degrees. Default: where downhill goes down the page.",
    )
    fps: float = option(
        25.0,
        number("a number from 1 to 120", "N", lambda value: 1 <= value <= 120),
        "Timing",
        "Frames a second. Default: 25.",
    )
    duration: float | None = option(
        None,
        number("seconds, from 0.1 to 3600", "SECONDS", lambda value: 0.1 <= value <= 3600),
        "Timing",
        "The whole length, with the held last frame. Default: 3 to 16, by what there is to see, "
        "and a few minutes for a lesson.",
    )
    frames: int | None = option(
        None,
        whole(1, limits.FRAMES),
        "Timing",
        "Exactly N frames. With a duration, it sets the fps.",
    )
    pace: str = option(
        "auto",
        choice(["auto", "even"]),
        "Timing",
        "auto (default) stages the first steps, then follows visible change; even gives each "
        "iteration the same time.",
    )
    once: bool = option(False, SWITCH, "Timing", "Play once and do not loop.")
    max_size: int | None = option(
        None,
        Kind("a size such as 500kB or 2MB", "SIZE", _read_bytes),
        "Output",
        "Give up colours, then frames, then pixels until each file fits, such as 500kB.",
    )
    at: tuple[Span, ...] | None = option(
        None,
        Kind(
            "iterations such as 3 or 0,1,2 or 0..5 or end", "MOMENTS", _read_moments, repeats=True
        ),
        "Output",
        "The iterations to show, such as 3 or 0,1,2 or 0..5 or end; it may be repeated. Each is "
        "a slide of a PPTX or PDF, or a file of step-%02d.png. Default: a slide for each click; "
        "in one PNG or SVG, the end.",
    )
    storyboard: int | None = option(
        None, whole(2, 12), "Output", "Put N moments on one PNG, SVG or PDF page."
    )
