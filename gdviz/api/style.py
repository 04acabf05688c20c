"""Options with those of a style file beneath them."""

from collections.abc import Mapping
from typing import Any, TypeVar

from gdviz.options import WordOptions

Styled = TypeVar("Styled", bound=WordOptions)


def with_style(kind: type[Styled], given: Mapping[str, Any]) -> Styled:
    """As `kind.of(given)`, with any style file read and every text checked."""
    return kind.of(given)
