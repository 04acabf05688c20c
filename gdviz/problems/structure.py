"""The inside of a model, as data for a diagram or a lesson."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from gdviz.arrays import Floats, Indices


class Activation(NamedTuple):
    name: str
    value: Callable[[Floats], Floats]
    value_and_slope: Callable[[Floats], tuple[Floats, Floats]]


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


class Source(NamedTuple):
    """All that a trace says of a Python function."""

    name: str
    """Empty for a lambda."""
    has_gradient: bool
    """If not, its derivatives are finite differences."""


class Directions(NamedTuple):
    """The two along which a path through many parameters moves most: its principal components."""

    weights: int
    """How many parameters the path really has."""
    shares: tuple[float, float]
    """The fraction of the path's variance that lies along each."""
    is_through_start: bool = False
    """Whether their plane passes through the start, and not the end. So it is for a diverged run,
    whose directions are those of the rows before it blows up."""
    is_exact: bool = True
    """Not if they come from a summary of the path."""
