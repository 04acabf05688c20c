"""What a whole process costs, start-up included."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil  # type: ignore[import-untyped]

_SAMPLED_EVERY, _CHILDREN_LISTED_EVERY = 0.01, 0.2
"""In seconds."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory of all its processes added up, which for video includes ffmpeg."""
    kilobytes: float
    """Of the file that it wrote."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB, {self.kilobytes:,.0f} kB"


def measure(command: Sequence[str], output: Path) -> Cost:
    """It runs in the output's folder."""
    began, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    process = psutil.Popen(command, cwd=output.parent, stdout=quiet, stderr=quiet)
    family, listed = [process], began
    while process.poll() is None:
        if time.perf_counter() > listed + _CHILDREN_LISTED_EVERY:
            with suppress(psutil.Error):
                family, listed = [process, *process.children(recursive=True)], time.perf_counter()
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(_SAMPLED_EVERY)
    if process.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    return Cost(time.perf_counter() - began, peak / 1e6, output.stat().st_size / 1e3)


def typical(costs: Sequence[Cost]) -> Cost:
    """The median time, and the highest memory, because sampling can miss a brief peak."""
    return sorted(costs)[len(costs) // 2]._replace(megabytes=max(e.megabytes for e in costs))
