"""The options of a lesson."""

from dataclasses import dataclass, replace
from typing import Any

from gdviz.errors import GdvizError
from gdviz.options.declaration import Options, option
from gdviz.options.kinds import choice, whole

_SHEET = choice(["questions", "answers"])


def _read_one_sheet(value: Any) -> str:
    """If the last one won, the answers could be written into the students' file."""
    (sheet, *others) = {
        _SHEET.read(each) for each in (value if isinstance(value, tuple) else [value])
    }
    if others:
        raise GdvizError("Every output gets the same sheet. Run once for each --worksheet.")
    return str(sheet)


@dataclass(frozen=True)
class LessonOptions(Options):
    steps: int | None = option(
        None,
        whole(1, 10),
        "Lesson",
        "Work through N iterations in full. Default: 1, and 2 where the second has more to show: "
        "for logistic regression, momentum, batches, a penalty or a schedule. A worksheet has 2.",
    )
    worksheet: str | None = option(
        None,
        replace(_SHEET, read=_read_one_sheet, repeats=True),
        "Lesson",
        "An exercise to do by hand, or its key, in place of the lesson. Printed, or saved as .pdf, "
        ".md or .txt.",
    )
