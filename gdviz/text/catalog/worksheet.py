"""The words of a worksheet and its key."""

WORDS = {
    "worksheet.questions": "Gradient descent by hand",
    "worksheet.answers": "Gradient descent by hand: answers",
    "worksheet.name": "Name:",
    "worksheet.date": "Date:",
    "worksheet.page": "Page {number} of {total}",
    "worksheet.data": "The data",
    "worksheet.aim": "We want to predict {target} from {features}, and have {samples}.",
    "worksheet.held-out": "Others are held out, and play no part here.",
    "worksheet.sums": "You do not need them one by one: these sums over all of them are enough.",
    "worksheet.some-samples": "Only those that you need are listed.",
    "worksheet.labels": "In {column}, {codes}.",
    "worksheet.code": "“{label}” counts as {code}",
    "worksheet.dates": "The dates in {column} count as days since 1970-01-01.",
    "worksheet.z-scores": (
        "Work with the z-scores, z: each feature less its mean, divided by its standard deviation."
    ),
    "worksheet.scaled": "Work with z, for which each feature has been rescaled.",
    "worksheet.scaled-powers": (
        "Work with z, of which there is one for each power. The data are rescaled, raised to that "
        "power, and rescaled again."
    ),
    "worksheet.sample": "sample",
    "worksheet.meanings": "Here, {meanings}.",
    "worksheet.meaning": "{symbol} stands for {column}",
    "worksheet.model": "The model and its loss",
    "worksheet.chance": "The model predicts the chance that y is 1.",
    "worksheet.loss.ssr": "The loss is the sum of the squared residuals.",
    "worksheet.loss.mse": "The loss is the mean of the squared residuals.",
    "worksheet.loss.half-mse": "The loss is half the mean of the squared residuals.",
    "worksheet.loss.log": "The loss is the mean of the samples' log losses.",
    "worksheet.penalty": "An L2 penalty is added to it.",
    "worksheet.batch-sums": "Each iteration sums over the samples of its own batch only.",
    "worksheet.count": "A sum runs over {count} samples.",
    "worksheet.from-sums": "Multiplied out, the sums of residuals come from those that are given:",
    "worksheet.steps": "The steps",
    "worksheet.update.simultaneous": (
        "The updates are simultaneous: find every derivative from the same values, and only then "
        "take the steps."
    ),
    "worksheet.update.sequential": (
        "The updates are sequential: step one parameter at a time, in the order listed, and use "
        "its new value for the next derivative."
    ),
    "worksheet.velocity": "Each parameter has its own velocity, which starts at 0.",
    "worksheet.old-velocity": "old velocity",
    "worksheet.rates-vary": "Each iteration has its own learning rate.",
    "worksheet.varies": "see below",
    "worksheet.parameter": "parameter",
    "worksheet.first-value": "start",
    "worksheet.batch": "samples in its batch",
    "worksheet.exercise": "The exercise",
    "worksheet.task": (
        "Carry out {iterations} and fill in the table, with the loss at the start of each."
    ),
    "worksheet.task.loss-given": (
        "Carry out {iterations} and fill in the table. The loss at the start of each is given, "
        "so that you can see what the steps do to it."
    ),
    "worksheet.round.places": "Round every result to {digits} decimal places.",
    "worksheet.round.significant": "Round every result to {digits} significant figures.",
    "worksheet.round.significant-or-whole": (
        "Round every result to {digits} significant figures, or to a whole number if that keeps "
        "more."
    ),
    "worksheet.carry-on": "Round halves away from zero, and carry on with the rounded figure.",
    "worksheet.rounded-givens": "Some of the given figures are rounded: use them as printed.",
    "worksheet.at-the-end": "At the end",
    "worksheet.end": "{iteration} (end)",
    "worksheet.results": "The table, filled in",
    "worksheet.space": "Your working",
}
