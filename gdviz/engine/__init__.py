"""The one descent loop, with its optimizers, stop rules, choice of rate and diagnosis."""

from gdviz.engine.run import run

__all__ = ["run"]
