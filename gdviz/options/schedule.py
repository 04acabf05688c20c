"""How a schedule of learning rates is written, such as step:30:0.1."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

from gdviz.options.declaration import Kind
from gdviz.options.kinds import number, positive, whole

_GAMMA = number("", "", lambda value: 0 < value <= 1).read
_ARGUMENTS: dict[str, tuple[Callable[[Any], float], ...]] = {
    "step": (whole(1).read, _GAMMA),
    "exponential": (_GAMMA,),
    "cosine": (),
    "inverse": (positive("").read,),
}


class Schedule(NamedTuple):
    name: str
    arguments: tuple[float, ...] = ()

    @classmethod
    def of(cls, text: str) -> Self:
        name, *parts = text.strip().lower().split(":")
        if name not in _ARGUMENTS:
            raise ValueError(text)
        pairs = zip(_ARGUMENTS[name], parts, strict=True)
        return cls(name, tuple(read(part) for read, part in pairs))

    def __str__(self) -> str:
        return ":".join([self.name, *(f"{each:.15g}" for each in self.arguments)])


def _read(value: Any) -> str | None:
    is_constant = str(value).strip().lower() in ("constant", "none")
    return None if is_constant else str(Schedule.of(str(value)))


SCHEDULE = Kind(
    "constant, step:SIZE:GAMMA, exponential:GAMMA, cosine or inverse:K, with a whole SIZE, a GAMMA "
    "above 0 and up to 1, and a K above 0",
    "NAME:NUMBERS",
    _read,
)
