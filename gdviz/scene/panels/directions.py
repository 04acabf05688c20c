"""The path through many parameters, as its shadow on the plane in which it moves most."""

from dataclasses import replace

from gdviz.problems import Directions
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Mark
from gdviz.scene.panels.contour import ContourPanel
from gdviz.trace.measures import percents, share


class DirectionsPanel(ContourPanel):
    def __init__(self, context: PanelContext) -> None:
        flat = {run: replace(run, trace=run.trace.in_plane) for run in context.framed}
        runs, annotated, peers = (
            [flat[run] for run in each] for each in (context.runs, context.annotated, context.peers)
        )
        super().__init__(replace(context, runs=runs, annotated=annotated, peers=peers, cuts=()))

    @property
    def _directions(self) -> Directions:
        assert self.trace.problem.directions is not None
        return self.trace.problem.directions

    def axis_name(self, parameter: int, room: float) -> str:
        name = self.trace.problem.label(parameter, self.words)
        part = percents(self._directions)[parameter]
        wordings = [
            self.words(f"axis.direction{e}", name=name, percent=part) for e in ("", ".short")
        ]
        if not any(self._directions.shares):
            return name
        return self.cell.typesetter.first_fitting(wordings, sizes.AXIS_NAME, room)

    def titles(self) -> list[Mark]:
        words, cell, directions = self.words, self.cell, self._directions
        headings = [
            words.plural("directions.heading", len(self.runs)),
            words("directions.heading.short"),
        ]
        heading = cell.typesetter.first_fitting(headings, sizes.HEADING, 0.9 * cell.box.width)
        values = {"share": share(directions), "count": directions.weights}
        forms = ".diverged" if directions.is_through_start else "", ".short"
        notes = [words(f"directions.note{form}", **values) for form in forms]
        if not any(directions.shares):
            is_lost = self.trace.status == "diverged" and not self.trace.iterations
            notes = [words("directions.lost" if is_lost else "directions.still")]
        return cell.heading(heading) + cell.note(*notes)

    def caption(self) -> list[str]:
        """The rings are not the loss of the rows that the dot stands for."""
        if not self.trace.problem.grid:
            return []
        row = self.words(f"directions.{'start' if self._directions.is_through_start else 'end'}")
        return [
            self.words(f"directions.slice{e}", loss=self.loss_name, row=row) for e in ("", ".short")
        ]
