"""One flat set of options, as a manifest gives them, turned into files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gdviz.api.animation import Animation, animate
from gdviz.api.comparing import compare
from gdviz.api.descending import descend
from gdviz.api.explaining import explain
from gdviz.api.keywords import DescentKeywords
from gdviz.api.race import Format, Race
from gdviz.api.tabulating import table
from gdviz.api.worksheets import SHEET_OPTIONS
from gdviz.files import write_text
from gdviz.lesson.figures import own_figures
from gdviz.options import LessonOptions, PictureOptions, WordOptions
from gdviz.progress import phase, report
from gdviz.trace import Trace

_DESCENT = ("data", *DescentKeywords.__annotations__)
COMMANDS = {
    "animate": (*_DESCENT, *PictureOptions.declared()),
    "compare": (*_DESCENT, "vary", *PictureOptions.declared()),
    "explain": (*_DESCENT, *LessonOptions.declared(), *PictureOptions.declared()),
    "render": ("traces", *PictureOptions.declared()),
    "trace": (*_DESCENT, *WordOptions.declared()),
}
"""The keys that an entry may have."""
JOBS = COMMANDS | {
    "worksheet": (*_DESCENT, *LessonOptions.declared(), *SHEET_OPTIONS),
    "comparison-table": (*_DESCENT, "vary", *WordOptions.declared()),
    "golden-trace": _DESCENT,
}
"""The keys that each kind of output is made from."""
GOLDEN = (".json", ".csv")
TABLES: dict[str, Format] = {
    ".md": "markdown",
    ".tex": "latex",
    ".txt": "table",
    ".csv": "csv",
    ".json": "json",
}


def job_for(command: str, output: Path, options: Mapping[str, Any]) -> str:
    suffix = output.suffix.lower()
    if command == "compare" and suffix in TABLES:
        return "comparison-table"
    if command != "render" and suffix in GOLDEN:
        return "golden-trace"
    return "worksheet" if command == "explain" and "worksheet" in options else command


def make(
    job: str, options: Mapping[str, Any], outputs: Sequence[Path]
) -> tuple[dict[Path, list[Path]], list[str]]:
    """Write them. Returns the files that each one stands for, and any notes."""
    files = {path: [path] for path in outputs}
    if job == "comparison-table":
        race = _race_for(options)
        for path in outputs:
            text = race.table(TABLES[path.suffix.lower()], **WordOptions.pick(options))
            write_text(path, text + "\n")
        return files, []
    if job == "trace":
        trace = trace_for(options)
        for path in outputs:
            write_text(path, table(trace, TABLES[path.suffix.lower()], **WordOptions.pick(options)))
        return files, []
    if job == "worksheet":
        keywords = LessonOptions.pick(options) | PictureOptions.pick(options)
        return files, explain(trace_for(options), **keywords).save(*outputs)
    picture = _picture_for(job, options)
    with phase("draw"):
        notes = picture.save(*outputs, progress=report)
    for path in outputs:
        is_document = path.suffix.lower() == ".md"
        files[path] = picture.files(path) + (own_figures(path) if is_document else [])
    return files, notes


def trace_for(options: Mapping[str, Any]) -> Trace:
    return descend(options.get("data"), **_descent(options))


def _race_for(options: Mapping[str, Any]) -> Race:
    return compare(options.get("data"), vary=options.get("vary"), **_descent(options))


def _descent(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in DescentKeywords.__annotations__ if name in options}


def _picture_for(command: str, options: Mapping[str, Any]) -> Animation:
    picture = PictureOptions.pick(options)
    if command == "render":
        return animate(options.get("traces", ()), **picture)
    if command == "compare":
        return _race_for(options).animate(**picture)
    if command == "explain":
        return explain(trace_for(options), steps=options.get("steps"), worksheet=None, **picture)
    return animate(trace_for(options), **picture)
