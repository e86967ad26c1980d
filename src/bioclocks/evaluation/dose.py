"""Dose and response: a natural cubic spline against the median, with a Wald test of its bends."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from bioclocks.clocks.span import span
from bioclocks.errors import TooThin
from bioclocks.evaluation.forms import is_continuous
from bioclocks.evaluation.own_models import Models, Rows, weight_used
from bioclocks.evaluation.regression import regress, usual_model
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import MIN_IN_GROUP, require_events, with_interval
from bioclocks.stats.arrays import Vector
from bioclocks.stats.splines import natural_basis
from bioclocks.stats.survey import quantiles

# Harrell's places for the four knots of a restricted cubic spline.
KNOT_QUANTILES = (0.05, 0.35, 0.65, 0.95)
POINTS = 41
_SPLINE = "the spline"


def of_diff(sample: Sample, points: int = POINTS, fewest: int = MIN_IN_GROUP) -> pd.DataFrame:
    """The hazard ratio against the median Diff."""
    sample, x = usual_model(sample)
    require_events(sample.outcome.events, 10 * MIN_IN_GROUP)
    diff = sample["diff"]
    knots = np.unique(diff.quantile(KNOT_QUANTILES))
    if len(knots) < len(KNOT_QUANTILES):
        raise TooThin("Diff takes too few values")
    basis = partial(natural_basis, knots)
    fit = regress(sample, _with_basis(basis, diff, x.drop(columns="diff"))).only(range(len(knots) - 1))
    grid = _grid(diff, points, fewest)
    curve = fit.transformed(basis(grid) - basis(np.array([diff.median()])))
    table = pd.DataFrame({"diff": at} | with_interval("hr", curve[i], True) for i, at in enumerate(grid))
    return table.assign(**sample.counts(), nonlinearity_p=fit.only([1, 2]).p)


def of_exposure(
    sample: Sample, term: str, models: Models, points: int = POINTS, fewest: int = MIN_IN_GROUP
) -> pd.DataFrame:
    """Under the fullest adjustment set: at the median, at the knots, and at `points` more for a curve."""
    sample = models.known(models.prepared(sample), [term])
    if not is_continuous(sample.covariates[term]) or not models.terms(sample, [term]):
        raise TooThin(f"{term} has levels, and so no curve")
    if len(sample) * KNOT_QUANTILES[0] < fewest:
        raise TooThin(f"too few people for a curve ({len(sample)})")
    if sample.follow_up:
        require_events(sample.outcome.events, 10 * MIN_IN_GROUP)
    return pd.DataFrame(models.fitted(partial(_curve, sample, term, points, fewest)))


def _curve(sample: Sample, term: str, points: int, fewest: int, models: Models) -> Rows:
    values, shares = sample.covariates[term].astype(float), sorted([*KNOT_QUANTILES, 0.5])
    marks = dict(zip(shares, quantiles(values.to_numpy(), shares, sample.survey), strict=True))
    knots = np.unique([marks[share] for share in KNOT_QUANTILES])
    if len(knots) < 3:
        raise TooThin(f"too many people have the same {term} for a curve")

    def basis(at: Vector) -> np.ndarray:
        return natural_basis(models.scaled(term, knots), models.scaled(term, at))

    others = [name for name in models.adjustments[models.fullest] if name != term]
    fit = models.fit(sample, _with_basis(basis, values, models.predictors(sample, others)), _SPLINE)
    grid = np.r_[list(marks.values()), _grid(values, points, fewest)]
    contrasts = basis(grid)
    contrasts = contrasts - contrasts[shares.index(0.5)]
    curve, bends = fit.estimates.transformed(contrasts), fit.estimates.only(range(1, len(knots) - 1))
    beside = fit.unweighted.transformed(contrasts) if fit.unweighted else None
    tests = {"overall_p": fit.estimates.p, "nonlinearity_p": bends.p}
    tests["nonlinearity_f"] = bends.chi_square() / len(bends.values)
    rows = []
    for i in np.argsort(grid, kind="stable"):
        place = {"percentile": 100 * shares[i] if i < len(shares) else np.nan, "dose": grid[i]}
        told = models.told(sample, curve[i], beside[i] if beside else None)
        rows.append(
            {"adjustment": models.fullest} | place | sample.counts() | told | tests | weight_used(sample)
        )
    return rows


def _with_basis(
    basis: Callable[[Vector], np.ndarray], values: pd.Series, others: pd.DataFrame
) -> pd.DataFrame:
    own = pd.DataFrame(basis(values.to_numpy()), values.index).add_prefix(f"{_SPLINE}/")
    return pd.concat([own, others], axis=1, copy=False)


def _grid(values: pd.Series, points: int, fewest: int) -> Vector:
    enough = len(values) >= 100 * fewest
    first, last = values.quantile([0.01, 0.99]) if enough else span(values.to_numpy(), fewest)
    return np.linspace(first, last, points)
