"""Multiple imputation of covariates by chained equations."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from bioclocks.cohort.endpoints import Outcome
from bioclocks.evaluation.regression import MAX_LEVELS
from bioclocks.evaluation.sample import Sample
from bioclocks.stats.arrays import Matrix, Vector
from bioclocks.stats.draws import draw_levels, draw_numbers

ROUNDS = 5


def where_asked(sample: Sample, variables: pd.DataFrame) -> Sample:
    """Without the periods or centres in which nobody has one of `variables`: nothing there informs a draw."""
    if "period" not in sample:
        return sample
    answered = variables.notna().groupby(pd.factorize(sample["period"])[0]).transform("any")
    return sample.where(answered.all(axis=1))


def impute(sample: Sample, variables: pd.DataFrame, copies: int, seed: int) -> Iterator[pd.DataFrame]:
    """Copies of `variables` without gaps. A category, or a number with two values, gets one of its own.

    Each is drawn given the others, the period, any survey weight, and the outcome: Diff, or the event and
    its cumulative hazard.
    """
    columns = {name: _Column(values) for name, values in variables.items()}
    given = [_Column(values).predictors() for values in _given(sample, variables)]
    gapped = [column for column in columns.values() if column.gaps.any()]
    for rng in np.random.default_rng(seed).spawn(copies):
        for column in gapped:
            column.values[column.gaps] = rng.choice(column.values[~column.gaps], column.gaps.sum())
        # With one variable to fill, no draw depends on an earlier one.
        for column in gapped * (ROUNDS if len(gapped) > 1 else 1):
            others = [other.predictors() for other in columns.values() if other is not column]
            column.draw(np.column_stack([np.ones(len(sample)), *given, *others]), rng)
        yield pd.DataFrame({name: column.filled() for name, column in columns.items()})


class _Column:
    """A variable as it stands in the chain: numbers, or positions among its `levels`."""

    def __init__(self, source: pd.Series) -> None:
        self.source, self.gaps = source, source.isna().to_numpy()
        self.is_number = pd.api.types.is_numeric_dtype(source) and source.nunique() > 2
        codes, self.levels = pd.factorize(source)
        self.values: np.ndarray = source.to_numpy(dtype=float, copy=True) if self.is_number else codes
        self.mode: Vector | None = None

    def predictors(self) -> Matrix:
        if self.is_number:
            return ((self.values - self.values.mean()) / self.values.std())[:, None]
        indicators = self.values[:, None] == np.arange(1, len(self.levels))
        return indicators - indicators.mean(axis=0)

    def draw(self, x: Matrix, rng: np.random.Generator) -> None:
        known = x[~self.gaps], self.values[~self.gaps]
        if self.is_number:
            self.values[self.gaps] = draw_numbers(*known, x[self.gaps], rng)
        elif len(self.levels) > 1:
            self.values[self.gaps], self.mode = draw_levels(*known, x[self.gaps], rng, self.mode)

    def filled(self) -> pd.Series:
        if not self.gaps.any():
            return self.source
        return pd.Series(
            self.values.copy() if self.is_number else self.levels[self.values], self.source.index
        )


def _given(sample: Sample, variables: pd.DataFrame) -> Iterator[pd.Series]:
    if outcome := sample.follow_up:
        yield from (pd.Series(outcome.event), pd.Series(_nelson_aalen(outcome)))
    else:
        yield sample["diff"]
    if sample.survey and np.ptp(sample.design.weights) > 0:
        yield pd.Series(np.log(sample.design.weights))
    if "period" in sample and "period" not in variables and sample["period"].nunique() <= MAX_LEVELS:
        yield sample["period"].astype(str)


def _nelson_aalen(outcome: Outcome) -> Vector:
    """The hazard that each person met while at risk (White and Royston 2009)."""
    entry = np.full(len(outcome.time), -np.inf) if outcome.entry is None else outcome.entry
    times = np.sort(outcome.time[outcome.event])
    at_risk = np.searchsorted(np.sort(entry), times) - np.searchsorted(np.sort(outcome.time), times)
    hazard = np.r_[0, np.cumsum(1 / at_risk)]
    return (
        hazard[np.searchsorted(times, outcome.time, "right")] - hazard[np.searchsorted(times, entry, "right")]
    )
