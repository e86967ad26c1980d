"""Measuring, wrapping and filling in the words of a figure."""

import re
import textwrap
import unicodedata
from string import Formatter
from typing import Any

import pandas as pd

from bioclocks.figures.style import p_value


def length(text: str) -> int:
    """In Latin letters: a Korean, Chinese or Japanese one is as wide as two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def wrapped(text: str, room: int) -> str:
    return textwrap.fill(text, _letters_that_fit(text, room), break_on_hyphens=False)


def cut(text: str, room: int) -> str:
    return text if length(text) <= room else text[: _letters_that_fit(text, room) - 1] + "…"


def _letters_that_fit(text: str, room: int) -> int:
    return max(room * len(text) // max(length(text), 1), 1)


class _Numbers(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "p":
            return p_value(value)
        text = format(value, format_spec)
        return text if isinstance(value, str) else re.sub("^-", "−", text)


def filled(text: str, row: pd.Series, **more: str) -> str:
    """Nothing, where a number that `text` needs is blank. `{name:p}` is a p-value."""
    names = {name for _, name, _, _ in Formatter().parse(text) if name} - set(more)
    return (
        "" if any(pd.isna(row.get(name)) for name in names) else _Numbers().vformat(text, (), {**row, **more})
    )
