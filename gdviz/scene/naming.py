"""What a picture calls a parameter, a move or a run."""

from gdviz.scene.run import Run
from gdviz.text import Words
from gdviz.text.typeset import signed
from gdviz.trace import Trace, describe


def in_a_sentence(trace: Trace, parameter: int, words: Words) -> str:
    """Such as "the slope"."""
    if trace.problem.is_named_by_role(parameter):
        return words(f"name.{trace.parameters[parameter]}")
    return trace.problem.label(parameter, words)


def move_text(distance: float, words: Words) -> str:
    """Such as "moves +0.287"."""
    return words("tag.move", distance=signed(words.number(distance)))


def rate_of(run: Run, words: Words, row: int = 0) -> str:
    rates = describe.rate_values(run.trace, words, row)
    return rates and words("legend.rate", rates=rates)


def name_of(run: Run, words: Words) -> str:
    return run.label or rate_of(run, words)
