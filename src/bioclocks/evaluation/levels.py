"""The order in which a reader expects a category's levels."""

import re
from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

_NUMBER = re.compile(r"((?:^-)?\d+(?:\.\d+)?)")
_BELOW = re.compile(r"(<=?|≤|under|below|less than|up to)\s*(?=\d)")
_ABOVE = re.compile(r"(>=?|≥|over|above|more than)\s*(?=\d)")


def in_natural_order(levels: Iterable[Any], declared: Sequence[str] = ()) -> list[Any]:
    """As `declared`, and any others by their numbers (<6, 6-7, 9+) and then by name."""

    def place(level: Any) -> tuple[Any, ...]:
        text = str(level).casefold()
        bound = _BELOW.match(text) or _ABOVE.match(text)
        side = 0 if not bound else -1 if bound.re is _BELOW else 1
        parts: list[Any] = _NUMBER.split(text[bound.end() :] if bound else text)
        parts[1::2] = map(float, parts[1::2])
        position = declared.index(level) if level in declared else inf
        return position, parts[:2], side, parts[2:]

    return sorted(levels, key=place)
