"""Reading a gdviz.toml, and the fingerprint of everything that a figure is made from."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gdviz.api.comparing import read_vary
from gdviz.api.jobs import COMMANDS, GOLDEN, JOBS, TABLES, job_for
from gdviz.api.outputs import check_outputs, is_numbered, numbered
from gdviz.api.style import with_style
from gdviz.api.worksheets import check_sheets
from gdviz.errors import GdvizError
from gdviz.files import Input, expanded, is_path, read_bytes, read_toml, refuse_unwritable, resolved
from gdviz.lesson.figures import is_figure_name
from gdviz.options import DataOptions, LessonOptions, PictureOptions, Settings, refuse_unknown
from gdviz.options.picture import DECKS, STILLS
from gdviz.trace.trace import format_for
from gdviz.version import __version__

_INPUTS = ("data", "traces")
_SOURCES = {"data", "example", "function"}
_MOMENTS = {"at", "storyboard"}


@dataclass(frozen=True)
class Figure:
    job: str
    outputs: dict[str, Path]
    """By the name in the manifest."""
    options: dict[str, Any]
    fingerprint: str
    inputs: list[Input]


def read_manifest(path: Path) -> list[Figure]:
    manifest = read_toml(path)
    refuse_unknown(manifest, ("defaults", "figure"), f"table in {path} named")
    entries, defaults = manifest.get("figure"), manifest.get("defaults", {})
    if not (isinstance(entries, list) and all(isinstance(e, dict) for e in (defaults, *entries))):
        raise GdvizError(f"{path} needs a [[figure]] table, with double brackets, for each figure.")
    everything = ["command", *dict.fromkeys(key for keys in COMMANDS.values() for key in keys)]
    refuse_unknown(_underscored(defaults), everything, f"key in the defaults of {path} named")
    _refuse_chains(entries, path)
    figures: list[Figure] = []
    for number, entry in enumerate(entries, 1):
        try:
            figures += _figures(_underscored(entry), _underscored(defaults), path.parent)
        except GdvizError as error:
            raise GdvizError(f"{path}, figure {number}: {error}") from None
    targets = [resolved(each) for figure in figures for each in figure.outputs.values()]
    for twice in (each for each in targets if targets.count(each) > 1):
        raise GdvizError(f"{path} writes {twice.name} more than once.")
    lessons = (resolved(e) for f in figures if f.job == "explain" for e in f.outputs.values())
    for lesson in (each for each in lessons if each.suffix.lower() == ".md"):
        for each in targets:
            if each.parent == lesson.parent and is_figure_name(each.name, lesson):
                raise GdvizError(f"{path}: {each.name} is the name of an image of {lesson.name}.")
    for pattern in filter(is_numbered, targets):
        for each in (numbered(each, 0) for each in targets if each != pattern):
            ends = (e[n:] for e in re.findall("[0-9]+", each.name) for n in range(len(e)))
            if any(numbered(pattern, int(number)) == each for number in ends):
                raise GdvizError(f"{path}: {each.name} is one of the files of {pattern.name}.")
    inputs = {Input.of(path), *(each for figure in figures for each in figure.inputs)}
    for target in targets:
        refuse_unwritable(target, inputs)
    return figures


def _refuse_chains(entries: list[dict[str, Any]], manifest: Path) -> None:
    def paths(key: str) -> set[Path]:
        values = (each if isinstance(each := e.get(key), list) else [each] for e in entries)
        names = (name for listed in values for name in listed if isinstance(name, str))
        return {resolved(manifest.parent / expanded(name)) for name in names}

    for both in sorted(paths("output") & paths("traces")):
        raise GdvizError(
            f"{manifest} both writes {both.name} and draws it, and one entry cannot feed another. "
            f'List the picture beside it instead: output = ["{both.name}", "{both.stem}.gif"].'
        )


def _underscored(table: dict[str, Any]) -> dict[str, Any]:
    return {key.replace("-", "_"): value for key, value in table.items()}


def _figures(entry: dict[str, Any], defaults: dict[str, Any], folder: Path) -> list[Figure]:
    """One for each kind of output that the entry has."""
    names = _names(entry.pop("output", None), "output")
    command = str(entry.pop("command", None) or _usual_command(entry, defaults, names))
    refuse_unknown([command], COMMANDS, "command")
    refuse_unknown(entry, ("output", *COMMANDS[command]), "key")
    # A figure that names its own source replaces the default one, of whatever kind.
    inherited = set(COMMANDS[command]) - (_SOURCES if entry.keys() & _SOURCES else set())
    if "function" in entry:
        inherited -= DataOptions.declared().keys()
    has_stills = any(Path(name).suffix.lower() in (*STILLS, *DECKS) for name in names)
    if entry.keys() & _MOMENTS or not has_stills:
        inherited -= _MOMENTS
    options = {key: value for key, value in defaults.items() if key in inherited} | entry
    if "style" in options:
        options["style"] = folder / expanded(_one_name(options["style"], "style"))
    for kind in (DataOptions, Settings, LessonOptions):
        kind.of(kind.pick(options))
    if "vary" in options:
        options["vary"] = read_vary(options["vary"])
    picture = with_style(PictureOptions, PictureOptions.pick(options))
    jobs: dict[str, dict[str, Path]] = {}
    for name in names:
        path = folder / expanded(name)
        jobs.setdefault(job_for(command, path, options), {})[name] = path
    for job, outputs in jobs.items():
        _check_names(job, list(outputs.values()), picture)
    return [_figure(job, outputs, options, folder) for job, outputs in jobs.items()]


def _usual_command(entry: dict[str, Any], defaults: dict[str, Any], names: list[str]) -> str:
    if not entry.keys() & {"traces", "vary"}:
        if "worksheet" in entry:
            return "explain"
        is_of_a_race = defaults.get("command") == "compare"
        are_numbers = all(Path(name).suffix.lower() in (*GOLDEN, ".tex") for name in names)
        if are_numbers and not is_of_a_race and entry.keys() <= set(COMMANDS["trace"]):
            return "trace"
    implied = "render" if "traces" in entry else "compare" if "vary" in entry else "animate"
    return str(defaults.get("command", implied))


def _check_names(job: str, outputs: list[Path], picture: PictureOptions) -> None:
    if job == "worksheet":
        check_sheets(outputs)
    elif job == "trace":
        for path in outputs:
            format_for(path)
    elif job in COMMANDS:
        also = {"explain": [".md"], "compare": list(TABLES), "animate": list(GOLDEN)}
        check_outputs(outputs, picture, also.get(job, []))


def _figure(job: str, outputs: dict[str, Path], given: dict[str, Any], folder: Path) -> Figure:
    options = {key: value for key, value in given.items() if key in JOBS[job]}
    # The order of keys matters only in `vary`, where it is that of the words in each run's label.
    ordered = options | {"vary": json.dumps(options.get("vary"), default=str)}
    # A style is known by its content: its path is by now one of this computer's.
    ordered.pop("style", None)
    # A golden trace outlives a release, and is held against each new one's numbers.
    version = None if job == "golden-trace" else __version__
    digest = hashlib.sha256(
        json.dumps([version, job, ordered], sort_keys=True, default=str).encode()
    )
    paths = [options["style"]] if "style" in options else []
    holds_out_a_file = is_path(DataOptions(validation=options.get("validation")).validation)
    for key in (*_INPUTS, "validation") if holds_out_a_file else _INPUTS:
        if key in options:
            names = _names(options[key], key) if key == "traces" else [_one_name(options[key], key)]
            own = [folder.absolute() / expanded(name) for name in names]
            options[key] = own if key == "traces" else own[0]
            paths += own
    for each in paths:
        # Git may change line ends on checkout, and they do not change a picture.
        digest.update(read_bytes(each).replace(b"\r\n", b"\n"))
    return Figure(job, outputs, options, digest.hexdigest(), list(map(Input.of, paths)))


def _one_name(value: Any, key: str) -> str:
    name, *others = _names(value, key)
    if others:
        raise GdvizError(f"{key} must name one file.")
    return name


def _names(value: Any, key: str) -> list[str]:
    names = value if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) and name for name in names):
        raise GdvizError(f"{key} must be a file's name, or a list of names.")
    for name in names:
        # In TOML's double quotes, img\table.png has a tab in it.
        if re.search(r"[\0-\x1f]", name) or ("\\" in name and os.sep != "\\"):
            raise GdvizError(f"{key} has a backslash in {name!r}. Put / between folders.")
    return names
