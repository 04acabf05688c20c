"""The arithmetic of a trace's iterations, written out as formulas."""

from collections.abc import Sequence

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.data import Dataset
from gdviz.lesson.latex import Formula, Idea, derivative, number, operand, product, word
from gdviz.problems.structure import Factor, HiddenLayer
from gdviz.scene.parts.slice import Slice
from gdviz.text import Words
from gdviz.trace import Trace

_MOST_TERMS, _MOST_STARTS, _STARTS_A_LINE = 4, 9, 3
_ONE_OVER = {"ssr": "", "mse": r"\dfrac{1}{m}\,", "half-mse": r"\dfrac{1}{2m}\,"}


def _worked_samples(data: Dataset) -> Indices:
    """All, if they are few, or else some that stand well apart in the picture."""
    if len(data) <= _MOST_TERMS:
        return np.arange(len(data))
    across = data.x[:, 0] if len(data.features) == 1 else data.y
    ranks = np.linspace(0, len(data) - 1, 2 * _MOST_TERMS - 1)[1::2].round().astype(int)
    return np.asarray(np.argsort(across, kind="stable")[ranks])


class Arithmetic:
    def __init__(self, trace: Trace, words: Words) -> None:
        assert trace.data is not None
        self.trace, self.problem, self.data, self.words = trace, trace.problem, trace.data, words
        self.is_line = trace.parameters == ("slope", "intercept")
        self.is_sum = self.problem.convention == "ssr"
        self.samples = _worked_samples(self.data)
        self._loss = word(words.of(self.problem.loss_name).replace("-", " "))
        self._residual, self._predicted = self._term("residual"), self._term("predicted")
        self._x = "z" if trace.settings.is_scaled else "x"
        self._is_halved = self.problem.convention == "half-mse"

    def symbol(self, parameter: int) -> str:
        name = self.trace.parameters[parameter]
        if self.is_line:
            return self._term(name)
        if self.problem.hidden_layer:
            return f"{name[0]}_{{{name[1:].replace('_', ',')}}}"
        return "b" if name == "intercept" else f"w_{{{parameter + 1}}}"

    def name(self, parameter: int) -> str:
        """For a caption, where a column's name is safe."""
        name = self.trace.parameters[parameter]
        if self.problem.hidden_layer:
            return name
        if name in ("slope", "intercept"):
            return self.words(f"name.{name}")
        return f"w{parameter + 1} ({name})"

    def model(self) -> list[Formula]:
        """The prediction, and the starting values."""
        if self.problem.hidden_layer:
            rules = self._network(self.problem.hidden_layer)
        elif self.is_line:
            line = rf"{self.symbol(0)} \times {self._x} + {self.symbol(1)}"
            rules = [Formula(f"{self._predicted} = {line}"), *self._z_score()]
        else:
            rules = [Formula(rf"{self._predicted} = \mathbf{{w}} \cdot \mathbf{{{self._x}}} + b")]
        values = self.trace.values[0, :_MOST_STARTS]
        starts = [f"{self.symbol(n)} = {number(value)}" for n, value in enumerate(values)]
        lines = (starts[n : n + _STARTS_A_LINE] for n in range(0, len(starts), _STARTS_A_LINE))
        return rules + [Formula(r",\quad ".join(line), "model") for line in lines]

    def each_residual(self, values: Floats) -> list[Formula]:
        """With each prediction worked out too, if the model is a line."""
        rows, rule = self.samples, self._predicted
        predictions = list(map(operand, self.problem.predict(values, self.data.x[rows])))
        if self.is_line:
            (inputs,) = (factor.values for factor in self.problem.chain_factors(values, 0, rows))
            assert inputs is not None
            predictions = [f"({product([values[0], x])} + {operand(values[1])})" for x in inputs]
        sums = zip(self.data.y[rows], predictions, self._residuals(values), strict=True)
        lines = [f"{number(y)} - {predicted} = {number(left)}" for y, predicted, left in sums]
        rule = f"{self._residual} = {self._term('observed')} - {rule}"
        return [Formula(rule), *self._one_a_sample(lines, "error")]

    def cancelling(self, values: Floats) -> list[Formula]:
        terms = self._sum([operand(each) for each in self._residuals(values)])
        return [
            Formula(rf"\sum\,{self._residual}", is_tall=True),
            Formula(f"= {terms}", "error"),
            Formula("= 0", "error"),
        ]

    def squares(self) -> list[Formula]:
        terms = self._sum([f"{operand(each)}^2" for each in self._residuals(self.trace.values[0])])
        one_over = _ONE_OVER[self.problem.convention]
        return [
            Formula(rf"{self._loss} = {one_over}\sum\,{self._residual}^2", is_tall=True),
            Formula(f"= {self._divided(terms, self.problem.divisor())}", "error"),
            Formula(f"= {number(self.trace.loss[0])}", "error"),
        ]

    def signs(self) -> list[Formula]:
        """Which way is down, for each sign of the derivative."""
        cases = ("<", "go-right"), ("=", "bottom"), (">", "go-left")
        slope = self._term("derivative")
        return [Formula(rf"{slope} {sign} 0\!:\quad {self._term(way)}") for sign, way in cases]

    def chain_rule(self, parameter: int) -> list[Formula]:
        symbol, residual, predicted = self.symbol(parameter), self._residual, self._predicted
        factors = self.problem.chain_factors(self.trace.values[0], parameter, self.samples)
        through = r" \times ".join(map(self._factor_symbol, factors))
        by_prediction = derivative(residual + "^2", predicted)
        return [
            Formula(rf"{by_prediction} = {{-}}2 \times {residual}", is_tall=True),
            Formula(f"{derivative(predicted, symbol)} = {through}", is_tall=True),
            self._derivative_rule(parameter),
        ]

    def _derivative_rule(self, parameter: int) -> Formula:
        factors = self.problem.chain_factors(self.trace.values[0], parameter, self.samples)
        one_over = "" if self.is_sum else _ONE_OVER["mse"]
        two = "{-}" if self._is_halved else r"{-}2 \times "
        total = rf"{one_over}\sum\,{two}{self._residual}"
        if any(factor.values is not None for factor in factors):
            total = r" \times ".join([total, *map(self._factor_symbol, factors)])
        rule = f"{derivative(self._loss, self.symbol(parameter))} = {total}"
        return Formula(rule, "derivative", is_tall=True)

    def terms(self, row: int, parameter: int) -> list[Formula]:
        """The rule, one line a sample, and the trace's own derivative as their total."""
        values, rows = self.trace.seen_by(row, parameter), len(self.data)
        factors = self.problem.chain_factors(values, parameter, self.samples)
        columns = [factor.values for factor in factors if factor.values is not None]
        two = -1 if self._is_halved else -2
        terms = [[two, *each] for each in zip(self._residuals(values), *columns, strict=True)]
        lines = [f"{product(term)} = {number(np.prod(term))}" for term in terms]
        total = self.trace.derivatives[row, parameter]
        divided = "" if self.is_sum else f"{self._divided(number(total * rows), rows)} = "
        result = f"{derivative(self._loss, self.symbol(parameter))} = {divided}{number(total)}"
        return [
            self._derivative_rule(parameter),
            *self._one_a_sample(lines, "ink"),
            Formula(result, "derivative", is_tall=True),
        ]

    def step(self, row: int, parameter: int) -> list[Formula]:
        trace, symbol, term = self.trace, self.symbol(parameter), self._term
        step, (old, new) = trace.steps[row, parameter], trace.values[row : row + 2, parameter]
        rates = trace.rates_at(row)
        rate = 0 if rates is None or trace.is_frozen(row, parameter) else rates[parameter]
        return [
            Formula(rf"{term('step')} = {term('derivative')} \times {term('rate')}"),
            Formula(f"= {product([trace.derivatives[row, parameter], rate])} = {number(step)}"),
            Formula(rf"{term('new')}\ {symbol} = {term('old')}\ {symbol} - {term('step')}"),
            Formula(f"= {number(old)} - {operand(step)} = {number(new)}", "model"),
        ]

    def partials(self, row: int, parameters: Sequence[int]) -> list[Formula]:
        values = self.trace.derivatives[row]
        lines = (
            rf"\partial\,{self._loss} / \partial\,{self.symbol(n)} = {number(values[n])}"
            for n in parameters
        )
        return [Formula(line, "derivative") for line in lines]

    def updates(self, row: int, parameters: Sequence[int]) -> list[Formula]:
        """The rule for the whole vector, then each parameter's own numbers."""
        values, steps, w = self.trace.values, self.trace.steps, r"\mathbf{w}"
        step = rf"{self._term('rate')} \times {derivative(self._loss, w)}"
        rule = rf"{self._term('new')}\ {w} = {w} - {step}"
        lines = (
            f"{self.symbol(n)} = {number(values[row, n])} - {operand(steps[row, n])} = "
            f"{number(values[row + 1, n])}"
            for n in parameters
        )
        return [Formula(rule, is_tall=True), *(Formula(line, "model") for line in lines)]

    def stops(self, cut: Slice, rate: float, positions: Floats) -> list[Formula]:
        formulas, symbol = (
            [Formula(f"{self._term('rate')} = {number(rate)}")],
            self.symbol(cut.parameter),
        )
        for position, loss in zip(positions, cut.heights(positions), strict=True):
            line = rf"{symbol} = {number(position)},\quad {self._loss} = {number(loss)}"
            formulas.append(Formula(line, "error"))
        return formulas

    def loss_at(self, row: int) -> Formula:
        when = word(self.words("term.iteration", number=row))
        return Formula(rf"{when}\!:\quad {self._loss} = {number(self.trace.loss[row])}", "error")

    def _z_score(self) -> list[Formula]:
        if not self.trace.settings.is_scaled or self.problem.scaled_as(0) != "per-deviation":
            return []
        x = self.data.x[:, 0]
        return [Formula(rf"z = (x - {operand(x.mean())})\ /\ {operand(x.std() or 1)}")]

    def _term(self, key: str) -> str:
        return word(self.words(f"term.{key}"))

    def _residuals(self, values: Floats) -> Floats:
        return (self.data.y - self.problem.predict(values, self.data.x))[self.samples]

    def _network(self, layer: HiddenLayer) -> list[Formula]:
        term, units = self._term, layer.units
        unit = Formula(
            rf"a_{{j}} = {word(layer.activation.name)}(w_{{j}} \times {self._x} + b_{{j}})"
        )
        total = rf"\sum w_{{{units}+j}} \times a_{{j}} + b_{{{units + 1}}}"
        if layer.output_scale == 1:
            return [unit, Formula(f"{self._predicted} = {total}", is_tall=True)]
        return [
            unit,
            Formula(f"{term('output')} = {total}", is_tall=True),
            Formula(rf"{self._predicted} = {term('mean-of')}\ y + s_{{y}} \times {term('output')}"),
            Formula(rf"s_{{y}} = {term('deviation-of')}\ y = {number(layer.output_scale)}"),
        ]

    def _factor_symbol(self, factor: Factor) -> str:
        subscript = f"_{{{factor.number + 1}}}"
        match factor.kind:
            case "one":
                return "1"
            case "input":
                return self._x if self.is_line or self.problem.hidden_layer else self._x + subscript
            case "output-scale":
                return "s_{y}"
            case "parameter":
                return self.symbol(factor.number)
            case "activation":
                return f"a{subscript}"
            case "activation-slope":
                return f"a{subscript}'"

    def _one_a_sample(self, lines: list[str], idea: Idea) -> list[Formula]:
        pairs = zip(lines, self.samples.tolist(), strict=True)
        formulas = [Formula(line, idea, sample=row) for line, row in pairs]
        if rest := len(self.data) - len(self.samples):
            formulas.append(Formula(rf"\cdots\ {word(self.words('term.more', count=rest))}", idea))
        return formulas

    def _sum(self, terms: list[str]) -> str:
        return " + ".join([*terms, r"\cdots"] if len(self.data) > len(self.samples) else terms)

    def _divided(self, total: str, divisor: int) -> str:
        return total if self.is_sum else f"({total})\\ /\\ {divisor}"
