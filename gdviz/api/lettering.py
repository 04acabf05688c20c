"""Telling the user of letters that cannot be drawn."""

from gdviz.options import StyleOptions
from gdviz.text import listed
from gdviz.trace import Trace


def notes_on_letters(trace: Trace, options: StyleOptions, *texts: str) -> list[str]:
    """Of the data's names, the user's own words, and these texts."""
    from gdviz.backends.faces import missing_letters

    names = [*data.features, data.target, *(data.classes or ())] if (data := trace.data) else []
    own = [options.xlabel or "", options.ylabel or "", *(options.text or {}).values()]
    if not (missing := missing_letters("".join([*texts, *names, *own]), options.font)):
        return []
    return [
        f"No font on this computer has {listed(missing)}, so boxes are drawn instead. Install a "
        "font for them, such as one of the Noto fonts."
    ]
