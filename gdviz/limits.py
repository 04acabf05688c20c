"""The largest jobs that gdviz takes on."""

from gdviz.errors import GdvizError

ROWS = 5_000_000
FEATURES = 200
DATA_CELLS = 50_000_000
ITERATIONS = 2_000_000
TRACE_CELLS = 20_000_000
FRAMES = 20_000
PIXELS = 4096 * 2304
RUNS = 12


def refuse_above(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise GdvizError(f"{count:,} {what} is past the limit of {limit:,}.")
