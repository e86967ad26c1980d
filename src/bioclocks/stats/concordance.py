"""Harrell's C with the infinitesimal-jackknife covariance of R's survival::concordance."""

from collections.abc import Sequence

import numpy as np

from bioclocks.errors import TooThin
from bioclocks.stats.arrays import Index, Mask, Vector, counts_below
from bioclocks.stats.compiled import compiled
from bioclocks.stats.estimates import Estimates
from bioclocks.stats.risk_sets import TIME_DECIMALS


def concordance(time: Vector, event: Mask, scores: Sequence[Vector]) -> Estimates:
    """C for each score, higher meaning an earlier event. Events at one time are not compared."""
    # One integer key puts the censored after the events that share their time.
    key = 2 * np.rint(time * 10**TIME_DECIMALS).astype(np.int64) + ~event
    order = np.argsort(key)
    key, event = key[order], event[order]
    starts = np.r_[0, np.flatnonzero(np.diff(key)) + 1, len(key)]
    values, influences = [], []
    for score in scores:
        rank, ranks = _rank_among_events(score[order], event)
        agreeing, pairs = _count_pairs(starts, event, rank, ranks)
        total = pairs.sum() / 2
        if not total:
            raise TooThin("no pair of people can be ordered by their outcome")
        value = agreeing.sum() / 2 / total
        values.append(value)
        influences.append((agreeing - value * pairs) / total)
    influence = np.array(influences)
    return Estimates(np.array(values), influence @ influence.T)


def _rank_among_events(score: Vector, event: Mask) -> tuple[Index, int]:
    """Every pair holds an event, so scores between two events' scores can share a rank."""
    order = np.argsort(score)
    ascending, levels = score[order], np.unique(score[event])
    rank = np.empty(len(score), dtype=np.intp)
    rank[order] = counts_below(levels, ascending) + counts_below(levels, ascending, or_equal=True)
    return rank, 2 * len(levels) + 1


@compiled()
def _count_pairs(starts: Index, event: Mask, rank: Index, ranks: int) -> tuple[Vector, Vector]:
    """For each person, in time order: the concordant pairs (ties count half) and all comparable pairs."""
    agreeing, pairs = np.zeros(len(rank)), np.zeros(len(rank))
    later, earlier_events = np.zeros(ranks + 1, np.int32), np.zeros(ranks + 1, np.int32)
    for group in range(len(starts) - 2, -1, -1):
        for person in range(starts[group], starts[group + 1]):
            if event[person]:
                agreeing[person] = _count_below(later, rank[person])
                pairs[person] = len(rank) - starts[group + 1]
        for person in range(starts[group], starts[group + 1]):
            _insert(later, rank[person])
    seen = 0
    for group in range(len(starts) - 1):
        for person in range(starts[group], starts[group + 1]):
            agreeing[person] += seen - _count_below(earlier_events, rank[person])
            pairs[person] += seen
        for person in range(starts[group], starts[group + 1]):
            if event[person]:
                _insert(earlier_events, rank[person])
                seen += 1
    return agreeing, pairs


@compiled()
def _insert(tree: Index, rank: int) -> None:
    node = rank + 1
    while node < len(tree):
        tree[node] += 1
        node += node & -node


@compiled()
def _count_below(tree: Index, rank: int) -> float:
    """From a Fenwick tree: the entries below `rank`, plus half of those equal to it."""
    total = 0
    for node in (rank, rank + 1):
        while node > 0:
            total += tree[node]
            node -= node & -node
    return total / 2
