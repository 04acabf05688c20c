"""The options of a lesson."""

from dataclasses import dataclass

from gdviz.options.declaration import Options, option
from gdviz.options.kinds import whole


@dataclass(frozen=True)
class LessonOptions(Options):
    steps: int | None = option(
        None,
        whole(1, 10),
        "Lesson",
        "Work through N iterations in full. Default: 1, and 2 where the second has more to show: "
        "for logistic regression, momentum, batches, a penalty or a schedule.",
    )
