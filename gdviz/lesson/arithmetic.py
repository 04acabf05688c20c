"""The arithmetic of a trace's iterations, written out."""

from collections.abc import Sequence

import numpy as np

from gdviz.arrays import Floats
from gdviz.lesson.maths import Formula, derivative, number, operand, product, word
from gdviz.problems import Fit, Network, Regression
from gdviz.trace import Trace

MOST_TERMS = 4
_RESIDUAL, _PREDICTED = word("residual"), word("predicted")


class Arithmetic:
    def __init__(self, trace: Trace) -> None:
        assert isinstance(trace.problem, Fit) and trace.rates is not None
        self.trace, self.problem, self.rates = trace, trace.problem, trace.rates
        self.rows = len(self.problem.data)
        self.shown = range(self.rows if self.rows <= MOST_TERMS else MOST_TERMS - 1)
        self.is_line = trace.parameters == ("slope", "intercept")
        self.loss = word(self.problem.loss_name.replace("-", " "))
        self._x = "z" if trace.settings.scale == "standard" else "x"
        self._is_halved = self.problem.convention == "half-mse"

    def symbol(self, parameter: int) -> str:
        name = self.trace.parameters[parameter]
        if self.is_line:
            return word(name)
        if isinstance(self.problem, Network):
            return f"{name[0]}_{{{name[1:].replace('_', ',')}}}"
        return "b" if name == "intercept" else f"w_{{{parameter + 1}}}"

    def name(self, parameter: int) -> str:
        """For a caption, where a column's name is safe."""
        name = self.trace.parameters[parameter]
        if isinstance(self.problem, Network):
            return name
        return f"the {name}" if name in ("slope", "intercept") else f"w{parameter + 1} ({name})"

    def residuals(self, values: Floats) -> Floats:
        return self.problem.data.y - self.problem.predict(values, self.problem.data.x)

    def model(self) -> list[Formula]:
        values, x = self.trace.values[0], self._x
        if isinstance(self.problem, Network):
            units = self.problem.units
            lines = [
                rf"a_{{j}} = {word(self.problem.activation_name)}(w_{{j}} \times {x} + b_{{j}})",
                rf"{_PREDICTED} = \sum w_{{{units}+j}} \times a_{{j}} + b_{{{units + 1}}}",
            ]
            if self.problem.y_size != 1:
                lines[1:] = [
                    lines[1].replace(_PREDICTED, word("output")),
                    rf"{_PREDICTED} = {word('mean of')}\ y + s_{{y}} \times {word('output')}",
                    rf"s_{{y}} = {word('standard deviation of')}\ y = "
                    rf"{number(self.problem.y_size)}",
                ]
        elif self.is_line:
            lines = [rf"{_PREDICTED} = {word('slope')} \times {x} + {word('intercept')}"]
        else:
            lines = [rf"{_PREDICTED} = \mathbf{{w}} \cdot \mathbf{{{x}}} + b"]
        starts = [f"{self.symbol(n)} = {number(value)}" for n, value in enumerate(values[:9])]
        groups = [r",\quad ".join(starts[n : n + 3]) for n in range(0, len(starts), 3)]
        return [*map(Formula, lines), *(Formula(each, "model") for each in groups)]

    def each_residual(self, values: Floats) -> list[Formula]:
        y, residuals = self.problem.data.y, self.residuals(values)
        predicted = self.problem.predict(values, self.problem.data.x[self.shown])
        lines = [
            f"{number(y[n])} - {operand(predicted[n])} = {number(residuals[n])}" for n in self.shown
        ]
        rule = Formula(f"{_RESIDUAL} = {word('observed')} - {_PREDICTED}")
        return [rule, *(Formula(line, "error") for line in self._with_the_rest(lines))]

    def cancelling(self, values: Floats) -> list[Formula]:
        terms = self._sum([operand(each) for each in self.residuals(values)[self.shown]])
        return [
            Formula(rf"\sum {_RESIDUAL}"),
            Formula(f"= {terms}", "error"),
            Formula("= 0", "error"),
        ]

    def squares(self) -> list[Formula]:
        terms = self._sum(
            [f"{operand(each)}^2" for each in self.residuals(self.trace.values[0])[self.shown]]
        )
        fraction = {"ssr": "", "mse": r"\dfrac{1}{m}\,", "half-mse": r"\dfrac{1}{2m}\,"}[
            self.problem.convention
        ]
        return [
            Formula(rf"{self.loss} = {fraction}\sum {_RESIDUAL}^2"),
            Formula(f"= {self._divided(terms, self.problem.divisor())}", "error"),
            Formula(f"= {number(self.trace.loss[0])}", "error"),
        ]

    def chain_rule(self, parameter: int) -> list[Formula]:
        symbol = self.symbol(parameter)
        through = r" \times ".join(self._links(parameter))
        fraction = "" if self.problem.convention == "ssr" else r"\dfrac{1}{m}\,"
        factor = "{-}" if self._is_halved else r"{-}2 \times "
        total = rf"{fraction}\sum {factor}{_RESIDUAL}" + rf" \times {through}" * (through != "1")
        return [
            Formula(rf"{derivative(_RESIDUAL + '^2', _PREDICTED)} = {{-}}2 \times {_RESIDUAL}"),
            Formula(f"{derivative(_PREDICTED, symbol)} = {through}"),
            Formula(f"{derivative(self.loss, symbol)} = {total}", "derivative"),
        ]

    def terms(self, row: int, parameter: int) -> list[Formula]:
        """One line a sample, and the trace's own derivative as their total."""
        values = self.trace.seen_by(row, parameter)
        residuals, links = self.residuals(values), self._link_values(values, parameter)
        factors = [[-1 if self._is_halved else -2, residuals[n], *links[n]] for n in self.shown]
        lines = [f"{product(each)} = {number(np.prod(each))}" for each in factors]
        total = self.trace.derivatives[row, parameter]
        divided = (
            ""
            if self.problem.convention == "ssr"
            else f"{self._divided(number(total * self.rows), self.rows)} = "
        )
        result = f"{derivative(self.loss, self.symbol(parameter))} = {divided}{number(total)}"
        return [*map(Formula, self._with_the_rest(lines)), Formula(result, "derivative")]

    def step(self, row: int, parameter: int) -> list[Formula]:
        trace, symbol = self.trace, self.symbol(parameter)
        step, (old, new) = trace.steps[row, parameter], trace.values[row : row + 2, parameter]
        # A frozen parameter's rate is zero.
        rate = self.rates[parameter] if step or not trace.derivatives[row, parameter] else 0
        return [
            Formula(rf"{word('step size')} = {word('derivative')} \times {word('rate')}"),
            Formula(
                f"= {product([trace.derivatives[row, parameter], rate])} = {number(step)}", "step"
            ),
            Formula(rf"{word('new')}\ {symbol} = {word('old')}\ {symbol} - {word('step size')}"),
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
        values, steps = self.trace.values, self.trace.steps
        lines = (
            f"{self.symbol(n)} = {number(values[row, n])} - {operand(steps[row, n])} = "
            f"{number(values[row + 1, n])}"
            for n in parameters
        )
        return [Formula(line, "model") for line in lines]

    def vector_rule(self) -> Formula:
        w = r"\mathbf{w}"
        return Formula(
            rf"{word('new')}\ {w} = {w} - {word('rate')} \times {derivative(self.loss, w)}"
        )

    def _links(self, parameter: int) -> list[str]:
        """The factors of d(predicted)/d(parameter), in symbols."""
        problem = self.problem
        if not isinstance(problem, Network):
            index = "" if self.is_line else f"_{{{parameter + 1}}}"
            return ["1" if problem.is_intercept[parameter] else self._x + index]
        unit, column = self._place(parameter)
        spread = ["s_{y}"] * (problem.y_size != 1)
        if column is None:
            return [*spread, f"a_{{{unit + 1}}}" if unit < problem.units else "1"]
        inputs = [self._x] * (column < len(problem.data.features))
        return [*spread, f"w_{{{problem.units + unit + 1}}}", f"a_{{{unit + 1}}}'", *inputs]

    def _link_values(self, values: Floats, parameter: int) -> Floats:
        """The same factors in numbers, a row for each sample shown."""
        problem, columns = self.problem, []
        if isinstance(problem, Regression) and not problem.is_intercept[parameter]:
            columns = [problem.design[self.shown, parameter]]
        if isinstance(problem, Network):
            inputs, (unit, column) = problem.inputs[self.shown], self._place(parameter)
            sums, activations, _ = problem.forward(values, inputs)
            columns = [np.full(len(inputs), problem.y_size)] * (problem.y_size != 1)
            if column is None:
                columns += list(activations[unit : unit + 1])
            else:
                weight = np.full(len(inputs), problem.layers(values).output_weights[unit])
                columns += [
                    weight,
                    problem.activation.derivative(sums[unit]),
                    *inputs.T[:-1][column : column + 1],
                ]
        return np.reshape(columns, (len(columns), len(self.shown))).T

    def _place(self, parameter: int) -> tuple[int, int | None]:
        """A network parameter's hidden unit and input; the input is None in the output layer."""
        assert isinstance(self.problem, Network)
        width = self.problem.inputs.shape[1]
        hidden = self.problem.units * width
        return divmod(parameter, width) if parameter < hidden else (parameter - hidden, None)

    def _with_the_rest(self, lines: list[str]) -> list[str]:
        rest = self.rows - len(self.shown)
        return lines + [rf"\cdots\ {word(f'and {rest} more')}"] * bool(rest)

    def _sum(self, terms: list[str]) -> str:
        return " + ".join(terms + [r"\cdots"] * (self.rows > len(self.shown)))

    def _divided(self, total: str, divisor: int) -> str:
        return total if self.problem.convention == "ssr" else f"({total})\\ /\\ {divisor}"
