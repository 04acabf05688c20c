"""The words for the user's own function or model."""

WORDS = {
    "count.parameter": "{count} parameter",
    "count.parameter.plural": "{count} parameters",
    "name.direction": "direction {number}",
    "equation.and-more": "{first} and {count} more",
    "title.recorded": "A recorded descent",
    "title.named-function": "Descending {name}",
    "loss.description.function-of": "a Python function of {count} variable",
    "loss.description.function-of.plural": "a Python function of {count} variables",
    "method.given-gradient": "with its own gradient",
    "method.finite-differences": "gradient by finite differences",
    "outcome.recorded": "Recorded {iterations}",
    "legend.recorded": "after {iterations}",
    "measure.reported": "The loss went from {first} to {last}.",
    "measure.reported.noisy": "The loss went from {first} to {last} (mean of the last {count}).",
    "measure.reported.once": "The loss was {last}.",
    "measure.validation": "The validation loss ended at its lowest, {last}.",
    "measure.validation-and-best": (
        "The validation loss was lowest, {lowest}, at iteration {iteration}, and ended at {last}."
    ),
    "measure.validation-stale": "It was last reported at iteration {iteration}.",
    "measure.directions": "Two directions hold {share} of the path's movement.",
    "share": "{percent}%",
    "share.nearly-all": "nearly 100%",
    "share.estimated": "about {percent}%",
    "finding.not-finite": (
        "The weights or the loss blew up or became NaN at iteration {iteration}. The usual "
        "causes are too large a rate and NaN in the data."
    ),
    "finding.loss-grew": "The loss grew instead of falling.",
    "finding.wrong-gradient": (
        "The gradient disagrees with the function: its derivative for {name} is {given}, but "
        "finite differences give {measured} (at {name} = {at})."
    ),
    "finding.gradient-not-finite": (
        "The gradient disagrees with the function: its derivative for {name} is not finite, but "
        "finite differences give {measured} (at {name} = {at})."
    ),
    "note.vector-order": (
        "Each vector was read as {order}, but the rows fit better with the intercept first. If "
        "that is your order, give record() names={names}."
    ),
    "note.level-loss": (
        "loss_function gave one value for all the weights that it was given, so there are no "
        "contours. It must work from its argument, not from the model that you train."
    ),
    "diff.weights": "Weights",
    # On the picture.
    "axis.direction": "{name} ({percent}% of the movement)",
    "axis.direction.short": "{name} ({percent}%)",
    "directions.heading": "The path in its two main directions",
    "directions.heading.plural": "The paths in their two main directions",
    "directions.heading.short": "The two main directions",
    "directions.note": "they hold {share} of the movement of {count} parameters",
    "directions.note.diverged": "they hold {share} of the movement before it blows up",
    "directions.note.short": "they hold {share} of the movement",
    "directions.slice": "rings: {loss} on a slice through the {row}; the path is a shadow on it",
    "directions.slice.short": "rings: a slice; the path is a shadow on it",
    "directions.still": "the weights did not move",
    "directions.lost": "no path: the first step blew up",
    "directions.start": "start",
    "directions.end": "end",
    "plane.unknown": "no contours: {loss} was not sampled here",
    "plane.unknown.short": "no contours",
    "plane.no-function": "no contours: no loss function was given",
    "visited.note": "where the loop went; no other loss is known",
    "visited.note.short": "where the loop went",
    "visited.curve": "the curve is the loss function; dots are the loop's own",
    "visited.curve.short": "the curve is the loss function",
    "losses.reported": "as the loop reported it",
    "losses.smoothed": "faint: as reported; bold: the mean of up to {count}",
    "losses.smoothed.short": "bold: a running mean",
    "losses.smoothed.several": "as reported; a noisy loss as its running mean",
    "losses.own-validation": "validation: as the loop reported it",
    "losses.validation-dashed": "solid: training; dashed: validation",
    "progress.norm": "norm of the weights",
    "series.validation": "validation",
    "number.validation": "validation {value}",
    "number.unknown": "–",
}
