"""What is minimised: named parameters, a loss, its gradient and, with data, predictions."""

from gdviz.problems.build import build_problem
from gdviz.problems.curved import Logistic, PowerLoss
from gdviz.problems.function import Function
from gdviz.problems.least_squares import LeastSquares
from gdviz.problems.network import Network
from gdviz.problems.problem import Fit, Problem
from gdviz.problems.regression import Regression

__all__ = [
    "Fit",
    "Function",
    "LeastSquares",
    "Logistic",
    "Network",
    "PowerLoss",
    "Problem",
    "Regression",
    "build_problem",
]
