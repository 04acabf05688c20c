"""One flat set of options, as a command line or a manifest gives them, turned into a picture."""

from collections.abc import Mapping
from typing import Any

from gdviz.api.animation import Animation, animate
from gdviz.api.comparing import compare
from gdviz.api.descending import descend
from gdviz.api.explaining import explain
from gdviz.api.keywords import DescentKeywords
from gdviz.options import PictureOptions

_DESCENT = ("data", *DescentKeywords.__annotations__)
KEYS = {
    "animate": (*_DESCENT, *PictureOptions.declared()),
    "compare": (*_DESCENT, "vary", *PictureOptions.declared()),
    "explain": (*_DESCENT, "steps", *PictureOptions.declared()),
    "render": ("traces", *PictureOptions.declared()),
}


def picture_for(command: str, options: Mapping[str, Any]) -> Animation:
    picture = PictureOptions.pick(options)
    if command == "render":
        return animate(options.get("traces", ()), **picture)
    descent = {name: options[name] for name in _DESCENT[1:] if name in options}
    if command == "compare":
        return compare(options.get("data"), vary=options.get("vary"), **descent).animate(**picture)
    trace = descend(options.get("data"), **descent)
    if command == "explain":
        return explain(trace, steps=options.get("steps"), **picture)
    return animate(trace, **picture)
