"""Part of a column in another unit, which only its step from the rest can show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log, sqrt

import numpy as np

from bioclocks.markers.dictionary import Marker
from bioclocks.reading.cells import Cells
from bioclocks.stats.arrays import Index, Mask, Vector

FEWEST_PEOPLE = 20
KEPT_VALUES = 50_000
# In standard errors. It is high, since the run that is tested is the most extreme of very many.
CLEAR_STEP = 7
# A header, the names in its column, and which of them each row has.
Grouping = tuple[str, Sequence[object], Index]


@dataclass(frozen=True)
class _Factor:
    """`step` is the logarithm of the factor between two units."""

    step: float
    units: str

    def explains(self, part: Vector, rest: Vector) -> bool:
        """Another unit moves the logarithms and keeps their spread. Illness mostly widens it."""
        if min(len(part), len(rest)) < FEWEST_PEOPLE:
            return False
        step, spreads = np.median(part) - np.median(rest), [_spread(part), _spread(rest)]
        error = 1.25 * max(spreads) * sqrt(1 / len(part) + 1 / len(rest))  # of two medians' difference
        leeway = min(abs(self.step) / 10 + 2 * error, abs(self.step) / 4)
        is_alike = 0 < max(spreads) <= 2 * min(spreads)
        fits = is_alike and abs(step - self.step) <= leeway
        return bool(fits and abs(step) >= CLEAR_STEP * error * _clustering(rest))


class UnitSteps:
    """Every nth of one marker's values in the order read, with its row, its file and its groups."""

    def __init__(self, marker: Marker) -> None:
        self.marker = marker
        self.units: dict[str, None] = {}
        self._files: dict[str, int] = {}
        self._groups: dict[str, int] = {}
        # A row for each value: its logarithm, its row, its file, and each of its groups.
        self._kept: list[np.ndarray] = []
        self._seen, self._stride = 0, 1

    def add(self, cells: Cells, values: Vector, counted: Mask | bool, groupings: Sequence[Grouping]) -> None:
        """`values` are in the dictionary's unit."""
        usable = np.flatnonzero(counted & (values > 0))
        while self._seen + len(usable) > KEPT_VALUES * self._stride:
            self._kept = [np.concatenate(self._kept)[::2].copy()] if self._kept else []
            self._stride *= 2
        at = usable[-self._seen % self._stride :: self._stride]
        self._seen += len(usable)
        # A DataFrame's rows can have any labels.
        rows = cells.rows[at] if cells.rows.dtype.kind in "iu" else at + 1
        columns = [np.log(values[at]), rows, np.full(len(at), _code(self._files, cells.where))]
        for header, names, positions in groupings:
            codes = [_code(self._groups, f"'{header}' is {'empty' if n is None else n}") for n in names]
            columns.append(np.array(codes)[positions[at]])
        self._kept.append(np.column_stack(columns))

    def doubt(self) -> str | None:
        if self._seen < 2 * FEWEST_PEOPLE or not (factors := self._factors()):
            return None
        logs, rows, files, *groups = np.concatenate(self._kept).T
        for which, inside in self._parts(logs, rows, files, groups, factors):
            part, rest = logs[inside], logs[~inside]
            if factor := next((factor for factor in factors if factor.explains(part, rest)), None):
                ratio = np.exp(np.median(part) - np.median(rest))
                size = f"{ratio:.3g} times" if ratio > 1 else f"1/{1 / ratio:.3g} of"
                return (
                    f"{list(self._files)[int(files[inside][0])]}: {which}, the median of {self.marker.name} "
                    f"is {size} that of the other rows, which is about the factor between {factor.units}."
                )
        return None

    def _factors(self) -> list[_Factor]:
        conversions = {unit: self.marker.conversion(unit) for unit in self.marker.accepted_units}
        found: dict[float, str] = {}
        for unit in self.units:
            own, own_offset = self.marker.conversion(unit)
            for other, (factor, offset) in conversions.items():
                if factor != own and offset == own_offset == 0:
                    found.setdefault(abs(log(own / factor)), f"{unit} and {other}")
        # Either side of a step can be the one in the stated unit.
        return [_Factor(sign * step, units) for step, units in found.items() for sign in (1, -1)]

    def _parts(
        self, logs: Vector, rows: Vector, files: Vector, groups: Sequence[Vector], factors: Sequence[_Factor]
    ) -> Iterator[tuple[str, Mask]]:
        centred = logs - np.median(logs)
        least = min(abs(factor.step) for factor in factors) / 4
        for _, inside in _set_apart(centred, files, least):
            yield "in this file", inside
        for codes in groups:
            for code, inside in _set_apart(centred, codes, least):
                yield f"where {list(self._groups)[code]}", inside
        # A run is halfway to its step or more; but if it is about half of the rows, so is the median.
        for share in (0.5, 0):
            for factor in factors:
                size, steps = abs(factor.step), np.sign(factor.step) * centred
                start, stop = _highest_run(np.clip(steps - share * size, -size, size))
                if stop - start >= FEWEST_PEOPLE and _is_abrupt(steps, start, stop, size / 2):
                    inside = np.zeros(len(logs), bool)
                    inside[start:stop] = True
                    file = "" if files[start] == files[stop - 1] else " of a later file"
                    yield f"from about row {rows[start]:.0f} to row {rows[stop - 1]:.0f}{file}", inside


def _set_apart(centred: Vector, codes: Vector, least: float) -> Iterator[tuple[int, Mask]]:
    """The groups whose median is at `least` that far from the column's, the smallest first."""
    order = np.argsort(codes, kind="stable")
    for members in sorted(np.split(order, np.flatnonzero(np.diff(codes[order])) + 1), key=len):
        if len(members) >= FEWEST_PEOPLE and abs(np.median(centred[members])) >= least:
            yield int(codes[members[0]]), codes == codes[members[0]]


def _highest_run(gains: Vector) -> tuple[int, int]:
    """The start and stop of the consecutive values that have the greatest sum."""
    sums = np.r_[0, np.cumsum(gains)]
    stop = int(np.argmax(sums - np.minimum.accumulate(sums)))
    return int(np.argmin(sums[: stop + 1])), stop


def _is_abrupt(values: Vector, start: int, stop: int, least: float) -> bool:
    """A table that is sorted by the marker, or by anything that goes with it, rises without a step."""
    run, before, after = values[start:stop], values[:start], values[stop:]
    reach = min(len(run), 5 * FEWEST_PEOPLE)
    rises = np.sign(np.diff(run))
    is_sorted = abs(rises.sum()) > 0.6 * np.abs(rises).sum()
    edges = ((run[:reach], before[-reach:]), (run[-reach:], after[:reach]))
    return not is_sorted and any(
        len(outside) and np.median(inside) - np.median(outside) > least for inside, outside in edges
    )


def _spread(logs: Vector) -> float:
    """The SD of a normal distribution with the same range from the 10th to the 90th percentile."""
    return float(np.ptp(np.quantile(logs, [0.1, 0.9]))) / 2.563


def _clustering(logs: Vector) -> float:
    """By how much a standard error grows where neighbouring rows are alike, as one person's visits are."""
    alike = np.clip(1 - np.mean(np.diff(logs) ** 2) / (2 * np.var(logs)), 0, 0.9)
    return sqrt((1 + alike) / (1 - alike))


def _code(codes: dict[str, int], name: str) -> int:
    return codes.setdefault(name, len(codes))
