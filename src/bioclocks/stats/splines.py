"""Natural cubic splines, as a basis that separates the straight line from the bends.

SciPy's would take longer to import than a study takes to fit.
"""

import numpy as np

from bioclocks.stats.arrays import Matrix, Vector


def natural_basis(knots: Vector, x: Vector) -> Matrix:
    """One column fewer than knots: the straight line, then bends from the gentlest to the sharpest.

    With the knots' range taken as 1, each bend has an integrated squared second derivative of 1 and they
    are orthogonal in it, so a ridge penalty on their coefficients is the usual roughness penalty.
    """
    span = knots[-1] - knots[0]
    knots, x = (knots - knots[0]) / span, (x - knots[0]) / span
    to_cardinal = np.linalg.inv(np.column_stack([np.ones(len(knots)), knots, _powers(knots, knots, 3)]))
    # Second derivatives are linear between knots, so Simpson's rule is exact.
    widths = np.diff(knots)
    points = np.r_[knots[:-1], knots[:-1] + widths / 2, knots[1:]]
    curvature = 6 * _powers(knots, points, 1) @ to_cardinal[2:]
    roughness, shapes = np.linalg.eigh((curvature.T * np.r_[widths, 4 * widths, widths] / 6) @ curvature)
    bends = to_cardinal @ (shapes[:, 2:] / np.sqrt(roughness[2:]))
    return np.column_stack([x, np.column_stack([np.ones(len(x)), x, _powers(knots, x, 3)]) @ bends])


def _powers(knots: Vector, x: Vector, degree: int) -> Matrix:
    """Truncated powers, combined so that cubes are straight beyond the last knot."""
    beyond = (x[:, None] - knots).clip(0) ** degree
    divided = (beyond[:, :-1] - beyond[:, -1:]) / (knots[-1] - knots[:-1])
    return divided[:, :-1] - divided[:, -1:]
