"""The one descent loop, with its optimizers, stop rules, choice of rate and diagnosis."""

from gdviz.engine.optimizers import OptimizerSpec, OptimizerState, register_optimizer
from gdviz.engine.run import preview, run

__all__ = ["OptimizerSpec", "OptimizerState", "preview", "register_optimizer", "run"]
