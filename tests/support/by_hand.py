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


class Model:
    """Any unscaled run's predictions, loss and gradient, from its settings and data alone."""

    def __init__(self, trace):
        self.settings, self.x, self.y = trace.settings, trace.data.x, trace.data.y
        self.names = trace.parameters

    def predict(self, values, x):
        kind, named = self.settings.model, dict(zip(self.names, values, strict=True))
        if kind == "polynomial":
            return np.polyval([*values[-2::-1], values[-1]], x[:, 0])
        if kind != "network":
            score = x @ values[:-1] + values[-1]
            return sigmoid(score) if kind == "logistic" else score
        units = self.settings.hidden
        total = named[f"b{units + 1}"]
        for unit in range(1, units + 1):
            weights = [named[name] for name in self.names if name.split("_")[0] == f"w{unit}"]
            total = total + named[f"w{units + unit}"] * softplus(x @ weights + named[f"b{unit}"])
        return total

    def loss(self, values, rows=None):
        x, y = (self.x, self.y) if rows is None else (self.x[rows], self.y[rows])
        predicted = self.predict(np.asarray(values), x)
        if self.settings.model == "logistic":
            return -np.mean(np.log(np.where(y == 1, predicted, 1 - predicted)))
        total = (np.abs(y - predicted) ** self.settings.power).sum()
        return total / {"ssr": 1, "mse": len(y), "half-mse": 2 * len(y)}[self.settings.loss]

    def gradient(self, values, rows=None):
        nudges = 1e-6 * np.eye(len(values))
        return (
            np.array([self.loss(values + h, rows) - self.loss(values - h, rows) for h in nudges])
            / 2e-6
        )
