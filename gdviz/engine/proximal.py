"""What becomes of a step that meets the corner of an L1 penalty, at a weight of 0.

Each rule takes the weights, their derivatives, the steps as they would be, and their thresholds:
the rate times the penalty's slope. It gives the steps to take.
"""

import numpy as np

from gdviz.arrays import Floats, Mask
from gdviz.problems.penalty import shrunk


def proximal(values: Floats, derivatives: Floats, steps: Floats, thresholds: Floats) -> Floats:
    """new = shrunk(value - rate × the derivative without L1, by the threshold)

    That is the plain step, unless it would pass 0. There the penalty's slope turns from helping the
    step to resisting it, which takes twice the threshold off what is left.
    """
    if not np.count_nonzero(passes := _passes_zero(values, steps, thresholds)):
        return steps
    return np.where(passes, values - shrunk(values - steps, 2 * thresholds), steps)


def stopping_at_zero(
    values: Floats, derivatives: Floats, steps: Floats, thresholds: Floats
) -> Floats:
    """For an optimizer whose step is not in the threshold's units, and which may coast.

    A weight stops at 0, and stays for as long as neither side leads downhill.
    """
    rests = (values == 0) & (derivatives == 0) & (thresholds > 0)
    return np.where(rests | _passes_zero(values, steps, thresholds), values, steps)


def _passes_zero(values: Floats, steps: Floats, thresholds: Floats) -> Mask:
    return np.asarray((np.sign(values) * np.sign(values - steps) < 0) & (thresholds > 0))
