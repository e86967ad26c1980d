"""SAS transport (XPT) files: whether one is a whole table, and its numbers."""

import re
from collections.abc import Collection, Sequence
from mmap import mmap
from typing import NamedTuple

import numpy as np

from bioclocks.stats.arrays import Vector

_RECORD = 80
_DESCRIPTION = 140
_HEADER = b"HEADER RECORD*******"


class _Variable(NamedTuple):
    width: int
    is_plain_number: bool


def transport_fault(xpt: bytes | mmap) -> str | None:
    """What is wrong with it, if anything. Its readers would stop quietly where it ends.

    A cut that ends both a row and a record leaves no trace.
    """
    if xpt[: len(_HEADER) + 3] != _HEADER + b"LIB":
        return "it is not a SAS transport file, and may be a web page"
    variables, observations = xpt.find(_HEADER + b"NAM"), xpt.find(_HEADER + b"OBS")
    if len(xpt) % _RECORD or min(variables, observations) < 0:
        return "it is cut off"
    if xpt.find(_HEADER + b"MEMB", observations) >= 0:
        return "it holds more than one table"
    # Blanks pad the last record.
    width = sum(variable.width for variable in _variables(xpt))
    rows, left_over = divmod(len(xpt) - observations - _RECORD, max(width, 1))
    # Version 8 can state its number of rows.
    stated = re.match(rb"OBSV8 .*!+ +(\d+) *$", xpt[observations + len(_HEADER) : observations + _RECORD])
    if left_over >= _RECORD or xpt[len(xpt) - left_over :].strip(b" ") or (stated and rows < int(stated[1])):
        return "it is cut off"
    return None


def plain_numbers(xpt: bytes, names: Sequence[str], wanted: Collection[str]) -> dict[str, Vector]:
    """Those of `wanted` that are neither text nor formatted, as dates are. `names` are all the file's.

    pyreadstat takes ten times as long, since it visits every cell of the table.
    """
    variables, start = _variables(xpt), xpt.find(_HEADER + b"OBS") + _RECORD
    ends = np.cumsum([variable.width for variable in variables])
    count = (len(xpt) - start) // ends[-1]
    rows = np.frombuffer(xpt, np.uint8, count * ends[-1], start).reshape(count, ends[-1])
    while len(rows) and not bytes(rows[-1]).strip(b" "):
        rows = rows[:-1]
    return {
        name: _from_ibm(rows[:, end - variable.width : end])
        for name, variable, end in zip(names, variables, ends, strict=True)
        if name in wanted and variable.is_plain_number
    }


def _variables(xpt: bytes | mmap) -> list[_Variable]:
    """Each has a description, with its type at byte 0, its width at 4 and its format's name at 56."""
    header = xpt.find(_HEADER + b"NAM")
    first, count = header + _RECORD, int(xpt[header + 48 : header + 58])
    descriptions = (
        xpt[at : at + _DESCRIPTION] for at in range(first, first + count * _DESCRIPTION, _DESCRIPTION)
    )
    return [
        _Variable(int.from_bytes(one[4:6]), one[:2] == b"\0\1" and one[56:64].strip(b" \0") in (b"", b"BEST"))
        for one in descriptions
    ]


def _from_ibm(cells: np.ndarray) -> Vector:
    """A sign, 7 bits for a power of 16, and up to 56 for a fraction. Missing is a letter and no fraction."""
    padded = np.zeros((len(cells), 8), np.uint8)
    padded[:, 1 : cells.shape[1]] = cells[:, 1:]
    first, fraction = cells[:, 0].astype(np.int32), padded.view(">i8")[:, 0]
    values = np.ldexp(fraction.astype(float), 4 * (first % 128 - 64) - 56)
    return np.where((fraction == 0) & (first % 128 != 0), np.nan, np.where(first < 128, values, -values))
