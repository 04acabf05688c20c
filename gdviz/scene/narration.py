"""What goes with a slide of a descent: its title, its alt text and the speaker's notes."""

import math
from collections.abc import Iterator, Sequence

from gdviz.scene.clicks import Beat
from gdviz.scene.measures import measures
from gdviz.scene.naming import name_of
from gdviz.scene.run import Run, counts_epochs
from gdviz.scene.timeline import Moment
from gdviz.scene.update_table import tabled_parameters
from gdviz.scene.working import working
from gdviz.text import Words
from gdviz.text.words import with_commas
from gdviz.trace import describe
from gdviz.trace.describe import with_meaning

_MOST_WORKED, _LONGEST_EQUATION, _LOSS_DIGITS = 8, 200, 6


class Narrator:
    def __init__(self, runs: Sequence[Run], words: Words, title: str) -> None:
        self._runs, self._words, self._title = runs, words, title

    def about(self, beat: Beat) -> tuple[str, str, str]:
        """The title, the alt text and the notes."""
        words, heading = self._words, self._heading(beat)
        event = [words(f"deck.says.{beat.phase}")] if beat.moment.staged else []
        states, notes = [], list(event)
        for run in self._runs:
            moment = run.own(beat.moment)
            state = " ".join(self._state(run, moment, beat))
            if len(self._runs) > 1:
                state = words("deck.run", name=name_of(run, words), state=state)
            states.append(state)
            notes += [state, *self._arithmetic(run, moment, beat)]
        details = [*event, *states]
        alt_text = words("deck.alt", title=self._title, heading=heading, details=details)
        return heading, alt_text, "\n".join(filter(None, notes))

    def _heading(self, beat: Beat) -> str:
        """It counts as the picture does."""
        words, run, row = self._words, self._runs[0], int(beat.moment.time)
        if beat.phase == "end" and len(self._runs) == 1:
            return describe.ending(run.trace, words)
        when = words("deck.when", iteration=words.whole(row * run.trace.stride))
        if counts_epochs(self._runs) and any(each.pace != 1 for each in self._runs):
            when = words("deck.when.fastest", iteration=words.whole(row))
        if beat.moment.staged and len(run.turns) > 1:
            name = run.trace.problem.label(int(run.turns[run.turn(beat.moment)][0]), words)
            when = words("deck.when.turn", when=when, parameter=name)
        return words(f"deck.title.{beat.phase}", when=when)

    def _state(self, run: Run, moment: Moment, beat: Beat) -> Iterator[str]:
        """The model and its loss, in sentences."""
        words, trace, problem = self._words, run.trace, run.trace.problem
        start = None
        if beat.phase == "move":
            row, turn, turns = run.row(moment), run.turn(moment), len(run.turns)
            start, moment = (Moment(row + each / turns) for each in (turn, turn + 1))
        if run.is_over(moment) and len(self._runs) > 1:
            yield words("deck.fact", fact=describe.ending(trace, words))
        has_blown_up = run.is_over(moment) and trace.status == "diverged"
        if not (problem.directions or has_blown_up):
            equation = problem.equation(run.position(moment), words)
            if len(equation) <= _LONGEST_EQUATION:
                yield words("deck.fact", fact=equation)
        if math.isfinite(loss := run.loss(moment)):
            now = {"loss": problem.loss_name, "value": words.number(loss, _LOSS_DIGITS)}
            if start:
                before = words.number(run.loss(start), _LOSS_DIGITS)
                yield words("deck.loss.moved", before=before, **now)
            else:
                yield words("deck.loss", **now)
        if others := measures(run, moment, words):
            yield words("deck.measures", measures=with_commas(others))

    def _arithmetic(self, run: Run, moment: Moment, beat: Beat) -> Iterator[str]:
        words, trace, row = self._words, run.trace, run.row(moment)
        if run.is_over(moment):
            yield words.of(trace.findings.without_flags().sentences())
            return
        if trace.is_only_reported:
            return
        moving = run.turns[run.turn(moment)] if moment.staged else trace.free.nonzero()[0]
        worked = moving.tolist()
        if len(moving) > _MOST_WORKED:
            worked = [n for n in tabled_parameters(run, is_small=False) if trace.free[n]]
            yield words("deck.some", shown=len(worked), total=len(moving))
        if trace.has_batches:
            yield words("deck.batch")
        if trace.stride > 1:
            yield words("deck.stride", iterations=words.plural("count.iteration", trace.stride))
        for parameter in worked:
            name = with_meaning(trace, parameter, words)[0]
            lines = working(trace, row, parameter, words)
            if beat.phase in ("tangent", "derivative"):
                derivative = trace.derivatives[row, parameter]
                lines = [words("deck.derivative", derivative=words.number(derivative))]
            yield from (words("deck.line", parameter=name, working=line) for line in lines)
