"""Markers whose level steps between periods or centres, as when a laboratory changes its analyser."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.evaluation.levels import in_natural_order
from bioclocks.evaluation.sample import Sample

# People differ a little between any two periods, and in a large cohort every such difference is significant.
LEAST_STEP_SD = 0.5
FALSE_ALARMS = 0.01
LEAST_PEOPLE = 30
# Values are held within these quantiles, so that a long tail neither makes a step nor hides one.
TAILS = (0.01, 0.99)
COLUMNS = ["marker", "from", "to", "step_sd", "before", "after", "n"]


def marker_steps(sample: Sample, markers: Sequence[str]) -> pd.DataFrame:
    """The largest first. `before` and `after` are means at one mix of age and sex, in the marker's unit."""
    compared = [row for name in sample.among(markers) for row in _comparisons(sample, name)]
    if not compared:
        note = f"no marker was measured in {LEAST_PEOPLE} people in each of two periods or centres"
        return pd.DataFrame({"note": [note]}).reindex(columns=[*COLUMNS, "note"])
    table = pd.DataFrame(compared)
    least_z = NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / len(table))
    table = table[(table["step_sd"].abs() >= LEAST_STEP_SD) & (table["z"].abs() > least_z)]
    if table.empty:
        return pd.DataFrame({"note": ["no marker steps"]}).reindex(columns=[*COLUMNS, "note"])
    return table.sort_values("step_sd", key=np.abs, ascending=False)[COLUMNS]


def _comparisons(sample: Sample, marker: str) -> Iterator[dict[str, Any]]:
    people = sample.table([marker, "period", *sample.age_and_sex]).dropna()
    people = people[people.groupby("period", observed=True)[marker].transform("size") >= LEAST_PEOPLE]
    codes, names = pd.factorize(people["period"])
    period = pd.Series(codes, people.index)
    values = people[marker].astype(float).clip(*people[marker].quantile(TAILS))
    if period.nunique() < 2 or values.nunique() < 2:
        return
    # Slopes come from within periods, so that a period of older people is not taken for a step.
    x = people[sample.age_and_sex].astype(float)
    x["bend"] = (x["age"] - x["age"].mean()) ** 2
    within, centres = (x - x.groupby(period).transform("mean")).to_numpy(), x.groupby(period).mean()
    inverse = np.linalg.pinv(within.T @ within)
    slopes = inverse @ (within.T @ values.to_numpy())
    adjusted = (values - (x - x.mean()) @ slopes).groupby(period)
    mean, variance, n = adjusted.mean(), adjusted.var(), adjusted.size()
    mean, variance, n, centres = (by.set_axis(names.astype(str)) for by in (mean, variance, n, centres))
    for first, second in _pairs(n):
        both, step = [first, second], mean[second] - mean[first]
        apart = centres.loc[second].to_numpy() - centres.loc[first].to_numpy()
        of_slopes = np.average(variance, weights=n) * (apart @ inverse @ apart)
        if variance[both].sum() > 0:
            yield {
                **{"marker": marker, "from": first, "to": second},
                **{"step_sd": step / np.sqrt(variance[both].mean()), "before": mean[first]},
                **{"after": mean[second], "n": n[both].sum()},
                "z": step / np.sqrt((variance / n)[both].sum() + of_slopes),
            }


def _pairs(sizes: pd.Series) -> list[tuple[str, str]]:
    """Numbered periods follow each other. Named centres have no order, so each is set against the largest."""
    names = in_natural_order(sizes.index)
    if all(re.search(r"\d", name) for name in names):
        return list(pairwise(names))
    return [(str(sizes.idxmax()), name) for name in names if name != sizes.idxmax()]
