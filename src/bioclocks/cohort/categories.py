"""A category's names: their spelling, and which mean missing. 'None' is an answer, and NA can be a place."""

from collections.abc import Iterable, Sequence

import pyarrow as pa

from bioclocks.errors import BioclocksError
from bioclocks.reading.cells import MISSING, Cells, code

SAMPLE_ROWS = 20_000


class Categories:
    """It remembers what it decided for each column, so that all of a file's blocks agree."""

    def __init__(self) -> None:
        self._na_is_missing: dict[str, bool] = {}
        self._spellings: dict[str, dict[str, str]] = {}

    def spelt_alike(self, name: str, text: pa.Array, reference: str) -> pa.Array:
        """'Never' and 'never' are one level, under its commonest spelling in the first block that has it."""
        spellings = self._spellings.setdefault(name, {code(reference): reference})
        found = text.drop_null().value_counts().to_pylist()
        for level in sorted(found, key=lambda level: (-level["counts"], level["values"])):
            spellings.setdefault(code(level["values"]), level["values"])
        encoded = text.dictionary_encode()
        levels = [spellings[code(level)] for level in encoded.dictionary.to_pylist()]
        return pa.array(levels, pa.string()).take(encoded.indices)

    def gaps(
        self,
        cells: Cells,
        names: Sequence[str],
        missing: Sequence[str],
        keep: Sequence[str],
        others: Iterable[Cells],
    ) -> list[str]:
        listed, kept = set(map(code, missing)), {"none", *map(code, keep)}
        if any("+" in name for name in names):  # a dipstick's -, + and ++
            kept.add("-")
        if "NA" in names and "na" not in listed | kept:
            if cells.where not in self._na_is_missing:
                self._na_is_missing[cells.where] = _na_is_missing(cells, names, others)
            kept |= set() if self._na_is_missing[cells.where] else {"na"}
        return [name for name in names if code(name) in (MISSING - kept) | listed]


def _na_is_missing(cells: Cells, names: Sequence[str], others: Iterable[Cells]) -> bool:
    """By how the same file writes a missing number."""
    spellings = {
        gap for other in others if other.dialect is cells.dialect for gap in _gaps_among_numbers(other)
    }
    among_initials = any(len(name) == 2 and name.isalpha() and name.isupper() for name in set(names) - {"NA"})
    if "NA" in spellings and not (among_initials or cells.values.null_count):
        return True
    if "NA" not in spellings and (spellings or among_initials or cells.values.null_count):
        return False
    raise BioclocksError(
        f"{cells.where}: NA may be a name, or may mean missing. Say which in its entry of the column map, "
        "with `keep: NA` or `missing: NA`."
    )


def _gaps_among_numbers(cells: Cells) -> set[str | None]:
    values = cells.values[:SAMPLE_ROWS]
    if not pa.types.is_string(values.type):
        return {None} if values.null_count else set()
    distinct = set(values.unique().to_pylist())
    is_numeric = all(text.strip(" <>-")[:1].isdigit() for text in distinct - {None, "NA"})
    return distinct & {None, "NA"} if is_numeric else set()
