"""How many iterations to try before giving up, when the user does not say."""

import numpy as np

from gdviz import limits
from gdviz.engine.plan import Plan
from gdviz.engine.stability import iterations_needed

_MOST_WORK, _FEWEST_ITERATIONS = 1_000_000_000, 200
"""About how many numbers a run may work through; but even on large data it takes some steps."""
_FOR_A_QUADRATIC, _IF_KNOWN_TO_ARRIVE = 100_000, 1_200_000
_IF_RESTLESS = 1000
"""For a run that never comes to rest, where more would show nothing new."""
_EPOCHS, _WITH_BATCHES = 10, (300, 3000)


def default_length(plan: Plan, rate_was_chosen: bool) -> int:
    affordable = max(_FEWEST_ITERATIONS, _MOST_WORK // plan.cost)
    storable = limits.TRACE_CELLS // len(plan.start)
    return min(_worthwhile(plan, rate_was_chosen), affordable, storable)


def _worthwhile(plan: Plan, rate_was_chosen: bool) -> int:
    settings, problem = plan.settings, plan.problem
    if settings.batch_size and problem.data and plan.is_stochastic:
        return int(np.clip(_EPOCHS * len(problem.data) / settings.batch_size, *_WITH_BATCHES))
    if not (problem.can_arrive(plan.minimum) and plan.optimizer.settles):
        return _IF_RESTLESS
    if problem.hessian is None or plan.optimizer.is_adaptive:
        return problem.most_iterations
    if rate_was_chosen and settings.is_plain and not settings.batch_size:
        with_room = 1.2 * iterations_needed(plan)
        if _FOR_A_QUADRATIC < with_room <= _IF_KNOWN_TO_ARRIVE:
            return int(with_room)
    return _FOR_A_QUADRATIC
