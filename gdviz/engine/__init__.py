"""The one descent loop, with its optimizers, stop rules, choice of rate and diagnosis."""

from gdviz.engine.optimizers import OptimizerSpec, OptimizerState, register_optimizer
from gdviz.engine.run import run

__all__ = ["OptimizerSpec", "OptimizerState", "register_optimizer", "run"]
