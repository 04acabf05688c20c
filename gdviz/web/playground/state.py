"""All that a student has changed, and the address that keeps it."""

from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import parse_qs, quote, urlencode

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats
from gdviz.data import Dataset
from gdviz.errors import GdvizError
from gdviz.options import LENGTHS, PENALTIES, RATES, Settings, StyleOptions, refuse_unknown
from gdviz.options.typed import as_typed, changed, digits
from gdviz.web.playground.setup import Setup

_CHANGEABLE = (
    *(*RATES, "start", "optimizer", "momentum", "decay", "epsilon", "batch_size", "no_shuffle"),
    *("scale", *PENALTIES, "unscaled_penalty", "model", "degree", "hidden", "activation"),
    *LENGTHS,
)
"""An address can set only these, and none of them names a file or holds a formula."""
_PINNED = "pinned"


@dataclass(frozen=True, eq=False)
class State:
    setup: Setup
    settings: Settings
    pinned: Settings | None = None
    samples: Floats | None = None
    """A row of x and y for each, once any has been edited."""
    theme: str | None = None

    @property
    def data(self) -> Dataset | None:
        data = self.setup.data
        if data is None or self.samples is None:
            return data
        return replace(data, x=self.samples[:, :-1], y=self.samples[:, -1])

    @property
    def runs(self) -> list[Settings]:
        """The current one last, so that it is drawn over any that is pinned."""
        return [each for each in (self.pinned, self.settings) if each]

    @property
    def can_edit_samples(self) -> bool:
        """If they are few, and a plot shows all that there is to each."""
        data = self.setup.data
        if data is None or data.levels or len(data) > limits.EDITED_SAMPLES:
            return False
        return len(data.features) == 1 or (len(data.features) == 2 and data.has_two_values)

    def with_settings(self, **changes: Any) -> Self:
        """None gives an option its default."""
        return replace(self, settings=replace(self.settings, **changes))

    @property
    def address(self) -> str:
        pairs = self._pairs(self.settings)
        if self.pinned:
            pairs += [(_PINNED, "1"), *((f"{_PINNED}.{k}", v) for k, v in self._pairs(self.pinned))]
        if self.samples is not None:
            rows = (",".join(map(digits, row)) for row in self.samples.tolist())
            pairs.append(("samples", ";".join(rows)))
        if self.theme:
            pairs.append(("theme", self.theme))
        return urlencode(pairs, safe=",;=", quote_via=quote)

    @classmethod
    def at(cls, setup: Setup, address: str) -> Self:
        fields = parse_qs(address, keep_blank_values=True)
        samples, theme = (fields.pop(name, [""])[-1] for name in ("samples", "theme"))
        pinned = {
            name.removeprefix(f"{_PINNED}."): fields.pop(name)
            for name in list(fields)
            if name.startswith(f"{_PINNED}.")
        }
        state = cls(
            setup,
            pinned=_settings(setup, pinned) if fields.pop(_PINNED, None) else None,
            settings=_settings(setup, fields),
            theme=StyleOptions(theme=theme).theme if theme else None,
        )
        return replace(state, samples=state._read_samples(samples)) if samples else state

    def _pairs(self, settings: Settings) -> list[tuple[str, str]]:
        """An empty value gives an option its default."""
        changes = changed(settings, self.setup.settings)
        if changes.keys() & RATES:
            rates = {name: rate for name in RATES if (rate := getattr(settings, name))}
            changes = (rates or {"lr": None}) | {k: v for k, v in changes.items() if k not in RATES}
        return [(name, text) for name, value in changes.items() for text in _texts(name, value)]

    def _read_samples(self, text: str) -> Floats:
        if not (self.can_edit_samples and (data := self.setup.data)):
            raise GdvizError("The address has samples, and those of this page cannot be edited.")
        try:
            rows = np.array([row.split(",") for row in text.split(";")], float)
            rows = rows.reshape(len(rows), len(data.features) + 1)
        except ValueError:
            raise GdvizError("The samples in the address are damaged, or cut short.") from None
        limits.refuse_above(limits.EDITED_SAMPLES, len(rows), "samples")
        return rows


def _texts(name: str, value: Any) -> list[str]:
    if value is None or isinstance(value, bool):
        return ["1" if value else ""]
    typed = as_typed({name: value})[name]
    return typed if isinstance(typed, list) else [str(typed)]


def _settings(setup: Setup, fields: dict[str, list[str]]) -> Settings:
    refuse_unknown(fields, _CHANGEABLE, "setting, in the address, named")
    changes: dict[str, Any] = {}
    for name, values in fields.items():
        declared = Settings.declared()[name]
        value = values if declared.kind.repeats else values[-1]
        changes[name] = (True if declared.default is False else value) if values[-1] else None
    if changes.keys() & RATES:
        # They come together, so that lr=0.1 is the one rate, whatever the page started with.
        changes = dict.fromkeys(RATES) | changes
    return replace(setup.settings, **changes)
