"""From an iteration t, counted from 0, to the fraction of the rate that it uses.

The first three are those of `torch.optim.lr_scheduler`, stepped once an iteration.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from gdviz.options import Settings
from gdviz.options.schedule import Schedule

_DIED_OUT = 1e-4
"""The fraction of a geometric decay's whole way that is not worth waiting for."""
_LAST_DIVISOR = 100
"""An inverse decay never ends, so it gets until the rate is divided by this."""


def step(size: float, gamma: float, t: int) -> float:
    """gamma ^ floor(t / size)"""
    return float(gamma ** (t // size))


def exponential(gamma: float, t: int) -> float:
    """gamma ^ t"""
    return gamma**t


def cosine(length: float, t: int) -> float:
    """(1 + cos(pi t / length)) / 2"""
    return (1 + math.cos(math.pi * t / length)) / 2 if t < length else 0


def inverse(k: float, t: int) -> float:
    """1 / (1 + k t)"""
    return 1 / (1 + k * t)


def _geometric_life(gamma: float) -> float:
    return math.log(_DIED_OUT) / math.log(gamma) if gamma < 1 else math.inf


class _ScheduleSpec(NamedTuple):
    rule: Callable[..., float]
    slowed: Callable[..., tuple[float, ...]] | None = None
    """From a factor and the arguments, those of a decay that many times as slow. None for one that
    spans the run, and takes its length as its argument."""
    life: Callable[..., float] = lambda *_: math.inf
    """From the arguments, the iterations after which it is not worth going on."""


_SPECS = {
    "step": _ScheduleSpec(
        step, lambda by, size, gamma: (by * size, gamma), lambda size, g: size * _geometric_life(g)
    ),
    "exponential": _ScheduleSpec(
        exponential, lambda by, gamma: (1 - float(f"{(1 - gamma) / by:.1g}"),), _geometric_life
    ),
    "cosine": _ScheduleSpec(cosine),
    "inverse": _ScheduleSpec(inverse, lambda by, k: (k / by,), lambda k: _LAST_DIVISOR / k),
}


def schedule_of(settings: Settings, length: int | None) -> Callable[[int], float] | None:
    """None for a constant rate."""
    if settings.schedule is None:
        return None
    name, arguments = Schedule.of(settings.schedule)
    return partial(_SPECS[name].rule, *([length] if spans_the_run(settings) else arguments))


def spans_the_run(settings: Settings) -> bool:
    """Whether a run of another length would have other rates."""
    return settings.schedule is not None and not _SPECS[Schedule.of(settings.schedule).name].slowed


def life_of(settings: Settings) -> float:
    if settings.schedule is None:
        return math.inf
    name, arguments = Schedule.of(settings.schedule)
    return _SPECS[name].life(*arguments)


def slower_schedules(settings: Settings) -> Iterator[str]:
    name, arguments = Schedule.of(settings.schedule or "")
    if slowed := _SPECS[name].slowed:
        yield from (str(Schedule(name, slowed(factor, *arguments))) for factor in (10, 100))
    yield "constant"
