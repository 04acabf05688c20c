"""Time gdviz beside matplotlib scripts as whole processes, and print ratios, memory and bytes.

python scripts/benchmark.py [plain] [expert] [jobs] [memory] [size] [kinds] [playground]

Exits 1 if a target is missed.
"""

import compileall
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from environment import ROOT
from timing import Cost, measure, typical

from gdviz.options.examples import EXAMPLES

REPEATS = 3
ORDINARY = 1.5
JOBS = {
    "animate --size 1920x1080 -o out.mp4": 1,
    "explain --size 1920x1080 -o out.mp4": 4,
    "explain -o out.html": 1,
    "trace 10000.csv --model network -o out.json": 2,
    "animate --lr 1e-6 --iterations 1000000 -o out.gif": 2.5,
    **{f"animate -o out.{kind}": ORDINARY for kind in ("pptx", "pdf")},
    **{f"explain -o out.{kind}": ORDINARY for kind in ("gif", "mp4", "pptx", "pdf", "md")},
    "explain --worksheet answers -o out.pdf": ORDINARY,
    "animate --max-size 300kB -o out.gif": ORDINARY,
    "animate --max-size 150kB -o out.mp4": ORDINARY,
    **{f"animate --example spiral --max-size 500kB -o out.{e}": ORDINARY for e in ("gif", "mp4")},
    # Just under the natural size, where a first try fails.
    "animate --example spiral --max-size 1670kB -o out.gif": ORDINARY,
    "animate --example spiral --max-size 1100kB -o out.mp4": ORDINARY,
    **{f"explain --max-size 2MB -o out.{kind}": ORDINARY for kind in ("gif", "mp4")},
    **{
        f"animate --example {name} -o out.{kind}": ORDINARY
        for name in EXAMPLES
        for kind in ("gif", "mp4", "html")
    },
}
"""With the most time that each may take, in units of the expert's for 200 frames of MP4."""
KINDS = {
    "several features": "animate --example houses",
    "race": "compare --vary optimizer=gd,momentum,rmsprop,adam",
    "lesson": "explain",
    "Adam": "animate --optimizer adam",
    "batches": "animate 300.csv --batch-size 16",
    "polynomial": "animate 300.csv --model polynomial --degree 3",
    "logistic": "animate labels.csv --model logistic",
    "network": "animate --example dosage",
    "held-out rows": "compare --example overfit --vary degree=1,3,9",
    "penalties": "animate 300.csv --l1 5000 --l2 5000",
    "schedule": "animate 300.csv --batch-size 4 --schedule cosine",
    "curved boundary": "animate --example moons --model logistic --degree 3",
    "classifying network": "animate --example spiral",
    "function with surface": "animate --function himmelblau",
}


class Finding(NamedTuple):
    words: str
    is_met: bool = True


def gdviz(arguments: str, folder: Path, repeats: int = REPEATS) -> Cost:
    """The last argument is the file that it writes."""
    command = (sys.executable, "-m", "gdviz", *arguments.split())
    return typical([measure(command, folder / command[-1]) for _ in range(repeats)])


@cache
def baseline(way: str, kind: str, folder: Path, repeats: int = REPEATS) -> Cost:
    command = (sys.executable, str(ROOT / "scripts/baseline.py"), way, f"out.{kind}", "200")
    return typical([measure(command, folder / f"out.{kind}") for _ in range(repeats)])


def race(way: str, kind: str, folder: Path, theirs: Cost, least: float) -> Iterator[Finding]:
    ours = gdviz(f"animate --frames 200 -o out.{kind}", folder)
    ratio = theirs.seconds / ours.seconds
    yield Finding(f"{kind}, 200 frames, {way} matplotlib: {theirs}")
    yield Finding(f"{kind}, 200 frames: {ours}; {ratio:.1f} times faster", ratio >= least)


def plain(folder: Path) -> Iterator[Finding]:
    for kind, least in (("gif", 15), ("mp4", 12)):
        yield from race("plain", kind, folder, baseline("plain", kind, folder, 1), least)


def expert(folder: Path) -> Iterator[Finding]:
    for kind, least in (("gif", 3.5), ("mp4", 2.6)):
        yield from race("expert", kind, folder, baseline("expert", kind, folder), least)


def jobs(folder: Path) -> Iterator[Finding]:
    write_samples(folder, 10_000)
    unit = baseline("expert", "mp4", folder).seconds
    yield Finding(f"T, the expert's MP4: {unit:.2f} s")
    for arguments, most in JOBS.items():
        cost = gdviz(arguments, folder, 1)
        yield Finding(
            f"{arguments}: {cost}; {cost.seconds / unit:.2f} T", cost.seconds <= most * unit
        )


def memory(folder: Path) -> Iterator[Finding]:
    for kind in ("gif", "mp4"):
        short, long = (gdviz(f"animate --frames {n} -o out.{kind}", folder) for n in (200, 2000))
        growth = long.megabytes / short.megabytes
        words = f"{kind}: {short.megabytes:.0f} MB at 200 frames, {growth:.2f} times that at 2,000"
        yield Finding(words, short.megabytes <= 160 and growth <= 1.1)


def size(folder: Path) -> Iterator[Finding]:
    default = gdviz("animate -o out.gif", folder)
    yield Finding(f"default gif: {default}", default.kilobytes <= 450)
    for kind in ("mp4", "webm", "webp", "html"):
        cost = gdviz(f"animate -o out.{kind}", folder, 1)
        yield Finding(f"default {kind}: {cost}", cost.kilobytes <= 2000)
    write_samples(folder, 1_000_000)
    large = gdviz("animate 1000000.csv -o out.gif", folder)
    ratio = large.seconds / default.seconds
    words = f"1,000,000 rows: {large}; {ratio:.1f} times the default"
    yield Finding(words, ratio <= 3 and large.megabytes < 600)
    runs = [
        gdviz(f"animate --lr 1e-6 --iterations {n} -o out.gif", folder, 1)
        for n in (1000, 250_000, 1_000_000)
    ]
    ratio = (runs[2].seconds - runs[0].seconds) / (runs[1].seconds - runs[0].seconds)
    words = f"1,000,000 iterations: {runs[2]}; {ratio:.1f} times the extra time of 250,000"
    yield Finding(words, ratio <= 5)


def kinds(folder: Path) -> Iterator[Finding]:
    write_samples(folder, 300)
    points = np.random.default_rng(0).normal(size=(200, 3))
    points[:, 2] = points.sum(axis=1) > 0
    np.savetxt(folder / "labels.csv", points, delimiter=",")
    unit = baseline("expert", "mp4", folder).seconds
    for name, arguments in KINDS.items():
        ratio = gdviz(f"{arguments} --frames 200 -o out.gif", folder).seconds / unit
        yield Finding(f"{name}, 200 frames: {ratio:.2f} T", ratio <= 0.8)


def playground(folder: Path) -> Iterator[Finding]:
    from time_playground import milliseconds_a_move

    for way, most in (("served", 50), ("static", 150)):
        for move, times in milliseconds_a_move(way, folder).items():
            middle, slow = np.quantile(times, [0.5, 0.9])
            words = f"playground, {way}, {move}: {middle:.0f} ms; nine in ten within {slow:.0f} ms"
            yield Finding(words, slow < most)


def write_samples(folder: Path, rows: int) -> None:
    x, noise = np.random.default_rng(0).normal([[50], [0]], [[10], [20]], (2, rows))
    table = np.column_stack([x, 3 * x + noise])
    np.savetxt(folder / f"{rows}.csv", table, "%.6f", ",", header="x,y", comments="")


def main(names: list[str]) -> int:
    # pip has done so for matplotlib, and does for an installed gdviz.
    compileall.compile_dir(ROOT / "gdviz", quiet=1)
    parts, missed = [plain, expert, jobs, memory, size, kinds, playground], 0
    with tempfile.TemporaryDirectory() as folder:
        for part in (each for each in parts if each.__name__ in names or not names):
            for words, is_met in part(Path(folder)):
                print(words if is_met else f"{words}  MISSED", flush=True)
                missed += not is_met
    return min(missed, 1)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
