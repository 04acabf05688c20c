"""What is minimised: named parameters, a loss, its gradient and, with data, predictions."""

from gdviz.problems.basis import Basis
from gdviz.problems.build import build_problem, register_model
from gdviz.problems.fit import Fit
from gdviz.problems.problem import Problem
from gdviz.problems.regression import Regression
from gdviz.problems.structure import Link

__all__ = ["Basis", "Fit", "Link", "Problem", "Regression", "build_problem", "register_model"]
