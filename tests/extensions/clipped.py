"""An optimizer: plain descent with each derivative clipped to at most 1."""

import numpy as np

from gdviz.engine import OptimizerSpec, register_optimizer


def clipped(g, state):
    return np.clip(g, -1, 1), state


register_optimizer("clipped", OptimizerSpec(clipped, defaults={}))
