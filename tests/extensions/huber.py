"""A new loss for each row of a weighted sum: Huber's, which an outlier cannot dominate."""

import numpy as np

from gdviz.problems import Basis, Regression, register_model


class Huber(Regression):
    loss_name = loss_description = "Huber loss"

    def row_loss(self, scores, y):
        miss = np.abs(y - scores)
        return np.where(miss <= 1, miss**2 / 2, miss - 0.5)

    def row_derivative(self, scores, y):
        return np.clip(scores - y, -1, 1)


register_model("huber", lambda data, settings: Huber(data, settings.loss, Basis.of(data, settings)))
