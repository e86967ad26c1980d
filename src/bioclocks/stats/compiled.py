"""Compiling a loop with Numba."""

from collections.abc import Callable
from typing import Any

from numba import njit  # noqa: TID251


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """The machine code is cached, unless neither the package's folder nor the user's can be written."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:
            return njit(**options)(function)

    return decorate
