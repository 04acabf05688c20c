"""The arithmetic of a trace's iterations, written out as formulas."""

from collections.abc import Sequence

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.data import Dataset
from gdviz.lesson.latex import Formula, Idea, derivative, number, operand, product, variable, word
from gdviz.problems.structure import Factor, Wiring
from gdviz.scene.parts.slice import Slice
from gdviz.text import Phrase, Words, phrase
from gdviz.text.notation import has_symbols_for_loss_and_rate
from gdviz.trace import Trace

_MOST_TERMS, _MOST_STARTS, _STARTS_A_LINE = 4, 9, 3


def _worked_samples(data: Dataset, rows: Indices) -> Indices:
    """All of the rows, if they are few, or else some that stand well apart in the picture."""
    if len(rows) <= _MOST_TERMS:
        return np.sort(rows)
    across = (data.x[:, 0] if len(data.features) == 1 or data.classes else data.y)[rows]
    ordered = rows[np.argsort(across, kind="stable")]
    ranks = np.linspace(0, len(rows) - 1, 2 * _MOST_TERMS - 1)[1::2].round().astype(int)
    if data.classes and not np.ptp(data.y[ordered[ranks]]):
        # One with the other label, as near as can be to the first.
        others = np.flatnonzero(data.y[ordered] != data.y[ordered[ranks[0]]])
        ranks[0] = min(others, key=lambda rank: abs(rank - ranks[0]), default=ranks[0])
    return np.asarray(ordered[ranks])


class Arithmetic:
    def __init__(self, trace: Trace, words: Words, batch: Indices | None = None) -> None:
        """With a `batch`, its sums are over those rows alone."""
        assert trace.data is not None
        self.trace, self.problem, self.data, self.words = trace, trace.problem, trace.data, words
        self.is_line = trace.parameters == ("slope", "intercept")
        self.is_sum = self.problem.convention == "ssr"
        self.batch, self.rows = batch, np.arange(len(self.data)) if batch is None else batch
        self.samples = _worked_samples(self.data, self.rows)
        self.fit_loss = variable(words.of(self.problem.unpenalised.loss_name).replace("-", " "))
        self.loss = self.term("loss") if self.problem.penalty else self.fit_loss
        self.residual, self.predicted = self.term("residual"), self.term("predicted")
        self.count = variable(words("symbol.count"))
        self.weight = "w" if self.problem.wiring else variable(words("symbol.weight"))
        self._classifies = self.problem.predicts_probability
        self._score = self.term("score") if self._classifies else self.predicted
        self._x = "z" if trace.settings.is_scaled else "x"
        self._is_halved = self.problem.convention == "half-mse" or self._classifies

    def of_iteration(self, row: int) -> "Arithmetic":
        return Arithmetic(self.trace, self.words, self.trace.batch(row))

    def symbol(self, parameter: int) -> str:
        name = self.trace.parameters[parameter]
        if self.is_line:
            return self.term(name)
        if self.problem.wiring:
            return f"{name[0]}_{{{name[1:].replace('_', ',')}}}"
        if name == "intercept":
            return variable(self.words("symbol.intercept"))
        return f"{self.weight}_{{{parameter + 1}}}"

    def one_over(self, convention: str) -> str:
        """What a sum is multiplied by."""
        divisor = {"mse": self.count, "half-mse": f"2{self.count}"}.get(convention)
        return rf"\dfrac{{1}}{{{divisor}}}\," if divisor else ""

    def introduce(self, key: str) -> list[Phrase]:
        """A sentence that gives the symbol for the loss or the rate, if the notation has one."""
        if not has_symbols_for_loss_and_rate(self.words.notation):
            return []
        return [phrase(f"notation.{key}-introduction", symbol=phrase(f"term.{key}"))]

    def name(self, parameter: int) -> str:
        """For a caption, where a column's name is safe."""
        name = self.trace.parameters[parameter]
        if self.problem.wiring:
            return name
        if self.problem.is_named_by_role(parameter):
            return self.words(f"name.{name}")
        return self.words("name.weight", symbol=self.words.weight(parameter + 1), feature=name)

    def model(self) -> list[Formula]:
        """The prediction, and the starting values."""
        if self.problem.wiring:
            rules = self._network(self.problem.wiring)
        elif self.is_line:
            line = rf"{self.symbol(0)} \times {self._x} + {self.symbol(1)}"
            rules = [Formula(f"{self._score} = {line}"), *self._z_score()]
        else:
            total = rf"\mathbf{{{self.weight}}} \cdot \mathbf{{{self._x}}}"
            rules = [Formula(f"{self._score} = {total} + {self.symbol(-1)}")]
        if self._classifies:
            fraction = rf"\dfrac{{1}}{{1 + e^{{{{-}}{self._score}}}}}"
            sigmoid = rf"{self.predicted} = \sigma({self._score}) = {fraction}"
            rules.append(Formula(sigmoid, is_tall=True))
        values = self.trace.values[0, :_MOST_STARTS]
        starts = [f"{self.symbol(n)} = {number(value)}" for n, value in enumerate(values)]
        lines = (starts[n : n + _STARTS_A_LINE] for n in range(0, len(starts), _STARTS_A_LINE))
        return rules + [Formula(r",\quad ".join(line), "model") for line in lines]

    def each_residual(self, values: Floats) -> list[Formula]:
        """With each prediction worked out too, if the model is a line."""
        rows, rule = self.samples, self.predicted
        predictions = list(map(operand, self.problem.predict(values, self.data.x[rows])))
        if self._classifies:
            scores = self.problem.scores(values, self.data.x[rows])
            predictions = [rf"\sigma({number(each)})" for each in scores]
        elif self.is_line:
            (inputs,) = (factor.values for factor in self.problem.chain_factors(values, 0, rows))
            assert inputs is not None
            predictions = [f"({product([values[0], x])} + {operand(values[1])})" for x in inputs]
        sums = zip(self.data.y[rows], predictions, self.residuals(values), strict=True)
        lines = [f"{number(y)} - {predicted} = {number(left)}" for y, predicted, left in sums]
        rule = f"{self.residual} = {self.term('observed')} - {rule}"
        return [Formula(rule), *self.one_a_sample(lines, "error")]

    def signs(self) -> list[Formula]:
        """Which way is down, for each sign of the derivative."""
        cases = ("<", "go-right"), ("=", "bottom"), (">", "go-left")
        slope = self.term("derivative")
        return [Formula(rf"{slope} {sign} 0\!:\quad {self.term(way)}") for sign, way in cases]

    def chain_rule(self, parameter: int) -> list[Formula]:
        symbol, residual, predicted = self.symbol(parameter), self.residual, self.predicted
        factors = self.problem.chain_factors(self.trace.values[0], parameter, self.samples)
        through = r" \times ".join(map(self._factor_symbol, factors))
        by_prediction = rf"{derivative(residual + '^2', predicted)} = {{-}}2 \times {residual}"
        links = [by_prediction]
        if self._classifies:
            doubt = rf"{predicted} \times (1 - {predicted})"
            by_chance = rf"\dfrac{{{{-}}{residual}}}{{{doubt}}}"
            links = [
                f"{derivative(self.term('row-loss'), predicted)} = {by_chance}",
                f"{derivative(predicted, self._score)} = {doubt}",
            ]
        links.append(f"{derivative(self._score, symbol)} = {through}")
        return [*(Formula(each, is_tall=True) for each in links), self._derivative_rule(parameter)]

    def _derivative_rule(self, parameter: int) -> Formula:
        """Of the loss without any penalty."""
        factors = self.problem.chain_factors(self.trace.values[0], parameter, self.samples)
        one_over = "" if self.is_sum else self.one_over("mse")
        two = "{-}" if self._is_halved else r"{-}2 \times "
        total = rf"{one_over}\sum\,{two}{self.residual}"
        if any(factor.values is not None for factor in factors):
            total = r" \times ".join([total, *map(self._factor_symbol, factors)])
        rule = f"{derivative(self.fit_loss, self.symbol(parameter))} = {total}"
        return Formula(rule, "derivative", is_tall=True)

    def terms(self, row: int, parameter: int) -> list[Formula]:
        """The rule, one line a sample, and their total: the derivative, less any penalty's."""
        values, rows = self.trace.seen_by(row, parameter), len(self.rows)
        factors = self.problem.chain_factors(values, parameter, self.samples)
        columns = [factor.values for factor in factors if factor.values is not None]
        two = -1 if self._is_halved else -2
        terms = [[two, *each] for each in zip(self.residuals(values), *columns, strict=True)]
        lines = [f"{product(term)} = {number(np.prod(term))}" for term in terms]
        total = self.fit_derivative(row, parameter)
        divided = "" if self.is_sum else f"{self.divided(number(total * rows), rows)} = "
        result = f"{derivative(self.fit_loss, self.symbol(parameter))} = {divided}{number(total)}"
        return [
            self._derivative_rule(parameter),
            *self.one_a_sample(lines, "ink"),
            Formula(result, "derivative", is_tall=True),
        ]

    def fit_derivative(self, row: int, parameter: int) -> float:
        if self.problem.penalty is None:
            return float(self.trace.derivatives[row, parameter])
        values = self.trace.seen_by(row, parameter)
        return float(self.problem.unpenalised.gradient(values, self.batch)[parameter])

    def velocities(self, row: int, parameter: int) -> tuple[float, float]:
        """Momentum's running sum of the derivatives, before this iteration and after it."""
        momentum, before, after = self.trace.settings.momentum or 0, 0.0, 0.0
        for each in self.trace.derivatives[: row + 1, parameter].tolist():
            before, after = after, momentum * after + each
        return before, after

    def step(self, row: int, parameter: int) -> list[Formula]:
        trace, symbol, term = self.trace, self.symbol(parameter), self.term
        step, (old, new) = trace.steps[row, parameter], trace.values[row : row + 2, parameter]
        rates = trace.rates_at(row)
        rate = 0 if rates is None or trace.is_frozen(row, parameter) else rates[parameter]
        name, direction, formulas = term("derivative"), trace.derivatives[row, parameter], []
        if trace.settings.has_velocity:
            before, after = self.velocities(row, parameter)
            kept = rf"{term('momentum')} \times {self._old_or_new('old', term('velocity'))}"
            figures = f"{product([trace.settings.momentum or 0, before])} + {operand(direction)}"
            formulas = [
                Formula(f"{term('velocity')} = {kept} + {name}"),
                Formula(f"= {figures} = {number(after)}"),
            ]
            name, direction = term("velocity"), after
        new_name, old_name = (self._old_or_new(key, symbol) for key in ("new", "old"))
        return [
            *formulas,
            Formula(rf"{term('step')} = {name} \times {term('rate')}"),
            Formula(f"= {product([direction, rate])} = {number(step)}"),
            Formula(f"{new_name} = {old_name} - {term('step')}"),
            Formula(f"= {number(old)} - {operand(step)} = {number(new)}", "model"),
        ]

    def partials(self, row: int, parameters: Sequence[int]) -> list[Formula]:
        values = self.trace.derivatives[row]
        lines = (
            rf"\partial\,{self.loss} / \partial\,{self.symbol(n)} = {number(values[n])}"
            for n in parameters
        )
        return [Formula(line, "derivative") for line in lines]

    def updates(self, row: int, parameters: Sequence[int]) -> list[Formula]:
        """The rule for the whole vector, then each parameter's own numbers."""
        values, steps, w = self.trace.values, self.trace.steps, rf"\mathbf{{{self.weight}}}"
        way = (
            self.term("velocity") if self.trace.settings.has_velocity else derivative(self.loss, w)
        )
        step = rf"{self.term('rate')} \times {way}"
        rule = f"{self._old_or_new('new', w)} = {w} - {step}"
        lines = (
            f"{self.symbol(n)} = {number(values[row, n])} - {operand(steps[row, n])} = "
            f"{number(values[row + 1, n])}"
            for n in parameters
        )
        return [Formula(rule, is_tall=True), *(Formula(line, "model") for line in lines)]

    def stops(self, cut: Slice, rate: float, positions: Floats) -> list[Formula]:
        formulas, symbol = (
            [Formula(f"{self.term('rate')} = {number(rate)}")],
            self.symbol(cut.parameter),
        )
        for position, loss in zip(positions, cut.heights(positions), strict=True):
            line = rf"{symbol} = {number(position)},\quad {self.loss} = {number(loss)}"
            formulas.append(Formula(line, "error"))
        return formulas

    def loss_at(self, row: int) -> Formula:
        when = word(self.words("term.iteration", number=row))
        return Formula(rf"{when}\!:\quad {self.loss} = {number(self.trace.loss[row])}", "error")

    def _z_score(self) -> list[Formula]:
        if not self.trace.settings.is_scaled or self.problem.scaled_as(0) != "per-deviation":
            return []
        x = self.data.x[:, 0]
        return [Formula(rf"z = (x - {operand(x.mean())})\ /\ {operand(x.std() or 1)}")]

    def term(self, key: str) -> str:
        return variable(self.words(f"term.{key}"))

    def _old_or_new(self, key: str, latex: str) -> str:
        """With "old" or "new" on whichever side of it the language has that."""
        parts = self.words(f"term.{key}", name="\0").split("\0")
        return latex.join(map(word, parts))

    def residuals(self, values: Floats) -> Floats:
        return self.data.y[self.samples] - self.problem.predict(values, self.data.x[self.samples])

    def _network(self, layer: Wiring) -> list[Formula]:
        term, units, before = self.term, sum(layer.sizes), sum(layer.sizes[:-1])
        inside = rf"w_{{j}} \times {self._x}"
        if before or len(self.data.features) > 1:
            inside = rf"\mathbf{{w}}_{{j}} \cdot {term('inputs')}"
        activation = word(self.words.name("function", layer.activation.name))
        unit = Formula(rf"a_{{j}} = {activation}({inside} + b_{{j}})")
        fed = f"{before}+j" if before else "j"
        total = rf"\sum w_{{{units}+j}} \times a_{{{fed}}} + b_{{{units + 1}}}"
        if layer.output_scale == 1:
            return [unit, Formula(f"{self._score} = {total}", is_tall=True)]
        return [
            unit,
            Formula(f"{term('output')} = {total}", is_tall=True),
            Formula(rf"{self.predicted} = {term('mean-of')}\ y + s_{{y}} \times {term('output')}"),
            Formula(rf"s_{{y}} = {term('deviation-of')}\ y = {number(layer.output_scale)}"),
        ]

    def _factor_symbol(self, factor: Factor) -> str:
        subscript = f"_{{{factor.number + 1}}}"
        match factor.kind:
            case "one":
                return "1"
            case "input":
                is_alone = self.problem.wiring and len(self.data.features) == 1
                return self._x if self.is_line or is_alone else self._x + subscript
            case "output-scale":
                return "s_{y}"
            case "parameter":
                return self.symbol(factor.number)
            case "activation":
                return f"a{subscript}"
            case "activation-slope":
                return f"a{subscript}'"

    def one_a_sample(self, lines: list[str], idea: Idea) -> list[Formula]:
        pairs = zip(lines, self.samples.tolist(), strict=True)
        formulas = [Formula(line, idea, sample=row) for line, row in pairs]
        if rest := len(self.rows) - len(self.samples):
            formulas.append(Formula(rf"\cdots\ {word(self.words('term.more', count=rest))}", idea))
        return formulas

    def total(self, terms: list[str]) -> str:
        return " + ".join([*terms, r"\cdots"] if len(self.rows) > len(self.samples) else terms)

    def divided(self, total: str, divisor: int) -> str:
        return total if self.is_sum else f"({total})\\ /\\ {divisor}"
