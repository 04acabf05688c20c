"""What a worksheet asks: its symbols, its rules and the figures that it gives."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from gdviz.arrays import Floats
from gdviz.errors import GdvizError
from gdviz.lesson.worksheet.expression import (
    Expression,
    exponential,
    literal,
    symbol,
    total,
    whole,
)
from gdviz.lesson.worksheet.rounding import CALCULATOR_DIGITS, Rounding, length, tidy
from gdviz.text import Words
from gdviz.trace import Trace

MOST_ROWS, MOST_ROWS_IN_ALL = 12, 30
"""In one iteration, and in all the batches together."""
MOST_WEIGHTS, MOST_WEIGHTS_FROM_SUMS = 5, 3
_FLOAT_DIGITS = 13
"""Those of a float that are not noise, after a little arithmetic."""
_MOST_GIVEN_DIGITS, _FEWEST_RATE_DIGITS = 7, 5
_GIVEN_LOSS = Rounding("significant", 5)

ONE, TWO = whole(1), whole(2)


class Terms:
    """What a rule is made of: symbols on the way in, and figures in the working."""

    strength: Expression
    momentum: Expression
    all_rows: Expression
    scales: list[Expression]
    """What each weight is divided by in the penalty, if that counts in the data's units."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._problem = trace, trace.problem
        self._is_sum = trace.problem.convention == "ssr"
        self._is_halved = (
            trace.problem.convention == "half-mse" or trace.problem.predicts_probability
        )

    @property
    def _units(self) -> Floats:
        penalty = self._problem.penalty
        if penalty and penalty.is_on_raw_weights and self._trace.settings.is_scaled:
            return penalty.units[:-1]
        return np.empty(0)

    def loss(
        self, summed: Expression, values: Sequence[Expression], count: Expression
    ) -> Expression:
        """From the sum of the squared residuals, or of the samples' log losses."""
        loss = summed
        if not self._is_sum:
            loss = summed.over(TWO * count if self._problem.convention == "half-mse" else count)
        if not self._problem.penalty:
            return loss
        weights = values[:-1]
        if self.scales:
            weights = [weight / scale for weight, scale in zip(weights, self.scales, strict=True)]
        penalty = self.strength * total(weight.squared() for weight in weights)
        if self._is_halved:
            return loss + penalty.over(TWO * self.all_rows)
        return loss + self._weighted(penalty, count)

    def derivative(
        self, summed: Expression, parameter: int, value: Expression, count: Expression
    ) -> Expression:
        """From the sum of each residual times the parameter's input."""
        fit = -summed if self._is_halved else -TWO * summed
        fit = fit if self._is_sum else fit.over(count)
        if not self._problem.penalty or self._problem.is_intercept[parameter]:
            return fit
        pull = (self.strength if self._is_halved else TWO * self.strength) * value
        if self.scales:
            pull /= self.scales[parameter].squared()
        return fit + self._weighted(pull, count)

    def _weighted(self, penalty: Expression, count: Expression) -> Expression:
        """As the loss is: a mean divides it by the rows, and a batch's sum has its fraction."""
        if not self._is_sum:
            return penalty.over(self.all_rows)
        return (penalty * count).over(self.all_rows) if self._trace.has_batches else penalty


def score(values: Sequence[Expression], inputs: Sequence[Expression]) -> Expression:
    return total([*(w * x for w, x in zip(values[:-1], inputs, strict=True)), values[-1]])


def sigmoid(score: Expression) -> Expression:
    return ONE.over(ONE + exponential(-score))


Sums = dict[tuple[int, int], Expression]
"""Of the products of two columns, by their places among the inputs, the ones and y."""


def _pairs(columns: int) -> list[tuple[int, int]]:
    """The keys of `Sums`. No derivative needs the last, which would be Σy²."""
    return list(combinations_with_replacement(range(columns), 2))[:-1]


def residual_sum(sums: Sums, values: Sequence[Expression], parameter: int) -> Expression:
    """Σ(residual × input), with the residual multiplied out."""
    rest = sums[parameter, len(values)]
    for n, value in enumerate(values):
        rest -= value * sums[min(n, parameter), max(n, parameter)]
    return rest


class Symbols(Terms):
    def __init__(self, trace: Trace, words: Words) -> None:
        super().__init__(trace)
        problem, self._words = trace.problem, words
        weights, letter = len(trace.parameters) - 1, "z" if trace.settings.is_scaled else "x"
        numbers = [None] if weights == 1 else range(1, weights + 1)
        self.inputs, self.y = [symbol(letter, n) for n in numbers], symbol("y")
        self.parameters = [self.term("slope"), self.term("intercept")]
        if weights > 1:
            self.parameters = [symbol(words("symbol.weight"), n) for n in numbers]
            self.parameters.append(symbol(words("symbol.intercept")))
        self.loss_name = (
            self.term("loss") if problem.penalty else symbol(words.of(problem.loss_name))
        )
        self.residual, self.predicted = self.term("residual"), self.term("predicted")
        self.score = self.term("score") if problem.predicts_probability else self.predicted
        self.row_loss = self.residual.squared()
        if problem.predicts_probability:
            self.row_loss = self.term("row-loss")
        self.count = symbol(words("symbol.count"))
        self.strength, self.momentum = self.term("strength"), self.term("momentum")
        self.all_rows = self.term("all-rows") if trace.has_batches else self.count
        self.scales = [symbol(words("term.scale"), n) for n in numbers[: len(self._units)]]

    def term(self, key: str) -> Expression:
        return symbol(self._words(f"term.{key}"))

    def by_input(self, parameter: int) -> Expression:
        """What is summed for a parameter's derivative."""
        is_weight = parameter < len(self.inputs)
        return self.residual * self.inputs[parameter] if is_weight else self.residual

    def sums(self) -> Sums:
        columns, sums = [*self.inputs, None, self.y], {}
        for a, b in _pairs(len(columns)):
            first, second = columns[a], columns[b]
            if first and second:
                both = Expression(f"{first.latex} {second.latex}", first.text + second.text)
                sums[a, b] = (first.squared() if a == b else both).summed()
            else:
                sums[a, b] = alone.summed() if (alone := first or second) else self.count
        return sums


class Samples:
    """Those that the first iterations use, as floats."""

    def __init__(self, trace: Trace, steps: int) -> None:
        assert trace.data is not None
        self.data, every = trace.data, np.arange(len(trace.data))
        batches = map(trace.batch, range(steps))
        self.batches = [every if each is None else np.sort(each) for each in batches]
        self.are_summed = not trace.has_batches and len(every) > MOST_ROWS
        self.rows = np.unique(np.concatenate(self.batches)) if trace.has_batches else every
        self._refuse_too_much(trace)
        weights = range(len(trace.parameters) - 1)
        factors = (trace.problem.chain_factors(trace.values[0], n, self.rows) for n in weights)
        self.inputs = [np.asarray(factor.values) for (factor,) in factors]
        self.y = self.data.y[self.rows]
        self.sums: dict[tuple[int, int], float] = {}
        if self.are_summed:
            columns = [*self.inputs, np.ones(len(every)), self.y]
            for a, b in _pairs(len(columns)):
                terms = columns[a] * columns[b]
                summed, size = float(terms.sum()), np.abs(terms).sum()
                # That of z-scores is 0, but for the noise of floats.
                self.sums[a, b] = 0 if abs(summed) < size / 10**_FLOAT_DIGITS else summed

    def _refuse_too_much(self, trace: Trace) -> None:
        weights, rows = len(trace.parameters) - 1, len(self.batches[0])
        fewer = f"Give --batch-size 4, or data of at most {MOST_ROWS} rows"
        if weights > MOST_WEIGHTS:
            raise GdvizError(
                f"{weights} weights are too many to work by hand: a worksheet takes "
                f"{MOST_WEIGHTS}. Choose fewer columns with --x, or a lower --degree."
            )
        if trace.has_batches and (rows > MOST_ROWS or len(self.rows) > MOST_ROWS_IN_ALL):
            raise GdvizError(
                f"A worksheet takes {MOST_ROWS} rows in a batch and {MOST_ROWS_IN_ALL} in all, and "
                f"this one needs {rows:,} and {len(self.rows):,}. Lower --batch-size or --steps."
            )
        if self.are_summed and trace.problem.predicts_probability:
            raise GdvizError(f"{rows:,} rows are too many to classify by hand. {fewer}.")
        if self.are_summed and weights > MOST_WEIGHTS_FROM_SUMS:
            raise GdvizError(
                f"{rows:,} rows with {weights} weights are too many to work by hand. {fewer}, or "
                f"choose at most {MOST_WEIGHTS_FROM_SUMS} columns with --x."
            )


class Givens(Terms):
    """The run's own figures: exact if they are short, and otherwise rounded."""

    def __init__(self, trace: Trace, samples: Samples, rounding: Rounding, words: Words) -> None:
        super().__init__(trace)
        self.samples, self.rounding, self._words = samples, rounding, words
        self.are_rounded = False
        self.all_rows = whole(len(samples.data))
        self.start = [self.column([each])[0] for each in trace.values[0]]
        self.strength = self._constant(trace.settings.l2 or 0)
        self.momentum = self._constant(trace.settings.momentum or 0)
        self.scales = [self._constant(1 / unit) for unit in self._units]
        self.rates = [self._rates(trace, row) for row in range(len(samples.batches))]
        """For each iteration and each parameter that is free."""
        self.sums = {
            key: self.column([each], CALCULATOR_DIGITS)[0] for key, each in samples.sums.items()
        }
        columns = [] if samples.are_summed else map(self.column, [*samples.inputs, samples.y])
        self.rows = dict(zip(samples.rows.tolist(), zip(*columns, strict=True), strict=False))
        """By a sample's place in the data, its inputs and then y."""

    def column(
        self,
        values: Sequence[float] | Floats,
        most_digits: int = _MOST_GIVEN_DIGITS,
        rounding: Rounding | None = None,
    ) -> list[Expression]:
        numbers = [tidy(Decimal(f"{each:.{_FLOAT_DIGITS}g}")) for each in values]
        if max(length(each.normalize()) for each in numbers) > most_digits:
            exact, numbers = numbers, [(rounding or self.rounding)(Fraction(e)) for e in numbers]
            self.are_rounded |= numbers != exact
        return [literal(each, self._words) for each in numbers]

    def raw(self) -> list[Expression]:
        """The first feature before it was scaled. No arithmetic uses it."""
        x = self.samples.data.x[self.samples.rows, 0]
        return self.column(x, rounding=Rounding("significant", _MOST_GIVEN_DIGITS))

    def run_loss(self, row: int) -> Expression:
        """Given with the sums, from which it would be more work than the descent itself."""
        return literal(_GIVEN_LOSS(Fraction(self._trace.loss[row])), self._words)

    def result(self, worked: Expression) -> Expression:
        assert worked.value is not None
        return literal(self.rounding(worked.value), self._words)

    def _constant(self, value: float) -> Expression:
        """A factor, which decimal places could leave with no digits at all."""
        digits = max(_FEWEST_RATE_DIGITS, self.rounding.digits)
        return self.column([value], rounding=Rounding("significant", digits))[0]

    def _rates(self, trace: Trace, row: int) -> dict[int, Expression]:
        rates = trace.rates_at(row)
        assert rates is not None
        # One that has stopped on its own is given a rate of 0.
        is_frozen = [trace.settings.freezes and trace.is_frozen(row, n) for n in range(len(rates))]
        free = np.flatnonzero(trace.free).tolist()
        return {n: self._constant(0 if is_frozen[n] else rates[n]) for n in free}
