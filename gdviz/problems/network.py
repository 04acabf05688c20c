"""One hidden layer, and backpropagation through it."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.data import Dataset
from gdviz.problems.basis import standardiser
from gdviz.problems.convex import sigmoid
from gdviz.problems.fit import Fit, all_or
from gdviz.problems.neighbourhood import CLOSE_ENOUGH
from gdviz.problems.structure import Activation, Factor, HiddenLayer
from gdviz.text import Words

_DEAD = 1e-3
"""A unit whose activation is no steeper than this on any row has stopped learning."""


_ACTIVATIONS = (
    Activation("softplus", lambda z: np.logaddexp(0, z), sigmoid),
    Activation("tanh", np.tanh, lambda z: 1 - np.tanh(z) ** 2),
    Activation("relu", lambda z: np.maximum(z, 0), lambda z: (z > 0).astype(float)),
)


class Layers(NamedTuple):
    """Views of the flat parameters. Any leading axes are kept."""

    hidden: Floats
    """A row for each hidden unit: its weights, then its bias."""
    output_weights: Floats
    output_bias: Floats


class Network(Fit):
    """y = w3 f(w1 x + b1) + w4 f(w2 x + b2) + b3, for two hidden units and activation f.

    When scaled, it works from z-scores of x to z-scores of y; the loss stays in y's own units.
    """

    model_key = "network"
    hidden_layer: HiddenLayer
    has_squared_residuals = can_scale = scales_target = starts_at_random = True
    most_iterations = 10_000

    def __init__(
        self, data: Dataset, convention: str, units: int, activation: str, *, scaled: bool
    ) -> None:
        super().__init__(data, convention)
        self.units = units
        self.activation = next(each for each in _ACTIVATIONS if each.name == activation)
        count = len(data.features)
        unscaled = np.zeros(count), np.ones(count)
        self._shift, self._size = standardiser(data.x, centred=True) if scaled else unscaled
        self.y_shift, self.y_size = (float(data.y.mean()), self.spread) if scaled else (0.0, 1.0)
        self.inputs = self._inputs(data.x)
        self.parameters = _names(units, count)
        self.cost = len(data) * len(self.parameters)
        positions = self.layers(np.arange(len(self.parameters), dtype=float))
        incoming, outgoing, (bias,) = (each.astype(np.intp) for each in positions)
        self.hidden_layer = HiddenLayer(self.activation, incoming, outgoing, bias, self.y_size)

    @property
    def is_intercept(self) -> Mask:
        return np.array([name.startswith("b") for name in self.parameters])

    @property
    def surface_key(self) -> Hashable:
        return super().surface_key, self.activation.name

    def layers(self, values: Floats) -> Layers:
        hidden = values[..., : -self.units - 1].reshape(*values.shape[:-1], self.units, -1)
        return Layers(hidden, values[..., -self.units - 1 : -1], values[..., -1:])

    def forward(self, values: Floats, inputs: Floats) -> tuple[Floats, Floats, Floats]:
        """Each unit's weighted sum and its activation, then the prediction; a column a sample."""
        hidden, output_weights, output_bias = self.layers(values)
        sums = hidden @ inputs.T
        activations = self.activation.value(sums)
        output = (output_weights[..., None, :] @ activations)[..., 0, :] + output_bias
        return sums, activations, self.y_shift + self.y_size * output

    def summed_gradient(self, values: Floats, rows: Indices | slice) -> Floats:
        return self._backpropagate(values, rows, 1)

    def gradient(self, values: Floats, rows: Indices | None = None) -> Floats:
        # Dividing at the output, where the chain starts, keeps every digit of saved traces.
        return self._backpropagate(values, all_or(rows), self.divisor(rows))

    def _backpropagate(self, values: Floats, rows: Indices | slice, divisor: int) -> Floats:
        inputs, y = self.inputs[rows], self.data.y[rows]
        sums, activations, predicted = self.forward(values, inputs)
        # Backwards, one link of the chain rule a line. Each by_... is d(loss)/d(...).
        by_output = -2 * (y - predicted) * self.y_size / divisor
        by_output_bias = by_output.sum()
        by_output_weights = activations @ by_output
        by_activations = self.layers(values).output_weights[:, None] * by_output
        by_sums = by_activations * self.activation.derivative(sums)
        by_hidden = by_sums @ inputs
        return np.concatenate([by_hidden.ravel(), by_output_weights, [by_output_bias]])

    def summed_loss(self, points: Floats, rows: Indices | slice) -> Floats:
        return np.asarray(
            np.sum((self.data.y[rows] - self.forward(points, self.inputs[rows])[2]) ** 2, axis=1)
        )

    def predict(self, values: Floats, x: Floats) -> Floats:
        return self.forward(values, self._inputs(x))[2]

    def unit_curves(self, values: Floats, x: Floats) -> Floats:
        activations = self.forward(values, self._inputs(x))[1]
        weights = self.layers(values).output_weights[:, None]
        return self.y_size * weights * activations + self.y_shift

    def chain_factors(self, values: Floats, parameter: int, rows: Indices) -> list[Factor]:
        layer, inputs = self.hidden_layer, self.inputs[rows]
        sums, activations, _ = self.forward(values, inputs)
        factors = []
        if self.y_size != 1:
            factors.append(Factor("output-scale", 0, np.full(len(rows), self.y_size)))
        if parameter == layer.output_bias:
            return [*factors, Factor("one")]
        if parameter in layer.outgoing:
            unit = layer.outgoing.tolist().index(parameter)
            return [*factors, Factor("activation", unit, activations[unit])]
        unit, column = divmod(parameter, inputs.shape[1])
        weight = int(layer.outgoing[unit])
        factors.append(Factor("parameter", weight, np.full(len(rows), values[weight])))
        factors.append(Factor("activation-slope", unit, self.activation.derivative(sums[unit])))
        if not self.is_intercept[parameter]:
            factors.append(Factor("input", column, inputs[:, column]))
        return factors

    def has_arrived(self, points: Floats, minimum: Floats | None, free: Mask) -> Mask:
        """Its minima are flat valleys, so only a perfect fit or a vanished gradient counts."""
        size, losses = self.spread**2 * len(self.data) / self.divisor(), self.loss(points)
        arrived = losses <= CLOSE_ENOUGH**2 * size
        # The gradient is costly, so it is looked at only where the loss has stopped changing.
        for row in np.flatnonzero(np.abs(np.diff(losses)) <= CLOSE_ENOUGH**2 * size) + 1:
            steepest = np.abs(self.gradient(points[row])[free]).max()
            arrived[row] |= steepest <= 0.01 * CLOSE_ENOUGH * size
        return arrived

    def dead_end(self, values: Floats, free: Mask, *, has_stopped: bool) -> str | None:
        if not (np.ptp(self.data.y) and np.ptp(self.data.x, axis=0).any()):
            return None
        sums, _, predicted = self.forward(values, self.inputs)
        is_flat = self.activation.derivative(sums).max() <= _DEAD
        return "dead-units" if is_flat and np.ptp(predicted) <= _DEAD * self.spread else None

    def needs_scaling(self, free: Mask) -> bool:
        """Random starting weights suit columns of about unit size."""
        if not free.all():
            return False  # Scaling mixes the parameters, so none could stay fixed.
        columns = np.column_stack([self.data.x, self.data.y])
        return bool(np.abs(columns).max() > 4 or columns.std(axis=0).min() < 0.25)

    def default_start(self, seed: int) -> Floats:
        """Random, because hidden units that start alike stay alike."""
        return (
            np.random.RandomState(seed).standard_normal(len(self.parameters)) * self.typical_sizes()
        )

    def typical_sizes(self) -> Floats:
        sizes = np.ones(len(self.parameters))
        self.layers(sizes).hidden[:, :-1] = 1.5 / np.sqrt(len(self.data.features))
        sizes[-self.units - 1 :] = 0.5 / np.sqrt(self.units)
        return sizes

    def to_data_units(self, values: Floats) -> Floats:
        raw = values.copy()
        hidden = self.layers(raw).hidden
        hidden[..., :-1] /= self._size
        hidden[..., -1] -= hidden[..., :-1] @ self._shift
        raw[..., -self.units - 1 :] *= self.y_size
        raw[..., -1] += self.y_shift
        return raw

    def from_data_units(self, values: Floats) -> Floats:
        scaled = values.copy()
        hidden = self.layers(scaled).hidden
        hidden[:, -1] += hidden[:, :-1] @ self._shift
        hidden[:, :-1] *= self._size
        scaled[-1] -= self.y_shift
        scaled[-self.units - 1 :] /= self.y_size
        return scaled

    def equation(self, values: Floats, words: Words, *, brief: bool = False) -> str:
        hidden, output_weights, output_bias = self.layers(self.to_data_units(values))
        terms = []
        for weight, (*weights, bias) in zip(output_weights, hidden, strict=True):
            pairs = zip(weights, self.data.features, strict=True)
            inputs = [f"{words.number(each, 3)} × {name}" for each, name in pairs]
            inside = words.sum([*inputs, words.number(bias, 3)])
            terms.append(f"{words.number(weight, 3)} {self.activation.name}({inside})")
        return f"{self.data.target} = {words.sum([*terms, words.number(output_bias[0], 3)])}"

    def _inputs(self, x: Floats) -> Floats:
        return np.column_stack([(x - self._shift) / self._size, np.ones(len(x))])


def _names(units: int, features: int) -> tuple[str, ...]:
    suffixes = [""] if features == 1 else [f"_{n}" for n in range(1, features + 1)]
    names: list[str] = []
    for unit in range(1, units + 1):
        names += [*(f"w{unit}{suffix}" for suffix in suffixes), f"b{unit}"]
    return (*names, *(f"w{units + unit}" for unit in range(1, units + 1)), f"b{units + 1}")
