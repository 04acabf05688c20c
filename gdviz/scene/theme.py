"""One colour for one idea. They stay apart under each kind of colour blindness."""

from dataclasses import dataclass, replace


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
