"""A block of rows, whose columns are asked for by their entries in the column map."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bioclocks.cohort.categories import Categories
from bioclocks.cohort.columns import Column, Date, Flag, Measurement, Number, Onset
from bioclocks.cohort.unit_steps import Grouping
from bioclocks.errors import BioclocksError
from bioclocks.reading.cells import MISSING, Cells, clean, code
from bioclocks.reading.dates import NO_DATE, dates_from_parts, read_dates
from bioclocks.stats.arrays import Index, Mask, Vector

_UNDATED = "if it stands for a case with no known date, list it under `undated`"
_UNANSWERED = ("refused", "don't know", "do not know", "unknown", "prefer not to answer")
_YES_OR_NO = dict.fromkeys(["1", "yes", "y", "true", "t"], 1.0) | dict.fromkeys(
    ["0", "no", "n", "false", "f"], 0.0
)


@dataclass(frozen=True)
class Rows:
    """Each name of the column map with its cells.

    missing  the codes that mean missing in every column
    units    for each name, the column beside each of its cells that has a unit for every row, if any
    ids      whose each row is, where that is known
    onsets   for each event of a table of diagnoses: its first date, and whether a record has no date
    settings the columns, such as a centre or a period, by which a marker's unit may differ
    """

    by_name: Mapping[str, list[Cells]]
    missing: Sequence[str] = ()
    units: Mapping[str, list[Cells | None]] = field(default_factory=dict)
    ids: Cells | None = None
    onsets: Mapping[str, tuple[Vector, Mask]] = field(default_factory=dict)
    categories: Categories = field(default_factory=Categories)
    settings: Sequence[Cells] = ()

    def all_cells(self, spec: Column) -> list[Cells]:
        return [cells for name in spec.column for cells in self.by_name[name]]

    def cells(self, spec: Column) -> Cells:
        return self.all_cells(spec)[0]

    def unit_cells(self, spec: Measurement) -> list[Cells | None]:
        if spec.unit_column:
            return [self.cells(spec.unit_column) for _ in self.all_cells(spec)]
        return [unit for name in spec.column for unit in self.units.get(name, [None])]

    def absent(self, spec: Column) -> list[str]:
        return [*self.missing, *spec.missing]

    def one_for_each_person(self, values: Vector) -> Vector:
        """Twenty results of one person say no more about a unit than one does."""
        if self.ids is None:
            return values
        present = ~np.isnan(values)
        return values[present][np.unique(self._people[present], return_index=True)[1]]

    @cached_property
    def groupings(self) -> list[Grouping]:
        return [(cells.header.strip(), *cells.distinct()) for cells in self.settings]

    @cached_property
    def is_new_person(self) -> Mask | bool:
        """False where a row has the id and the settings of the row above."""
        if self.ids is None or pa.types.is_nested((ids := self.ids.values).type):
            return True
        if not (repeats := pc.equal(ids[1:], ids[:-1])).true_count:
            return True
        same = np.r_[False, np.from_dlpack(pc.and_kleene(repeats, repeats.is_valid()).cast(pa.uint8())) == 1]
        for _, _, positions in self.groupings:
            same[1:] &= np.diff(positions) == 0
        return ~same

    @cached_property
    def _people(self) -> Index:
        assert self.ids
        encoded = self.ids.values.dictionary_encode(null_encoding="encode")
        return np.asarray(np.from_dlpack(encoded.indices), np.int32)

    def reading(self, spec: Number, cells: Cells, laboratory: bool = False) -> Vector:
        if spec.values:
            values = self.listed(spec, cells, spec.values, "is not listed under `values` or `missing`.")
        else:
            values = (cells.recoded(spec.recode) if spec.recode else cells).numbers(
                self.absent(spec), laboratory
            )
        if not spec.valid:
            return values
        outside = (values < spec.valid[0]) | (values > spec.valid[1])
        cells.count(f"{cells.header}: outside `valid`, taken as missing", outside)
        return np.where(outside, np.nan, values)

    def number(self, spec: Number) -> Vector:
        return combine([self.reading(spec, cells) for cells in self.all_cells(spec)], spec.combine)

    def listed(self, spec: Column, cells: Cells, meanings: Mapping[str, float], problem: str) -> Vector:
        """'None' is an answer, as in how much one drinks, so it must be listed like any other."""
        values = cells.lookup({"none": np.inf, **meanings}, problem, self.absent(spec))
        cells.refuse(np.isinf(values), problem)
        return values

    def text(self, spec: Column, keep: str | None = None) -> pa.Array:
        """A category's names, and null where missing. The name `keep` never is."""
        cells, others = self.cells(spec), (cells for found in self.by_name.values() for cells in found)
        text = cells.text()
        names = text.unique().drop_null().to_pylist()
        gaps = self.categories.gaps(
            cells, names, self.absent(spec), [*spec.keep, *filter(None, [keep])], others
        )
        is_a_gap = pc.is_in(text, pa.array(gaps, pa.string()))
        cells.count(
            f"{cells.header.strip()}: {', '.join(sorted(gaps))} taken as missing", np.asarray(is_a_gap)
        )
        return pc.if_else(is_a_gap, None, text)

    def answer(self, spec: Number, cells: Cells, answers: Mapping[int, str], remedy: str) -> Vector:
        """A question's code, from that or its wording. Any other code is refused, since 2 can mean no."""
        offered = ", ".join(f"{number} ({wording.lower()})" for number, wording in answers.items())
        problem = f"is not one of {offered}. Recode it. If it is a code for missing, {remedy}."
        if spec.values or spec.valid:
            values = self.reading(spec, cells)
        else:
            meanings = dict(_YES_OR_NO) if set(answers) == {0, 1} else {}
            for number, wording in answers.items():
                meanings |= dict.fromkeys([str(number), wording, *wording.split(" or ")], float(number))
            values = cells.lookup(meanings | spec.recode, problem, [*self.absent(spec), *_UNANSWERED])
        cells.refuse(~np.isnan(values) & ~np.isin(values, list(answers)), problem)
        return values

    def flag(self, spec: Flag) -> Vector:
        return combine([self._flag(spec, cells) for cells in self.all_cells(spec)], "max")

    def dates(self, specs: Sequence[Date], otherwise: str = NO_DATE) -> list[Vector]:
        return [self._date(spec, cells, otherwise) for spec in specs for cells in self.all_cells(spec)]

    def onset(self, specs: Sequence[Onset]) -> tuple[Vector, Mask]:
        """The first date of an event, and whether it is also recorded with no date."""
        first, undated = zip(*(part for spec in specs for part in self._onsets(spec)), strict=True)
        return np.fmin.reduce(first), np.logical_or.reduce(undated)

    def _onsets(self, spec: Onset) -> Iterator[tuple[Vector, Mask]]:
        for cells in self.all_cells(spec):
            undated = cells.convert(lambda value: matches(value, spec.undated)) == 1
            dated = replace(cells, values=pc.if_else(pa.array(undated), None, cells.values))
            counted: Mask | bool = True
            if spec.code:
                # A date whose code is blank is from an older coding, and counts.
                codes = _partner(cells, spec, self.all_cells(spec.code))
                counted = (
                    codes.convert(lambda v: matches(v, spec.codes) and not matches(v, spec.but_not)) != 0
                )
            yield np.where(counted, self._date(spec, dated, _UNDATED), np.nan), undated & counted

    def _flag(self, spec: Flag, cells: Cells) -> Vector:
        missing = self.absent(spec)
        if spec.at_least is not None:
            values = cells.numbers(missing)
            return np.where(np.isnan(values), np.nan, values >= spec.at_least)
        if not spec.present:
            problem = (
                "is not 0/1 or yes/no. Recode it, or say which codes are `present` and which are `absent`."
            )
            return cells.lookup(_YES_OR_NO, problem, missing)
        if spec.several:
            return _any_listed(
                cells, set(map(code, spec.present)), MISSING - {"none"} | set(map(code, missing))
            )
        meanings = dict.fromkeys(_spelt_out(spec.present), 1.0) | dict.fromkeys(_spelt_out(spec.absent), 0.0)
        if spec.absent:
            return self.listed(spec, cells, meanings, "is not listed under `present`, `absent` or `missing`.")
        return cells.lookup({"none": 0.0, **meanings}, "", missing, otherwise=0.0)

    def _date(self, spec: Date, cells: Cells, otherwise: str = NO_DATE) -> Vector:
        if not spec.month:
            return read_dates(cells, self.absent(spec), otherwise)
        month = self.cells(spec.month).numbers(self.absent(spec.month))
        day = self.cells(spec.day).numbers(self.absent(spec.day)) if spec.day else np.full(len(month), np.nan)
        return dates_from_parts(cells.numbers(self.absent(spec)), month, day)


def matches(value: object, patterns: Sequence[str]) -> bool:
    """In any letter case, and with or without the full stop of a code such as I21.9."""
    text = code(value).replace(".", "")
    return any(fnmatchcase(text, code(pattern).replace(".", "")) for pattern in patterns)


def combine(readings: Sequence[Vector], how: str) -> Vector:
    """A mean or maximum is of the readings present. A sum needs them all."""
    if len(readings) == 1:
        return readings[0]
    if how == "mean":
        with np.errstate(invalid="ignore"):
            return np.nansum(readings, axis=0) / np.isfinite(readings).sum(axis=0)
    return np.sum(readings, axis=0) if how == "sum" else np.fmax.reduce(readings)


def _spelt_out(codes: Sequence[str]) -> list[str]:
    """YAML turns an unquoted yes into True."""
    return [*codes, *(word for text, word in (("True", "yes"), ("False", "no")) if text in codes)]


def _any_listed(cells: Cells, present: set[str], missing: set[str]) -> Vector:
    """For cells such as 1|4, [1, 4] and ['High blood pressure'], and for a Parquet file's lists."""
    if pa.types.is_nested(cells.values.type):
        cells = replace(cells, values=pc.binary_join(cells.values.cast(pa.list_(pa.string())), "|"))

    def answer(cell: object) -> float:
        quoted = [
            double or single for double, single in re.findall(r'"([^"]*)"|(?<!\w)\'(.*?)\'(?!\w)', str(cell))
        ]
        parts = quoted or re.split(r"[][|,;]", str(cell))
        answers = set(map(code, parts)) - missing
        return float(not present.isdisjoint(answers)) if answers else np.nan

    return cells.convert(answer, keep=["none"])


def _partner(dates: Cells, spec: Onset, codes: Sequence[Cells]) -> Cells:
    """The column of codes whose header ends as that of `dates` does: 40006-2.0 for 40005-2.0."""
    assert spec.code
    starts = [len(entry.column[0].partition("*")[0]) for entry in (spec, spec.code)]
    for cells in codes:
        if clean(cells.header)[starts[1] :] == clean(dates.header)[starts[0] :]:
            return cells
    raise BioclocksError(
        f"{dates.where} has no column of codes to go with it among {spec.code.column[0]}. Add it."
    )
