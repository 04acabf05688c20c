"""The words of the worked lesson. Those under `term` are set inside formulas."""

WORDS = {
    "lesson.description": "A worked lesson. {description}",
    "lesson.method": "Gradient descent on {method}.",
    "lesson.counter": "{number} of {total}: {chapter}",
    "lesson.result": "The result",
    "chapter.guess": "The first guess",
    "chapter.residuals": "Residuals",
    "chapter.log-loss": "The log loss",
    "chapter.penalty": "The penalty",
    "chapter.batch": "A batch",
    "chapter.slopes": "Trying slopes",
    "chapter.values": "Trying values",
    "chapter.tangent": "The tangent",
    "chapter.chain-rule": "The chain rule",
    "chapter.step": "The step",
    "chapter.intercept": "The intercept",
    "chapter.hidden-weight": "A hidden weight",
    "chapter.every-weight": "Every weight",
    "chapter.iteration": "Iteration {number}",
    "chapter.rate": "The learning rate",
    "chapter.map": "The map",
    "chapter.repeat": "Repeat",
    "name.line": "line",
    "name.network": "network",
    "name.formula": "formula",
    "slide.guess": (
        "From {samples}, we want a {model} that predicts {target} from {features}. Gradient "
        "descent starts from any guess, even a poor one, and improves it step by step."
    ),
    "slide.guess.chance": (
        "From {samples}, we want the chance that {target} is {label}, given {features}. A {model} "
        "gives a score, and the sigmoid squeezes that between 0 and 1. We start from any guess."
    ),
    "slide.held-out": "The diamonds are held out: they play no part in the descent.",
    "slide.residuals.chance": (
        "How poor is it? Each label counts as 0 or 1, and the residual is how far the predicted "
        "chance falls short of that."
    ),
    "slide.log-loss": (
        "A chance is judged by what it gave to the right label. Being sure and right costs "
        "nothing, and being sure and wrong costs without limit. The mean cost over the {count} "
        "samples is the log loss."
    ),
    "log-loss.heading": "One sample's loss",
    "log-loss.wrong": "sure and wrong",
    "log-loss.right": "sure and right",
    "slide.penalty": (
        "Large weights let a model chase noise, so we charge for them. The L2 penalty is their "
        "squares times a strength that we choose, {strength}. Constant terms go free."
    ),
    "slide.penalty.line": (
        "A steep line may only be chasing noise, so we charge for it. The L2 penalty is {slope} "
        "squared, times a strength that we choose, {strength}. We let {intercept} go free."
    ),
    "slide.raw-penalty": "It counts in the data's units, so the scale that made z is taken out.",
    "slide.pull": (
        "Alone, the {loss} would be lowest at the ring. The penalty is lowest at 0. Adding them "
        "pulls the bottom towards 0, so {name} ends smaller, at the price of a looser fit."
    ),
    "slide.pull.slight": (
        "The penalty is lowest at 0, so adding it pulls the bottom towards 0. Here it is so weak "
        "that the curves lie on each other: the best {name} goes only from {alone} to {pulled}."
    ),
    "slide.pull.key": "dashed: {loss} alone; dotted: penalty",
    "slide.l2-term": (
        "The penalty adds a term of its own. It has the sign of {name} and grows with it, so "
        "subtracting it always pulls {name} towards 0. That is why it is called weight decay."
    ),
    "slide.l2-term.zero": (
        "The penalty adds a term of its own, which grows with {name}. That is still 0, so in this "
        "iteration the term is nothing. Watch it in the next."
    ),
    "slide.l2-term.batch": "A batch carries its share of it.",
    "slide.terms.but-penalty": "The penalty's term is still to come.",
    "slide.terms.no-penalty": "It has no penalty.",
    "slide.batch": (
        "Using every sample for every step is slow on large data. So each iteration uses only a "
        "batch: {size}, {order}. One pass over them all, {epoch}, is an epoch."
    ),
    "slide.batch.shuffled": "taken from a shuffled list",
    "slide.batch.in-order": "taken in the file's order",
    "slide.next-batch": (
        "Now the next batch. Other samples make another curve, so each batch pulls its own way. On "
        "average they pull the way that all the samples would."
    ),
    "slide.chain-rule.chance": (
        "A change in {name} changes each score, so each predicted chance, and so each sample's "
        "loss. The chain rule multiplies the three. The first two come to minus the residual."
    ),
    "slide.intercept.chance": (
        "Now {intercept}, which has a curve of its own. It lifts every score by just as much as "
        "it grows, so that rate of change is 1."
    ),
    "slide.first-step.momentum": (
        "We step by a velocity: the derivative, plus a share of the old velocity. That share is "
        "the momentum, {momentum}. The velocity starts at 0, so this first step is a plain one."
    ),
    "slide.step.own-velocity": (
        "Each parameter has a velocity of its own. This step moves {name} to {after}."
    ),
    "slide.step.momentum": (
        "Now the old velocity counts. Derivatives that agree add up and those that disagree "
        "cancel, as for a rolling ball. This step moves {name} from {before} to "
        "{after}."
    ),
    "tag.no-momentum": "with no momentum",
    "slide.lower-rate": "The schedule has lowered the rate to {rate}.",
    "slide.gradient.momentum": (
        "Together they are a vector, the gradient, which is added to the velocity. The parameters "
        "step against that, {order}, and {loss} goes from {before} to {after}."
    ),
    "slide.path.momentum": "On the map, the two steps make one arrow, partly along the last one.",
    "slide.path.batches": (
        "On the map of all the samples, each step goes only roughly downhill, led by its batch."
    ),
    "slide.running.batches": (
        "Each iteration takes a batch, and steps the way that it calls downhill. Batches disagree, "
        "so the path jitters for as long as the rate stays up."
    ),
    "slide.running.momentum": (
        "The velocity builds up along the valley. It can carry the path past the bottom, and then "
        "the derivatives bring it back."
    ),
    "slide.x": "We call {feature} x.",
    "slide.powers": "The formula's inputs are the powers of {feature}.",
    "slide.z-scores": "z is x measured in standard deviations from its mean.",
    "slide.residuals": (
        "How poor is it? For each sample, the residual is how far the prediction falls short."
    ),
    "slide.cancelling": (
        "Adding the residuals up would mislead. Predict the average for every sample: the misses "
        "above and below cancel, and a useless guess scores a perfect zero."
    ),
    "slide.squares": (
        "So we square each residual. Squares cannot cancel, and big misses count most. {area} is "
        "the loss: {description}, or {loss}."
    ),
    "slide.some-samples": "These are {shown} of the {total}.",
    "slide.new-residuals": (
        "That step changed the predictions, so every residual is worked out again."
    ),
    "slide.z-equation": "{target} = {line}",
    "slide.area.ssr": "Their total area",
    "slide.area.mse": "Their mean area",
    "slide.area.half-mse": "Half their mean area",
    "slide.sweep": (
        "Change only {name}, and plot {loss} for each value tried. The points trace a curve. "
        "While all else stays as it is, the best value is at the bottom."
    ),
    "slide.tangent": (
        "With many parameters we could never try every value, but the tangent tells us enough. It "
        "is steep far from the bottom and flat at it. Its tilt is the derivative, whose sign says "
        "which way is down."
    ),
    "slide.loss-note": "{loss} = {value}",
    "slide.chain-rule": (
        "A change in {name} changes each prediction, and so each squared residual. The chain rule "
        "multiplies those two rates of change. The minus is there because a higher prediction "
        "leaves a lower residual."
    ),
    "slide.backpropagation": (
        "{name} lies deeper, so its chain is longer: through the output weight, through the "
        "derivative a′ of the unit's activation, to the input. Passing it back so is "
        "backpropagation."
    ),
    "slide.intercept": (
        "Now {intercept}, which has a curve of its own. It lifts every prediction by just as "
        "much as it grows, so that rate of change is 1."
    ),
    "slide.slope-waits": "The step for {slope} waits until both are known.",
    "slide.terms.sum": "Each sample gives one term, and their sum is the derivative for {name}.",
    "slide.terms.mean": "Each sample gives one term, and their mean is the derivative for {name}.",
    "slide.slope-used.sequential": (
        "The updates are sequential, so these residuals already use the new {name}, {value}."
    ),
    "slide.slope-used.simultaneous": (
        "The updates are simultaneous, so these residuals still use the old {name}, {value}."
    ),
    "slide.first-step": (
        "The learning rate is a small number that we choose. It turns the derivative into a step "
        "size, and subtracting that moves {name} downhill."
    ),
    "slide.own-rate": "Here it has a rate of its own, {rate}.",
    "slide.step": (
        "The learning rate turns the derivative into a step size. Subtracting it moves {name} "
        "from {before} to {after}."
    ),
    "slide.both-steps": "Then both steps are taken together.",
    "slide.partials": "Every parameter has its own partial derivative, found the same way.",
    "slide.named-partials": (
        "Every parameter has its own partial derivative, found the same way: {names}."
    ),
    "slide.some-partials": "These are the first {shown} of {total}.",
    "slide.gradient": (
        "Together they are a vector, the gradient. The parameters step against it, {order}, and "
        "{loss} goes from {before} to {after}."
    ),
    "slide.order.sequential": "one after another, each seeing the new values",
    "slide.order.simultaneous": "all at once",
    "slide.shrinking": (
        "Suppose that we start again and move only {name}, at a rate of {rate}. Each step ends "
        "where the curve is flatter, so the next is shorter. The steps shrink by themselves."
    ),
    "slide.too-large": (
        "So why not a larger rate for {name}, such as {rate}? Each step now jumps over the bottom "
        "and lands higher, where the curve is steeper, so the next is longer still. It diverges."
    ),
    "slide.bowl": (
        "That parabola was for one value of {intercept}. Every other has a parabola of its own. "
        "Side by side they make a bowl, and the best line is at its bottom."
    ),
    "slide.contours": (
        "Draw rings round the bowl, each at one {loss}, and look straight down. That makes a map, "
        "and the rings are its contours."
    ),
    "slide.tour": (
        "Each point on the map is a line: across is {slope}, and up is {intercept}. Round one "
        "ring, the line changes but its {loss} does not. The best line is at the minimum."
    ),
    "slide.path.sequential": "On the map, {slope} steps across, then {intercept} up or down.",
    "slide.path.simultaneous": (
        "On the map, the two steps make one arrow, against the gradient: the pair of derivatives."
    ),
    "slide.repeat": "That was one iteration. Now we do the same again and again, {until}.",
    "slide.repeat.plural": (
        "That was {count} iterations. Now we do the same again and again, {until}."
    ),
    "slide.running": (
        "Each iteration works out the derivatives, and steps downhill. As the ground levels out, "
        "the steps shrink, so we let them go by faster."
    ),
    "slide.running.diverged": "This rate is too large, so the steps grow.",
    "slide.ending": "That is gradient descent: find the derivatives, step downhill, and repeat.",
    "slide.until.count": "for {iterations} in all",
    "slide.until.tolerance": "until every derivative has come within {tolerance} of zero",
    "slide.until.settled": "until the predictions settle",
    "name.weight": "{symbol} ({feature})",
    "axis.weight-of": "the weight of {feature}",
    "bowl.heading": "The bowl",
    "map.heading": "The map",
    "term.slope": "slope",
    "term.intercept": "intercept",
    "term.score": "score",
    "term.inputs": "inputs",
    "term.loss": "loss",
    "term.row-loss": "sample loss",
    "term.right-chance": "chance of the right label",
    "term.all-rows": "all samples",
    "term.batch": "batch",
    "term.penalty": "penalty",
    "term.strength": "strength",
    "term.scale": "scale",
    "term.momentum": "momentum",
    "term.velocity": "velocity",
    "term.observed": "observed",
    "term.predicted": "predicted",
    "term.residual": "residual",
    "term.output": "output",
    "term.mean-of": "mean of",
    "term.deviation-of": "standard deviation of",
    "term.derivative": "derivative",
    "term.rate": "learning rate",
    "term.step": "step size",
    "term.old": "old {name}",
    "term.new": "new {name}",
    "term.go-right": "go right",
    "term.go-left": "go left",
    "term.bottom": "the bottom",
    "term.iteration": "iteration {number}",
    "term.more": "and {count} more",
    "term.sum-of": "sum of",
}
