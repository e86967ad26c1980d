"""The best linear prediction of a row's missing columns from its others.

`precision` is the inverse of the columns' second moments. With a column of ones among them, that gives the
predictions their intercepts. Columns go missing together, as the shapes of one marker do.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bioclocks.stats.arrays import Index, Mask, Matrix, Vector

ROUNDS = 10
# Each pattern of gaps is solved once. Where many rows have patterns that few share, compiled code is faster.
SHARED_FROM = 20
COMPILED_FROM = 5000
MOST_CELLS = 2**18
# As `Gaps.batches` gives them, with the number of people who have each pattern.
Batch = tuple[Index, Index, int]


@dataclass(frozen=True)
class Gaps:
    """`missing` has a column for each marker, and `owner` gives each column's marker, or -1 for none."""

    missing: Mask
    owner: Index

    def batches(self, fewest_rows: int = 1) -> Iterator[tuple[Index, Index]]:
        """Rows (patterns by rows) and their missing columns (patterns by columns)."""
        for rows in (rows for rows in self._patterns if rows.shape[1] >= fewest_rows):
            columns = self._columns(rows[:, 0])
            widths = columns.sum(axis=1)
            for width in np.unique(widths):
                alike = np.flatnonzero(widths == width)
                for own in np.array_split(alike, min(len(alike), 1 + len(alike) * width**2 // MOST_CELLS)):
                    yield rows[own], np.nonzero(columns[own])[1].reshape(len(own), width)

    def fill(self, x: Matrix, precision: Matrix, weights: Matrix | None = None) -> Vector:
        """Fills the gaps of `x`, which are zeros, and gives the variance left in each row's weighted sum."""
        variance, weights = np.zeros(len(x)), np.zeros(x.shape) if weights is None else weights
        rare = [rows.ravel() for rows in self._patterns if rows.shape[1] < SHARED_FROM]
        if is_compiled := sum(map(len, rare)) >= COMPILED_FROM:
            from bioclocks.stats.gaps_compiled import fill_each  # Numba is slow to import

            rows = np.sort(np.concatenate(rare))
            fill_each(rows, self._columns(rows), x, precision, weights, variance)
        for rows, columns in self.batches(SHARED_FROM if is_compiled else 1):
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
        products, (condensed, batches) = x.T @ x, self._condensed(x)
        of_complete = products - condensed.T @ condensed
        moments = (products + np.diag(self._columns(slice(None)).sum(axis=0))) / len(x) + _prior(x)
        for _ in range(ROUNDS if batches else 0):
            filled = condensed.copy()
            left = _expect(filled, moments, batches)
            moments = (of_complete + filled.T @ filled + left) / len(x) + _prior(x)
        return moments

    def expect(self, x: Matrix, moments: Matrix) -> Matrix:
        """Fills the gaps of `x`, and gives what its moments lack, as predictions vary less than values."""
        batches = ((rows, columns, rows.shape[1]) for rows, columns in self.batches())
        return _expect(x, moments, batches) / len(x) + _prior(x)

    def _condensed(self, x: Matrix) -> tuple[Matrix, list[Batch]]:
        """The rows with gaps. Filling is linear, so few with the same products stand in for many."""
        parts, first = [x[:0]], 0
        batches: list[Batch] = []
        for rows, columns in self.batches():
            own = x[rows]
            if rows.shape[1] > 2 * x.shape[1]:
                squares, axes = np.linalg.eigh(own.transpose(0, 2, 1) @ own)
                own = axes.transpose(0, 2, 1) * np.sqrt(squares.clip(0))[:, :, None]
                np.put_along_axis(own, columns[:, None, :], 0, axis=2)
            parts.append(own.reshape(-1, x.shape[1]))
            batches.append((first + np.arange(len(parts[-1])).reshape(len(own), -1), columns, rows.shape[1]))
            first += len(parts[-1])
        return np.concatenate(parts), batches

    @cached_property
    def _patterns(self) -> list[Index]:
        """The rows with gaps (patterns by rows), in a table for each number of rows that share a pattern."""
        rows = np.flatnonzero(self.missing.any(axis=1))
        packed = np.ascontiguousarray(np.packbits(self.missing[rows], axis=1))
        _, pattern, sizes = np.unique(packed.view(f"S{packed.shape[1]}").ravel(), False, True, True)
        order = np.argsort(pattern, kind="stable")
        rows, shared_by = rows[order], sizes[pattern[order]]
        return [rows[shared_by == size].reshape(-1, size) for size in np.unique(sizes)]

    def _columns(self, rows: Index | slice) -> Mask:
        return self.missing[rows].take(self.owner, axis=1) & (self.owner >= 0)


def _expect(x: Matrix, moments: Matrix, batches: Iterable[Batch]) -> Matrix:
    """Fills `x`, and sums the covariances left. It inverts the missing block or the seen one, if smaller."""
    precision, width, mostly_missing = np.linalg.inv(moments), len(moments), 0
    left, explained = np.zeros((2, width, width))
    for rows, columns, people in batches:
        if 2 * columns.shape[1] <= width:
            inverse = _inverse_blocks(precision, columns, people, left)
            filled = -inverse @ (precision[columns] @ x[rows].transpose(0, 2, 1))
        else:
            is_seen = np.ones((len(rows), width), dtype=bool)
            np.put_along_axis(is_seen, columns, False, axis=1)
            seen = np.nonzero(is_seen)[1].reshape(len(rows), -1)
            inverse = _inverse_blocks(moments, seen, people, explained)
            filled = moments.take(_cells(columns, seen, width)) @ (
                inverse @ x[rows[:, None], seen[:, :, None]]
            )
            mostly_missing += people * len(rows)
        x[rows[:, None], columns[:, :, None]] = filled
    return left + mostly_missing * moments - moments @ explained @ moments


def _inverse_blocks(matrix: Matrix, columns: Index, people: int, total: Matrix) -> np.ndarray:
    """Each is also added to its place in `total`, once for each person."""
    cells = _cells(columns, columns, len(matrix))
    inverse = np.linalg.inv(matrix.take(cells))
    np.add.at(total.reshape(-1), cells.ravel(), people * inverse.ravel())
    return inverse


def _prior(x: Matrix) -> Matrix:
    """One imaginary row for each ten columns, in which nothing is correlated, keeps moments invertible."""
    return np.eye(x.shape[1]) * x.shape[1] / 10 / len(x)


def _block(precision: Matrix, columns: Index) -> np.ndarray:
    return precision.take(_cells(columns, columns, len(precision)))


def _cells(rows: Index, columns: Index, width: int) -> Index:
    return rows[:, :, None] * width + columns[:, None, :]
