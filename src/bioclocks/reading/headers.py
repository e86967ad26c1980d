"""Finding a column by name, whatever its letter case, spacing or trailing unit."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from bioclocks.errors import BioclocksError

_BRACKETED = re.compile(r"(.*\S)\s*[(\[]([^()\[\]]+)[)\]]", re.DOTALL)
# What follows the name in 'Albumin, Serum (g/dL)'.
_QUALIFIER = re.compile(r"(,\s|[(\[]).*", re.DOTALL)


@lru_cache(4096)
def header_key(header: str) -> str:
    key = unicodedata.normalize("NFKC", header).casefold().replace("%", "pct")
    # Punctuation between digits stays: 40005-1.0 is not 4000-51.0.
    return re.sub(r"(?<!\d)[\s_.()\[\]-]+|[\s_.()\[\]-]+(?!\d)", "", key)


def split_unit(header: str) -> tuple[str, str | None]:
    """'creatinine (umol/L)' is ('creatinine', 'umol/L'), and so are 'creatinine_umol/L' and the like."""
    header = unicodedata.normalize("NFKC", header).strip()
    match = _BRACKETED.fullmatch(header) or re.fullmatch(r"(.*?)[\s_,]+([^\s_,]+/[^\s_,]+)", header)
    return (match[1], match[2].strip()) if match else (header, None)


def names_any(cells: Iterable[str], keys: set[str]) -> int:
    """How many of `keys` are among the cells of a row that may be the header."""
    forms = (form for cell in cells for form in (cell, split_unit(cell)[0], _QUALIFIER.sub("", cell)))
    return len(keys & set(map(header_key, forms)))


class Headers:
    def __init__(self, file: str, headers: Sequence[str]) -> None:
        self.file, self.headers = file, list(headers)
        self._indexes: list[dict[str, list[int]]] = [{}, {}, {}]
        for position, header in enumerate(headers):
            keys = (header.strip(), header_key(header), header_key(split_unit(header)[0]))
            for index, key in zip(self._indexes, keys, strict=True):
                index.setdefault(key, []).append(position)

    def like(self, name: str) -> list[int]:
        """The headers that are `name` to the letter, or else in any spelling, or else with a unit."""
        keys = (name.strip(), header_key(name), header_key(name))
        return next((index[key] for index, key in zip(self._indexes, keys, strict=True) if key in index), [])

    def unit_column(self, position: int) -> int | None:
        """The column that gives this one's unit in each row: `crp_unit` or `CRP units`, for `crp`."""
        name = re.sub(r"(?i)[\s_.]+(value|result)$", "", split_unit(self.headers[position])[0])
        spellings = (f"{name} unit", f"{name} units", f"unit {name}", f"units {name}", f"{name} uom")
        return next((found[0] for spelling in spellings if (found := self.like(spelling))), None)

    def find(self, name: str) -> list[int]:
        """The positions that `name` means: one, or several for a pattern with *. `a|b` is a, or else b."""
        for spelling in dict.fromkeys([name, *name.split("|")]):
            positions = self.like(spelling)
            if len(positions) > 1:
                twins = " and ".join(f"'{self.headers[position]}'" for position in positions)
                raise BioclocksError(f"{self.file}: {twins} could both be '{spelling}'. Rename one.")
            if positions:
                return positions
            if "*" in spelling:
                pattern = spelling.casefold()
                matches = [
                    i for i, header in enumerate(self.headers) if fnmatchcase(header.casefold(), pattern)
                ]
                if matches:
                    return matches
        return []
