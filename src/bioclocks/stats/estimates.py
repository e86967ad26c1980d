"""Estimates with their covariance, and the Wald inference that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import erfc, inf, sqrt

import numpy as np

from bioclocks.stats.arrays import Matrix, Vector

Z_95 = 1.959963984540054
# The usual rule of thumb, below which a regression is apt to overfit.
EVENTS_PER_PARAMETER = 10


@dataclass(frozen=True)
class Estimate:
    """With finite degrees of `freedom`, it is referred to Student's t."""

    value: float
    se: float
    freedom: float = inf

    @property
    def interval(self) -> tuple[float, float]:
        reach = reach_95(self.freedom) * self.se
        return self.value - reach, self.value + reach

    @property
    def is_clear(self) -> bool:
        """Whether its interval leaves out 0. A share of an effect that may be nothing has no bounds."""
        low, high = self.interval
        return not low <= 0 <= high

    @property
    def p(self) -> float:
        return upper_tail((self.value / self.se) ** 2, 1, self.freedom) if self.se > 0 else np.nan


@dataclass(frozen=True)
class Estimates:
    """Under a survey design, `deviations` has a column for each cluster, and the covariance is its square."""

    values: Vector
    covariance: Matrix
    freedom: float = field(default=inf, kw_only=True)
    deviations: Matrix | None = field(default=None, kw_only=True)

    @property
    def se(self) -> Vector:
        return np.sqrt(np.diag(self.covariance))

    def __getitem__(self, term: int) -> Estimate:
        return Estimate(float(self.values[term]), float(self.se[term]), self.freedom)

    def transformed(self, matrix: Matrix) -> "Estimates":
        """The estimates of `matrix @ values`."""
        deviations = None if self.deviations is None else matrix @ self.deviations
        covariance = matrix @ self.covariance @ matrix.T
        return Estimates(matrix @ self.values, covariance, freedom=self.freedom, deviations=deviations)

    def only(self, terms: Sequence[int]) -> "Estimates":
        return self.transformed(np.eye(len(self.values))[list(terms)])

    def difference(self, term: int, reference: int) -> Estimate:
        unit = np.eye(len(self.values))
        contrast = unit[term] - unit[reference]
        variance = max(contrast @ self.covariance @ contrast, 0.0)
        return Estimate(float(contrast @ self.values), sqrt(variance), self.freedom)

    def chi_square(self) -> float:
        """Wald's statistic for all being zero. A survey of too few clusters has none."""
        scale = np.outer(self.se, self.se)
        if not scale.all() or np.linalg.matrix_rank(self.covariance / scale) < len(self.values):
            return np.nan
        return float(self.values @ np.linalg.solve(self.covariance, self.values))

    @property
    def p(self) -> float:
        return upper_tail(self.chi_square() / len(self.values), len(self.values), self.freedom)


def reach_95(freedom: float) -> float:
    """In standard errors."""
    if freedom == inf:
        return Z_95
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


def upper_tail(f: float, terms: float, freedom: float) -> float:
    """Of the F distribution, or in the limit of a chi-square over its degrees of freedom."""
    if terms == 1 and freedom == inf:
        return erfc(sqrt(f / 2))
    from scipy.special import chdtrc, fdtrc

    return float(chdtrc(terms, f * terms) if freedom == inf else fdtrc(terms, freedom, f))


def heterogeneity(fits: Sequence[Estimates]) -> float:
    """The p value for separate groups' estimates being equal. Groups that share clusters are correlated."""
    if len(fits) < 2:
        return np.nan
    terms, shared = len(fits[0].values), [fit.deviations for fit in fits if fit.deviations is not None]
    if shared:
        covariance = np.vstack(shared) @ np.vstack(shared).T
    else:
        places = np.eye(len(fits))
        covariance = np.sum([np.kron(np.diag(places[i]), f.covariance) for i, f in enumerate(fits)], axis=0)
    values, freedom = np.concatenate([fit.values for fit in fits]), min(fit.freedom for fit in fits)
    steps = np.kron(np.diff(np.eye(len(fits)), axis=0), np.eye(terms))
    return Estimates(values, covariance, freedom=freedom).transformed(steps).p


def pool(imputations: Sequence[Estimate]) -> Estimate:
    """By Rubin's rules, with Barnard and Rubin's degrees of freedom."""
    count, complete = len(imputations), imputations[0].freedom
    if count == 1:
        return imputations[0]
    values = np.array([estimate.value for estimate in imputations])
    within = np.mean([estimate.se**2 for estimate in imputations])
    between = (1 + 1 / count) * values.var(ddof=1)
    lost = between / (within + between)
    scarcity = lost**2 / (count - 1)
    if complete < inf:
        scarcity += (complete + 3) / ((complete + 1) * complete * (1 - lost))
    return Estimate(float(values.mean()), sqrt(within + between), 1 / scarcity if scarcity > 1e-24 else inf)
