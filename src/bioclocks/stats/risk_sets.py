"""Sums over the people at risk at each event, with ties, strata and delayed entry."""

import numpy as np

from bioclocks.stats.arrays import Index, Mask, Vector, counts_below

# Times that differ only by rounding, such as age + follow-up, are ties.
TIME_DECIMALS = 9


class RiskSets:
    """Each distinct event time of each stratum is a slot. A row is at risk in slots `first` to `end` - 1.

    Under Efron's rule the k-th of d tied events sees k/d of them already gone; under Breslow's, none.
    """

    def __init__(
        self,
        time: Vector,
        event: Mask,
        entry: Vector | None = None,
        strata: Index | None = None,
        efron: bool = True,
    ) -> None:
        self.event, self._given, self._efron = event, (time, event, entry, strata), efron
        self.events = np.flatnonzero(event)
        time = time.round(TIME_DECIMALS)
        self.end = np.empty(len(time), dtype=np.intp)
        self.first = None if entry is None and strata is None else np.empty_like(self.end)
        self.slots = 0
        for rows in _rows_by_stratum(strata):
            times = np.unique(time[rows][event[rows]])
            self.end[rows] = self.slots + _count_up_to(times, time[rows])
            if self.first is not None:
                missed = 0 if entry is None else _count_up_to(times, entry[rows].round(TIME_DECIMALS))
                self.first[rows] = self.slots + missed
            self.slots += len(times)
        self.events = self.events[np.argsort(self.end[self.events], kind="stable")]
        self.slot = self.end[self.events] - 1
        self._sizes = np.bincount(self.slot, minlength=self.slots)
        self._starts, self.ties = np.cumsum(self._sizes) - self._sizes, self._sizes[self.slot]
        place_in_tie = np.arange(len(self.slot)) - self._starts[self.slot]
        self.gone = place_in_tie / self.ties

    def of(self, rows: slice) -> "RiskSets":
        time, event, entry, strata = self._given
        return RiskSets(
            time[rows],
            event[rows],
            None if entry is None else entry[rows],
            None if strata is None else strata[rows],
            self._efron,
        )

    def over_ties(self, per_event: Vector) -> Vector:
        """For each event, the sum over the events tied with it."""
        return np.repeat(self._by_slot(per_event), self._sizes)

    def _by_slot(self, per_event: Vector) -> Vector:
        return np.add.reduceat(per_event, self._starts, dtype=float) if self.slots else np.zeros(0)

    def at_risk(self, per_row: Vector) -> Vector:
        """For each event, the sum over the rows at risk."""
        leaving = np.bincount(self.end, per_row, self.slots + 1)
        if self.first is not None:
            leaving -= np.bincount(self.first, per_row, self.slots + 1)
        totals: Vector = np.repeat(np.cumsum(leaving[:0:-1], dtype=float)[::-1], self._sizes)
        return totals - self.gone * self.over_ties(per_row[self.events]) if self._efron else totals

    def lived_through(self, per_event: Vector) -> Vector:
        """For each row, the sum over the events at which it was at risk: the transpose of `at_risk`."""
        running = np.concatenate([[0], self._by_slot(per_event)]).cumsum()
        totals = running.take(self.end)
        if self.first is not None:
            totals -= running.take(self.first)
        if self._efron:
            totals[self.events] -= self.over_ties(self.gone * per_event)
        return totals


def _rows_by_stratum(strata: Index | None) -> list[slice] | list[Index]:
    if strata is None:
        return [slice(None)]
    order = np.argsort(strata, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(strata[order])) + 1)


def _count_up_to(ascending: Vector, times: Vector) -> Index:
    # Searching in sorted order is several times faster than jumping about, even with the sort.
    order = np.argsort(times)
    counts = np.empty(len(times), dtype=np.intp)
    counts[order] = counts_below(ascending, times[order], or_equal=True)
    return counts
