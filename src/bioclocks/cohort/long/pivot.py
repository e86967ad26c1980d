"""Records as a wide table: a row for each visit, or for each person with the values nearest a date."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from bioclocks.cohort.long.records import IMPOSSIBLE, Records
from bioclocks.cohort.measurements import Measured
from bioclocks.errors import BioclocksError
from bioclocks.markers.dictionary import dictionary
from bioclocks.reading.arrow import from_numbers
from bioclocks.reading.cells import Cells
from bioclocks.reading.headers import Headers
from bioclocks.reading.table import Block, Table
from bioclocks.stats.arrays import Index, Vector

BLOCK_ROWS = 250_000
# Added to a record's distance in days: before beats after, a better test a worse, and any the impossible.
_AFTER, _WORSE, _NEVER = 1e-4, 1e-6, 1e7


@dataclass(frozen=True)
class Timing:
    """In days: each distinct date, and each person's index date. Only records in the `window` are used."""

    days: Vector
    index: Vector | None = None
    window: tuple[float, float] = (-np.inf, np.inf)


class Pivot(Table):
    """Its first two columns are the id and the date. The rest are held sparsely, as most are empty."""

    def __init__(self, records: Records, nearest: bool, timing: Timing | None, remedy: str) -> None:
        """`remedy` says how to name the column of a role, for a table whose repeats may be other people."""
        self.records, self.timing, self.nearest, self.remedy = records, timing, nearest, remedy
        table, people = records.table, records.people.cells
        people.refuse(np.asarray(people.values.is_null()), "is an empty id. Fill it in, or remove the row.")
        self.dialect, self._dates = table.dialect, len(records.dates.cells.values)
        # Two spellings of one date are one visit, and visits are in order of time.
        self._date_of, self._order = np.arange(self._dates), np.arange(self._dates)
        if timing:
            _, self._date_of, self._order = np.unique(timing.days, return_index=True, return_inverse=True)
        self._keys = np.arange(len(people.values)) * self._dates if nearest else self._visits()
        self.columns = list(records.parts)
        self._sparse = [self._reduced(name) for name in self.columns]
        keys = [
            table.names[records.roles[role]] if role in records.roles else role for role in ("id", "date")
        ]
        self.names = [*keys, *map(self._header, self.columns)]
        self.headers = Headers(self.dialect.file, self.names)

    def blocks(self, columns: Sequence[int], numeric: Sequence[int] | None = None) -> Iterator[Block]:
        if not len(self._keys):
            raise BioclocksError(
                f"{self.dialect.file} has no result that can be used. Check the tests' dates and values."
            )
        for start in range(0, len(self._keys), BLOCK_ROWS):
            yield self._block(columns, start, min(start + BLOCK_ROWS, len(self._keys)))

    def whole(self, columns: Sequence[int]) -> Block:
        return self._block(columns, 0, len(self._keys))

    def _header(self, column: str) -> str:
        marker = self.records.markers.get(column)
        unit = dictionary()[marker].unit if marker in dictionary() else ""
        return f"{column} ({unit})" if unit else column

    def _distance(self, person: Index, date: Index) -> Vector:
        """Days after the index date, and missing outside the window."""
        if not self.timing:
            return np.zeros(len(person))
        days = self.timing.days[date] - (0 if self.timing.index is None else self.timing.index[person])
        return np.where((days >= self.timing.window[0]) & (days <= self.timing.window[1]), days, np.nan)

    def _key(self, person: Index, date: Index) -> Index:
        return person.astype(np.int64) * self._dates + self._order[date]

    def _visits(self) -> Index:
        visits = np.empty(0, np.int64)
        for parts in self.records.parts.values():
            person, date = self.records.keys(parts)
            keys = np.sort(np.r_[visits, self._key(person, date)[~np.isnan(self._distance(person, date))]])
            visits = keys[np.diff(keys, prepend=-1) > 0]
        return visits

    def _rows_of(self, keys: Index) -> Index:
        """Searching for them in order is ten times quicker than in a shuffled table's own."""
        order, rows = np.argsort(keys), np.empty_like(keys)
        rows[order] = np.searchsorted(self._keys, keys[order])
        return rows

    def _reduced(self, column: str) -> tuple[Index, Vector]:
        """The rows that have a value, and the value of each: the mean of the records that suit it best."""
        person, date, value, rank = self.records.take(column)
        days = self._distance(person, date)
        if not (inside := ~np.isnan(days)).all():
            self.dialect.counts["tests with no date, or outside the window"] += int((~inside).sum())
            person, date, rank = person[inside], date[inside], rank[inside]
            value, days = value[inside], days[inside]
        row = person if self.nearest else self._rows_of(self._key(person, date))
        unsuited = _WORSE * rank + _NEVER * (value == IMPOSSIBLE)
        if self.nearest:
            unsuited += np.abs(days) + _AFTER * (days > 0)
        best = np.full(len(self._keys), np.inf)
        np.minimum.at(best, row, unsuited)
        chosen = unsuited == best[row]
        self.dialect.counts["tests passed over for a nearer or better one"] += int((~chosen).sum())
        row, value = row[chosen], value[chosen]
        count = np.bincount(row, minlength=len(best))
        mean = np.bincount(row, value, len(best)) / np.maximum(count, 1)
        differs = ~np.isclose(value, mean[row], rtol=1e-12, atol=0) if count.max(initial=0) > 1 else []
        if len(disputed := np.unique(row[differs])):
            self._settle(column, disputed)
            mean[disputed] = np.nan if column in self.records.texts else mean[disputed]
        rows = np.flatnonzero(count)
        return rows.astype(np.int32), mean[rows]

    def _settle(self, column: str, disputed: Index) -> None:
        """Different results on one day are repeats only if the table says whose they are, and when."""
        for role in (role for role in ("id", "date") if role not in self.records.roles):
            raise BioclocksError(
                f"{self.dialect.file} has different results of {column}, and no {role} to tell them apart. "
                f"{self.remedy.format(name=role)}"
            )
        what = "not used" if column in self.records.texts else "averaged"
        self.dialect.counts[f"{column}: visits whose values differ, {what}"] += len(disputed)

    def _block(self, columns: Sequence[int], start: int, end: int) -> Block:
        person, date = np.divmod(self._keys[start:end], self._dates)
        keys = [self.records.people.cells, self.records.dates.cells]
        keys = [
            cells.take(pa.array(codes))
            for cells, codes in zip(keys, (person, self._date_of[date]), strict=True)
        ]
        return {i: keys[i] if i < 2 else self._cells(i, start, keys[0].rows) for i in sorted(set(columns))}

    def _cells(self, position: int, start: int, source_rows: Index) -> Cells:
        name, (rows, values) = self.columns[position - 2], self._sparse[position - 2]
        first, last = np.searchsorted(rows, [start, start + len(source_rows)])
        dense = np.full(len(source_rows), np.nan)
        dense[rows[first:last] - start] = values[first:last]
        if name in self.records.texts:
            codes = pa.array(np.nan_to_num(dense).astype(np.int32), mask=np.isnan(dense))
            return replace(self.records.texts[name].cells.take(codes), header=self.names[position])
        impossible = dense == IMPOSSIBLE
        numbers = from_numbers(np.where(impossible, np.nan, dense).round(12))
        return Measured(numbers, self.names[position], source_rows, self.dialect, pa.array(impossible))
