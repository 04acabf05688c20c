"""The usual rules for lowering a rate, each with one number to fit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats
from gdviz.text import Mention, Phrase, format_number, phrase

_STEP_SIZES = (2, 3, 5, 7, 10, 15, 20, 25, 30, 40, 50, 100, 200, 500, 1000)
_FORMULAS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "exponential": lambda decay, t: (1 - decay) ** t,
    "inverse": lambda decay, t: 1 / (1 + decay * t),
    "linear": lambda decay, t: 1 - decay * t,
    "root": lambda decay, t: (1 + decay * t) ** -0.5,
}
"""Each is constant at a decay of 0, from where its fit sets out."""


class Rule(NamedTuple):
    formula: str
    size: int
    """The iterations for which the rate stays the same."""
    ahead: int
    """1 if it is lowered before it is used."""


class Decays:
    def __init__(self, length: int, per_epoch: int) -> None:
        """`length` is the log's, by its own count."""
        kinds = [(name, size) for name in _FORMULAS for size in sorted({1, per_epoch})]
        kinds += [("exponential", n * per_epoch) for n in _STEP_SIZES if n < length]
        self.rules = [Rule(*kind, ahead) for ahead in (0, 1) for kind in kinds]
        self._table = np.array([([*_FORMULAS].index(e[0]), *e[1:]) for e in self.rules])

    def schedule(self, decays: Floats, rules: Floats) -> Callable[[int], Floats]:
        """For several loops: a column with the fraction of the rate that each uses."""
        formulas, sizes, ahead = self._table[rules.astype(int)].T
        own = [(each, formulas == n) for n, each in enumerate(_FORMULAS.values()) if n in formulas]

        def fractions(iteration: int) -> Floats:
            t, found = (iteration + ahead) // sizes, np.empty(len(decays))
            for formula, loops in own:
                found[loops] = formula(decays[loops], t[loops])
            return found[:, None]

        return fractions

    def is_sound(self, decay: float, rule: int, iterations: int) -> bool:
        """Whether the rate starts near the stated one, and falls no further than 0."""
        schedule = self.schedule(np.array([decay]), np.array([rule]))
        with np.errstate(all="ignore"):
            return bool(decay > 0 and schedule(0) >= 0.5 and schedule(max(0, iterations - 1)) >= 0)

    def in_words(self, decay: float, rule: int) -> Phrase:
        name, size, ahead = self.rules[rule]
        number = format_number(1 - decay if name == "exponential" else decay, 6)
        if not ahead and (name == "exponential" or (name, size) == ("inverse", 1)):
            schedule = f"{name}:{number}" if size == 1 else f"step:{size}:{number}"
            return phrase("inferred.decay", rule=Mention({"schedule": schedule}))
        t = phrase("decay.ahead" if ahead else "decay.t")
        t = t if size == 1 else phrase("decay.floor", t=t, size=size)
        return phrase("inferred.decay-formula", formula=phrase(f"decay.{name}", number=number, t=t))
