"""The array types that the library's signatures use, and faster forms of some of NumPy's steps."""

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


def quantile(values: Vector, share: float) -> float:
    """As `np.quantile`, of values with no gaps. That seeks several ranks at once, which is far slower."""
    rank, beyond = divmod((len(values) - 1) * share, 1)
    upper = np.partition(values, int(rank))[int(rank) :]
    return float(np.quantile([upper[0], upper[1:].min() if beyond else upper[0]], beyond))


def counts_below(ascending: Vector, values: Vector, or_equal: bool = False) -> Index:
    """As `np.searchsorted`, for `values` that ascend too. The shorter is sought in the longer."""
    if len(values) <= len(ascending):
        return np.searchsorted(ascending, values, side="right" if or_equal else "left")
    steps = np.searchsorted(values, ascending, side="left" if or_equal else "right")
    return np.repeat(np.arange(len(ascending) + 1), np.diff(steps, prepend=0, append=len(values)))
