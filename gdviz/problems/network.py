"""A network of up to three hidden layers, and backpropagation through it."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.data import Dataset
from gdviz.findings import Finding
from gdviz.options.descent import LOG_LOSS
from gdviz.problems.activations import (
    ACTIVATIONS,
    log_loss_and_derivative,
    log_loss_derivative,
    sigmoid,
)
from gdviz.problems.basis import standardiser
from gdviz.problems.neighbourhood import CLOSE_ENOUGH
from gdviz.problems.scored import Backward, Scored
from gdviz.problems.structure import Factor, Wiring
from gdviz.text import Words

_DEAD = 1e-3
"""A unit whose activation is no steeper than this on any row has stopped learning."""
_HIDDEN_WEIGHT, _OUTPUT_WEIGHT = 1.5, 0.5
"""The size of a random weight, times the root of how many its unit has."""


class Network(Scored):
    """w3 f(w1 x + b1) + w4 f(w2 x + b2) + b3, for two hidden units and activation f.

    That is the predicted y or, with the log loss, the score whose sigmoid is the chance of a 1.
    When scaled, it works from z-scores of x to z-scores of y; the loss stays in y's own units.
    """

    model_key = "network"
    wiring: Wiring
    can_scale = starts_at_random = True
    most_iterations = 10_000

    def __init__(
        self, data: Dataset, loss: str, sizes: Sequence[int], activation: str, *, scaled: bool
    ) -> None:
        self.predicts_probability = loss == LOG_LOSS
        self.has_squared_residuals = self.scales_target = not self.predicts_probability
        super().__init__(data, "mse" if self.predicts_probability else loss)
        if self.predicts_probability:
            self.model_key, self.most_iterations = "classifier", 3000
        self.activation = next(each for each in ACTIVATIONS if each.name == activation)
        count, training = len(data.features), data.training or data
        unscaled = np.zeros(count), np.ones(count)
        self._shift, self._size = standardiser(training.x, centred=True) if scaled else unscaled
        self.y_shift, self.y_size = 0.0, 1.0
        if scaled and self.scales_target:
            self.y_shift, self.y_size = float(training.y.mean()), self.spread
        self._columns = self._as_columns(data.x)
        shapes = [(units, fed + 1) for fed, units in pairwise([count, *sizes, 1])]
        bounds = pairwise(accumulate((units * width for units, width in shapes), initial=0))
        self._spans = [(slice(*each), shape) for each, shape in zip(bounds, shapes, strict=True)]
        self.parameters = _names(count, sizes)
        self.cost, self.width = len(data) * len(self.parameters), max(sizes)
        positions = self.layers(np.arange(len(self.parameters), dtype=float))
        self.wiring = Wiring(
            self.activation, tuple(e.astype(np.intp) for e in positions), self.y_size
        )

    def layers(self, values: Floats) -> list[Floats]:
        """Views of the flat parameters, as in `Wiring`. Any leading axes are kept."""
        leading = values.shape[:-1]
        return [values[..., span].reshape(leading + shape) for span, shape in self._spans]

    def _propagate(
        self, layers: list[Floats], inputs: Floats, slopes: list[Floats] | None = None
    ) -> tuple[list[Floats], Floats]:
        """Each hidden layer's activations, then the scores, with a column for each sample.

        The slopes of the activations are added to `slopes`, if there is such a list.
        """
        sums, activations = layers[0] @ inputs, []
        for layer in layers[1:]:
            if slopes is None:
                activation = self.activation.value(sums)
            else:
                activation, slope = self.activation.value_and_slope(sums)
                slopes.append(slope)
            activations.append(activation)
            sums = layer[..., :-1] @ activation
            sums += layer[..., -1:]
        return activations, self.y_shift + self.y_size * sums[..., 0, :]

    def forward(self, points: Floats, rows: Indices | slice) -> Floats:
        return self._propagate(self.layers(points), self._inputs(rows))[1]

    def forward_and_back(self, values: Floats, rows: Indices | slice) -> tuple[Floats, Backward]:
        layers, inputs, slopes = self.layers(values), self._inputs(rows), list[Floats]()
        activations, scores = self._propagate(layers, inputs, slopes)

        def backpropagate(by_scores: Floats) -> Floats:
            """One link of the chain rule a line. Each by_... is d(loss)/d(...)."""
            gradient = np.empty(len(values))
            by_layers = self.layers(gradient)
            by_sums = by_scores[None] * self.y_size
            for n in reversed(range(1, len(layers))):
                by_layers[n][:, :-1] = by_sums.dot(activations[n - 1].T)
                by_layers[n][:, -1] = by_sums.sum(axis=1)
                by_sums = layers[n][:, :-1].T.dot(by_sums)
                by_sums *= slopes[n - 1]
            by_layers[0][:] = by_sums @ inputs.T
            return gradient

        return scores, backpropagate

    def row_loss(self, scores: Floats, y: Floats) -> Floats:
        if self.predicts_probability:
            return log_loss_and_derivative(scores, y)[0]
        return (y - scores) ** 2

    def row_derivative(self, scores: Floats, y: Floats) -> Floats:
        return log_loss_derivative(scores, y) if self.predicts_probability else -2 * (y - scores)

    def row_loss_and_derivative(self, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
        if self.predicts_probability:
            return log_loss_and_derivative(scores, y)
        return super().row_loss_and_derivative(scores, y)

    def scores(self, values: Floats, x: Floats) -> Floats:
        return self._propagate(self.layers(values), self._as_columns(x))[1]

    def predict(self, values: Floats, x: Floats) -> Floats:
        scores = self.scores(values, x)
        return sigmoid(scores) if self.predicts_probability else scores

    def activations(self, values: Floats, x: Floats) -> list[Floats]:
        return self._propagate(self.layers(values), self._as_columns(x))[0]

    def unit_curves(self, values: Floats, x: Floats) -> Floats:
        weights = self.layers(values)[-1][0, :-1, None]
        return self.y_size * weights * self.activations(values, x)[-1] + self.y_shift

    def chain_factors(self, values: Floats, parameter: int, rows: Indices) -> list[Factor]:
        """For a parameter of the output or of the last hidden layer, whose chain does not fork."""
        *_, last, (output,) = self.wiring.layers
        inputs, slopes = self._inputs(rows), list[Floats]()
        activations, _ = self._propagate(self.layers(values), inputs, slopes)
        sizes, factors = self.wiring.sizes, []
        before = sum(sizes[:-1])  # Hidden units are numbered on through the layers.
        if self.y_size != 1:
            factors.append(Factor("output-scale", 0, np.full(len(rows), self.y_size)))
        if parameter == output[-1]:
            return [*factors, Factor("one")]
        if parameter in output:
            unit = output.tolist().index(parameter)
            return [*factors, Factor("activation", before + unit, activations[-1][unit])]
        ((unit, column),) = np.argwhere(last == parameter).tolist()
        factors.append(Factor("parameter", output[unit], np.full(len(rows), values[output[unit]])))
        factors.append(Factor("activation-slope", before + unit, slopes[-1][unit]))
        if self.is_intercept[parameter]:
            return factors
        if len(sizes) == 1:
            return [*factors, Factor("input", column, inputs[column])]
        return [*factors, Factor("activation", sum(sizes[:-2]) + column, activations[-2][column])]

    def has_arrived(
        self, points: Floats, minimum: Floats | None, free: Mask, losses: Floats | None = None
    ) -> Mask:
        """Its minima are flat valleys, so only a perfect fit or a vanished gradient counts."""
        size = self.spread**2 * len(self.data) / self.divisor()
        losses = self.loss(points) if losses is None else losses
        arrived = losses <= CLOSE_ENOUGH**2 * size
        # The gradient is costly, so it is looked at only where the loss has stopped changing.
        for row in np.flatnonzero(np.abs(np.diff(losses)) <= CLOSE_ENOUGH**2 * size) + 1:
            steepest = np.abs(self.gradient(points[row])[free]).max()
            arrived[row] |= steepest <= 0.01 * CLOSE_ENOUGH * size
        return arrived & ~self._separates(points) if arrived.any() else arrived

    def flaw(self, values: Floats, minimum: Floats | None, free: Mask) -> Finding | None:
        return Finding("classified") if self._separates(values[None])[0] else None

    def _separates(self, points: Floats) -> Mask:
        """Where every label is right, larger weights lower the loss for ever, unless penalised."""
        if not self.predicts_probability or self.penalty:
            return np.zeros(len(points), bool)
        return np.asarray(self.accuracy(points) == 1)

    def dead_end(self, values: Floats, free: Mask, *, has_stopped: bool) -> str | None:
        if not (np.ptp(self.data.y) and np.ptp(self.data.x, axis=0).any()):
            return None
        slopes: list[Floats] = []
        _, scores = self._propagate(self.layers(values), self._columns, slopes)
        is_flat = any(each.max() <= _DEAD for each in slopes)
        return "dead-units" if is_flat and np.ptp(scores) <= _DEAD * self.spread else None

    def needs_scaling(self, free: Mask) -> bool:
        """Random starting weights suit columns of about unit size."""
        if not free.all():
            return False  # Scaling mixes the parameters, so none could stay fixed.
        columns = self.data.samples if self.scales_target else self.data.x
        return bool(np.abs(columns).max() > 4 or columns.std(axis=0).min() < 0.25)

    @cached_property
    def is_intercept(self) -> Mask:
        return np.array([name.startswith("b") for name in self.parameters])

    @property
    def surface_key(self) -> Hashable:
        return super().surface_key, self.activation.name

    def default_start(self, seed: int) -> Floats:
        """Random, because hidden units that start alike stay alike."""
        start = np.random.RandomState(seed).standard_normal(len(self.parameters))
        start *= self.typical_sizes()
        if self.predicts_probability:
            # So that the first boundary runs through the samples, where it can be seen to bend.
            start[-1] -= round(float(self.row_scores(start).mean()), 3)
        return start

    def typical_sizes(self) -> Floats:
        sizes = np.ones(len(self.parameters))
        *hidden, output = self.layers(sizes)
        for layer in hidden:
            layer[:, :-1] = _HIDDEN_WEIGHT / np.sqrt(layer.shape[1] - 1)
        output[:] = _OUTPUT_WEIGHT / np.sqrt(output.size - 1)
        return sizes

    def to_data_units(self, values: Floats) -> Floats:
        raw = values.copy()
        first, *_, output = self.layers(raw)
        first[..., :-1] /= self._size
        first[..., -1] -= first[..., :-1] @ self._shift
        output *= self.y_size
        output[..., -1] += self.y_shift
        return raw

    def from_data_units(self, values: Floats) -> Floats:
        scaled = values.copy()
        first, *_, output = self.layers(scaled)
        first[:, -1] += first[:, :-1] @ self._shift
        first[:, :-1] *= self._size
        output[:, -1] -= self.y_shift
        output /= self.y_size
        return scaled

    def raw_weight_units(self) -> tuple[Floats, Floats | None]:
        return np.where(
            self.is_intercept, 0, self.to_data_units(np.ones(len(self.parameters)))
        ), None

    def equation(self, values: Floats, words: Words, *, brief: bool = False) -> str:
        """Several layers would fill a page, so they are only named."""
        hidden, *_, (output,) = self.layers(self.to_data_units(values))
        target, sizes = self.predicted_name(words), self.wiring.sizes
        name = words.name("function", self.activation.name)
        if len(sizes) > 1:
            layers = words.listed([str(each) for each in sizes])
            return words("equation.deep", target=target, layers=layers, activation=name)
        terms = []
        for weight, (*weights, bias) in zip(output, hidden, strict=False):
            pairs = zip(weights, self.data.features, strict=True)
            inputs = [f"{words.number(each, 3)} × {feature}" for each, feature in pairs]
            inside = words.sum([*inputs, words.number(bias, 3)])
            terms.append(f"{words.number(weight, 3)} {name}({inside})")
        total = words.sum([*terms, words.number(output[-1], 3)])
        return f"{target} = σ({total})" if self.predicts_probability else f"{target} = {total}"

    def _inputs(self, rows: Indices | slice) -> Floats:
        return self._columns[:, rows] if isinstance(rows, slice) else self._columns.take(rows, 1)

    def _as_columns(self, x: Floats) -> Floats:
        """A column for each sample: its inputs, then a 1 for the biases."""
        columns = np.ones((x.shape[1] + 1, len(x)))
        columns[:-1] = x.T
        columns[:-1] -= self._shift[:, None]
        columns[:-1] /= self._size[:, None]
        return columns


def _names(features: int, sizes: Sequence[int]) -> tuple[str, ...]:
    """Hidden unit 2 has w2_1, w2_2 and so on, or only w2, and b2. The output's numbers follow."""
    names: list[str] = []
    unit = 0
    for fed, units in pairwise([features, *sizes]):
        suffixes = [""] if fed == 1 else [f"_{n}" for n in range(1, fed + 1)]
        for _ in range(units):
            unit += 1
            names += [*(f"w{unit}{suffix}" for suffix in suffixes), f"b{unit}"]
    return (*names, *(f"w{unit + n}" for n in range(1, sizes[-1] + 1)), f"b{unit + 1}")
