"""The inside of a model, as data for a diagram or a lesson."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from gdviz.arrays import Floats, Indices


class Activation(NamedTuple):
    name: str
    value: Callable[[Floats], Floats]
    derivative: Callable[[Floats, Floats], Floats]
    """From its input and its value there."""


class Link(NamedTuple):
    """From a regression's score to its prediction."""

    name: str
    function: Callable[[Floats], Floats]


class Wiring(NamedTuple):
    """How a network is wired. The arrays hold positions in the flat vector of parameters."""

    activation: Activation
    layers: tuple[Indices, ...]
    """The hidden ones, then the output. Each has a row for a unit: its weights, then its bias."""
    output_scale: float
    """The output is in units of this much of y."""

    @property
    def sizes(self) -> list[int]:
        """Of the hidden layers."""
        return [len(layer) for layer in self.layers[:-1]]


class Factor(NamedTuple):
    """One link of the chain rule."""

    kind: Literal["one", "input", "output-scale", "parameter", "activation", "activation-slope"]
    number: int = 0
    """Which input, parameter or hidden unit."""
    values: Floats | None = None
    """One for each row; None for a factor of 1."""
