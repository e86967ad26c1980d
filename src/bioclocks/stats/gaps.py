"""The best linear prediction of a row's missing columns from its others.

`precision` is the inverse of the columns' second moments. With a column of ones among them, that gives the
predictions their intercepts. Columns go missing together, as the shapes of one marker do.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bioclocks.stats.arrays import Index, Mask, Matrix, Vector

ROUNDS = 10
# A pattern of gaps that this many rows share is solved once. Rarer ones are solved side by side.
SHARED_FROM = 20
COMPILED_FROM = 5000
MOST_CELLS = 2**18


@dataclass(frozen=True)
class Gaps:
    """`missing` has a column for each marker, and `owner` gives each column's marker, or -1 for none."""

    missing: Mask
    owner: Index

    def batches(self) -> Iterator[tuple[Index, Index]]:
        """Rows (patterns by rows) and their missing columns (patterns by columns)."""
        shared, rare = self._patterns
        yield from shared
        columns = self._columns(rare)
        widths = columns.sum(axis=1)
        for width in np.unique(widths):
            alike = np.flatnonzero(widths == width)
            for own in np.array_split(alike, min(len(alike), 1 + len(alike) * width**2 // MOST_CELLS)):
                yield rare[own][:, None], np.nonzero(columns[own])[1].reshape(len(own), width)

    def fill(self, x: Matrix, precision: Matrix, weights: Matrix | None = None) -> Vector:
        """Fills the gaps of `x`, which are zeros, and gives the variance left in each row's weighted sum."""
        variance, (shared, rare) = np.zeros(len(x)), self._patterns
        weights = np.zeros_like(x) if weights is None else weights
        if is_compiled := len(rare) >= COMPILED_FROM:
            from bioclocks.stats.gaps_compiled import fill_each  # Numba is slow to import

            fill_each(rare, self._columns(rare), x, precision, weights, variance)
        for rows, columns in shared if is_compiled else self.batches():
            cells, count = (rows[:, None, :], columns[:, :, None]), rows.shape[1]
            pull, own = precision[columns] @ x[rows].transpose(0, 2, 1), weights[cells]
            solved = np.linalg.solve(_block(precision, columns), np.concatenate([pull, own], axis=2))
            x[cells], variance[rows] = -solved[:, :, :count], (own * solved[:, :, count:]).sum(axis=1)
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
        """By expectation and maximisation. The columns of `x` are standardised and its gaps are zeros."""
        moments = (x.T @ x + np.diag(self._columns(slice(None)).sum(axis=0))) / len(x) + _prior(x)
        for _ in range(ROUNDS if self.missing.any() else 0):
            filled, unexplained = self.expected(x, moments)
            moments = filled.T @ filled / len(x) + unexplained
        return moments

    def expected(self, x: Matrix, moments: Matrix) -> tuple[Matrix, Matrix]:
        """A filled copy of `x`, and what its second moments lack, since predictions vary less than values."""
        precision, filled, left = np.linalg.inv(moments), x.copy(), np.zeros(moments.size)
        self.fill(filled, precision)
        for rows, columns in self.batches():
            cells = (columns[:, :, None] * len(moments) + columns[:, None, :]).ravel()
            left += rows.shape[1] * np.bincount(
                cells, np.linalg.inv(_block(precision, columns)).ravel(), len(left)
            )
        return filled, left.reshape(moments.shape) / len(x) + _prior(x)

    @cached_property
    def _patterns(self) -> tuple[list[tuple[Index, Index]], Index]:
        """A batch for each shared pattern, and the rows of the rare ones."""
        rows = np.flatnonzero(self.missing.any(axis=1))
        packed = np.ascontiguousarray(np.packbits(self.missing[rows], axis=1))
        _, pattern, sizes = np.unique(packed.view(f"S{packed.shape[1]}").ravel(), False, True, True)
        members = (rows[pattern == shared] for shared in np.flatnonzero(sizes >= SHARED_FROM))
        batches: list[tuple[Index, Index]] = [
            (own[None], np.flatnonzero(self._columns(own[:1]))[None]) for own in members
        ]
        return batches, rows[sizes[pattern] < SHARED_FROM]

    def _columns(self, rows: Index | slice) -> Mask:
        return self.missing[rows].take(self.owner, axis=1) & (self.owner >= 0)


def _prior(x: Matrix) -> Matrix:
    """One imaginary row for each ten columns, in which nothing is correlated, keeps moments invertible."""
    return np.eye(x.shape[1]) * x.shape[1] / 10 / len(x)


def _block(precision: Matrix, columns: Index) -> np.ndarray:
    return precision.take(columns[:, :, None] * len(precision) + columns[:, None, :])
