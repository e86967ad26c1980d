"""A cohort's files as one stream of rows."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from bioclocks.cohort.categories import Categories
from bioclocks.cohort.cohort import WEIGHT_OF, Cohort
from bioclocks.cohort.columns import Column, Columns, named_columns
from bioclocks.cohort.files import File
from bioclocks.cohort.long.columns import USUAL
from bioclocks.cohort.long.mapped import Onsets, pivot_tests
from bioclocks.cohort.long.pivot import Pivot
from bioclocks.cohort.matching import account_for_ids, unique_ids
from bioclocks.cohort.measurements import Measurements
from bioclocks.cohort.rows import Rows
from bioclocks.cohort.wording import STUDY_FILE
from bioclocks.errors import BioclocksError
from bioclocks.reading.headers import header_key
from bioclocks.reading.stack import Stack, dialects_of, files_of
from bioclocks.reading.table import Block, Table, no_such_column

# One column can serve as both of these.
_SAME_TEST = {"glucose", "fasting_glucose"}
# Headers of what can go with a change of laboratory, and so of unit.
_SETTING = re.compile(
    r"(study|assessment)?(cent(re|er)|site|lab|laboratory|hospital|clinic|country|cohort|period|cycle|wave|batch)"
    r"(id|no|code|name)?"
)


@dataclass(frozen=True)
class _Join:
    """`table`'s column `key` equals the streamed table's column `main_key`."""

    table: Table
    key: int
    main_key: int
    partial: bool


def open_table(
    cohort: Cohort, paths: Sequence[Path], file: File | None = None, expected: Sequence[str] = ()
) -> Table:
    """The cohort's own table, or else its further `file`."""
    names, spec = [*named_columns(cohort), *expected], file or cohort
    if cohort.tests and not (file or cohort.tests.path):
        names += [*USUAL["test"], *USUAL["value"]]
    parts = [Table(path, names, spec.encoding, spec.sheet, cohort.rename) for path in paths]
    table = (
        parts[0]
        if len(parts) == 1
        else Stack(parts, ", ".join(spec.path), cohort.absent_columns == "missing")
    )
    for dialect in dialects_of(table):
        dialect.day_first = None if cohort.dates is None else cohort.dates == "day_first"
    return table


class Source:
    """The main table is streamed. Joined ones are held in memory, with only the columns needed."""

    def __init__(self, cohort: Cohort, main: Table, measure: Measurements | None = None) -> None:
        """`measure` checks the values of a long table of tests, which are read here."""
        self.cohort, self.main, self.categories = cohort, main, Categories()
        self.files = {"main": main} | {
            name: self._open(join, [join.id]) for name, join in cohort.join.items()
        }
        self._read = list(self.files.values())
        self.places: dict[str, tuple[Table, list[int]]] = {}
        names = cohort.source_columns
        if cohort.source == "nhanes":
            names += [name for name in main.names if name.startswith(WEIGHT_OF)]
        self.joins: list[_Join] = []
        if cohort.tests:
            self._add_tests(names, measure or Measurements(STUDY_FILE))
        for name, join in cohort.join.items():
            self._add_join(self.files[name], join.id, join.matches, join.partial)
        self.places |= {name: self._locate(name) for name in names if name not in self.places}
        markers = (spec for columns in (cohort.columns, *cohort.waves) for spec in columns.markers.values())
        self.units = {name: self._unit_columns(name) for spec in markers for name in spec.column}
        for columns in (cohort.columns, *cohort.waves):
            self._refuse_shared_columns(columns)
        self._settings = self._find_settings()
        self.onsets = None
        if spec := cohort.diagnoses:
            self._read.append(table := self._open(spec, [spec.id, spec.code, *USUAL["code"]]))
            self.onsets = Onsets(cohort, table)

    @property
    def counts(self) -> Counter[str]:
        dialects = [dialect for table in self._read for dialect in dialects_of(table)]
        counts = sum((dialect.counts for dialect in dialects), Counter[str]())
        # The main file's rows are the cohort's own, unless it was pivoted.
        others = [d for d in dialects if d is not self.main.dialect or isinstance(self.main, Pivot)]
        return counts | Counter({f"{dialect.file}: rows read": dialect.rows_read for dialect in others})

    @property
    def remarks(self) -> list[str]:
        dialects = [dialect for table in self._read for dialect in dialects_of(table)]
        remarks = [(f"{d.file}: ", remark) for d in dialects for remark in d.remarks]
        return [(file if len(dialects) > 1 else "") + remark.removeprefix(file) for file, remark in remarks]

    def __iter__(self) -> Iterator[Rows]:
        held = [join.table.whole([join.key, *self.columns_of(join.table)]) for join in self.joins]
        their_ids = [unique_ids(whole[join.key]) for join, whole in zip(self.joins, held, strict=True)]
        for join, ids in zip(self.joins, their_ids, strict=True):
            join.table.dialect.counts[f"{join.table.dialect.file}: rows with no id"] += ids.null_count
        keys = {join.main_key for join in self.joins} | ({self._id_position} if self.onsets else set())
        our_ids: dict[int, list[pa.Array]] = {key: [] for key in keys}
        for block in self.main.blocks([*self.columns_of(self.main), *keys]):
            ids = {key: block[key].text() for key in keys}
            for key in keys:
                our_ids[key].append(ids[key].unique())
            blocks: dict[Table, Block] = {self.main: block}
            for join, whole, theirs in zip(self.joins, held, their_ids, strict=True):
                positions = pc.index_in(ids[join.main_key], theirs, skip_nulls=True)
                blocks[join.table] = {column: cells.take(positions) for column, cells in whole.items()}
            yield self.rows(blocks, self.onsets.of(ids[self._id_position]) if self.onsets else {})
        ours = {key: pa.concat_arrays(parts) for key, parts in our_ids.items()}
        counts = self.main.dialect.counts
        for join, theirs in zip(self.joins, their_ids, strict=True):
            sides, file = (ours[join.main_key], theirs), join.table.dialect.file
            if isinstance(self.main, Pivot) and join.table is self.files["main"]:  # the people are the cohort
                sides, file = sides[::-1], self.main.dialect.file
            counts.update(account_for_ids(*sides, file, join.partial))
        if self.onsets and (spec := self.cohort.diagnoses):
            counts.update(
                account_for_ids(ours[self._id_position], self.onsets.ids, self.onsets.file, spec.partial)
            )

    def rows(self, blocks: Mapping[Table, Block], onsets: Mapping | None = None) -> Rows:
        by_name = {name: [blocks[table][i] for i in at] for name, (table, at) in self.places.items()}
        units = {
            name: [None if i is None else blocks[self.places[name][0]][i] for i in at]
            for name, at in self.units.items()
        }
        ids = by_name[self.cohort.id_column][0] if self.cohort.columns.id else None
        settings = [blocks[table][position] for table, position in self._settings]
        return Rows(by_name, self.cohort.missing, units, ids, onsets or {}, self.categories, settings)

    def columns_of(self, table: Table) -> list[int]:
        own = {name: at for name, (owner, at) in self.places.items() if owner is table}
        mapped = [i for name, at in own.items() for i in (*at, *self.units.get(name, ())) if i is not None]
        return mapped + [i for owner, i in self._settings if owner is table and i not in mapped]

    def _find_settings(self) -> list[tuple[Table, int]]:
        """The mapped period, and any column that is headed as a centre or the like."""
        period, main = self.cohort.columns.period, self.main
        mapped = [self.places[name] for name in (period.column if period else ())]
        found = [(table, at[0]) for table, at in mapped]
        for position, name in enumerate(main.names):
            parts = main.parts if isinstance(main, Stack) else ()
            if _SETTING.fullmatch(header_key(name)) and all(part.headers.like(name) for part in parts):
                found.append((main, position))
        return list(dict.fromkeys(found))

    @property
    def _id_position(self) -> int:
        return self.places[self.cohort.id_column][1][0]

    def _open(self, file: File, expected: Sequence[str | None]) -> Table:
        return open_table(self.cohort, files_of(file.path), file, [name for name in expected if name])

    def _add_tests(self, names: Sequence[str], measure: Measurements) -> None:
        cohort, spec = self.cohort, self.cohort.tests
        assert spec
        people = self.main if spec.path else None
        if people:
            self._read.append(
                self._open(spec, [spec.id, spec.test, spec.value, *USUAL["test"], *USUAL["value"]])
            )
        else:
            del self.files["main"]
        names = [name for name in names if name != cohort.id_column]
        wide = [name for name in names if self._holders(name)]
        tests = [name for name in names if name not in wide]
        pivot = pivot_tests(cohort, self._read[-1] if people else self.main, tests, wide, people, measure)
        for name in tests:
            self.places[name] = (
                pivot,
                [pivot.columns.index(name) + 2] if name in pivot.columns else pivot.headers.find(name),
            )
        if spec.take == "nearest":
            self.joins.append(_Join(pivot, 0, self._main_key(None), spec.partial))
            return
        self.main, self.places[cohort.id_column] = pivot, (pivot, [0])
        if people:
            self._add_join(people, None, None, spec.partial)

    def _add_join(self, table: Table, own_id: str | None, matches: str | None, partial: bool) -> None:
        key = table.require(own_id or self.cohort.id_column, "Name its id column with `id`.")[0]
        self.joins.append(_Join(table, key, self._main_key(matches), partial))

    def _main_key(self, matches: str | None) -> int:
        if isinstance(self.main, Pivot) and not matches:
            return 0
        return self.main.require(matches or self.cohort.id_column, "Correct `matches`.")[0]

    def _holders(self, name: str) -> dict[str, list[int]]:
        """The files that have a column, by their keys. `deaths.status` is looked for only in `deaths`."""
        found = {key: at for key, table in self.files.items() if (at := table.headers.find(name))}
        key, _, own_name = name.partition(".")
        if not found and key in self.files and (at := self.files[key].headers.find(own_name)):
            return {key: at}
        return found

    def _locate(self, name: str) -> tuple[Table, list[int]]:
        holders = self._holders(name)
        if not holders:
            files = " with ".join(table.dialect.file for table in self.files.values())
            no_such_column(
                files, name, [h for table in self.files.values() for h in table.names], STUDY_FILE.column
            )
        if len(holders) > 1 and name != self.cohort.id_column:
            files = " and ".join(self.files[key].dialect.file for key in holders)
            choices = " or ".join(f"`{key}.{name}`" for key in holders)
            raise BioclocksError(f"{files} each have a column '{name}'. Say which is meant: {choices}.")
        key, positions = next(iter(holders.items()))
        return self.files[key], positions

    def _unit_columns(self, name: str) -> list[int | None]:
        table, positions = self.places[name]
        return [table.headers.unit_column(position) for position in positions]

    def _refuse_shared_columns(self, columns: Columns) -> None:
        owners: dict[tuple[Table, int], str] = {}
        measures: list[tuple[str, Column]] = [("age", columns.age), *columns.markers.items()]
        measures += [(f"the score {name}", spec) for name, spec in self.cohort.scores.items()]
        for name, spec in measures:
            for table, positions in map(self.places.__getitem__, spec.column):
                for position in positions:
                    owner = owners.setdefault((table, position), name)
                    if owner != name and {owner, name} != _SAME_TEST:
                        raise BioclocksError(
                            f"{table.dialect.file}, column '{table.names[position].strip()}', is given for "
                            f"both {owner} and {name}. Name each one's own column."
                        )
