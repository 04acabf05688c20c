"""Each finding about a run, by its code, and the advice that may follow it."""

_NO_UNIQUE_ANSWER = "There is no unique answer: "
_NO_MINIMUM = (
    "A boundary separates the two labels, with no sample on the wrong side, so there is no "
    "minimum: the loss can fall for ever as the weights grow."
)
WORDS = {
    "finding.unstable": "Each step overshoots further: the largest stable rate here is {limit}.",
    "finding.unstable-rates": (
        "Each step overshoots further: both rates must shrink by a factor of more than {factor}."
    ),
    "finding.unstable-at-first": (
        "The first rate is {factor} times the largest stable one, and the loss blew up before the "
        "decay could help."
    ),
    "finding.overshoots": "The rate is too large: the steps overshoot and the loss blows up.",
    "finding.undefined": "The next step leaves the region where the function is defined.",
    "finding.no-derivative": "The derivative is not defined here, so there is no step to take.",
    "finding.unbounded": "The function has no lowest point in this direction.",
    "finding.above-start": "The steps are too large: the loss ends above where it began.",
    "finding.overshot": (
        "The loss got down to {best}, and then the steps overshot and it did not return."
    ),
    "finding.cycle": "Each step lands just as high on the other side, so the loss never changes.",
    "finding.stalled": "The steps are too small to change the loss.",
    "finding.decayed": (
        "The rate has decayed to {fraction}, so the steps died away before the run could converge."
    ),
    "finding.slowed": "The loss is still falling, but the rate has decayed to {fraction}.",
    "finding.calmed": (
        "The rate has decayed to {fraction}. That calmed the batches' jitter, and leaves the path "
        "near the minimum but not at it."
    ),
    "fraction.percent": "{percent}% of the first",
    "fraction.nothing": "next to nothing",
    "finding.overfits": (
        "It overfits: the held-out loss was lowest at iteration {iteration}, and the later steps "
        "helped only the training rows."
    ),
    "finding.no-gain": (
        "The held-out loss has not improved since iteration {iteration}: the later steps lowered "
        "only the training loss."
    ),
    "finding.rounding": "Rounding keeps the steps from getting any closer.",
    "finding.falling": "The loss is still falling.",
    "finding.levelling": "Since iteration {iteration}, the loss has fallen by only {fall}.",
    "finding.rising": "The last steps have overshot, so the loss is rising.",
    "finding.hops": "It hops about without settling.",
    "finding.hops-at-rate": (
        "This optimizer keeps its steps near the size of the rate, so it hops about."
    ),
    "finding.hops-at-corner": (
        "Below power 2 the derivative stays steep close to the minimum, so steps keep hopping "
        "across it."
    ),
    "finding.jitters": "Each batch pulls its own way, so the loss jitters.",
    "finding.jitters-at-minimum": (
        "Each batch pulls its own way, so the path jitters round the minimum and never rests."
    ),
    "finding.jitters-short": (
        "Each batch pulls its own way, and the path has not reached the minimum."
    ),
    "finding.near-limit": "The rate is so near its limit that it would need {needed} iterations.",
    "finding.narrow-valley": (
        "The features' scales make a long, narrow valley, so it would need {needed} iterations."
    ),
    "finding.small-rate": "The rate is small, so it would need {needed} iterations.",
    "finding.collinear": (
        "Some features nearly repeat each other, so it would need {needed} iterations."
    ),
    "finding.on-its-way": "It is on its way: it would need {needed} iterations.",
    "finding.stopped-early": "The derivatives are small, yet the minimum is far off.",
    "finding.stopped-on-slope": (
        "The derivatives are small, yet the function goes on falling from here."
    ),
    "finding.no-minimum": (
        "The ground is flat here, but this is a saddle, ledge or peak, not a minimum."
    ),
    "finding.plateau": "The function is flat all round this point, so there is no slope to follow.",
    "finding.dead-units": (
        "Every hidden unit is dead or saturated, so the network predicts one value."
    ),
    "finding.killed-units": (
        "The loss blew up to {peak}, which left every hidden unit dead or saturated, so the "
        "network predicts one value."
    ),
    "finding.spike": "On the way, the loss blew up to {peak}.",
    "finding.separable": _NO_MINIMUM,
    "finding.separated": _NO_MINIMUM
    + " This run's boundary is usable, and would only grow more sure.",
    "finding.classified": (
        "Every training sample is on its right side. More steps would only make the network more "
        "sure, so there is no minimum to reach."
    ),
    "finding.too-few-rows": _NO_UNIQUE_ANSWER + "{rows} cannot settle {parameters} parameters.",
    "finding.constant-feature": _NO_UNIQUE_ANSWER + "{feature} never changes.",
    "finding.dependent-powers": _NO_UNIQUE_ANSWER
    + "the powers of x cannot be told apart on these rows.",
    "finding.dependent-features": _NO_UNIQUE_ANSWER + "some features are combinations of others.",
    "finding.grew": (
        "The loss grew instead of falling; gdviz check can say whether the rate or a bug is why."
    ),
    "finding.saved": "{sentence}",
    "needed.about": "about {count}",
    "needed.endless": "over a million million",
    "advice": "Try {options}.",
    "advice.with-loss": "Try {options}, which brings the loss to {loss}.",
    # The options of a piece of advice, as a picture words them.
    "option.both": "{first} and {second}",
    "option.scale": "standardising the features",
    "option.after-scale": "{first} first, and only then {second}",
    "option.lr": "a learning rate of {value}",
    "option.lr_slope": "a rate of {value} for {slope}",
    "option.lr_intercept": "a rate of {value} for {intercept}",
    "option.iterations": "{value} iterations",
    "option.epochs": "{value} epochs",
    "option.schedule": "a slower decay",
    "option.schedule.constant": "a constant rate",
    "option.unscaled_penalty": "the penalty still on the raw weights",
    "option.max_iterations": "up to {value} iterations",
    "option.tolerance": "a tolerance of {value}",
    "option.stop": "stopping all parameters together",
    "option.start": "starting from {value}",
}
