"""Data, and each model's arithmetic written out afresh, to hold pictures against."""

import numpy as np

X = np.array([0.5, 1.0, 1.5, 2.5, 3.0, 4.0])
Y = np.array([2.0, 1.5, 3.5, 3.0, 5.5, 5.0])
LINE = {"size": X, "price": Y}
OTHER = np.array([3.0, -1.0, 2.0, 0.5, -2.0, 1.0])
PLANE = {"size": X, "age": OTHER, "price": Y}
PASSED = np.array([0, 0, 1, 0, 1, 1])


def loss(slope, intercept, power=2, rows=slice(None)):
    pairs = zip(X[rows], Y[rows], strict=True)
    return sum(abs(y - slope * x - intercept) ** power for x, y in pairs)


def gradient(slope, intercept, power=2, rows=slice(None)):
    errors = slope * X[rows] + intercept - Y[rows]
    by_error = power * np.sign(errors) * np.abs(errors) ** (power - 1)
    return np.array([by_error @ X[rows], by_error.sum()])


def descent(iterations, rate=0.01, start=(0, 0), power=2):
    """Rows of slope and intercept, updated simultaneously."""
    rows = [np.array(start, float)]
    for _ in range(iterations):
        rows.append(rows[-1] - rate * gradient(*rows[-1], power))
    return np.array(rows)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def softplus(z):
    return np.log(1 + np.exp(z))


def hidden_units(values, x):
    """What each of two softplus units adds to the output."""
    w1, b1, w2, b2, w3, w4, _ = values
    return w3 * softplus(w1 * x + b1), w4 * softplus(w2 * x + b2)
