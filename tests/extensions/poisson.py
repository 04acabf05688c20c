"""A regression with a link function, and a loss that falls below zero."""

import numpy as np

from gdviz.problems import Basis, Link, Regression, register_model


class Poisson(Regression):
    link = Link("exp", np.exp)

    def row_loss(self, scores, y):
        return np.exp(scores) - y * scores

    def row_derivative(self, scores, y):
        return np.exp(scores) - y


register_model("poisson", lambda data, given: Poisson(data, given.loss, Basis.of(data, given)))
