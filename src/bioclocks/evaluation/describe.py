"""Distributions, correlations and counts. Nothing person-level comes out: a scatter plot is 2-D bins."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bioclocks.errors import TooThin
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import MIN_IN_GROUP, with_interval
from bioclocks.stats.arrays import Vector

_QUANTILES = {"p5": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "p95": 0.95}
_TAIL = 0.001
# Bins widen until this share of people is in those that are full enough to be shown.
_SHOWN = 0.9


def summary(
    sample: Sample,
    variables: Sequence[str] = (),
    prefix: str = "",
    quantiles: bool = True,
) -> pd.DataFrame:
    """Of the columns that start with `prefix`, and of those `variables` that the cohort has."""
    shares = _QUANTILES if quantiles else {}
    rows = []
    for name in _named(sample, variables, prefix):
        values = _present(sample[name])
        row = {"variable": name, "n": len(values), "missing": len(sample) - len(values)}
        if len(values) < MIN_IN_GROUP:
            rows.append(row | {"note": f"too few people ({len(values)})"})
            continue
        if sample.survey:
            row |= with_interval("weighted_mean", sample.design.mean(sample[name].to_numpy(dtype=float)))
        row |= {"mean": values.mean(), "sd": values.std(ddof=1)}
        rows.append(
            row | dict(zip(shares, np.quantile(values, list(shares.values())) if shares else (), strict=True))
        )
    return pd.DataFrame(rows)


def histogram(
    sample: Sample, variables: Sequence[str], bins: int = 45, fewest: int = MIN_IN_GROUP
) -> pd.DataFrame:
    """The outer thousandth at each end, or the outer four people, are counted in `n` but may have no bin."""
    tables = []
    for name in variables:
        values = _present(sample[name])
        count, (edges,) = _binned([values], bins, fewest)
        columns = {"value": _centres(edges), "count": count, "density": count / len(values) / np.diff(edges)}
        tables.append(pd.DataFrame({"variable": name, "n": len(values), **columns}))
    return pd.concat(tables)


def joint_bins(sample: Sample, x: str, y: str, bins: int = 45, fewest: int = MIN_IN_GROUP) -> pd.DataFrame:
    pairs = sample.table([x, y]).dropna()
    count, (x_edges, y_edges) = _binned([pairs[name].to_numpy() for name in (x, y)], bins, fewest)
    column, row = np.nonzero(count)
    cells = {"x": _centres(x_edges)[column], "y": _centres(y_edges)[row], "count": count[column, row]}
    return pd.DataFrame({"n": len(pairs), "r": pairs[x].corr(pairs[y]), **cells})


def correlations(
    sample: Sample, variables: Sequence[str] = (), prefix: str = "", against: Sequence[str] = ()
) -> pd.DataFrame:
    """Pearson's r of each variable with each of `against`, or else with each other."""
    return _correlations(sample.table([*_named(sample, variables, prefix), *against]), against)


def clock_correlations(sample: Sample) -> pd.DataFrame:
    """Pearson's r of age and each clock's biological age."""
    ages = {clock: score["bioage"] for clock, score in sample.scores.items()}
    return _correlations(pd.DataFrame({"age": sample["age"], **ages}))


def follow_up(sample: Sample) -> pd.DataFrame:
    years = sample.outcome.time
    length = {"person_years": years.sum(), "mean_years": np.mean(years), "median_years": np.median(years)}
    rate = 1000 * sample.outcome.events / years.sum() if years.sum() else np.nan
    return pd.DataFrame([sample.counts() | length | {"per_1000_person_years": rate}])


def headcount(sample: Sample) -> pd.DataFrame:
    ages = sample["age"].agg(["mean", "std"]).set_axis(["mean_age", "sd_age"])
    sides = {"train": (~sample.validates).sum(), "validation": sample.validates.sum()}
    return pd.DataFrame([{"n": len(sample), **sides, **ages}])


def _named(sample: Sample, variables: Sequence[str], prefix: str) -> list[str]:
    return [*(sample.starting(prefix) if prefix else []), *sample.among(variables)]


def _correlations(table: pd.DataFrame, against: Sequence[str] = ()) -> pd.DataFrame:
    if len(table) < 4 * MIN_IN_GROUP:
        raise TooThin(f"too few people ({len(table)})")
    rows = table.columns.drop(list(against))
    matrix = table.corr().loc[rows, list(against) or rows].rename_axis(index="variable", columns="other")
    return matrix.stack(future_stack=True).rename("r").reset_index().assign(n=len(table))


def _present(column: pd.Series) -> Vector:
    values = column.to_numpy(dtype=float)
    return values[~np.isnan(values)]


def _binned(axes: Sequence[Vector], bins: int, fewest: int) -> tuple[Vector, list[Vector]]:
    while True:
        edges = [_edges(values, bins) for values in axes]
        count = np.histogramdd(axes, edges)[0]
        if bins <= 3 or count[count >= fewest].sum() >= _SHOWN * count.sum():
            return count, edges
        bins = 2 * bins // 3


def _edges(values: Vector, bins: int) -> Vector:
    """Bins of a round width. No edge falls on a recorded value, which would give a comb."""
    if len(values) < MIN_IN_GROUP or values.min() == values.max():
        raise TooThin(f"too few people ({len(values)})")
    ranked = np.sort(values)
    # One wild value must not set the width, which would tell how wild it is.
    beyond = max(int(_TAIL * len(values)), min(MIN_IN_GROUP - 1, len(values) // 4))
    low, high = ranked[beyond], ranked[-1 - beyond]
    levels, frequency = np.unique(ranked, return_counts=True)
    common = levels[frequency >= 0.1 * frequency.max()]
    resolution = np.median(np.diff(common)) if len(common) > 1 else 1.0
    wanted = max((high - low) / bins, 0.99 * resolution)
    steps = 10 ** np.floor(np.log10(wanted)) * np.array([1, 2, 5, 10])
    width = resolution * max(round(steps[steps >= wanted][0] / resolution), 1)
    start = np.floor(low / width) * width - resolution / 2
    return start + width * np.arange(int((high - start) / width) + 2)


def _centres(edges: Vector) -> Vector:
    return (edges[:-1] + edges[1:]) / 2
