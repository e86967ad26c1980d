"""The one reader of users' files: any format in, blocks of cells out."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bioclocks.errors import BioclocksError, did_you_mean
from bioclocks.reading.cells import Cells, Dialect
from bioclocks.reading.formats import open_raw
from bioclocks.reading.headers import Headers, header_key
from bioclocks.reading.raw import Opening
from bioclocks.stats.arrays import Index

PLAIN_TEXT = (".csv", ".tsv", ".txt")

Block = dict[int, Cells]


class Table:
    """A file whose header row has been found. Nothing else is read until `blocks`."""

    # The rows under the header, empty ones included, where the format records them.
    known_rows: int | None = None
    _path: Path | None = None

    def __init__(
        self,
        path: Path,
        expected: Iterable[str] = (),
        encoding: str | None = None,
        sheet: str | None = None,
        rename: Mapping[str, str] | None = None,
    ) -> None:
        if not path.is_file():
            raise BioclocksError(f"{path} does not exist, or is not a file. Check the path.")
        self.dialect, self._path = Dialect(str(path)), path
        keys = {header_key(spelling) for name in expected for spelling in name.split("|")}
        opening = Opening(path, keys, self.dialect.remarks, encoding, sheet)
        with self._explained():
            self._raw = open_raw(opening)
        opening.check_width(len(self._raw.headers))
        self.known_rows = self._raw.known_rows
        self.names = [unwrapped(name) for name in self._raw.headers]
        for pattern, replacement in (rename or {}).items():
            self.names = [re.sub(pattern, replacement, name.strip(), flags=re.I) for name in self.names]
        self.headers = Headers(str(path), self.names)

    def require(self, name: str, remedy: str) -> list[int]:
        return self.headers.find(name) or no_such_column(self.dialect.file, name, self.names, remedy)

    def rows_ahead(self, limit: int) -> int:
        """What can be told quickly of its length, or 0. Text's lines are counted if it could be so long."""
        path = self._path
        if self.known_rows or not path or path.suffix not in PLAIN_TEXT or path.stat().st_size < 2 * limit:
            return self.known_rows or 0
        with path.open("rb") as stream:
            chunks = iter(lambda: stream.read(2**20), b"")
            return sum(chunk.count(b"\n") for chunk in chunks) - (self._raw.first_row - 1)

    def blocks(self, columns: Sequence[int], numeric: Sequence[int] | None = None) -> Iterator[Block]:
        """Rows empty in all `columns` are counted and left out. `numeric` columns show the decimal mark."""
        columns = sorted(set(columns))
        next_row, any_rows = self._raw.first_row, False
        with self._explained():
            for arrays in self._raw.read(columns):
                by_column = dict(zip(columns, map(plain, arrays), strict=True))
                rows: Index = np.arange(next_row, next_row + len(arrays[0]))
                next_row += len(rows)
                by_column, rows = without_empty_rows(by_column, rows, self.dialect)
                if not len(rows):
                    continue
                if not any_rows:
                    self.dialect.learn_decimal_mark([by_column[column] for column in numeric or columns])
                any_rows = True
                yield {i: Cells(array, self.names[i], rows, self.dialect) for i, array in by_column.items()}
        if not any_rows:
            raise BioclocksError(f"{self.dialect.file} has a header but no rows. Export it again.")

    def whole(self, columns: Sequence[int]) -> Block:
        blocks = list(self.blocks(columns))
        rows = np.concatenate([block[columns[0]].rows for block in blocks])
        return {
            i: Cells(_concatenate([block[i].values for block in blocks]), self.names[i], rows, self.dialect)
            for i in blocks[0]
        }

    @contextmanager
    def previewed(self) -> Iterator[None]:
        """For rows that will be read again: what is counted meanwhile is forgotten."""
        counts, before = self.dialect.counts, self.dialect.counts.copy()
        yield
        counts.clear()
        counts.update(before)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BioclocksError:
            raise
        except Exception as error:  # each format's library has its own errors for a damaged file
            raise BioclocksError(
                f"{self.dialect.file} cannot be read ({error}). Check that it is whole and that its "
                "extension is right."
            ) from error


def no_such_column(file: str, name: str, names: Sequence[str], remedy: str) -> NoReturn:
    shown = ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
    hint = did_you_mean(name, names) or f" Its columns are: {shown[:300]}."
    raise BioclocksError(f"{file} has no column '{name}'.{hint} {remedy}")


def unwrapped(header: str) -> str:
    return re.sub(r"\s*[\r\n]\s*", " ", header)


def plain(array: pa.Array) -> pa.Array:
    """Categories as their values, and every kind of text as one."""
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    is_text = pa.types.is_large_string(array.type) or pa.types.is_string_view(array.type)
    return array.cast(pa.string()) if is_text or pa.types.is_null(array.type) else array


def _concatenate(arrays: Sequence[pa.Array]) -> pa.Array:
    alike = len({array.type for array in arrays}) == 1
    return pa.concat_arrays(arrays if alike else [array.cast(pa.string()) for array in arrays])


def without_empty_rows(
    arrays: dict[int, pa.Array], rows: Index, dialect: Dialect
) -> tuple[dict[int, pa.Array], Index]:
    blank: Any = None
    for array in arrays.values():
        empty = array.is_null()
        if pa.types.is_string(array.type):
            empty = pc.or_kleene(empty, pc.utf8_is_space(array))
        blank = empty if blank is None else pc.and_(blank, empty)
        if not blank.true_count:
            return arrays, rows
    dialect.counts["empty rows skipped"] += blank.true_count
    return {i: array.filter(pc.invert(blank)) for i, array in arrays.items()}, rows[~np.asarray(blank)]
