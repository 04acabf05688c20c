"""What is minimised: named parameters, a loss, its gradient and, with data, predictions."""

from gdviz.problems.basis import Basis
from gdviz.problems.build import build_problem, register_model, with_parameters_own_names
from gdviz.problems.fit import Fit
from gdviz.problems.grid import Grid
from gdviz.problems.problem import Problem
from gdviz.problems.regression import Regression
from gdviz.problems.sampled import DIRECTIONS, Sampled
from gdviz.problems.structure import Directions, Link, Source

__all__ = [
    "DIRECTIONS",
    "Basis",
    "Directions",
    "Fit",
    "Grid",
    "Link",
    "Problem",
    "Regression",
    "Sampled",
    "Source",
    "build_problem",
    "register_model",
    "with_parameters_own_names",
]
