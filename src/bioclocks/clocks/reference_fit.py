"""Estimating a model's reference from a weighted sample, and its retest error from pairs of scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bioclocks.clocks.inputs import People
from bioclocks.clocks.model import Model
from bioclocks.clocks.reference import CHANGE_IN_SDS, Peers, Reference, Retest
from bioclocks.clocks.span import FEWEST, span
from bioclocks.errors import TooThin
from bioclocks.stats.arrays import Vector

PERCENTILES = [1, 2.5, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 97.5, 99]
AGE_STEP = 5
# People count towards an age for less and less, up to this many years from it.
WINDOW_YEARS = 15
MIN_PEOPLE_IN_WINDOW = 100
MIN_PAIRS = 100
DECIMALS = 3


def fit_reference(model: Model, people: People, weights: Vector, **about: Any) -> Reference:
    """`people` has a cohort's columns, and `about` the fields that say who they are."""
    scores = model.score(model.view(people), explain=True)
    age, male = (np.asarray(people[name], dtype=float) for name in ("age", "male"))
    parts = {
        name.removeprefix("years_"): part for name, part in scores.extras.items() if name.startswith("years_")
    }
    used = ~np.isnan(scores.diff) & ~np.isnan(male) & (weights > 0)
    if used.sum() < MIN_PEOPLE_IN_WINDOW:
        raise TooThin(f"only {used.sum()} people have a score")
    first, last = map(int, span(np.floor(age[used])))
    ages = [*range(first, last - 1, AGE_STEP), last]
    sexes = {
        sex: _peers(ages, age[rows], weights[rows], scores.diff[rows], {n: p[rows] for n, p in parts.items()})
        for sex, rows in (("male", used & (male == 1)), ("female", used & (male == 0)))
    }
    grid = {"ages": ages, "percentiles": PERCENTILES, "sexes": sexes}
    return Reference.model_validate({"people": int(used.sum()), **grid, **about})


def fit_retest(first: Vector, second: Vector, **about: Any) -> Retest:
    """From the same people's Diffs on two occasions: the SD of normal errors with the same 95% of changes.

    The plain SD can rest on one person, whose glucose or creatinine leapt in between.
    """
    change = (second - first)[~np.isnan(second - first)]
    if len(change) < MIN_PAIRS:
        raise TooThin(f"only {len(change)} people have two scores")
    sd = float(np.quantile(np.abs(change), 0.95)) / CHANGE_IN_SDS
    return Retest(sd=round(sd, DECIMALS), people=len(change), **about)


def _peers(ages: list[int], age: Vector, weights: Vector, diff: Vector, parts: Mapping[str, Vector]) -> Peers:
    """A local line carries each neighbour's value to the age in question, so the ends are not flattened."""
    values, diffs, means = np.column_stack([diff, *parts.values()]), [], []
    for centre in ages:
        near = np.abs(age - centre) < WINDOW_YEARS
        if near.sum() < MIN_PEOPLE_IN_WINDOW:
            raise TooThin(f"only {near.sum()} people of one sex are near the age of {centre}")
        apart = age[near] - centre
        weight = weights[near] * (1 - np.abs(apart / WINDOW_YEARS) ** 3) ** 3
        slope, mean = np.polyfit(apart, values[near], 1, w=np.sqrt(weight))
        diffs.append(_quantiles(diff[near] - slope[0] * apart, weight))
        means.append(mean[1:].round(DECIMALS) + 0.0)
    return Peers(diffs=diffs, parts=dict(zip(parts, np.transpose(means).tolist(), strict=True)))


def _quantiles(values: Vector, weights: Vector) -> list[float]:
    """Each has enough people beyond it, however heavy their weights, and is above the one before."""
    found = np.quantile(values, np.divide(PERCENTILES, 100), method="inverted_cdf", weights=weights)
    found = found.clip(*np.sort(values)[[FEWEST, -1 - FEWEST]]).round(DECIMALS)
    steps = np.arange(len(found)) / 10**DECIMALS
    return list((np.maximum.accumulate(found - steps) + steps).round(DECIMALS))
