"""The best linear prediction of a row's missing columns from its others.

`precision` is the inverse of the columns' second moments. With a column of ones among them, that gives the
predictions their intercepts. Columns go missing together, as the shapes of one marker do.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bioclocks.stats.arrays import Index, Mask, Matrix, Vector

ROUNDS = 10
# A pattern of gaps that this many rows share is solved once. Rarer ones are solved side by side.
SHARED_FROM = 4
MOST_CELLS = 2**18


@dataclass(frozen=True)
class Gaps:
    """`missing` has a column for each marker, and `owner` gives each column's marker, or -1 for none."""

    missing: Mask
    owner: Index

    def batches(self) -> Iterator[tuple[Index, Index]]:
        """Rows (patterns by rows) and their missing columns (patterns by columns)."""
        rows = np.flatnonzero(self.missing.any(axis=1))
        missing = np.column_stack([self.missing[rows], np.zeros(len(rows), dtype=bool)])
        packed = np.ascontiguousarray(np.packbits(missing, axis=1))
        _, pattern, sizes = np.unique(packed.view(f"S{packed.shape[1]}").ravel(), False, True, True)
        in_order, ends = np.argsort(pattern, kind="stable"), np.cumsum(sizes)
        for shared in np.flatnonzero(sizes >= SHARED_FROM):
            own = in_order[ends[shared] - sizes[shared] : ends[shared]]
            yield rows[own][None], np.flatnonzero(missing[own[0], self.owner])[None]
        rare = sizes[pattern] < SHARED_FROM
        rows, columns = rows[rare], missing[rare][:, self.owner]
        widths = columns.sum(axis=1)
        for width in np.unique(widths):
            alike = np.flatnonzero(widths == width)
            for own in np.array_split(alike, min(len(alike), 1 + len(alike) * width**2 // MOST_CELLS)):
                yield rows[own][:, None], np.nonzero(columns[own])[1].reshape(len(own), width)

    def fill(self, x: Matrix, precision: Matrix, weights: Matrix | None = None) -> Vector:
        """Fills the gaps of `x`, which are zeros, and returns the variance left in each row's weighted sum."""
        variance, pull = np.zeros(len(x)), x @ precision
        for rows, columns in self.batches():
            cells, count = (rows[:, None, :], columns[:, :, None]), rows.shape[1]
            own = np.zeros((*columns.shape, 0)) if weights is None else weights[cells]
            solved = np.linalg.solve(_block(precision, columns), np.concatenate([pull[cells], own], axis=2))
            x[cells] = -solved[:, :, :count]
            if weights is not None:
                variance[rows] = (own * solved[:, :, count:]).sum(axis=1)
        return variance

    def most_telling(self, precision: Matrix, weights: Matrix) -> Index:
        """For each row, the missing marker that would take most from that variance, or -1."""
        best = np.full(len(weights), -1)
        for rows, columns in self.batches():
            covariance, owners = np.linalg.inv(_block(precision, columns)), self.owner[columns]
            shared = covariance @ weights[rows[:, None, :], columns[:, :, None]]
            together = owners[:, :, None] == owners[:, None, :]
            gains = together @ (shared * np.linalg.solve(covariance * together, shared))
            best[rows] = np.take_along_axis(owners, gains.argmax(axis=1), axis=1)
        return best

    def moments(self, x: Matrix) -> Matrix:
        """By expectation and maximisation. The columns of `x` are standardised and its gaps are zeros.

        One imaginary person for each ten columns, in whom nothing is correlated, keeps them invertible.
        """
        prior = x.shape[1] / 10
        present = np.column_stack([~self.missing, np.ones(len(x), dtype=bool)])[:, self.owner]
        moments = (x.T @ x + np.diag(prior + (~present).sum(axis=0))) / (len(x) + prior)
        for _ in range(ROUNDS if self.missing.any() else 0):
            precision, filled = np.linalg.inv(moments), x.copy()
            self.fill(filled, precision)
            total = filled.T @ filled + prior * np.eye(len(moments))
            for rows, columns in self.batches():
                cells = (columns[:, :, None] * len(total) + columns[:, None, :]).ravel()
                left = rows.shape[1] * np.linalg.inv(_block(precision, columns)).ravel()
                total += np.bincount(cells, left, total.size).reshape(total.shape)
            moments = total / (len(x) + prior)
        return moments


def _block(precision: Matrix, columns: Index) -> np.ndarray:
    return precision.take(columns[:, :, None] * len(precision) + columns[:, None, :])
