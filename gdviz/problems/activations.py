"""A network's activations, and the log loss.

They are made of exp and log, which NumPy works out in half the time of its tanh and logaddexp.
Softplus and tanh are then exact to about 2e-16, as the sums that they feed are, and no more exact
near 0. Arrays are changed in place, which keeps them in the processor's cache.
"""

import numpy as np

from gdviz.arrays import Floats
from gdviz.problems.structure import Activation

_SATURATED = 40.0
"""Beyond it, 1 + exp(z) is exp(z) to the last digit."""


def _odds(z: Floats) -> Floats:
    """exp(z), short of overflowing."""
    return np.exp(np.minimum(z, _SATURATED))


def sigmoid(z: Floats) -> Floats:
    """exp(z) / (1 + exp(z))"""
    odds = _odds(z)
    odds /= odds + 1.0
    return odds


def softplus_and_slope(z: Floats) -> tuple[Floats, Floats]:
    """log(1 + exp(z)), and sigmoid(z)"""
    odds = _odds(z)
    total = odds + 1.0
    odds /= total
    return np.maximum(np.log(total, out=total), z, out=total), odds


def tanh(z: Floats) -> Floats:
    """(exp(2z) - 1) / (exp(2z) + 1)"""
    odds = _odds(z + z)
    value = odds - 1.0
    odds += 1.0
    value /= odds
    return value


def relu(z: Floats) -> Floats:
    return np.maximum(z, 0.0)


def _sigmoid_and_slope(z: Floats) -> tuple[Floats, Floats]:
    return (a := sigmoid(z)), a * (1.0 - a)


def _tanh_and_slope(z: Floats) -> tuple[Floats, Floats]:
    return (a := tanh(z)), 1.0 - a * a


ACTIVATIONS = (
    Activation("softplus", lambda z: softplus_and_slope(z)[0], softplus_and_slope),
    Activation("tanh", tanh, _tanh_and_slope),
    Activation("relu", relu, lambda z: (relu(z), (z > 0).astype(float))),
    Activation("sigmoid", sigmoid, _sigmoid_and_slope),
)


def log_loss_and_derivative(scores: Floats, y: Floats) -> tuple[Floats, Floats]:
    """-log of the probability that sigmoid(score) gives to the right label, and its derivative."""
    signs = 1.0 - 2.0 * y
    odds = _odds(against := signs * scores)
    total = odds + 1.0
    # What that sum lost to rounding is put back, so that a sure model's loss keeps its digits.
    loss = np.log(total) + (odds - (total - 1.0)) / total
    return np.maximum(loss, against), signs * (odds / total)


def log_loss_derivative(scores: Floats, y: Floats) -> Floats:
    """sigmoid(score) - y, in a form that keeps its digits when the model is sure."""
    signs = 1.0 - 2.0 * y
    return signs * sigmoid(signs * scores)
