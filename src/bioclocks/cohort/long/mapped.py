"""A cohort's long tables, as its study file describes them: tests to pivot, and diagnoses for events."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.columns import PER_YEAR
from bioclocks.cohort.files import LongFile
from bioclocks.cohort.long.columns import Melted, find_roles, require_roles
from bioclocks.cohort.long.keys import Keys
from bioclocks.cohort.long.pivot import Pivot, Timing
from bioclocks.cohort.long.records import Records, Target
from bioclocks.cohort.matching import unique_ids
from bioclocks.cohort.measurements import Measurements
from bioclocks.cohort.rows import matches
from bioclocks.errors import BioclocksError, did_you_mean
from bioclocks.markers.names import identify, rank
from bioclocks.reading.cells import Cells
from bioclocks.reading.dates import DAYS_PER_YEAR, read_dates
from bioclocks.reading.headers import header_key
from bioclocks.reading.table import Table
from bioclocks.stats.arrays import Index, Mask, Vector

_REMEDY = "Name its column with `{name}`."


def roles_in(table: Table, spec: LongFile, roles: Sequence[str], cohort: Cohort) -> dict[str, int]:
    own_id = cohort.id_column if table.headers.find(cohort.id_column) else None
    named = {role: getattr(spec, role) for role in roles}
    named |= {"id": spec.id or own_id, "date": spec.date.column if spec.date else None}
    return find_roles(table, roles, named, _REMEDY)


def pivot_tests(
    cohort: Cohort,
    table: Table,
    names: Sequence[str],
    wide: Sequence[str],
    people: Table | None,
    measure: Measurements,
) -> Pivot:
    """`names` are the entries of the column map that no wide file has, and `wide` those that one has."""
    spec = cohort.tests
    assert spec
    roles = roles_in(table, spec, ("id", "date", "test", "value", "unit"), cohort)
    require_roles(table, roles, ["test"], _REMEDY)
    if "value" not in roles:
        table = Melted(table, roles)
        roles = table.roles
    require_roles(table, roles, ["id", "date"] if spec.window else ["id"], _REMEDY)
    if "date" in roles and spec.take == "nearest" and not spec.window:
        raise BioclocksError("tests: state the `window`, in days from the index date, such as [-365, 0].")
    own = [] if people else [i for name in names for i in table.headers.find(name) if i not in roles.values()]
    wanted = [
        name for name in names if not set(table.headers.find(name)) & {*own, roles["id"], roles.get("date")}
    ]
    markers = [
        (name, marker, entry) for marker, entry in cohort.columns.markers.items() for name in entry.column
    ]

    def is_named(name: str, test: str, unit: str | None) -> bool:
        spelt_so = header_key(test) in map(header_key, (name, *name.split("|")))
        return spelt_so or identify(test, unit) == name

    def targets_of(test: str, unit: str | None) -> list[Target]:
        if twice := [name for name in wide if header_key(name) == header_key(test)]:
            raise BioclocksError(
                f"'{twice[0]}' is both a column and a test in {table.dialect.file}. Write "
                f"`tests.{twice[0]}` for the test, or name the column's file, as in `main.{twice[0]}`."
            )
        named = [name for name in wanted if is_named(name.removeprefix("tests."), test, unit)]
        measured = {name: Target(name, marker, entry, rank(test)) for name, marker, entry in markers}
        return [measured.get(name, Target(name, identify(test, unit))) for name in named]

    records = Records(table, roles, targets_of, measure, cohort.missing, list(dict.fromkeys(own)))
    for name in (name for name in wanted if name not in records.parts):
        known = [*records.unused, *(people.names if people else table.names)]
        hint = (
            did_you_mean(name, known)
            or f" Its other tests are: {', '.join(list(records.unused)[:12]) or 'none'}."
        )
        raise BioclocksError(
            f"'{name}' is no column of the cohort, and no test in {table.dialect.file}.{hint}"
        )
    timing = None
    if "date" in roles and (spec.window or spec.date):
        index = (
            _index_dates(cohort, people, records.people.cells.values)
            if spec.window and spec.is_dated
            else None
        )
        timing = Timing(_days(records.dates.cells, spec, cohort), index, spec.window or (-np.inf, np.inf))
    return Pivot(records, spec.take == "nearest", timing, _REMEDY)


class Onsets:
    """For each person in a table of diagnoses: each event's first day, and whether a record has none."""

    def __init__(self, cohort: Cohort, table: Table) -> None:
        spec = cohort.diagnoses
        events = {name: event.codes for name, event in cohort.events.items() if event.codes}
        assert spec
        roles = roles_in(table, spec, ("id", "date", "code"), cohort)
        require_roles(table, roles, ["id", "date", "code"], _REMEDY)
        people = Keys()
        seen: set[str] = set()
        found: dict[str, list[tuple[Index, Vector]]] = {name: [] for name in events}
        for block in table.blocks(list(roles.values())):
            person, (codes, positions) = people.add(block[roles["id"]]), block[roles["code"]].distinct()
            seen.update(map(str, codes))
            used = np.zeros(len(person), dtype=bool)
            for name, patterns in events.items():
                rows = np.flatnonzero(np.array([matches(one, patterns) for one in codes])[positions])
                used[rows] = True
                if len(rows):
                    found[name].append(
                        (person[rows], _days(block[roles["date"]].take(pa.array(rows)), spec, cohort))
                    )
            table.dialect.counts[f"{table.dialect.file}: rows of other diagnoses"] += int((~used).sum())
        self.file, self.ids = table.dialect.file, people.cells.values
        people.cells.refuse(np.asarray(self.ids.is_null()), "is an empty id. Fill it in, or remove the row.")
        self._by_event = {}
        for name, parts in found.items():
            if not parts:
                hint = did_you_mean(events[name][0], seen) or " A code matches whole, unless it ends in *."
                raise BioclocksError(f"{self.file} has none of the codes of the event '{name}'.{hint}")
            person, days = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
            # The last place is for people with no record.
            first, undated = np.full(len(self.ids) + 1, np.nan), np.zeros(len(self.ids) + 1, dtype=bool)
            np.fmin.at(first, people.final(person), days)
            undated[people.final(person)[np.isnan(days)]] = True
            self._by_event[name] = first, undated

    def of(self, ids: pa.Array) -> Mapping[str, tuple[Vector, Mask]]:
        positions = pc.index_in(ids, self.ids).fill_null(-1).to_numpy()
        return {
            name: (first[positions], undated[positions]) for name, (first, undated) in self._by_event.items()
        }


def _days(cells: Cells, spec: LongFile, cohort: Cohort) -> Vector:
    if spec.date and spec.date.unit:
        return cells.numbers(cohort.missing) * DAYS_PER_YEAR / PER_YEAR[spec.date.unit]
    return read_dates(cells, cohort.missing)


def _index_dates(cohort: Cohort, people: Table | None, ids: pa.Array) -> Vector:
    assert cohort.tests
    follow_up = cohort.columns.follow_up
    start = follow_up.start.column[0] if follow_up and follow_up.start and not follow_up.start.month else None
    if not (people and (name := cohort.tests.index or start)):
        raise BioclocksError(
            "tests: give `index`, the column of the cohort's table with the date that the window is about. "
            "If the tests have times since then, give their unit: `date: {column: ..., unit: days}`."
        )
    key, date = (
        people.require(column, "Correct `tests.index`.")[0]
        for column in (cohort.id_column, name.removeprefix("main."))
    )
    with people.previewed():
        block = people.whole([key, date])
    positions = pc.index_in(ids, unique_ids(block[key])).fill_null(-1).to_numpy()
    return np.r_[read_dates(block[date], cohort.missing), np.nan][positions]
