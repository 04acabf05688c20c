"""Most of a frame is as it was in the last, so the marks that were made for that are kept."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

_Owner = TypeVar("_Owner")
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def keeps_last(
    method: Callable[Concatenate[_Owner, _Arguments], _Result],
) -> Callable[Concatenate[_Owner, _Arguments], _Result]:
    """Like `lru_cache(maxsize=1)`, but each object has its own. Never change what it returns."""
    name = f"last {method.__qualname__}"

    @wraps(method)
    def keeping(self: _Owner, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        last: tuple[object, _Result] | None = vars(self).get(name)
        if last is None or last[0] != (args, kwargs):
            last = vars(self)[name] = (args, kwargs), method(self, *args, **kwargs)
        return last[1]

    return keeping
