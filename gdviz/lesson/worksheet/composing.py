"""What a worksheet says, in order."""

from collections.abc import Iterator, Sequence
from decimal import localcontext

from gdviz.errors import GdvizError
from gdviz.lesson.worksheet.exercise import (
    ONE,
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
    symbol,
    whole,
)
from gdviz.lesson.worksheet.sheet import (
    BLANK,
    Beside,
    Block,
    Cell,
    Equations,
    Heading,
    Named,
    Paragraph,
    Sheet,
    Table,
)
from gdviz.lesson.worksheet.working import EXACTLY, work
from gdviz.text import Phrase, Words, phrase, plural
from gdviz.trace import Trace


def compose(trace: Trace, steps: int, title: str, words: Words, *, is_key: bool) -> Sheet:
    _refuse_unsuitable(trace)
    writer = _Writer(trace, steps, words)
    with localcontext(EXACTLY):
        blocks = [*writer.data(), *writer.model(), *writer.start(), *writer.task()]
    if is_key:
        blocks += [*writer.working.blocks, Heading(words("worksheet.results"))]
        return Sheet(title, words("worksheet.answers"), [], [*blocks, writer.results(True)], None)
    fields = [words("worksheet.name"), words("worksheet.date")]
    blocks.append(writer.results(False))
    return Sheet(title, words("worksheet.questions"), fields, blocks, words("worksheet.space"))


def _refuse_unsuitable(trace: Trace) -> None:
    problem, settings = trace.problem, trace.settings
    has_known_loss = problem.has_squared_residuals or problem.predicts_probability
    if not (problem.is_weighted_sum and has_known_loss):
        raise GdvizError(
            "A worksheet is for a linear, polynomial or logistic --model of some data, with "
            "--power 2. Without --worksheet, the lesson works through a network too."
        )
    if not (settings.is_plain or settings.has_velocity) or problem.has_l1:
        raise GdvizError(
            "A worksheet is for plain descent or momentum, with no penalty but --l2. Drop any "
            "other --optimizer, and --l1."
        )
    if problem.penalty and problem.penalty.mixing is not None:
        raise GdvizError(
            "This penalty on a scaled polynomial's raw weights is too long to work by hand. Give "
            "--scale none, or --scale standard with no --unscaled-penalty."
        )
    if trace.is_recorded or not trace.iterations:
        raise GdvizError(
            "A worksheet needs known rates and at least one iteration, in a run of gdviz's own."
        )


class _Writer:
    def __init__(self, trace: Trace, steps: int, words: Words) -> None:
        self._trace, self._steps, self._words = trace, steps, words
        self._symbols = Symbols(trace, words)
        self.working = work(trace, steps, self._symbols, words)
        self._givens = self.working.givens
        self._data = self._givens.samples.data

    def _paragraph(self, sentences: list[Phrase]) -> Paragraph:
        return Paragraph(self._words.of(sentences))

    def data(self) -> Iterator[Block]:
        symbols, givens, data, words = self._symbols, self._givens, self._data, self._words
        names = self._trace.parameters[:-1] if self._trace.problem.has_powers else data.features
        named: list[Cell] = [*map(_named, (*names, data.target), (*symbols.inputs, symbols.y))]
        yield Heading(words("worksheet.data"))
        about = list(self._about_the_data())
        if givens.sums:
            meanings = tuple(
                phrase("worksheet.meaning", symbol=each.symbol.text, column=each.name)
                for each in named
                if isinstance(each, Named)
            )
            about += [phrase("worksheet.meanings", meanings=meanings)] if meanings else []
            # The count comes first, then the plain sums, and then those of products.
            sums = sorted(symbols.sums().items(), key=lambda each: -each[0].count(len(names)))
            yield self._paragraph(about)
            yield Equations([[equation(name, givens.sums[key])] for key, name in sums])
            return
        rows = [[whole(row + 1), *cells] for row, cells in givens.rows.items()]
        if self._trace.settings.is_scaled and len(data.features) == 1:
            named[:-1] = _named(data.features[0], symbol("x")), *symbols.inputs
            for row, x in zip(rows, givens.raw(), strict=True):
                row.insert(1, x)
        yield Beside(Table([words("worksheet.sample"), *named], rows), [self._paragraph(about)])

    def _about_the_data(self) -> Iterator[Phrase]:
        trace, data, givens = self._trace, self._data, self._givens
        samples = plural("count.sample", len(data))
        features = self._words.listed(data.features)
        yield phrase("worksheet.aim", target=data.target, features=features, samples=samples)
        if data.held_out:
            yield phrase("worksheet.held-out")
        if givens.sums:
            yield phrase("worksheet.sums")
        elif len(givens.rows) < len(data):
            yield phrase("worksheet.some-samples")
        for name, labels in (*data.levels.items(), (data.target, data.classes or ())):
            codes = tuple(phrase("worksheet.code", label=e, code=n) for n, e in enumerate(labels))
            if codes and tuple(labels) != ("0", "1"):
                yield phrase("worksheet.labels", column=name, codes=codes)
        for name in data.dates:
            yield phrase("worksheet.dates", column=name)
        if trace.settings.is_scaled:
            are_z_scores = trace.problem.scaled_as(0) == "per-deviation"
            key = "worksheet.scaled-powers" if trace.problem.has_powers else "worksheet.scaled"
            yield phrase("worksheet.z-scores" if are_z_scores else key)

    def model(self) -> Iterator[Block]:
        symbols, problem, words = self._symbols, self._trace.problem, self._words
        values, predicted, count = symbols.parameters, symbols.predicted, symbols.count
        kind = "log" if problem.predicts_probability else problem.convention
        about = [phrase(f"worksheet.loss.{kind}")]
        if problem.predicts_probability:
            about.insert(0, phrase("worksheet.chance"))
        if problem.penalty:
            about.append(phrase("worksheet.penalty"))
        if self._trace.has_batches:
            about.append(phrase("worksheet.batch-sums"))
        if problem.convention != "ssr" or (problem.penalty and self._trace.has_batches):
            about.append(phrase("worksheet.count", count=phrase("symbol.count")))
        rules = [equation(symbols.score, score(values, symbols.inputs))]
        if problem.predicts_probability:
            rules.append(equation(predicted, sigmoid(symbols.score)))
        rules.append(equation(symbols.residual, symbols.y - predicted))
        if problem.predicts_probability:
            for_one, for_zero = logarithm(predicted), logarithm(ONE - predicted)
            row_loss = -symbols.y * for_one - (ONE - symbols.y) * for_zero
            rules.append(equation(symbols.row_loss, row_loss))
        loss = symbols.loss(symbols.row_loss.summed(), values, count)
        free = list(self._givens.rates[0])
        summed = {n: symbols.by_input(n).summed() for n in free}
        derivatives = [
            equation(
                derivative(symbols.loss_name, values[n]),
                symbols.derivative(summed[n], n, values[n], count),
            )
            for n in free
        ]
        yield from (Heading(words("worksheet.model")), self._paragraph(about))
        yield from map(_rules, ([*rules, equation(symbols.loss_name, loss)], derivatives))
        if self._givens.sums:
            sums = symbols.sums()
            yield self._paragraph([phrase("worksheet.from-sums")])
            yield _rules([equation(summed[n], residual_sum(sums, values, n)) for n in free])

    def start(self) -> Iterator[Block]:
        symbols, givens, trace, words = self._symbols, self._givens, self._trace, self._words
        term, rates = symbols.term, givens.rates
        rates_vary = any(each != rates[0] for each in rates)
        about = [phrase(f"worksheet.update.{trace.settings.update}")] if len(rates[0]) > 1 else []
        direction, rules = term("derivative"), []
        constants = []
        if trace.settings.has_velocity:
            about.append(phrase("worksheet.velocity"))
            direction, old = term("velocity"), symbol(words("worksheet.old-velocity"))
            rules.append(equation(direction, symbols.momentum * old + term("derivative")))
            constants.append(equation(symbols.momentum, givens.momentum))
        if trace.problem.penalty:
            constants.append(equation(symbols.strength, givens.strength))
            constants += map(equation, symbols.scales, givens.scales)
            if trace.has_batches:
                constants.append(equation(symbols.all_rows, givens.all_rows))
        value, new = symbol(words("readout.value")), symbol(words("readout.new"))
        rules += [
            equation(term("step"), term("rate") * direction),
            equation(new, value - term("step")),
        ]
        headings: list[Cell] = [
            words("worksheet.parameter"),
            words("worksheet.first-value"),
            term("rate"),
        ]
        rows: list[list[Cell]] = [
            [name, start, rates[0].get(n, words("readout.fixed"))]
            for n, (name, start) in enumerate(zip(symbols.parameters, givens.start, strict=True))
        ]
        if rates_vary:
            about.append(phrase("worksheet.rates-vary"))
            for n in rates[0]:
                rows[n][-1] = words("worksheet.varies")
        rest: list[Paragraph | Equations | Table] = [self._paragraph(about)] if about else []
        if constants:
            rest.append(Equations([[each] for each in constants]))
        yield from (Heading(words("worksheet.steps")), _rules(rules))
        yield Beside(Table(headings, rows), rest)
        if rates_vary or trace.has_batches:
            yield self._plan(rates_vary)

    def _plan(self, rates_vary: bool) -> Table:
        """Each iteration's samples and rates, as far as they change."""
        words, rates, rate = self._words, self._givens.rates, self._symbols.term("rate")
        columns: list[tuple[Cell, Sequence[Cell]]] = [
            (words("table.iteration"), [whole(n) for n in range(self._steps)])
        ]
        if self._trace.has_batches:
            numbers = ([str(row + 1) for row in each] for each in self._givens.samples.batches)
            columns.append((words("worksheet.batch"), [words.listed(e, len(e)) for e in numbers]))
        if rates_vary:
            are_equal = all(len(set(each.values())) == 1 for each in rates)
            for n in list(rates[0])[: 1 if are_equal else None]:
                heading = rate if are_equal else Named(rate.text, self._symbols.parameters[n])
                columns.append((heading, [each[n] for each in rates]))
        headings, cells = zip(*columns, strict=True)
        return Table(headings, list(zip(*cells, strict=True)))

    def task(self) -> Iterator[Block]:
        rounding = self._givens.rounding
        task = "worksheet.task.loss-given" if self._givens.sums else "worksheet.task"
        sentences = [
            phrase(task, iterations=plural("count.iteration", self._steps)),
            phrase(f"worksheet.round.{rounding.kind}", digits=rounding.digits),
            phrase("worksheet.carry-on"),
        ]
        if self._givens.are_rounded:
            sentences.append(phrase("worksheet.rounded-givens"))
        yield from (Heading(self._words("worksheet.exercise")), self._paragraph(sentences))

    def results(self, is_filled: bool) -> Table:
        symbols, words, working = self._symbols, self._words, self.working
        keys = ["derivative", "velocity", "step"]
        if not self._trace.settings.has_velocity:
            keys.remove("velocity")

        def answer(number: Expression) -> Cell:
            return number if is_filled else BLANK

        losses = [each if self._givens.sums else answer(each) for each in working.losses]

        rows: list[list[Cell]] = []
        for row, moves in enumerate(working.moves):
            first: list[Cell] = [whole(row), losses[row]]
            for move in moves:
                found = (answer(getattr(move, key)) for key in (*keys, "new"))
                value = answer(move.value) if row else move.value
                rows.append([*first, symbols.parameters[move.parameter], value, *found])
                first = [None, None]
        headings: list[Cell] = [
            words("table.iteration"),
            symbols.loss_name,
            words("worksheet.parameter"),
            words("readout.value"),
            *map(symbols.term, keys),
            words("readout.new"),
        ]
        for loss in losses[self._steps :]:
            end = words("worksheet.end", iteration=self._steps)
            rows.append([end, loss, *[None] * (len(headings) - 2)])
        return Table(headings, rows, holds_answers=True)


def _named(name: str, letter: Expression) -> Cell:
    return letter if name == letter.text else Named(name, letter)


def _rules(lines: Sequence[Expression]) -> Equations:
    return Equations([[each] for each in lines], are_rules=True)
