"""What the rest of gdviz may ask of any problem. It never asks which class a problem is."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Literal, Self

import numpy as np

from gdviz.arrays import Floats, Indices, Mask, chunks
from gdviz.data import Dataset
from gdviz.errors import GdvizError
from gdviz.findings import Finding
from gdviz.options import refuse_unknown
from gdviz.problems.grid import Grid
from gdviz.problems.neighbourhood import Neighbourhood, flat_points
from gdviz.problems.penalty import Penalty
from gdviz.problems.structure import Directions, Factor, Source, Wiring
from gdviz.text import Phrase, Words, listed, one_line
from gdviz.text.notation import symbol_number

_CELLS_AT_ONCE = 50_000
"""Few enough to stay in the processor's cache."""


class Problem(ABC):
    """Named parameters in one flat vector, a loss and its gradient. All else has a default."""

    parameters: tuple[str, ...]
    data: Dataset | None = None
    penalty: Penalty | None = None
    """If there is one, it is part of the loss, the gradient, the Hessian and the minimum."""
    held_out: "Problem | None" = None
    """The same model on the held-out rows, with no penalty."""

    # What it is called.
    registered_as = ""
    """The value of the `model` option that built it."""
    model_key = "other"
    """Picks its titles from the catalog of words."""
    loss_name: Phrase | str = Phrase("loss.name.other")
    """Short, for an axis."""
    loss_description: Phrase | str = Phrase("loss.description.other")
    loss_column = "loss"
    """Its key in a CSV."""
    latex: str | None = None
    """Its definition, if it is a formula."""

    # What its loss is like.
    convention = "ssr"
    """Whether the loss is a sum ("ssr"), a mean ("mse") or half a mean ("half-mse")."""
    has_squared_residuals = False
    """If so, or if it predicts a probability, a lesson can be given from `chain_factors`."""
    is_bounded_below = False
    is_smooth = True
    """Whether the derivative fades gently towards the minimum."""
    region: Floats | None = None
    """Two corners of the part of parameter space that shows its character."""

    # What its model is like.
    is_weighted_sum = False
    """Whether `scores` is a sum of fixed columns, each times a parameter."""
    is_straight = False
    """Whether its predictions lie on a line or a plane."""
    has_powers = False
    """Whether some of those columns are powers or products of the features."""
    predicts_probability = False
    wiring: Wiring | None = None
    """Its layers, if it is a network."""
    can_scale = False
    """Whether it descends on z-scores when the settings ask for that."""
    scales_target = False
    """Whether scaling standardises y as well as the features."""
    starts_at_random = False

    # If it is the user's own function or model.
    source: Source | None = None
    holds_code = False
    """Whether it calls the user's code, which may be slow, and may fail far from the path."""
    can_evaluate = True
    """If not, its loss is known only at a trace's rows and on its `grid`."""
    grid: Grid | None = None
    directions: Directions | None = None
    """If its two parameters are the main directions of a path through many."""
    plane: "Problem | None" = None
    """For many parameters: the problem in those directions."""

    # What it costs.
    cost = 1
    """About how many numbers one evaluation of the loss works through."""
    most_iterations = 20_000
    """When to give up, unless told otherwise."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {listed(self.parameters)}>"

    @abstractmethod
    def _loss(self, points: Floats, rows: Indices | None) -> Floats: ...

    @abstractmethod
    def gradient(self, values: Floats, rows: Indices | None = None) -> Floats:
        """The derivatives at one point, from every row or from those of a batch."""

    def loss(self, values: Floats, rows: Indices | None = None) -> Floats:
        """At one point or at an array of them, whose last axis is the parameters."""
        points = values.reshape(-1, values.shape[-1])
        with np.errstate(all="ignore"):
            losses = [self._loss(block, rows) for block in self._blocks(points)]
        return np.concatenate(losses).reshape(values.shape[:-1])

    def _blocks(self, points: Floats) -> list[Floats]:
        """Each few enough to be tried on every row at once."""
        size = max(1, _CELLS_AT_ONCE // self.cost)
        return list(chunks(points, size))

    def divisor(self, rows: Indices | None = None) -> int:
        """What the sum over the rows is divided by."""
        return 1

    @property
    def hessian(self) -> Floats | None:
        """The matrix of second derivatives, where it is the same everywhere."""
        return None

    @property
    def has_l1(self) -> bool:
        return bool(self.penalty and self.penalty.l1)

    def corner_slopes(self, rows: Indices | None = None) -> Floats:
        """How steeply an L1 penalty rises on each side of each parameter's zero."""
        return np.zeros(len(self.parameters))

    def penalty_share(self, rows: Indices | None) -> float:
        """What the penalty is multiplied by in the loss of these rows."""
        return 0

    def penalty_at(self, points: Floats) -> Floats:
        """The penalty's part of the loss."""
        return np.zeros(points.shape[:-1])

    @property
    def unpenalised(self) -> "Problem":
        return self

    def without_l1(self) -> Self:
        return self

    def metrics(self, points: Floats) -> dict[str, Floats]:
        """What else is worth knowing at each point, by name."""
        return {}

    def thinned(self, most_rows: int) -> Self:
        """A cheaper stand-in whose loss and gradient are close to this one's."""
        return self

    @property
    def loss_key(self) -> Hashable:
        """Equal for problems that score a prediction alike, whatever their conventions."""
        return self.registered_as

    @property
    def penalty_key(self) -> Hashable:
        """Equal for problems on the same data that penalise a model alike."""
        if (penalty := self.penalty) is None:
            return None
        return penalty.l2, penalty.l1, penalty.is_on_raw_weights

    @property
    def surface_key(self) -> Hashable:
        """Equal for problems on the same data whose losses have the same contours."""
        in_data_units = self.to_data_units(np.ones(len(self.parameters)))
        return (
            self.parameters,
            self.model_key,
            self.loss_key,
            self.penalty_key,
            tuple(in_data_units),
        )

    # The minimum.

    def minimum(self, near: Floats, free: Mask) -> Floats | None:
        """The exact minimum over the free parameters, if known; of several, the nearest."""
        return None

    @property
    def finds_any_minimum(self) -> bool:
        """Whether None from `minimum` proves that there is none."""
        return False

    def estimate_minimum(self, near: Floats, free: Mask) -> Floats | None:
        """A rough one, to size the first steps by where `minimum` gives none."""
        return None

    def isolated_minima(self, minimum: Floats | None, free: Mask) -> Floats:
        """A row for each known minimum that is a point, and not part of a flat valley."""
        return np.empty((0, len(self.parameters))) if minimum is None else minimum[None]

    def has_arrived(
        self, points: Floats, minimum: Floats | None, free: Mask, losses: Floats | None = None
    ) -> Mask:
        """For each point, whether the descent is over, by a rule that is free of units.

        `losses` are those at the points, if the caller has them already.
        """
        return flat_points(self, points, free)

    def can_arrive(self, minimum: Floats | None) -> bool:
        """Whether `has_arrived` could ever hold."""
        return True

    def is_far(self, values: Floats, minimum: Floats | None) -> bool:
        """Whether a known minimum is visibly elsewhere."""
        return False

    def dead_end(self, values: Floats, free: Mask, *, has_stopped: bool) -> str | None:
        """The code of a finding, if descent cannot leave this point though it is no minimum."""
        return self.neighbourhood(values, free).dead_end() if has_stopped else None

    def neighbourhood(self, point: Floats, free: Mask) -> Neighbourhood:
        return Neighbourhood(self, point, free)

    def gradient_fault(self, path: Floats) -> Finding | None:
        """Where a gradient that the user gave disagrees with the loss, on or near this path."""
        return None

    def flaw(self, values: Floats, minimum: Floats | None, free: Mask) -> Finding | None:
        """Why there is no single minimum to find, if that is so. `values` are the last."""
        return None

    # Predictions.

    def predict(self, values: Floats, x: Floats) -> Floats:
        """The model's y for rows of features, both in the data's own units."""
        raise GdvizError("A function has no data, so it predicts nothing.")

    def scores(self, values: Floats, x: Floats) -> Floats:
        """The predictions before any link function."""
        return self.predict(values, x)

    def unit_curves(self, values: Floats, x: Floats) -> Floats:
        """A row for each hidden unit: the predictions if it alone fed the output."""
        return np.empty((0, len(x)))

    def activations(self, values: Floats, x: Floats) -> list[Floats]:
        """For each hidden layer, a row for each of its units."""
        return []

    def chain_factors(self, values: Floats, parameter: int, rows: Indices) -> list[Factor]:
        """Those whose product is the derivative of each row's score by the parameter."""
        raise NotImplementedError

    def equation(self, values: Floats, words: Words, *, brief: bool = False) -> str:
        """The model in the data's own units. With `brief`, it may call the columns x and y."""
        pairs = enumerate(self.to_data_units(values))
        return ", ".join(f"{self.label(n, words)} = {words.number(value)}" for n, value in pairs)

    # Starting, scaling and stepping.

    def default_start(self, seed: int) -> Floats:
        return np.zeros(len(self.parameters))

    def typical_sizes(self) -> Floats:
        """For each parameter, a change that makes a visible difference."""
        return np.ones(len(self.parameters))

    def needs_scaling(self, free: Mask) -> bool:
        """Whether descent would go much better on z-scores of the data."""
        return False

    def to_data_units(self, values: Floats) -> Floats:
        return values

    def from_data_units(self, values: Floats) -> Floats:
        return values

    def raw_weight_units(self) -> tuple[Floats, Floats | None]:
        """A `Penalty`'s `units` and `mixing`, for one on the weights in the data's own units."""
        return np.where(self.is_intercept, 0.0, 1.0), None

    def batch_eigenvalue(self, size: int, free: Mask) -> float | None:
        """About the largest that the Hessian of a batch of this size can have, if known."""
        return None

    # Parameters by name.

    def label(self, parameter: int, words: Words) -> str:
        """Its name as it is shown."""
        name = self.parameters[parameter]
        return words(f"parameter.{name}") if self.is_named_by_role(parameter) else one_line(name)

    def symbol(self, parameter: int, words: Words) -> str:
        """Its label, less any name of a feature that a notation has put beside its letter."""
        return self.label(parameter, words)

    def is_named_by_role(self, parameter: int) -> bool:
        """Whether it is the slope or the intercept, and not that of a column called so."""
        name = self.parameters[parameter]
        return name == "intercept" or (name == "slope" and self.parameters[1:] == ("intercept",))

    def scaled_as(self, parameter: int) -> Literal["per-deviation", "at-mean", "other"]:
        """What its value means when the descent is on z-scores."""
        return "other"

    @cached_property
    def is_intercept(self) -> Mask:
        """Those that step at the intercept's rate."""
        return np.array([name == "intercept" for name in self.parameters])

    def index(self, name: str) -> int:
        if isinstance(name, str) and name not in self.parameters:
            folded = {each.casefold(): each for each in self.parameters}
            name = folded.get(name.strip().casefold()) or self.named_by_symbol(name) or name
        refuse_unknown([name], self.parameters, "parameter")
        return self.parameters.index(name)

    def named_by_symbol(self, symbol: str) -> str | None:
        """The parameter that some notation calls so."""
        number = symbol_number(symbol, weights=len(self.parameters) - 1)
        has_symbols = self.is_weighted_sum or self.parameters == ("slope", "intercept")
        return self.parameters[number - 1] if has_symbols and number is not None else None

    def free(self, fixed: Mapping[str, float] | None) -> Mask:
        held = [self.index(name) for name in fixed or ()]
        return ~np.isin(np.arange(len(self.parameters)), held)
