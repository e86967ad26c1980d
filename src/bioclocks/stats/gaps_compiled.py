"""Filling gaps row by row, for tables in which most rows have a pattern of their own."""

import numpy as np

from bioclocks.stats.arrays import Index, Mask, Matrix, Vector
from bioclocks.stats.compiled import compiled


@compiled(fastmath=True)
def fill_each(
    rows: Index, missing: Mask, x: Matrix, precision: Matrix, weights: Matrix, variance: Vector
) -> None:
    """As `Gaps.fill`, by Gaussian elimination. `missing` has the columns of each of `rows`."""
    # Unsigned positions spare Numba its checks for negative ones.
    width, one = np.uint64(x.shape[1]), np.uint64(1)
    columns, inverse, solved = np.empty(x.shape[1], np.uint64), np.empty(x.shape[1]), np.empty(x.shape[1])
    # The two right-hand sides stand beside the upper triangle of the missing block.
    block = np.empty((x.shape[1], x.shape[1] + 2))
    for number, row in enumerate(rows):
        size, values = np.uint64(0), x[row]
        for column in range(width):
            columns[size] = column
            size += np.uint64(missing[number, column])
        last = size + one
        for i in range(size):
            own, pull = columns[i], 0.0
            for j in range(i, size):
                block[i, j] = precision[own, columns[j]]
            for column in range(width):
                pull += precision[own, column] * values[column]
            block[i, size], block[i, last] = -pull, weights[row, own]
        for i in range(size):
            inverse[i] = 1 / block[i, i]
            variance[row] += block[i, last] ** 2 * inverse[i]
            for k in range(i + one, size):
                factor = block[i, k] * inverse[i]
                for j in range(k, last + one):
                    block[k, j] -= factor * block[i, j]
        for step in range(size):
            at = size - one - step
            total = block[at, size]
            for j in range(at + one, size):
                total -= block[at, j] * solved[j]
            values[columns[at]] = solved[at] = total * inverse[at]
