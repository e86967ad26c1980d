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
from bioclocks.reading.footer import COLUMNS_JUDGED, LEFT_OUT, footer_rows, subtotals
from bioclocks.reading.formats import open_raw
from bioclocks.reading.headers import Headers, header_key
from bioclocks.reading.raw import Opening
from bioclocks.stats.arrays import Index, Mask

PLAIN_TEXT = (".csv", ".tsv", ".txt")
ROWS_HELD_BACK = 100
EMPTY = "empty rows skipped"

Block = dict[int, Cells]
# Some columns by their positions, and the numbers of their rows.
_Part = tuple[dict[int, pa.Array], Index]


class Table:
    """A file whose header row has been found. Nothing else is read until `blocks`."""

    # The rows under the header, empty ones included, where the format records them.
    known_rows: int | None = None
    _path: Path | None = None
    _footer: Sequence[int] = ()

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
        """Totals and rows empty in all `columns` are counted, not given. `numeric` show the decimal mark."""
        columns = sorted(set(columns))
        read = 0
        with self._explained():
            for arrays, rows in self._above_the_footer(columns, numeric or columns):
                if len(rows):
                    read += len(rows)
                    yield {i: Cells(arrays[i], self.names[i], rows, self.dialect) for i in columns}
        self.dialect.rows_read = read
        if not read:
            raise BioclocksError(f"{self.dialect.file} has a header but no rows. Export it again.")

    def whole(self, columns: Sequence[int]) -> Block:
        blocks = list(self.blocks(columns))
        rows = np.concatenate([block[columns[0]].rows for block in blocks])
        return {
            i: Cells(_concatenate([block[i].values for block in blocks]), self.names[i], rows, self.dialect)
            for i in blocks[0]
        }

    def _above_the_footer(self, columns: Sequence[int], numeric: Sequence[int]) -> Iterator[_Part]:
        """The last rows wait until the file has ended, since they may be its totals."""
        waiting: list[_Part] = []
        # A row of totals mostly has its label in the first column.
        for arrays, rows in self._filled(sorted({0, *columns}), columns, self.dialect):
            if not waiting:
                self.dialect.learn_decimal_mark([arrays[column] for column in numeric])
            waiting.append((arrays, rows))
            while sum(len(rows) for _, rows in waiting[1:]) >= ROWS_HELD_BACK:
                yield self._without_totals(*waiting.pop(0))
        if waiting and not self._footer:
            last = [
                _concatenate([arrays[i] for arrays, _ in waiting])
                for i in list(waiting[0][0])[:COLUMNS_JUDGED]
            ]
            self._footer = footer_rows(last, self._first_columns, self.dialect.decimal)
        yield from (self._without_totals(*part) for part in waiting)

    def _without_totals(self, arrays: dict[int, pa.Array], rows: Index) -> _Part:
        totals = np.isin(rows, self._footer) | subtotals(arrays[0])
        return without_rows(arrays, rows, totals, self.dialect, LEFT_OUT)

    def _first_columns(self) -> Iterator[tuple[list[pa.Array], Index]]:
        columns = range(min(len(self.names), COLUMNS_JUDGED))
        return ((list(arrays.values()), rows) for arrays, rows in self._filled(columns, columns, Dialect("")))

    def _filled(self, columns: Sequence[int], judged: Sequence[int], dialect: Dialect) -> Iterator[_Part]:
        """The rows that are not empty in all the `judged` columns."""
        next_row = self._raw.first_row
        for raw in self._raw.read(columns):
            arrays = dict(zip(columns, map(plain, raw), strict=True))
            rows: Index = np.arange(next_row, next_row + len(raw[0]))
            next_row += len(rows)
            arrays, rows = without_rows(arrays, rows, empty_rows([arrays[i] for i in judged]), dialect, EMPTY)
            if len(rows):
                yield arrays, rows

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


def empty_rows(arrays: Sequence[pa.Array]) -> Mask:
    blank: Any = None
    for array in arrays:
        empty = array.is_null()
        if pa.types.is_string(array.type):
            empty = pc.or_kleene(empty, pc.utf8_is_space(array))
        blank = empty if blank is None else pc.and_(blank, empty)
        if not blank.true_count:
            return np.zeros(len(array), bool)
    return np.asarray(blank)


def without_rows(arrays: dict[int, pa.Array], rows: Index, lost: Mask, dialect: Dialect, note: str) -> _Part:
    if not lost.any():
        return arrays, rows
    dialect.counts[note] += int(lost.sum())
    return {i: array.filter(~lost) for i, array in arrays.items()}, rows[~lost]
