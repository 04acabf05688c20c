"""What the checker says about somebody's log, and diff about two traces."""

WORDS = {
    "verdict.right": "The log is right: its {rows} rows match {method}, to within rounding.",
    "verdict.diverges": "The arithmetic is right but the {loss} diverges. {diagnosis}",
    "verdict.first-wrong": (
        "First wrong at iteration {iteration}: {parameter} should be {expected} but is {found}."
    ),
    "verdict.not-finite": (
        "First wrong at iteration {iteration}: the log has no finite values from there on, though "
        "the rows before match {method}, which stays finite."
    ),
    "verdict.mistake": "The mistake: {mistake}.",
    "verdict.another-mistake": "Or, equally: {mistake}.",
    "verdict.no-mistake": (
        "None of the usual mistakes explains the whole log, so gdviz will not guess."
    ),
    "verdict.no-rates": (
        "No rates explain this log as {updates} descent on this data. Give the intended {lr}, "
        "{loss} and {update} to have the mistake named."
    ),
    "verdict.explained": "The log is explained by {method}.",
    "verdict.also-explained": "Or, equally, by {method}.",
    "verdict.equivalent": (
        "Rate and loss convention cannot be told apart: {first}, {second} and {third} take the "
        "same steps."
    ),
    "verdict.convention": "{rates} with {loss}",
    "verdict.either-update": "simultaneous or sequential",
    "verdict.method": "{update} {optimizer} on {loss} with {rates}",
    "verdict.plain-method": "{update} descent on {loss} with {rates}",
    "mistake.sign": "sign reversed (the step is added, so the loop climbs; subtract it)",
    "mistake.two-missing": "factor 2 missing (the derivative of residual² is 2 × residual × ...)",
    "mistake.two-extra": "factor 2 too many (the 2 of the square cancels the half in half-MSE)",
    "mistake.mean": "mean for sum (the derivatives are divided by the {rows} rows)",
    "mistake.sum": "sum for mean (the derivatives are not divided by the {rows} rows)",
    "mistake.last-row": (
        "only the last row used (each row's term replaces the total; add to it with +=)"
    ),
    "mistake.sequential": (
        "sequential for simultaneous (a parameter is changed before the next one's derivative is "
        "worked out)"
    ),
    "mistake.simultaneous": (
        "simultaneous for sequential (every derivative is worked out before any parameter is "
        "changed)"
    ),
    "mistake.x-missing": (
        "x missing from the slope's derivative (each residual must be multiplied by its x before "
        "they are added up)"
    ),
    "mistake.swapped": "derivatives swapped (each parameter steps by the other's derivative)",
    "mistake.not-reset": (
        "gradient not reset between iterations (each iteration's derivatives are added to the old "
        "ones; set them to zero first)"
    ),
    "mistake.never-updated": "{parameter} never updated (it keeps its first value)",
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
