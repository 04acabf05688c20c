"""One colour for one idea, after Okabe and Ito's and Tol's colour-blind-safe sets."""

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
    runs: tuple[str, ...]

    @property
    def flat_colours(self) -> tuple[str, ...]:
        ideas = (self.model, self.error, self.derivative, self.step)
        return (self.background, self.ink, self.muted, self.axis, self.grid, *ideas)

    def for_comparison(self) -> "Theme":
        """With several runs the colours belong to them, so the contours are grey."""
        low, high = self.faint(self.muted, 0.02), self.faint(self.muted, 0.26)
        return replace(self, low_fill=low, high_fill=high, error=self.muted)

    def faint(self, colour: str, strength: float) -> str:
        return blend(self.background, colour, strength)

    def contour_fill(self, height: float) -> str:
        """The loss's own tint, for a height from 0 to 1."""
        return blend(self.low_fill, self.high_fill, height)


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
        model="#0069b4",
        error="#d05a00",
        derivative="#a82d7a",
        step="#007d5c",
        low_fill="#fffaf3",
        high_fill="#f0c39b",
        runs=_colours(
            "0069b4 008a66 a82d7a d05a00 1c2530 2f9ad6 857a00 5b3fb5 882255 6b7785 117733 c4566a"
        ),
    ),
    "dark": Theme(
        background="#0d1117",
        ink="#e8edf3",
        muted="#9ba6b4",
        axis="#4b5563",
        grid="#1d242e",
        model="#5cb8f5",
        error="#f7a04a",
        derivative="#f078bd",
        step="#4fe0a8",
        low_fill="#14141a",
        high_fill="#633d20",
        runs=_colours(
            "5cb8f5 4fe0a8 f078bd f7a04a e8edf3 a5e4ff e6da5a b09cff ee8877 9ba6b4 8fbf4d ffc2d4"
        ),
    ),
}
