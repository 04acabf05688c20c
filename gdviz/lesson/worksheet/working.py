"""The key's working. Each result is rounded, and only the rounded figure is used again."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Context, localcontext
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.errors import GdvizError
from gdviz.lesson.worksheet.exercise import (
    ONE,
    Givens,
    Samples,
    Symbols,
    residual_sum,
    score,
    sigmoid,
)
from gdviz.lesson.worksheet.expression import (
    Expression,
    derivative,
    equation,
    logarithm,
    total,
    whole,
)
from gdviz.lesson.worksheet.rounding import CALCULATOR_DIGITS, RULES
from gdviz.lesson.worksheet.sheet import Beside, Block, Cell, Equations, Heading, Table
from gdviz.text import Words
from gdviz.trace import Trace

EXACTLY = Context(prec=80)
"""Far more digits than are printed, so that only a rule of the sheet ever rounds."""
_CLOSE = 1e-3
"""How far the key's values and losses may be from the run's, as a fraction of them."""
_SMALL = 0.05
"""A figure under this fraction of its largest need be no closer than one of that size."""
_NOISE = 1e-9
"""A loss under this fraction of that of no model at all is 0."""
_LARGEST_SCORE = 230
"""A calculator's e^x ends here."""
_SIGMA = Expression(r"\Sigma", "Σ")


class Move(NamedTuple):
    parameter: int
    value: Expression
    derivative: Expression
    velocity: Expression
    step: Expression
    new: Expression


class Working:
    def __init__(self, trace: Trace, symbols: Symbols, givens: Givens, words: Words) -> None:
        self._trace, self._symbols, self.givens, self._words = trace, symbols, givens, words
        self._values = list(givens.start)
        self._velocities = [whole(0)] * len(self._values)
        self.blocks: list[Block] = []
        self.moves: list[list[Move]] = []
        self.losses: list[Expression] = []
        """Before each iteration and, unless there are batches, after the last."""
        free = np.flatnonzero(trace.free).tolist()
        turns = [[n] for n in free] if trace.settings.is_sequential else [free]
        for row, batch in enumerate(givens.samples.batches):
            self.blocks.append(Heading(words("chapter.iteration", number=row), is_minor=True))
            self.moves.append([])
            for turn in turns:
                self._turn(batch, turn, with_loss=turn is turns[0])
        if givens.sums:
            self.losses = [givens.run_loss(row) for row in range(len(self.moves) + 1)]
        elif not trace.has_batches:
            self.blocks.append(Heading(words("worksheet.at-the-end"), is_minor=True))
            self._turn(givens.samples.rows, [], with_loss=True)

    def _turn(self, batch: Indices, parameters: list[int], *, with_loss: bool) -> None:
        """These parameters move together, from the same residuals."""
        symbols, givens, count = self._symbols, self.givens, whole(len(batch))
        table, lines = None, list[Expression]()
        if givens.sums:
            squares = list[Expression]()
            sums = [
                self._line(
                    lines, symbols.by_input(n).summed(), residual_sum(givens.sums, self._values, n)
                )
                for n in parameters
            ]
        else:
            table, squares, sums = self._table(batch, parameters, with_loss)
        for summed in squares:
            worked = givens.loss(summed, self._values, count)
            self.losses.append(self._line(lines, symbols.loss_name, worked))
        moves = [self._move(n, each, count) for n, each in zip(parameters, sums, strict=True)]
        blocks = [Equations(groups) for groups in ([lines] if lines else [], moves) if groups]
        self.blocks += [Beside(table, blocks)] if table else blocks

    def _line(self, lines: list[Expression], name: Expression, worked: Expression) -> Expression:
        result = self.givens.result(worked)
        lines.append(equation(name, worked, result))
        return result

    def _move(self, n: int, summed: Expression, count: Expression) -> list[Expression]:
        symbols, givens, value = self._symbols, self.givens, self._values[n]
        lines: list[Expression] = []
        name = derivative(symbols.loss_name, symbols.parameters[n])
        gradient = direction = self._line(lines, name, givens.derivative(summed, n, value, count))
        if self._trace.settings.has_velocity:
            worked = givens.momentum * self._velocities[n] + gradient
            direction = self._velocities[n] = self._line(lines, symbols.term("velocity"), worked)
        rate = givens.rates[len(self.moves) - 1][n]
        step = self._line(lines, symbols.term("step"), rate * direction)
        self._values[n] = self._line(lines, symbols.parameters[n], value - step)
        self.moves[-1].append(Move(n, value, gradient, direction, step, self._values[n]))
        return lines

    def _table(
        self, batch: Indices, parameters: list[int], with_loss: bool
    ) -> tuple[Table, list[Expression], list[Expression]]:
        """A row a sample; the sum for the loss, if it is wanted; and that for each parameter."""
        symbols, result = self._symbols, self.givens.result
        *inputs, y = zip(*map(self.givens.rows.__getitem__, batch.tolist()), strict=True)
        columns: list[tuple[Cell, Sequence[Expression]]] = [
            (symbols.inputs[0], inputs[0]),
            (symbols.y, y),
        ]
        if len(inputs) > 1:
            columns = [
                (self._words("worksheet.sample"), [whole(row + 1) for row in batch.tolist()])
            ]
        predicted = [result(score(self._values, x)) for x in zip(*inputs, strict=True)]
        if self._trace.problem.predicts_probability:
            columns.append((symbols.score, predicted))
            if np.abs(_floats(predicted)).max() > _LARGEST_SCORE:
                raise OverflowError(predicted)
            predicted = [result(sigmoid(each)) for each in predicted]
        residuals = [result(a - b) for a, b in zip(y, predicted, strict=True)]
        columns += [(symbols.predicted, predicted), (symbols.residual, residuals)]
        places = dict.fromkeys(parameters, len(columns) - 1)
        loss_places = [len(columns)] if with_loss else []
        if with_loss:
            losses = map(self._row_loss, y, predicted, residuals)
            columns.append((symbols.row_loss, list(map(result, losses))))
        for n in (n for n in parameters if n < len(inputs)):
            places[n], pairs = len(columns), zip(residuals, inputs[n], strict=True)
            columns.append((symbols.by_input(n), [result(a * b) for a, b in pairs]))
        sums = {n: result(total(columns[n][1])) for n in (*loss_places, *places.values())}
        headings, cells = zip(*columns, strict=True)
        rows = [*zip(*cells, strict=True), (_SIGMA, *map(sums.get, range(1, len(columns))))]
        caption = equation(symbols.score, score(self._values, symbols.inputs))
        table = Table(headings, rows, caption, has_totals=True)
        return table, [sums[n] for n in loss_places], [sums[n] for n in places.values()]

    def _row_loss(self, y: Expression, predicted: Expression, residual: Expression) -> Expression:
        if not self._trace.problem.predicts_probability:
            return residual.squared()
        return -logarithm(predicted if y.value else ONE - predicted)

    def is_close(self) -> bool:
        """Whether rounding has left it near to the run itself."""
        trace, problem, steps = self._trace, self._trace.problem, len(self.moves)
        values = trace.values[: steps + 1, trace.free]
        ours = np.array([_floats([move.new for move in moves]) for moves in self.moves])
        before = np.array([_floats([move.value for move in moves]) for moves in self.moves])
        # Where a derivative's terms all but cancel, as an intercept's may, the digits of what is
        # left tell nothing. That parameter is held to the step that a usual derivative would give.
        typical = problem.typical_sizes()[trace.free]
        pulls = np.abs(trace.derivatives[:steps, trace.free]).max(axis=0) * typical
        rates = _floats(list(self.givens.rates[0].values()))
        usual = np.where(pulls < _CLOSE * pulls.max(), rates * pulls.max() / typical, 0)
        sizes = np.maximum(np.abs(values).max(axis=0), usual)
        # A step that is lost in the rounding of a large value would leave it standing still.
        changes = np.diff(values, axis=0)
        longest = np.maximum(np.abs(changes).max(axis=0), usual + _CLOSE**2 * sizes)
        if (np.abs(ours - before - changes) > _SMALL * longest).any():
            return False
        losses = trace.loss[: steps + 1]
        if trace.has_batches:
            losses = np.array([problem.loss(trace.values[n], trace.batch(n)) for n in range(steps)])
        size = max(losses.max(), _NOISE * float(problem.loss(0 * trace.values[0])))
        return _near(ours, values[1:], sizes) and _near(_floats(self.losses), losses, size)


def _floats(figures: Sequence[Expression]) -> Floats:
    return np.array([each.value for each in figures], float)


def _near(ours: Floats, theirs: Floats, size: Floats | float) -> bool:
    return bool((np.abs(ours - theirs) <= _CLOSE * np.maximum(np.abs(theirs), _SMALL * size)).all())


def work(trace: Trace, steps: int, symbols: Symbols, words: Words) -> Working:
    """By the first rule of rounding that keeps it close to the run."""
    samples = Samples(trace, steps)
    # Decimal places line up a table of samples. On sums they would only add digits.
    rules = (each for each in RULES if not (samples.are_summed and each.kind == "places"))
    for rounding in rules:
        # A figure may be too long for this rule, or a chance may round to 0 and have no logarithm.
        with suppress(ArithmeticError), localcontext(EXACTLY):
            working = Working(trace, symbols, Givens(trace, samples, rounding, words), words)
            if working.is_close():
                return working
    raise GdvizError(
        f"A calculator's {CALCULATOR_DIGITS} digits cannot follow this run: its numbers are too "
        "large, or cancel too nearly. Give --scale standard, a lower --lr or fewer --steps."
    )
