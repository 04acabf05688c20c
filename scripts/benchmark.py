"""Time gdviz and a plain matplotlib script as whole processes, and print ratios, memory and bytes.

python scripts/benchmark.py [speed] [memory] [size] [kinds] [playground]

Exits 1 if a target is missed.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil  # type: ignore[import-untyped]

GDVIZ = (sys.executable, "-m", "gdviz")
BASELINE = (sys.executable, str(Path(__file__).with_name("baseline.py")))
REPEATS = 3
KINDS = {
    "several features": "animate --example houses",
    "race": "compare --vary optimizer=gd,momentum,rmsprop,adam",
    "lesson": "explain",
    "Adam": "animate --optimizer adam",
    "batches": "animate sample.csv --batch-size 16",
    "polynomial": "animate sample.csv --model polynomial --degree 3",
    "logistic": "animate labels.csv --model logistic",
    "network": "animate --example dosage",
    "held-out rows": "compare --example overfit --vary degree=1,3,9",
    "penalties": "animate sample.csv --l1 5000 --l2 5000",
    "schedule": "animate sample.csv --batch-size 4 --schedule cosine",
    "curved boundary": "animate --example moons --model logistic --degree 3",
    "classifying network": "animate --example spiral",
    "function with surface": "animate --function himmelblau",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of all processes added up, which for video includes ffmpeg."""
    kilobytes: float


class Finding(NamedTuple):
    words: str
    is_met: bool = True


def measure(command: tuple[str, ...], output: Path) -> Cost:
    """Memory is resident memory, sampled every 10 ms."""
    began, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    process = psutil.Popen(command, cwd=output.parent, stdout=quiet, stderr=quiet)
    family, looked = [process], began
    while process.poll() is None:
        with suppress(psutil.Error):
            if time.perf_counter() > looked + 0.2:
                family, looked = [process, *process.children(recursive=True)], time.perf_counter()
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.01)
    if process.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    return Cost(time.perf_counter() - began, peak / 1e6, output.stat().st_size / 1e3)


def gdviz(arguments: str, output: Path, repeats: int = REPEATS) -> Cost:
    """The median time, and the highest memory, because sampling can miss a brief peak."""
    command = (*GDVIZ, *arguments.split(), "-o", output.name)
    runs = sorted(measure(command, output) for _ in range(repeats))
    return runs[repeats // 2]._replace(megabytes=max(run.megabytes for run in runs))


def spelled(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB, {cost.kilobytes:,.0f} kB"


def speed(folder: Path) -> Iterator[Finding]:
    for kind, least in (("gif", 15), ("mp4", 12)):
        output = folder / f"out.{kind}"
        theirs = measure((*BASELINE, output.name, "200"), output)
        ours = gdviz("animate --frames 200", output)
        ratio = theirs.seconds / ours.seconds
        yield Finding(f"{kind}, 200 frames, baseline: {spelled(theirs)}")
        yield Finding(
            f"{kind}, 200 frames: {spelled(ours)}; {ratio:.1f} times faster", ratio >= least
        )


def memory(folder: Path) -> Iterator[Finding]:
    for kind in ("gif", "mp4"):
        short, long = (gdviz(f"animate --frames {n}", folder / f"out.{kind}") for n in (200, 2000))
        growth = long.megabytes / short.megabytes
        words = f"{kind}: {short.megabytes:.0f} MB at 200 frames, {growth:.2f} times that at 2,000"
        yield Finding(words, short.megabytes <= 160 and growth <= 1.1)


def size(folder: Path) -> Iterator[Finding]:
    default = gdviz("animate", folder / "out.gif")
    yield Finding(f"default gif: {spelled(default)}", default.kilobytes <= 1000)
    for kind in ("mp4", "webm", "webp", "html"):
        cost = gdviz("animate", folder / f"out.{kind}", 1)
        yield Finding(f"default {kind}: {spelled(cost)}", cost.kilobytes <= 2000)
    write_samples(folder / "million.csv", 1_000_000)
    large = gdviz("animate million.csv", folder / "out.gif")
    ratio = large.seconds / default.seconds
    words = f"1,000,000 rows: {spelled(large)}; {ratio:.1f} times the default"
    yield Finding(words, ratio <= 3 and large.megabytes < 600)
    runs = [
        gdviz(f"animate --lr 1e-6 --iterations {n}", folder / "out.gif", 1)
        for n in (1000, 250_000, 1_000_000)
    ]
    ratio = (runs[2].seconds - runs[0].seconds) / (runs[1].seconds - runs[0].seconds)
    words = f"1,000,000 iterations: {spelled(runs[2])}; {ratio:.1f} times the extra time of 250,000"
    yield Finding(words, ratio <= 5)


def kinds(folder: Path) -> Iterator[Finding]:
    write_samples(folder / "sample.csv", 300)
    points = np.random.default_rng(0).normal(size=(200, 3))
    points[:, 2] = points.sum(axis=1) > 0
    np.savetxt(folder / "labels.csv", points, delimiter=",")
    default = gdviz("animate --frames 200", folder / "out.gif")
    for name, arguments in KINDS.items():
        ratio = gdviz(f"{arguments} --frames 200", folder / "out.gif").seconds / default.seconds
        yield Finding(f"{name}: {ratio:.2f} times the default's time a frame", ratio <= 2)


def playground(folder: Path) -> Iterator[Finding]:
    from time_playground import milliseconds_a_move

    for way, most in (("served", 50), ("static", 150)):
        for move, times in milliseconds_a_move(way, folder).items():
            middle, slow = np.quantile(times, [0.5, 0.9])
            words = f"playground, {way}, {move}: {middle:.0f} ms; nine in ten within {slow:.0f} ms"
            yield Finding(words, slow < most)


def write_samples(path: Path, rows: int) -> None:
    x, noise = np.random.default_rng(0).normal([[50], [0]], [[10], [20]], (2, rows))
    np.savetxt(path, np.column_stack([x, 3 * x + noise]), "%.6f", ",", header="x,y", comments="")


def main(names: list[str]) -> int:
    parts: list[Callable[[Path], Iterator[Finding]]] = [speed, memory, size, kinds, playground]
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        for part in (each for each in parts if each.__name__ in names or not names):
            for words, is_met in part(Path(folder)):
                print(words + "  MISSED" * (not is_met), flush=True)
                missed += not is_met
    return min(missed, 1)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
