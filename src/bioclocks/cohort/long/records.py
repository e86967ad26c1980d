"""One pass over a long table, which keeps the wanted tests as numbers and counts the rest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pyarrow as pa

from bioclocks.cohort.columns import Measurement
from bioclocks.cohort.long.columns import find_roles
from bioclocks.cohort.long.keys import Keys
from bioclocks.cohort.long.qualifiers import QUALIFIERS, is_given, qualified, without_words
from bioclocks.cohort.measurements import Measurements
from bioclocks.cohort.rows import Rows
from bioclocks.markers.dictionary import dictionary, unit_key
from bioclocks.markers.names import implied_unit
from bioclocks.markers.units import YEARS
from bioclocks.reading.cells import MISSING, Cells, code
from bioclocks.reading.table import Block, Table
from bioclocks.stats.arrays import Index, Vector
from bioclocks.stats.threads import one_ahead

IMPOSSIBLE = np.inf


@dataclass(frozen=True)
class Target:
    """A column of the wide table. A `marker` is converted and checked as it is read; the rest stay text.

    Where several tests give it, those of the lowest `rank` are taken.
    """

    column: str
    marker: str | None = None
    spec: Measurement | None = None
    rank: int = 0


@dataclass(frozen=True)
class Part:
    """Some records of one column. A text's value is its code."""

    person: Index
    date: Index
    value: Vector
    rank: int


class Records:
    def __init__(
        self,
        table: Table,
        roles: Mapping[str, int],
        targets_of: Callable[[str, str | None], Sequence[Target]],
        measure: Measurements,
        missing: Sequence[str] = (),
        carried: Sequence[int] = (),
    ) -> None:
        """`targets_of(test, unit)` says what a test is for. `carried` columns repeat within a visit."""
        self.table, self.measure, self.missing = table, measure, missing
        self.roles = roles = {**find_roles(table, QUALIFIERS, {}, ""), **roles}
        self.people, self.dates = Keys(), Keys(dates=True)
        self.parts: dict[str, list[Part]] = defaultdict(list)
        self.texts: dict[str, Keys] = defaultdict(Keys)
        self.markers: dict[str, str] = {}
        self.unused: Counter[str] = Counter()
        self._targets_of, self._carried = cache(targets_of), carried
        for block in one_ahead(table.blocks([*roles.values(), *carried], numeric=[roles["value"]])):
            self._add(block)
        measure.finish()
        if self.unused:
            examples = ", ".join(name for name, _ in self.unused.most_common(3))
            table.dialect.counts[f"rows of other tests, such as {examples}"] += self.unused.total()

    def take(self, column: str) -> tuple[Index, Index, Vector, Index]:
        """A column's people, dates, values and ranks, which are then no longer held here."""
        parts = self.parts.pop(column)
        value = np.concatenate([part.value for part in parts])
        if column in self.texts:
            value = self.texts[column].final(value.astype(np.int32)).astype(float)
        rank = np.repeat(
            np.array([part.rank for part in parts], np.int8), [len(part.value) for part in parts]
        )
        return *self.keys(parts), value, rank

    def keys(self, parts: Sequence[Part]) -> tuple[Index, Index]:
        person = self.people.final(np.concatenate([part.person for part in parts]))
        return person, self.dates.final(np.concatenate([part.date for part in parts]))

    def _add(self, block: Block) -> None:
        tests, values = qualified(block, self.roles)
        ids, dates = (self._role(block, role, values) for role in ("id", "date"))
        person, date = self.people.add(ids), self.dates.add(dates)
        wanted = np.zeros(len(person), dtype=bool)
        for test, unit, rows in self._by_test(tests, block):
            targets = self._targets_of(test, unit)
            if not targets:
                is_by_its_unit = unit and self._targets_of(test, None)
                self.unused[f"{test} in {unit}" if is_by_its_unit else test or "(no name)"] += len(rows)
                continue
            wanted[rows] = True
            cells = replace(values, values=values.values.take(rows), rows=values.rows[rows], header=test)
            for target in targets:
                read = self._read(target, cells, unit, person[rows])
                known = ~np.isnan(read)
                cells.count("tests with no value", ~known)
                kept = rows if known.all() else rows[known]
                self.parts[target.column].append(Part(person[kept], date[kept], read[known], target.rank))
        for position in self._carried:
            name = self.table.names[position]
            text = self.texts[name].add(block[position])
            # Neighbouring rows mostly repeat each other.
            rows = np.flatnonzero(wanted & is_given(block[position]))
            rows = rows[np.diff(np.column_stack([person, date, text])[rows], axis=0, prepend=-1).any(axis=1)]
            self.parts[name].append(Part(person[rows], date[rows], text[rows].astype(float), 0))

    def _role(self, block: Block, role: str, like: Cells) -> Cells:
        """A table with no id is of one person, and one with no date of one visit."""
        if role in self.roles:
            return block[self.roles[role]]
        return replace(like, values=pa.repeat("1", len(like.rows)), header=role)

    def _by_test(self, names: Cells, block: Block) -> Iterator[tuple[str, str | None, Index]]:
        tests, test = names.distinct()
        units, unit = block[self.roles["unit"]].distinct() if "unit" in self.roles else ([None], 0)
        pair = test.astype(np.int64) * len(units) + unit
        order = np.argsort(pair.astype(np.min_scalar_type(len(tests) * len(units))), kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(pair[order])) + 1):
            name, given = tests[pair[rows[0]] // len(units)], units[pair[rows[0]] % len(units)]
            yield _text(name), None if code(given) in MISSING else _text(given), rows

    def _read(self, target: Target, cells: Cells, unit: str | None, person: Index) -> Vector:
        if not (target.marker and target.spec):
            if unit and target.marker == "age" and unit_key(unit) not in (*YEARS, "a"):
                cells.fail(0, f"is an age in {unit}, and must be in years. Convert it.")
            codes = self.texts[target.column].add(cells)
            return np.where(np.asarray(cells.values.is_valid()), codes, np.nan)
        self.markers[target.column] = target.marker
        unit = unit or implied_unit(cells.header) or target.spec.unit
        spec = target.spec.model_copy(update={"column": [""], "unit": unit, "unit_column": None})
        self.measure.impossible = {}
        is_asked = target.marker in dictionary() and dictionary()[target.marker].answers
        rows = Rows(
            {"": [cells if is_asked or spec.values or spec.recode else without_words(cells)]},
            self.missing,
            ids=replace(cells, values=pa.array(person)),
        )
        values = self.measure.marker(rows, target.marker, spec)
        return np.where(self.measure.impossible.get(target.marker, False), IMPOSSIBLE, values)


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()
