"""The translator's part for numbers: their units, and the one rule for values that no person has."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bioclocks.cohort.columns import Age, Checked, Measurement, Score
from bioclocks.cohort.rows import Rows, combine
from bioclocks.cohort.unit_steps import UnitSteps
from bioclocks.cohort.values import Tally
from bioclocks.cohort.wording import Wording
from bioclocks.errors import BioclocksError
from bioclocks.markers.dictionary import OWN, RELEASED, Marker, dictionary
from bioclocks.markers.units import YEARS, count_doubt, require_unit, settle_unit
from bioclocks.reading.arrow import to_numbers
from bioclocks.reading.cells import MISSING, Cells, code
from bioclocks.reading.dates import DAYS_PER_YEAR, read_dates
from bioclocks.reading.headers import header_key, split_unit
from bioclocks.stats.arrays import Mask, Vector

OLDEST = 125
POSSIBLE_SCORES = (-50, 250)
ANYTHING = (-np.inf, np.inf)
NOT_USED, UNUSUAL = "values, not used", "unusual values, kept"
_IF_MIXED = (
    "If the laboratory's report agrees, convert them, or give each row's unit in a column beside this one, "
    "named as it is with '_unit' added."
)
_OPEN_ENDED = r"(?i)^\s*(>|≥|over|above)=?\s*\d+|\d\s*(\+|(or|and) (older|over|above|more))"
_UNDO: dict[str, Callable[[Vector], Vector]] = {
    "log": np.exp,
    "log1p": np.expm1,
    "log2": np.exp2,
    "log10": lambda values: 10**values,
}


@dataclass(frozen=True)
class Measured(Cells):
    """A marker from a long table, which was converted and checked before it was pivoted."""

    impossible: pa.Array = None

    def take(self, positions: pa.Array) -> "Measured":
        taken = super().take(positions)
        return replace(self, values=taken.values, rows=taken.rows, impossible=self.impossible.take(positions))


@dataclass(frozen=True)
class _Watched:
    """A column as it is judged. `tally` is of its values as written, in `unit`."""

    where: str
    what: str
    tally: Tally
    marker: Marker | None = None
    unit: str = ""


class Measurements:
    """An impossible value is never used: it is blanked and counted. Many, or a spike, stop the reading."""

    def __init__(self, wording: Wording, doubts: list[str] | None = None) -> None:
        """A doubt stops the reading, unless there is a list of `doubts` to add it to."""
        self.wording, self.doubts = wording, doubts
        # For the latest block: the rows in which each variable was blanked.
        self.impossible: dict[str, Mask] = {}
        self._watched: dict[tuple[str, str], _Watched] = {}
        self._steps: dict[tuple[str, ...], UnitSteps] = {}
        self._judged: set[tuple[str, str]] = set()

    def age(self, rows: Rows, spec: Age) -> Vector:
        cells = rows.cells(spec)
        age: Vector
        if birth := spec.birth_date:
            born = read_dates(rows.cells(birth), rows.absent(birth))
            age = (read_dates(cells, rows.absent(spec)) - born) / DAYS_PER_YEAR
            _say(cells, f"age: from '{rows.cells(birth).header.strip()}' to '{cells.header.strip()}'")
        elif spec.born:
            age = rows.number(spec) - rows.number(spec.born)
        else:
            require_unit("age", YEARS, cells)
            age = rows.number(_without_open_ends(spec, cells))
        return self._possible("age", "an age in years", spec, cells, age, (0, OLDEST))

    def marker(self, rows: Rows, name: str, spec: Measurement) -> Vector:
        if name in dictionary() and dictionary()[name].answers:
            return self._answer(rows, name, spec)
        readings: list[Vector] = []
        for cells, units in zip(rows.all_cells(spec), rows.unit_cells(spec), strict=True):
            if isinstance(cells, Measured):
                self._blank(name, np.asarray(cells.impossible.fill_null(False)))
                readings.append(to_numbers(cells.values))
                continue
            values = rows.reading(spec, cells, laboratory=not spec.stored_as)
            if spec.stored_as:
                with np.errstate(over="ignore"):
                    values = _UNDO[spec.stored_as](values)
            if _entry(name):
                parts = _by_unit(spec.unit, units, values)
                converted = [self._converted(rows, name, spec, cells, *part) for part in parts]
                values = combine(converted or [values], "max")  # each row is in one part only
            elif not name.startswith("feature:"):
                if spec.unit:
                    require_unit(name.removeprefix(OWN), (spec.unit,), cells)
                self._possible(name, "", spec, cells, values, ANYTHING)
            readings.append(values)
        return combine(readings, spec.combine)

    def number(self, rows: Rows, name: str, spec: Checked) -> Vector:
        """Any number, of which nothing is known but that a spike at a code is suspect."""
        readings = [(cells, rows.reading(spec, cells)) for cells in rows.all_cells(spec)]
        return combine(
            [self._possible(name, "", spec, *reading, ANYTHING) for reading in readings], spec.combine
        )

    def score(self, rows: Rows, name: str, spec: Score, age: Vector) -> Vector:
        """An acceleration or a pace, taken for an age, would give a Diff that is mostly minus age."""
        cells = rows.cells(spec)
        require_unit(name, YEARS, cells)
        values = rows.number(spec)
        both = ~np.isnan(values + age)
        if self._is_first_sight(cells, "", both) and spec.check_unit:
            middle, middle_age = np.median(values[both]), np.median(age[both])
            if abs(middle - middle_age) > 10 and not 0.4 * middle_age < middle < 2.5 * middle_age:
                self._doubt(
                    f"{cells.where}: a median of {middle:.3g} is not a biological age of people aged about "
                    f"{middle_age:.0f}. If it is years over age, add age to it. {self.wording.trust}"
                )
        return self._possible(f"score:{name}", "a biological age", spec, cells, values, POSSIBLE_SCORES)

    def finish(self) -> None:
        self._judge_columns()
        for steps in self._steps.values():
            if doubt := steps.doubt():
                self._doubt(f"{doubt} {_IF_MIXED} {self.wording.trust}")

    def _answer(self, rows: Rows, name: str, spec: Measurement) -> Vector:
        """Of several columns, yes in any is yes, and no needs them all."""
        answers, readings = dictionary()[name].answers, []
        for cells in rows.all_cells(spec):
            _say(cells, f"{name}: '{cells.header.strip()}'")
            entry = Measurement(column=spec.column) if isinstance(cells, Measured) else spec
            readings.append(rows.answer(entry, cells, answers, self.wording.missing))
        highest = combine(readings, "max")
        return np.where(np.isnan(readings).any(axis=0) & (highest < max(answers)), np.nan, highest)

    def _judge_columns(self) -> None:
        for column in self._watched.values():
            tally = column.tally
            if tally.has_many_impossible:
                self._doubt(
                    f"{tally.first_impossible} is not {column.what}, and nor are {tally.impossible - 1:,} "
                    f"more of the column's {tally.present:,} values. {self._likely_cause(column)}"
                )
            elif spikes := list(tally.spikes()):
                found = " and ".join(f"{value:g} occurs {count:,} times" for value, count in spikes)
                self._doubt(
                    f"{column.where}: {found}, apart from all other values. If that is a code for missing, "
                    f"{self.wording.missing}. {self.wording.trust}"
                )
            elif marker := column.marker:
                unusual, count = tally.outside(*marker.in_unit(np.array(marker.usual), column.unit))
                if tally.are_many(count) and (mixed := _mixed_units(marker, unusual)):
                    self._doubt(
                        f"{column.where}: {count:,} of its {tally.present:,} values, such as {unusual[0]:g}, "
                        f"are very unusual in {column.unit}. {mixed} {self.wording.trust}"
                    )

    def _converted(
        self, rows: Rows, name: str, spec: Measurement, cells: Cells, stated: str | None, values: Vector
    ) -> Vector:
        marker, remedy = dictionary()[name.removeprefix(RELEASED)], self.wording.unit.format(name=name)
        unit = settle_unit(marker.name, stated, cells, remedy)
        if self._is_first_sight(cells, unit, ~np.isnan(values)):
            _say(cells, f"{name}: '{cells.header.strip()}', in {unit}")
            if spec.check_unit and (doubt := marker.unit_doubt(rows.one_for_each_person(values), unit)):
                self._doubt(f"{cells.where}: {doubt} {remedy} {self.wording.trust}")
            elif spec.check_unit and (
                doubt := count_doubt(marker.name, cells, marker.from_unit(values, unit))
            ):
                self._doubt(f"{cells.where}: {doubt} {self.wording.trust}")
        low, high = marker.in_unit(np.array(marker.possible), unit) * (1 - 1e-12, 1 + 1e-12)
        what = f"a possible value of {name} in {unit}"
        values = marker.from_unit(self._possible(name, what, spec, cells, values, (low, high), unit), unit)
        unusual = (values < marker.usual[0]) | (values > marker.usual[1])
        cells.count(f"{name} in {unit}: {UNUSUAL}", unusual)
        if spec.check_unit and not any(rows.unit_cells(spec)):
            # Stacked files share a header but for its unit. A long table's tests and units are each apart.
            key = (name, header_key(split_unit(cells.header)[0]), spec.unit or "")
            steps = self._steps.setdefault(key, UnitSteps(marker))
            steps.units[unit] = None
            steps.add(cells, values, rows.is_new_person, rows.groupings)
        return values

    def _possible(
        self,
        name: str,
        what: str,
        spec: Checked,
        cells: Cells,
        values: Vector,
        bounds: tuple[float, float],
        unit: str = "",
    ) -> Vector:
        wrong = (values < bounds[0]) | (values > bounds[1])
        if spec.check_unit and not spec.valid:
            marker = _entry(name) if unit else None
            column = self._watched.setdefault(
                (cells.where, unit), _Watched(cells.where, what, Tally(), marker, unit)
            )
            column.tally.add(np.where(_is_over_a_limit(cells), np.nan, values), wrong)
            if wrong.any() and not column.tally.first_impossible:
                column.tally.first_impossible = cells.quote(int(wrong.argmax()))
        if not wrong.any():
            return values
        self._blank(name, wrong)
        cells.dialect.counts[f"{cells.header.strip()}: impossible {NOT_USED}"] += int(wrong.sum())
        return np.where(wrong, np.nan, values)

    def _blank(self, name: str, wrong: Mask) -> None:
        self.impossible[name] = self.impossible.get(name, False) | wrong

    def _likely_cause(self, column: _Watched) -> str:
        examples = np.array(column.tally.examples)
        codes = np.unique(examples)
        if len(codes) <= 3:
            listed = " or ".join(f"{value:g}" for value in codes)
            return f"If {listed} is a code for missing, {self.wording.missing}. Otherwise correct them."
        if column.marker and (mixed := _mixed_units(column.marker, examples)):
            return mixed
        return "Is it the right column, in the right unit? Correct those values, or leave their cells empty."

    def _is_first_sight(self, cells: Cells, unit: str, present: Mask) -> bool:
        """A column's unit is judged once, on the first block in which it has values."""
        first = (cells.where, unit) not in self._judged and bool(present.any())
        if first:
            self._judged.add((cells.where, unit))
        return first

    def _doubt(self, message: str) -> None:
        if self.doubts is None:
            raise BioclocksError(message)
        self.doubts.append(message)


def _entry(name: str) -> Marker | None:
    return dictionary().get(name.removeprefix(RELEASED))


def _mixed_units(marker: Marker, odd: Vector) -> str | None:
    for unit in marker.accepted_units:
        if marker.median[0] <= np.median(marker.from_unit(odd, unit)) <= marker.median[1]:
            return f"They look like {unit}. {_IF_MIXED}"
    return None


def _by_unit(stated: str | None, units: Cells | None, values: Vector) -> Iterator[tuple[str | None, Vector]]:
    """Each unit, with the values that are in it. A row's own unit comes before one stated for the column."""
    if units is None:
        yield stated, values
        return
    names, positions = units.distinct()
    for position in np.unique(positions[~np.isnan(values)]):
        unit = stated if code(names[position]) in MISSING else str(names[position]).strip()
        yield unit, np.where(positions == position, values, np.nan)


def _matching(cells: Cells, pattern: str) -> pa.Array | None:
    if not pa.types.is_string(cells.values.type):
        return None
    found = pc.match_substring_regex(cells.values, pattern)
    return found if found.true_count else None


def _is_over_a_limit(cells: Cells) -> Mask | bool:
    """'>999' says that it is a limit, and no code. Only a column that has such cells is searched."""
    has_limits = cells.dialect.counts[f"{cells.header.strip()}: beyond a detection limit"]
    found = _matching(cells, r"^\s*[>≥]") if has_limits else None
    return False if found is None else np.asarray(found.fill_null(False))


def _without_open_ends(spec: Age, cells: Cells) -> Age:
    """'> 89' could be 90 or 105, so it is not used, unless `recode` or `values` gives it a number."""
    found = None if spec.values else _matching(cells, _OPEN_ENDED)
    if found is None:
        return spec
    recoded = set(map(code, spec.recode))
    texts = [text for text in cells.values.filter(found).to_pylist() if code(text) not in recoded]
    cells.dialect.counts[f"{cells.header.strip()}: open-ended {NOT_USED}"] += len(texts)
    return spec.model_copy(update={"missing": [*spec.missing, *set(texts)]})


def _say(cells: Cells, remark: str) -> None:
    if remark not in cells.dialect.remarks:
        cells.dialect.remarks.append(remark)
