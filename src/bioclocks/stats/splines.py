"""Natural cubic splines, as a basis that separates the straight line from the bends."""

import numpy as np
from scipy.interpolate import CubicSpline

from bioclocks.stats.arrays import Matrix, Vector


def natural_basis(knots: Vector, x: Vector) -> Matrix:
    """One column fewer than knots: the straight line, then bends from the gentlest to the sharpest.

    With the knots' range taken as 1, each bend has an integrated squared second derivative of 1 and they
    are orthogonal in it, so a ridge penalty on their coefficients is the usual roughness penalty.
    """
    span = knots[-1] - knots[0]
    knots, x = (knots - knots[0]) / span, (x - knots[0]) / span
    cardinal = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    # Second derivatives are linear between knots, so Simpson's rule is exact.
    widths = np.diff(knots)
    points = np.r_[knots[:-1], knots[:-1] + widths / 2, knots[1:]]
    curvature = cardinal(points, 2)
    roughness, shapes = np.linalg.eigh((curvature.T * np.r_[widths, 4 * widths, widths] / 6) @ curvature)
    inside = x.clip(0, 1)
    values = cardinal(inside) + cardinal(inside, 1) * (x - inside)[:, None]
    return np.column_stack([x, values @ (shapes[:, 2:] / np.sqrt(roughness[2:]))])
