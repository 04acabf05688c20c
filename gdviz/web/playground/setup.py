"""What a playground starts from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gdviz.data import Dataset
from gdviz.options import PictureOptions, Settings
from gdviz.options.typed import as_typed, changed

_ABOUT_COLUMNS = ("features", "target", "dates", "classes")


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
        picture = changed(replace(self.picture, style=None), PictureOptions())
        own = {"settings": self.settings.to_dict(), "picture": as_typed(picture)}
        return vars(self) | own | {"data": self.data and _data_to_dict(self.data)}

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        own = {
            "settings": Settings(**fields["settings"]),
            "picture": PictureOptions(**fields["picture"]),
            "data": fields["data"] and _data_from_dict(fields["data"]),
        }
        return cls(**{**fields, **own})


def _data_to_dict(data: Dataset) -> dict[str, Any]:
    parts = [[each.x.tolist(), each.y.tolist()] for each in (data, data.held_out) if each]
    about = {name: getattr(data, name) for name in _ABOUT_COLUMNS}
    return about | {"levels": dict(data.levels), "parts": parts}


def _data_from_dict(fields: Mapping[str, Any]) -> Dataset:
    features, target, dates, classes = (fields[name] for name in _ABOUT_COLUMNS)
    levels = {name: tuple(labels) for name, labels in fields["levels"].items()}
    about = tuple(features), target, tuple(dates), classes and tuple(classes), levels
    data, *held_out = (Dataset(np.array(x), np.array(y), *about) for x, y in fields["parts"])
    return replace(data, held_out=next(iter(held_out), None))
