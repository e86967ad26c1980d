"""Filling gaps row by row, for tables in which most rows have a pattern of their own."""

import numpy as np
from numba import njit

from bioclocks.stats.arrays import Index, Mask, Matrix, Vector


@njit(cache=True, fastmath=True)
def fill_each(
    rows: Index, missing: Mask, x: Matrix, precision: Matrix, weights: Matrix, variance: Vector
) -> None:
    """As `Gaps.fill`, by Gaussian elimination. `missing` has the columns of each of `rows`."""
    width = x.shape[1]
    columns, inverse = np.empty(width, np.uint32), np.empty(width)
    # The two right-hand sides stand beside the upper triangle of the missing block.
    block = np.empty((width, width + 2))
    for number, row in enumerate(rows):
        size, values = np.uint32(0), x[row]
        for column in range(width):
            columns[size] = column
            size += np.uint32(missing[number, column])
        for i in range(size):
            own, line, pull = precision[columns[i]], block[i], 0.0
            for j in range(i, size):
                line[j] = own[columns[j]]
            for column in range(width):
                pull += own[column] * values[column]
            line[size], line[size + 1] = -pull, weights[row, columns[i]]
        for i in range(size):
            pivot = block[i, i : size + 2]
            inverse[i] = 1 / pivot[0]
            variance[row] += pivot[-1] ** 2 * inverse[i]
            for k in range(1, size - i):
                target, source, factor = block[i + k, i + k : size + 2], pivot[k:], pivot[k] * inverse[i]
                for j in range(len(target)):
                    target[j] -= factor * source[j]
        for i in range(np.int64(size) - 1, -1, -1):
            total = block[i, size]
            for j in range(i + 1, size):
                total -= block[i, j] * block[j, size]
            values[columns[i]] = block[i, size] = total * inverse[i]
