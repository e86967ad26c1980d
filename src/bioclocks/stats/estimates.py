"""Estimates with their covariance, and the Wald inference that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np

from bioclocks.stats.arrays import Matrix, Vector

Z_95 = 1.959963984540054
# The usual rule of thumb, below which a regression is apt to overfit.
EVENTS_PER_PARAMETER = 10


@dataclass(frozen=True)
class Estimate:
    value: float
    se: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.value - Z_95 * self.se, self.value + Z_95 * self.se

    @property
    def p(self) -> float:
        return erfc(abs(self.value) / self.se / sqrt(2)) if self.se > 0 else np.nan


@dataclass(frozen=True)
class Estimates:
    values: Vector
    covariance: Matrix

    @property
    def se(self) -> Vector:
        return np.sqrt(np.diag(self.covariance))

    def __getitem__(self, term: int) -> Estimate:
        return Estimate(float(self.values[term]), float(self.se[term]))

    def transformed(self, matrix: Matrix) -> "Estimates":
        """The estimates of `matrix @ values`."""
        return Estimates(matrix @ self.values, matrix @ self.covariance @ matrix.T)

    def difference(self, term: int, reference: int) -> Estimate:
        unit = np.eye(len(self.values))
        contrast = unit[term] - unit[reference]
        variance = max(contrast @ self.covariance @ contrast, 0.0)
        return Estimate(float(contrast @ self.values), sqrt(variance))

    def chi_square(self, terms: Sequence[int]) -> float:
        """Wald's statistic for all of `terms` being zero."""
        values = self.values[list(terms)]
        return float(values @ np.linalg.solve(self.covariance[np.ix_(terms, terms)], values))


def pool(imputations: Sequence[Estimate]) -> tuple[Estimate, float]:
    """The pooled estimate and its degrees of freedom, by Rubin's rules."""
    count = len(imputations)
    values = np.array([estimate.value for estimate in imputations])
    within = np.mean([estimate.se**2 for estimate in imputations])
    between = (1 + 1 / count) * values.var(ddof=1)
    freedom = (count - 1) * (1 + within / between) ** 2 if between > 1e-12 * within else np.inf
    return Estimate(float(values.mean()), sqrt(within + between)), float(freedom)
