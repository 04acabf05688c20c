"""A model that is no weighted sum: y = size × exp(speed × x)."""

import numpy as np

from gdviz.problems import Fit, register_model


class Growth(Fit):
    parameters = ("size", "speed")

    def predict(self, values, x):
        size, speed = np.moveaxis(values, -1, 0)[..., None]
        return size * np.exp(speed * x[:, 0])

    def summed_loss(self, points, rows):
        return ((self.predict(points, self.data.x[rows]) - self.data.y[rows]) ** 2).sum(axis=1)

    def summed_gradient(self, values, rows):
        x, (size, speed) = self.data.x[rows, 0], values
        growth = np.exp(speed * x)
        errors = 2 * (size * growth - self.data.y[rows])
        return np.array([errors @ growth, errors @ (size * x * growth)])


register_model("growth", lambda data, settings: Growth(data, settings.loss))
