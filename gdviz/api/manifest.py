"""Reading a gdviz.toml, and the fingerprint of everything that a figure is made from."""

import hashlib
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gdviz.api.comparing import read_vary
from gdviz.api.jobs import KEYS
from gdviz.api.outputs import check_outputs
from gdviz.errors import GdvizError
from gdviz.files import Input, expanded, is_path, read_bytes, refuse_unwritable, resolved
from gdviz.lesson.figures import is_figure_name
from gdviz.options import DataOptions, PictureOptions, Settings, refuse_unknown
from gdviz.version import __version__

_INPUTS = ("data", "traces")
_SOURCES = {"data", "example", "function"}


@dataclass(frozen=True)
class Figure:
    command: str
    outputs: dict[str, Path]
    """By the name in the manifest."""
    options: dict[str, Any]
    fingerprint: str
    inputs: list[Input]


def read_manifest(path: Path) -> list[Figure]:
    try:
        manifest = tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except ValueError as error:
        raise GdvizError(
            str(error) if isinstance(error, GdvizError) else f"{path}: {error}."
        ) from None
    refuse_unknown(manifest, ("defaults", "figure"), f"table in {path} named")
    entries, defaults = manifest.get("figure"), manifest.get("defaults", {})
    if not (isinstance(entries, list) and all(isinstance(e, dict) for e in (defaults, *entries))):
        raise GdvizError(f"{path} needs a [[figure]] table, with double brackets, for each figure.")
    everything = ["command", *dict.fromkeys(key for keys in KEYS.values() for key in keys)]
    refuse_unknown(_underscored(defaults), everything, f"key in the defaults of {path} named")
    figures = []
    for number, entry in enumerate(entries, 1):
        try:
            figures.append(_figure(_underscored(entry), _underscored(defaults), path.parent))
        except GdvizError as error:
            raise GdvizError(f"{path}, figure {number}: {error}") from None
    targets = [resolved(each) for figure in figures for each in figure.outputs.values()]
    for twice in (each for each in targets if targets.count(each) > 1):
        raise GdvizError(f"{path} writes {twice.name} more than once.")
    for lesson in (each for each in targets if each.suffix.lower() == ".md"):
        for each in targets:
            if each.parent == lesson.parent and is_figure_name(each.name, lesson):
                raise GdvizError(f"{path}: {each.name} is the name of an image of {lesson.name}.")
    inputs = {Input.of(path), *(each for figure in figures for each in figure.inputs)}
    for target in targets:
        refuse_unwritable(target, inputs)
    return figures


def _underscored(table: dict[str, Any]) -> dict[str, Any]:
    return {key.replace("-", "_"): value for key, value in table.items()}


def _figure(entry: dict[str, Any], defaults: dict[str, Any], folder: Path) -> Figure:
    implied = "render" if "traces" in entry else "compare" if "vary" in entry else "animate"
    command = str(entry.pop("command", defaults.get("command", implied)))
    refuse_unknown([command], KEYS, "command")
    refuse_unknown(entry, ("output", *KEYS[command]), "key")
    # A figure that names its own source replaces the default one, of whatever kind.
    inherited = set(KEYS[command]) - (_SOURCES if entry.keys() & _SOURCES else set())
    if "function" in entry:
        inherited -= DataOptions.declared().keys()
    options = {key: value for key, value in defaults.items() if key in inherited} | entry
    names = _names(options.pop("output", None), "output")
    outputs = {name: folder / expanded(name) for name in names}
    for kind in (DataOptions, Settings):
        kind.of(kind.pick(options))
    picture = PictureOptions.of(PictureOptions.pick(options))
    check_outputs(list(outputs.values()), picture, [".md"] if command == "explain" else [])
    if "vary" in options:
        options["vary"] = read_vary(options["vary"])
    # The order of keys matters only in `vary`, where it is that of the words in each run's label.
    ordered = options | {"vary": json.dumps(options.get("vary"), default=str)}
    digest = hashlib.sha256(
        json.dumps([__version__, command, ordered], sort_keys=True, default=str).encode()
    )
    inputs: list[Input] = []
    holds_out_a_file = is_path(DataOptions(validation=options.get("validation")).validation)
    for key in (*_INPUTS, "validation") if holds_out_a_file else _INPUTS:
        if key in options:
            paths = [folder.absolute() / expanded(name) for name in _names(options[key], key)]
            if key == "data" and len(paths) > 1:
                raise GdvizError("data must name one file.")
            options[key] = paths if key == "traces" else paths[0]
            inputs += map(Input.of, paths)
            for each in paths:
                # Git may change line ends on checkout, and they do not change a picture.
                digest.update(read_bytes(each).replace(b"\r\n", b"\n"))
    return Figure(command, outputs, options, digest.hexdigest(), inputs)


def _names(value: Any, key: str) -> list[str]:
    names = value if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) and name for name in names):
        raise GdvizError(f"{key} must be a file's name, or a list of names.")
    return names
