"""The options of a lesson."""

from dataclasses import dataclass

from gdviz.options.declaration import Options, option
from gdviz.options.kinds import choice, whole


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
        choice(["questions", "answers"]),
        "Lesson",
        "An exercise to do by hand, or its key, in place of the lesson. Printed, or saved as .pdf, "
        ".md or .txt.",
    )
