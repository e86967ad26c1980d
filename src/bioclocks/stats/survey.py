"""A stratified cluster sample: variance by linearisation, quantiles, a test of tables, and resampling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bioclocks.stats.arrays import Index, Mask, Matrix, Vector
from bioclocks.stats.estimates import Estimate, Estimates, upper_tail


@dataclass(frozen=True)
class Design:
    """The rows of a domain within a whole survey. Clusters with no row in the domain still count."""

    weights: Vector
    cluster: Index
    stratum_of_cluster: Index
    weight_name: str = ""

    @classmethod
    def simple(cls, people: int) -> "Design":
        return cls(np.ones(people), np.arange(people), np.zeros(people, dtype=np.intp))

    def __getitem__(self, rows: Mask | Index) -> "Design":
        return replace(self, weights=self.weights[rows], cluster=self.cluster[rows])

    @property
    def relative_weights(self) -> Vector:
        """With a mean of 1, so that a fit's tolerances mean what they do without weights."""
        return self.weights / np.mean(self.weights)

    @property
    def freedom(self) -> int:
        """The clusters that have anyone in the domain, less their strata."""
        present = np.bincount(self.cluster, minlength=len(self.stratum_of_cluster)) > 0
        return int(present.sum() - np.count_nonzero(np.bincount(self.stratum_of_cluster[present])))

    def estimates(self, values: Vector, influence: Matrix, freedom: float = np.inf) -> Estimates:
        """Clusters are taken as drawn with replacement. One alone in its stratum is centred on zero."""
        stratum = self.stratum_of_cluster
        size = np.bincount(stratum)[stratum]
        deviations = np.empty((len(values), len(stratum)))
        for term, column in enumerate(influence.T):
            totals = np.bincount(self.cluster, column, len(stratum))
            centre = np.where(size > 1, np.bincount(stratum, totals)[stratum] / size, 0)
            deviations[term] = (totals - centre) * np.sqrt(size / np.maximum(size - 1, 1))
        return Estimates(values, deviations @ deviations.T, freedom=freedom, deviations=deviations)

    def means(self, columns: Matrix) -> Estimates:
        share = self.weights / self.weights.sum()
        means = share @ columns
        return self.estimates(means, (columns - means) * share[:, None])

    def mean(self, values: Vector) -> Estimate:
        """Of the values that are present."""
        present = ~np.isnan(values)
        return self[present].means(values[present, None])[0]

    def independence_p(self, rows: Index, columns: Index) -> float:
        """Pearson's test of a two-way table, with Rao and Scott's second-order correction."""
        height, width, people = rows.max() + 1, columns.max() + 1, len(rows)
        cell = rows * width + columns
        shares = self.means((np.arange(height * width)[:, None] == cell).T)
        table = shares.values.reshape(height, width)
        interactions = np.kron(np.diff(np.eye(height)), np.diff(np.eye(width)))
        scaled = interactions.T / np.where(shares.values > 0, shares.values, np.inf)
        effects = people * np.linalg.pinv(scaled @ interactions) @ scaled @ shares.covariance @ scaled.T
        total = np.trace(effects)
        terms = total**2 / np.trace(effects @ effects) if total > 0 else np.nan
        return (
            upper_tail(pearson(people * table) / total, terms, terms * self.freedom) if total > 0 else np.nan
        )

    def resampled_weights(self, count: int, rng: np.random.Generator) -> Iterator[Vector]:
        """Rao and Wu's bootstrap: n - 1 of a stratum's n clusters, with weights times n / (n - 1)."""
        stratum = self.stratum_of_cluster
        sizes, in_order = np.bincount(stratum), np.argsort(stratum, kind="stable")
        draws = np.maximum(sizes - 1, 1)
        first, choices = np.repeat(np.cumsum(sizes) - sizes, draws), np.repeat(sizes, draws)
        for _ in range(count):
            drawn = np.bincount(in_order[first + rng.integers(choices)], minlength=len(stratum))
            yield self.weights * (drawn * (sizes / draws)[stratum])[self.cluster]


def pearson(table: Matrix) -> float:
    """The chi-square statistic for the independence of rows and columns."""
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return float(((table - expected) ** 2 / expected).sum())


def quantiles(values: Vector, shares: Sequence[float], design: Design | None) -> Vector:
    """The smallest value that reaches each share, as R's svyquantile."""
    return np.quantile(values, shares, method="inverted_cdf", weights=design.weights if design else None)
