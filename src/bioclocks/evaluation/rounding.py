"""Descriptions of groups, rounded so that no person's value is a quantile or the difference of two rows."""

import numpy as np
import pandas as pd

from bioclocks.clocks.span import FEWEST
from bioclocks.stats.arrays import Vector

# For each column: the count of the people that it describes, and their SD where the table has it.
_SUMS = dict.fromkeys(("mean", "sd"), ("n", "sd"))
_SUMS |= dict.fromkeys(("mean_age", "sd_age"), ("n", "sd_age"))
_SUMS |= dict.fromkeys(("person_years", "mean_years", "per_1000_person_years"), ("n", ""))
_SUMS |= {"unweighted_mean": ("n", ""), "kept_mean": ("kept", ""), "excluded_mean": ("excluded", "")}
_QUANTILES = dict.fromkeys(("p5", "q1", "median", "q3", "p95"), ("n", "sd"))
_QUANTILES |= dict.fromkeys(("median_years", "above", "up_to", "dose"), ("n", ""))


def coarsened(table: pd.DataFrame, fewest: int) -> pd.DataFrame:
    """A mean moves in steps of at least SD / n, which is as far as one ordinary person moves it."""
    rounded = {}
    for name, (count, spread) in (_SUMS | _QUANTILES).items():
        if name in table and count in table:
            values = floats(table[name])
            sd = floats(table[spread]) if spread in table else np.abs(values) / 4
            with np.errstate(all="ignore"):
                people = floats(table[count]) / (fewest if name in _QUANTILES else 1)
                rounded[name] = _in_steps(values, sd / people)
    return table.assign(**rounded) if rounded else table


def floats(column: pd.Series) -> Vector:
    """A study has thousands of tables of a row or two, on which pandas' arithmetic is mostly overhead."""
    return column.to_numpy(dtype=float, na_value=np.nan)


def shared_value(quantile: float, values: Vector) -> float:
    """For a label: rounded to three figures, or fewer if it would still be the value of only a few people."""
    for figures in (3, 2, 1):
        rounded = float(f"{quantile:.{figures}g}")
        if not 0 < (values == rounded).sum() < FEWEST:
            break
    return rounded


def _in_steps(values: Vector, at_least: Vector) -> Vector:
    """Of 1, 2 or 5 times a power of ten."""
    power = 10.0 ** np.floor(np.log10(at_least))
    step = power * np.select([at_least <= k * power for k in (1, 2, 5)], [1, 2, 5], 10)
    rounded = ((values / step).round() * step).round(12)
    return np.where(np.isfinite(at_least) & (at_least > 0), rounded, values) + 0.0
