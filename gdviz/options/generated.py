"""The made-up samples of the examples. Each set is the same on every machine."""

import math
from collections.abc import Callable, Iterable
from random import Random

Columns = dict[str, list[float]]
_DECIMALS = 3
"""Few enough that a last digit of sin or log, which machines differ in, never shows."""


def xor() -> Columns:
    def point(n: int, _: float, label: int) -> tuple[float, float]:
        side = 1 if n % 2 else -1
        return side, -side if label else side

    return _two_labels(point, count=40, noise=0.3, seed=1)


def moons() -> Columns:
    def point(_: int, along: float, label: int) -> tuple[float, float]:
        way, angle = 1 if label else -1, math.pi * along
        return way * (0.5 + math.cos(angle)), way * (0.25 - math.sin(angle))

    return _two_labels(point, count=50, noise=0.11, seed=2)


def circles() -> Columns:
    def point(_: int, along: float, label: int) -> tuple[float, float]:
        return _polar(0.5 if label else 1.4, along)

    return _two_labels(point, count=50, noise=0.15, seed=3)


def spiral() -> Columns:
    def point(_: int, along: float, label: int) -> tuple[float, float]:
        turned = math.sqrt(0.02 + along)  # Spaces the samples evenly along the arm.
        return _polar(1.9 * turned, 1.25 * turned + label / 2)

    return _two_labels(point, count=70, noise=0.045, seed=4)


def overfit() -> Columns:
    return _noisy_cubic([-1, -0.6, -0.45, -0.3, -0.1, 0.1, 0.25, 0.45, 0.6, 1], seed=39)


def overfit_held_out() -> Columns:
    return _noisy_cubic([(n - 9.5) / 10 for n in range(20)], seed=100)


def _noisy_cubic(xs: list[float], seed: int) -> Columns:
    normal = _normal(seed)
    return _rounded(("x", "y"), ((x, 2 + 3 * x**3 - 2 * x + 0.2 * normal()) for x in xs))


def _two_labels(
    point: Callable[[int, float, int], tuple[float, float]], count: int, noise: float, seed: int
) -> Columns:
    """`count` of each label, in turn. `point` takes a number, that as a fraction, and the label."""
    normal = _normal(seed)
    rows = (
        (*(each + noise * normal() for each in point(n, n / count, label)), label)
        for n in range(count)
        for label in (0, 1)
    )
    return _rounded(("x1", "x2", "label"), rows)


def _polar(radius: float, turns: float) -> tuple[float, float]:
    return radius * math.cos(math.tau * turns), radius * math.sin(math.tau * turns)


def _normal(seed: int) -> Callable[[], float]:
    """By Box and Muller, because Python promises to keep only the stream of `random` as it is."""
    uniform = Random(seed).random
    return lambda: _polar(math.sqrt(-2 * math.log(1 - uniform())), uniform())[0]


def _rounded(names: tuple[str, ...], rows: Iterable[tuple[float, ...]]) -> Columns:
    columns = zip(names, zip(*rows, strict=True), strict=True)
    return {name: [round(each, _DECIMALS) for each in column] for name, column in columns}
