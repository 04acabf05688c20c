"""What the checker says about somebody's log, and diff about two traces."""

# An x of shape (n, 1) would broadcast against the flattened error all over again.
_FLATTENED = (
    "error = prediction.ravel() − y.ravel(), to be multiplied by x.ravel() for each feature"
)
WORDS = {
    "read": "Read {rows} of {source}, with {columns}.",
    "read.one-side": (
        "{read} The rows have no numbers, so those across the gap on line {line} are left out."
    ),
    "read.intercept-first": "Read each vector with the intercept first.",
    "read.pair": "{name} as {meaning}",
    "read.loss": "the loss",
    "read.counter": "the iteration",
    "read.column": "column {number}",
    "verdict.rows": "its row matches",
    "verdict.rows.plural": "its {count} rows match",
    "verdict.right": "The log is right: {rows} {method}, to within rounding.",
    "verdict.explained": "The log is explained by {method}.",
    "verdict.also-explained": "Or, equally, by {method}.",
    "verdict.equivalent": (
        "Rate and loss convention cannot be told apart: {first}, {second} and {third} take the "
        "same steps."
    ),
    "verdict.convention": "{rates} with {loss}",
    "verdict.method": "{update} {optimizer} on {loss} with {rates}",
    "verdict.plain-method": "{update} descent on {loss} with {rates}",
    "verdict.diverges": "The arithmetic is right but the {loss} diverges. {diagnosis}",
    "verdict.would-diverge": "Even with no bug, the {loss} would diverge. {diagnosis}",
    "verdict.advice": "In your loop, try {changes}.",
    "verdict.order-unseen": "Simultaneous and sequential updates would print the same digits here.",
    "verdict.changing-rate": (
        "The rate changes: each step goes straight down the gradient of the {loss}, at a rate of "
        "{first} at first and {last} at last."
    ),
    "verdict.changing-rate.untested": (
        "No verdict: a bug could look the same. Print the rate too, as lr, with all its digits."
    ),
    "verdict.undecided": (
        "No verdict: the log agrees with {method}, but its digits cannot settle {names}."
    ),
    "verdict.two-accounts": (
        "No verdict: the log is right for {method}, read as below, but a plainer loop with a "
        "mistake prints the same: {mistakes}. State all the settings that you intended."
    ),
    "verdict.likely-mistake": "No verdict, but the likely mistake is {mistake}.",
    "verdict.two-losses": (
        "The loss column is {logged}, which would not diverge at this rate, but the steps are "
        "those of {descended}, which does. Give {loss} to say which you meant."
    ),
    "verdict.settled": "It does confirm {names}.",
    "verdict.rivals": "A loop with one of these mistakes would print the same: {mistakes}.",
    "verdict.print-more": (
        "Print every parameter with all its digits, from the start and for the first few "
        "iterations, and number the rows."
    ),
    "verdict.only-the-end": (
        "No verdict: the log shows only a loop that has come to rest, and so no step. Print the "
        "first iterations too."
    ),
    "verdict.no-numbers": "No verdict: the log has no finite number. Print the first iterations.",
    "verdict.unknown-batches": (
        "No verdict: the log does not follow the rows in file order, and the batches of a loop's "
        "own shuffle cannot be known. Print each step's row numbers, as rows=[4, 0], or record "
        "them as batch. If the loop does not shuffle, give {no_shuffle}."
    ),
    "verdict.unknown-columns": (
        "No verdict: the columns have no names, and no way of reading them gives a right loop or "
        "a usual mistake. This line in the loop would do: {line}"
    ),
    "verdict.unknown-start": (
        "No verdict: the log does not come from a start of zeros or ones, and it shows too little "
        "to find another. Give {start} and {lr}, or print every parameter from the first iteration."
    ),
    "verdict.batch-loss": (
        "No verdict on the loss column: it is not the loss of all the rows, of a batch, or of an "
        "epoch's batches. The parameters agree with {method}."
    ),
    "verdict.first-wrong": (
        "First wrong at iteration {iteration}: {parameter} should be {expected} but is {found}."
    ),
    "verdict.not-finite": (
        "First wrong at iteration {iteration}: the log is not finite there, though the rows before "
        "match {method}, which stays finite."
    ),
    "verdict.never-finite": "First wrong at iteration {iteration}: the log is not finite there.",
    "verdict.from-the-start": (
        "One step from finite numbers cannot do that. Look for a NaN in the loop's data or start, "
        "or a division by zero, as in scaling a column that is constant."
    ),
    "verdict.gap": (
        "The mistake: a gap in the data. The empty cell on {place} is read as NaN, and one NaN "
        "makes every sum NaN."
    ),
    "verdict.unscaled": (
        "The mistake: features not standardised (the steps are right for the raw ones)."
    ),
    "verdict.log-of-zero": (
        "The mistake is only in the loss: a probability rounds to 0 or 1, and log(0) is not finite."
    ),
    "verdict.frozen": "The log is wrong: nothing moves, though it is not at the minimum.",
    "verdict.stuck": "The log is wrong: its parameters are only ever whole numbers.",
    "verdict.either": "{first}; or {second}",
    "verdict.unknown-rate": "No verdict: no rate was found that explains the log. Give {lr}.",
    "verdict.chaotic": (
        "No verdict: at this rate even a right loop is chaotic, so that rounding decides the rows. "
        "Print the first iterations, or lower the rate."
    ),
    "verdict.too-little": (
        "No verdict: from some start a right loop would print this, but its digits hardly change, "
        "so no step is tested. Give {start}, or print more digits and more iterations."
    ),
    "verdict.mistake": "The mistake: {mistake}.",
    "verdict.another-mistake": "Or, equally: {mistake}.",
    "verdict.another-mistake.if": "Or, equally, if you meant {loss} with {rates}: {mistake}.",
    "verdict.many-mistakes": (
        "Each of these mistakes would print the same, so gdviz will not guess: {mistakes}. More "
        "rows or digits would tell them apart."
    ),
    "verdict.from-the-loss": (
        "With only the loss and no start to go by, another mistake could look the same. Print the "
        "parameters to be sure."
    ),
    "verdict.remedy": "To put it right: {line}.",
    "verdict.remedy.if": "To put it right for {loss}: {line}.",
    "verdict.no-mistake": (
        "None of the usual mistakes explains the whole log, so gdviz will not guess."
    ),
    "verdict.too-long": (
        "None of the usual mistakes that there was time to try explains it, so gdviz will not "
        "guess. A log of the first few iterations is quicker to search."
    ),
    "verdict.assumed": (
        "This assumes all {rows} of {target} against {features}. If the loop has other rows, "
        "columns or units, or batches, give gdviz the same."
    ),
    "verdict.assumed.example": (
        "No data was given, so this assumes the built-in {rows} of {target} against {features}. "
        "Give your own."
    ),
    "verdict.assumed.function": "This assumes that the loop descends the very function given.",
    "inferred.logistic": "No model was stated, and y is 0 or 1, so it is taken to be logistic.",
    "verdict.no-other-start": (
        "No other start helps: from any, the log is wrong by iteration {iteration}."
    ),
    "verdict.no-rates": (
        "No rates explain this log as descent on this data. Give the intended {lr}, {loss} and "
        "{update} to learn where it first goes wrong."
    ),
    "verdict.wrong-loss": "The steps are right, for {method}, but the loss column is wrong.",
    "verdict.wrong-either": (
        "The losses are not those of {method}. The parameters have too few digits to tell whether "
        "the steps or the loss column is at fault."
    ),
    "verdict.loss-holds": "The mistake: the column holds {holds}.",
    "verdict.loss-wrong-too": "The loss column is wrong too: it is not the loss of these values.",
    "inferred.convention": "No loss was stated, so it is taken to be {loss}.",
    "inferred.rate": "No rate was stated, so it is taken to be {rates}, on {loss}.",
    "inferred.value": "{name} = {value}",
    "inferred.start": "No start was stated, so it is taken to be {values}.",
    "inferred.first-row": "The first row is taken to be the start: {values}.",
    "inferred.fitted-start": "No start was stated. The one that fits the log is {values}.",
    "inferred.some-start": "No start was stated, so one was fitted to the log.",
    "inferred.scaled": "The loop works on the features scaled as {scaling}.",
    "inferred.both-scaled": "The loop works on the features and y, all scaled as {scaling}.",
    "scaling.z-scores": "z-scores",
    "scaling.sample-z-scores": "z-scores with n − 1 in the standard deviation",
    "scaling.min-max": "(x − min) / (max − min)",
    "scaling.mean-range": "(x − mean) / (max − min)",
    "scaling.centred": "x − mean",
    "scaling.largest": "x / max",
    "inferred.no-intercept": (
        "The log has no intercept, so the model is taken to have none. If it has one, that is "
        "never updated."
    ),
    "inferred.intercept-first": "The last parameter, such as the intercept, has the first turn.",
    "inferred.row-by-row": "The loop steps after each row, in file order.",
    "inferred.file-order": "The batches take the rows in file order.",
    "inferred.whole-batches": "The batches are in file order, and a short last one is dropped.",
    "inferred.epochs": "It is logged once an epoch.",
    "inferred.stride": "It is logged every {stride} iterations.",
    "inferred.recorded-rates": "The rate changes as the log says, from {first} to {last}.",
    "inferred.schedule-by-epoch": "The schedule moves on once an epoch.",
    "inferred.decay": "The rate changes, as with {rule}.",
    "inferred.decay-formula": "The rate changes: in iteration t, from 0, it is {formula}.",
    "decay.t": "t",
    "decay.ahead": "(t + 1)",
    "decay.floor": "floor({t} / {size})",
    "decay.exponential": "the first × {number}^{t}",
    "decay.inverse": "the first / (1 + {number} × {t})",
    "decay.linear": "the first × (1 − {number} × {t})",
    "decay.root": "the first / √(1 + {number} × {t})",
    "loss.name.half-ssr": "half the SSR",
    "loss.as.ssr": "{loss}, summed over the rows",
    "loss.as.mse": "{loss}, as a mean",
    "loss.as.half-mse": "{loss}, as half the mean",
    "loss.as.half-ssr": "{loss}, as half the sum",
    "column.alone": "The log is judged by its loss alone, which is {holds}.",
    "column.when.same": "The loss column is {holds} of the values beside it.",
    "column.when.before": "The loss column is {holds} from before each update.",
    "column.when.after": "The loss column is {holds} from after the next update.",
    "column.when.last-batch": "The loss column is {holds} of the last batch.",
    "column.when.next-batch": "The loss column is {holds} of the next batch.",
    "column.when.epoch-mean": "The loss column is the mean, over an epoch's batches, of {holds}.",
    "column.when.epoch-sum": "The loss column is the sum, over an epoch's batches, of {holds}.",
    "column.when.epoch-by-rows": "The loss column is the mean, over an epoch's rows, of {holds}.",
    "column.other-convention": (
        "If you meant to descend that {loss}, the derivatives are {factor} times what they should "
        "be, which acts as a change of rate."
    ),
    "column.loss": "the {loss}",
    "column.unpenalised": "the {loss}, less its penalty",
    "column.with l2": "the {loss}, plus the penalty",
    "column.rmse": "the root of the MSE",
    "column.mae": "the mean size of the errors",
    "column.broadcast": "the {loss} of every prediction against every y",
    "column.broadcast-sum": "the {loss} of every prediction against every y",
    "column.times-m": "the squares' sum times m, as 1/2*m gives in place of 1/(2*m)",
    "column.last-row": "only the last row's term",
    "column.sum-squared": "the square of the summed errors, in place of the sum of their squares",
    "column.not-squared": "the errors, not squared",
    "column.not-squared-reversed": "the errors, not squared",
    "column.no-intercept": "the loss of predictions that lack the intercept",
    "column.no-brackets": "the loss with the intercept's sign reversed, as in y − slope × x + b",
    "column.not-reset": "a running total, which is not reset between iterations",
    "mistake.both": "{first}, and also {second}",
    "mistake.why": "{what} ({why})",
    "mistake.in": "{what}, in {names} alone",
    "mistake.in.plural": "{what}, in {names}",
    "mistake.every-parameter": "every parameter",
    "mistake.sign": "sign reversed",
    "mistake.sign.why": "the step is added, so the loop climbs",
    "mistake.never-updated": "{parameters} never updated",
    "mistake.never-updated.why": "it keeps its first value",
    "mistake.nothing-moves": "nothing moves",
    "mistake.nothing-moves.why": (
        "the new values are never stored, or are cut to whole numbers, or the derivatives are zero"
    ),
    "mistake.not-reset": "gradient not reset between iterations",
    "mistake.not-reset.why": "each iteration's derivatives are added to the old ones",
    "mistake.two-missing": "factor 2 missing",
    "mistake.two-missing.why": "the derivative of error² is 2 × error × ...",
    "mistake.two-extra": "factor 2 too many",
    "mistake.two-extra.why": "the derivative of this loss has no 2 in it",
    "mistake.halved": "factor 1/2 too many",
    "mistake.halved.why": "the derivative of this loss has no half in it",
    "mistake.doubled": "factor 2 twice",
    "mistake.doubled.why": "the derivative has the 2 of the square only once",
    "mistake.mean": "mean for sum",
    "mistake.mean.why": "the derivatives are divided by the {rows} rows",
    "mistake.sum": "sum for mean",
    "mistake.sum.why": "the derivatives are not divided by the {rows} rows",
    "mistake.divided-twice": "divided by m twice",
    "mistake.divided-twice.why": "a mean is divided by the {rows} rows again",
    "mistake.divided-inside": "division inside the loop",
    "mistake.divided-inside.why": "the running total is divided by m after every row",
    "mistake.last-row": "only the last row used",
    "mistake.last-row.why": "each row's term replaces the total, or is added after the loop",
    "mistake.first-row": "only the first row used",
    "mistake.first-row.why": "the loop over the rows ends after one, as at a return inside it",
    "mistake.first-skipped": "first row skipped",
    "mistake.first-skipped.why": "the loop over the rows starts one late",
    "mistake.last-skipped": "last row skipped",
    "mistake.last-skipped.why": "the loop over the rows stops one short",
    "mistake.x-missing": "x missing from the slope's derivative",
    "mistake.x-missing.why": "each error must be multiplied by its x before they are added up",
    "mistake.x-extra": "x in the intercept's derivative",
    "mistake.x-extra.why": "the intercept steps by the slope's derivative",
    "mistake.swapped": "derivatives swapped",
    "mistake.swapped.why": "each parameter steps by the other's derivative",
    "mistake.broadcast": "shape (n, 1) broadcast against (n,)",
    "mistake.broadcast.why": "every prediction meets every y, which makes {rows} × {rows} errors",
    "mistake.loss-as-error": "the loss used as the error",
    "mistake.loss-as-error.why": "a square has no sign, so it cannot say which way to go",
    "mistake.stale": "gradient worked out only once",
    "mistake.stale.why": "the predictions are made before the loop, so every step is the same",
    "mistake.no-sigmoid": "sigmoid missing",
    "mistake.no-sigmoid.why": "the score is used in place of the probability",
    "mistake.whole": "whole-number parameters",
    "mistake.whole.why": "an array of integers drops the fraction of every step",
    "mistake.sequential": "sequential for simultaneous",
    "mistake.sequential.why": (
        "a parameter is changed before the next one's derivative is worked out; if that is meant, "
        "give {update}"
    ),
    "mistake.simultaneous": "simultaneous for sequential",
    "mistake.simultaneous.why": "every derivative is worked out before any parameter is changed",
    "mistake.l2": "an unexpected L2 penalty on {parameters}",
    "mistake.l2.why": (
        "the steps match a loss with {strength} × weight² added, whose derivative gains {gain} × "
        "weight"
    ),
    "mistake.other-rate": "another rate",
    "mistake.other-rate.why": "the steps are right for {rates}",
    "mistake.other-optimizer": "another optimizer",
    "mistake.other-optimizer.why": "the steps are right for {optimizer}",
    "remedy.parameter": "parameter",
    "remedy.weight": "weight",
    "remedy.both": "{first} and {second}",
    "remedy.update": "{name} = {name} − rate × ∂loss/∂{name}",
    "remedy.update.optimizer": (
        "{name} = {name} − rate × the direction that {optimizer} makes of ∂loss/∂{name}"
    ),
    "remedy.derivative": "derivative = ∂loss/∂{name}",
    "remedy.of-weight": "∂loss/∂{name} = {factor}Σ (prediction − y) × x",
    "remedy.of-weight.penalised": (
        "∂loss/∂{name} = {factor}Σ (prediction − y) × x + ∂penalty/∂{name}"
    ),
    "remedy.of-intercept": "∂loss/∂intercept = {factor}Σ (prediction − y)",
    "remedy.factor.squares.ssr": "2 × ",
    "remedy.factor.squares.mse": "(2/m) × ",
    "remedy.factor.squares.half-mse": "(1/m) × ",
    "remedy.factor.squares.half-ssr": "",
    "remedy.factor.log.mse": "(1/m) × ",
    "remedy.factor.log.ssr": "",
    "remedy.sign": "{update}, with {derivatives}",
    "remedy.never-updated": "{update}, in every iteration",
    "remedy.held": "{update}, in every iteration. If it is meant to stay, give {fix}",
    "remedy.not-reset": "start each iteration's sum from 0, as zero_grad() does, so {derivatives}",
    "remedy.derivatives": "{derivatives}",
    "remedy.every-row": "{derivatives}, with every row in the sum",
    "remedy.divided-twice": "{derivatives}, with no other division by m",
    "remedy.divided-inside": "{derivatives}, dividing once, after the sum",
    "remedy.broadcast": _FLATTENED + ", so {derivatives}",
    "remedy.loss-as-error": "{derivatives}, with the error not squared",
    "remedy.stale": "prediction = slope × x + intercept inside the loop, and then {derivatives}",
    "remedy.no-sigmoid": "prediction = 1 / (1 + exp(−score)) in {derivatives}",
    "remedy.l2.intercept": (
        "{derivatives}. A penalty usually leaves the intercept out, as gdviz's does"
    ),
    "remedy.whole": "start from floats, such as 0.0, so that {update} keeps its fraction",
    "remedy.sequential": "work out {derivatives} first, and only then {update}",
    "remedy.simultaneous": "{update} for one parameter, and only then the next one's derivative",
    "remedy.l2": "{derivatives}, with no weight decay. If the penalty is meant, it is {l2}",
    "remedy.other-rate": "{update}, with {rates}",
    "remedy.other-optimizer": "{update}",
    "remedy.then": "{first}; {second}",
    "remedy.change.sign": "{update}",
    "remedy.change.never-updated": "{update}, in every iteration",
    "remedy.change.not-reset": "start each iteration's sum from 0",
    "remedy.change.last-row": "take every row into the sum",
    "remedy.change.divided-inside": "divide once, after the sum",
    "remedy.change.no-sigmoid": "prediction = 1 / (1 + exp(−score))",
    "remedy.change.broadcast": _FLATTENED,
    "remedy.change.sequential": "work out every derivative before changing any parameter",
    "remedy.change.simultaneous": "change each parameter before working out the next derivative",
    "remedy.unscaled": "x = (x − mean) / standard deviation for each feature, before the loop",
    "remedy.gap": "take Σ (prediction − y) over the complete rows alone, as after dropna()",
    "remedy.log-of-zero": "loss = mean(logaddexp(0, score) − y × score)",
    "remedy.loss.ssr": "loss = Σ (prediction − y)²",
    "remedy.loss.mse": "loss = (1/m) × Σ (prediction − y)²",
    "remedy.loss.half-mse": "loss = (1/2m) × Σ (prediction − y)²",
    "remedy.loss.half-ssr": "loss = (1/2) × Σ (prediction − y)²",
    "diff.none": "The traces agree.",
    "diff": "{what}: {ours} against {theirs}.",
    "diff.with-gap": "{what}: {ours} against {theirs} ({gap} apart).",
    "diff.first": "First difference: iteration {iteration}, {column}",
    "diff.largest": "Largest difference: iteration {iteration}, {column}",
    "diff.result": "Result {name}",
    "diff.result-names": "Result names",
    "diff.setting": "Setting {name}",
    "diff.parameters": "Parameters",
    "diff.iterations": "Iterations",
    "diff.status": "Status",
    "diff.columns": "Data columns",
    "diff.classes": "Class labels",
    "diff.levels": "Feature labels",
    "diff.dates": "Date columns",
    "diff.shape": "Data shape",
    "diff.cell": "Data row {row}, column {column}",
    "diff.held-out": "Held-out rows",
    "diff.held-out.shape": "Held-out data shape",
    "diff.held-out.cell": "Held-out row {row}, column {column}",
}
