"""The array types that the library's signatures use."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.floating]
Matrix = NDArray[np.floating]
Mask = NDArray[np.bool_]
Index = NDArray[np.integer]

BLOCK_ROWS = 4096


def weighted_products(x: Matrix, weights: Vector) -> Matrix:
    """x' diag(weights) x, in blocks that stay in the processor's cache."""
    products = np.zeros((x.shape[1], x.shape[1]))
    for first in range(0, len(x), BLOCK_ROWS):
        rows = slice(first, first + BLOCK_ROWS)
        products += (x[rows].T * weights[rows]) @ x[rows]
    return products
