"""What a playground starts from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from gdviz.data import Dataset
from gdviz.options import PictureOptions, Settings
from gdviz.options.typed import as_typed, changed
from gdviz.trace.loading import dataset_in
from gdviz.trace.saving import about_columns


@dataclass(frozen=True)
class Setup:
    data: Dataset | None
    settings: Settings
    picture: PictureOptions
    """With any style file merged in, so that none is read again."""
    picture_given: Mapping[str, Any]
    """The picture's options as the user gave them, for the command."""
    source: list[str] | None
    """The command's arguments that name the data, if its reader can be expected to have that."""
    example: str | None
    has_own_theme: bool
    """If not, the page is light or dark as the reader's system is."""

    def to_dict(self) -> dict[str, Any]:
        """As JSON can hold it. Of the data it has only the columns in use, and no file's path."""
        picture = changed(self.picture, PictureOptions())
        own = {"settings": self.settings.to_dict(), "picture": as_typed(picture)}
        return vars(self) | own | {"data": _as_in_a_trace(self.data)}

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        own = {
            "settings": Settings(**fields["settings"]),
            "picture": PictureOptions(**fields["picture"]),
            "data": dataset_in(fields["data"]),
        }
        return cls(**{**fields, **own})


def _as_in_a_trace(data: Dataset | None) -> dict[str, Any]:
    fields: dict[str, Any] = {"columns": about_columns(data)}
    if data:
        fields |= {"levels": dict(data.levels), "data": data.samples.tolist()}
    if data and data.held_out:
        fields["validation_data"] = data.held_out.samples.tolist()
    return fields
