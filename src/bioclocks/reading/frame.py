"""A DataFrame as a table, and a table as a DataFrame."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bioclocks.errors import BioclocksError
from bioclocks.reading.cells import Cells, Dialect
from bioclocks.reading.footer import COLUMNS_JUDGED, LEFT_OUT, footer_rows, subtotals
from bioclocks.reading.headers import Headers
from bioclocks.reading.table import EMPTY, Block, Table, empty_rows, plain, unwrapped, without_rows
from bioclocks.stats.arrays import Index, Mask


class Frame(Table):
    """One block, in which errors name a row by its label in the index."""

    def __init__(
        self, people: pd.DataFrame, name: str = "the DataFrame", keep_empty_rows: bool = False
    ) -> None:
        self.people, self.keep_empty_rows = people, keep_empty_rows
        self.dialect = Dialect(name)
        self.names = [unwrapped(str(name)) for name in people.columns]
        self.known_rows = len(people)
        self.headers = Headers(self.dialect.file, self.names)

    def blocks(self, columns: Sequence[int], numeric: Sequence[int] | None = None) -> Iterator[Block]:
        arrays = {column: _array(self.people.iloc[:, column]) for column in columns}
        self.dialect.learn_decimal_mark(list(arrays.values()))
        rows = self.people.index.to_numpy()
        totals = self._totals(list(arrays.values()))
        if not self.keep_empty_rows:
            arrays, rows = without_rows(arrays, rows, totals, self.dialect, LEFT_OUT)
            arrays, rows = without_rows(arrays, rows, empty_rows(list(arrays.values())), self.dialect, EMPTY)
        elif totals.any():
            self.dialect.counts[LEFT_OUT] += int(totals.sum())
            arrays = {i: pc.if_else(totals, None, array) for i, array in arrays.items()}
        if not len(rows):
            raise BioclocksError(f"{self.dialect.file} has no rows.")
        self.dialect.rows_read = len(rows)
        yield {i: Cells(array, self.names[i], rows, self.dialect) for i, array in arrays.items()}

    def _totals(self, wanted: Sequence[pa.Array]) -> Mask:
        def whole() -> Iterator[tuple[list[pa.Array], Index]]:
            columns = range(min(len(self.names), COLUMNS_JUDGED))
            arrays = [_array(self.people.iloc[:, column].astype(object)) for column in columns]
            filled = ~empty_rows(arrays)
            yield [array.filter(filled) for array in arrays], np.flatnonzero(filled)

        first = self.people.iloc[:, 0]
        totals = subtotals(_array(first)).copy() if first.dtype.kind == "O" else np.zeros(len(first), bool)
        totals[footer_rows(wanted, whole, self.dialect.decimal)] = True
        return totals


def as_frame(table: Table) -> pd.DataFrame:
    return pd.concat([_typed(cells) for cells in table.whole(range(len(table.names))).values()], axis=1)


def _array(values: pd.Series) -> pa.Array:
    array = pa.array(values.astype("string") if values.dtype == object else values, from_pandas=True)
    return plain(array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array)


def _typed(cells: Cells) -> pd.Series:
    """Numbers where they all are, but for ids such as 007, which a number would change."""
    values, name = cells.values, cells.header.strip()
    is_text = pa.types.is_string(values.type)
    if pa.types.is_float32(values.type) or (
        is_text and not pc.match_substring_regex(values, r"^\s*(0\d|\d{16})").true_count
    ):
        with suppress(BioclocksError):
            return pd.Series(cells.numbers(), name=name)
    return values.to_pandas().rename(name)
