"""The largest jobs that gdviz takes on."""

from gdviz.errors import GdvizError

FILE_BYTES = 500_000_000
LOG_BYTES, LOG_LINE = 200_000_000, 20_000
ROWS = 5_000_000
ROWS_WITHOUT_REDUCTION = 100_000
"""For every loss but least squares, where each iteration visits each row."""
FEATURES = 200
DATA_CELLS = 25_000_000
MAGNITUDE = 1e50
"""Squares of products of such numbers still fit in a float."""
OVERFLOWING = 1e290
"""A number this large counts as infinite, which leaves room to do arithmetic on the rest."""
ITERATIONS = 2_000_000
TRACE_CELLS = 10_000_000
TRACE_BYTES = 2_000_000_000
"""Room for the largest trace that the other limits allow."""
DEGREE = 12
HIDDEN_UNITS, HIDDEN_LAYERS = 32, 3
PENALTY = 1e100
VARIABLES = 100_000
"""Of a Python function."""
WEIGHTS = 30_000_000
"""Of a recorded model."""
GRID_POINTS = 201
FORMULA_CHARACTERS = 300
STYLE_BYTES, TEXT_CHARACTERS = 1_000_000, 700
FRAMES = 20_000
MOMENTS = 200
"""Slides, pages or numbered files that are picked by their iterations."""
PIXELS = 4096 * 2304
SIDE = 16_383
"""In pixels: the most that every format holds."""
RUNS = 12
PANELS = 12
EDITED_SAMPLES = 300
PAGE_CELLS = 500_000
"""Of the data in a static playground."""
REQUEST_BYTES = 200_000


def refuse_above(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise GdvizError(f"{count:,} {what} is past the limit of {limit:,}.")
