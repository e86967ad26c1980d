"""Newton's method for a concave log-likelihood, shared by the logistic, Gompertz and Cox fits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bioclocks.errors import TooThin
from bioclocks.stats.arrays import Matrix, Vector
from bioclocks.stats.estimates import Estimates

MAX_ITERATIONS = 60
MAX_HALVINGS = 30
# On standardised predictors, a variance this large means that the likelihood is flat.
MAX_VARIANCE = 1e6


class FitError(TooThin):
    """The likelihood has no finite maximum."""


class Derivatives(NamedTuple):
    loglik: float
    gradient: Vector
    information: Matrix


@dataclass(frozen=True)
class Fit(Estimates):
    loglik: float


def maximise(likelihood: Callable[[Vector], Derivatives], start: Vector, tolerance: float = 1e-8) -> Fit:
    """Climb from `start` until no parameter moves by `tolerance`. Predictors should be standardised."""
    with np.errstate(all="ignore"):
        point, here = start, likelihood(start)
        if not _invertible(here.information):
            raise FitError("a predictor is constant, or is a combination of the others")
        for _ in range(MAX_ITERATIONS):
            covariance = np.linalg.inv(here.information)
            step = covariance @ here.gradient
            if np.abs(step).max() < tolerance and np.diag(covariance).max() < MAX_VARIANCE:
                return Fit(point + step, covariance, here.loglik)
            point, here = _climb(likelihood, point, step, here.loglik)
            if not _invertible(here.information):
                break
    raise FitError("the fit does not converge, as when a predictor separates the outcomes perfectly")


def _climb(
    likelihood: Callable[[Vector], Derivatives], point: Vector, step: Vector, loglik: float
) -> tuple[Vector, Derivatives]:
    rounding = 1e-11 * (1 + abs(loglik))
    for _ in range(MAX_HALVINGS):
        there = likelihood(point + step)
        if np.isfinite(there.loglik) and there.loglik >= loglik - rounding:
            break
        step = step / 2
    return point + step, there


def _invertible(information: Matrix) -> bool:
    if not np.isfinite(information).all():
        return False
    eigenvalues = np.linalg.eigvalsh(information)
    return bool(eigenvalues[0] > 1e-12 * eigenvalues[-1] > 0)


def standardise(x: Matrix) -> tuple[Matrix, Vector, Vector]:
    """A column-major copy with mean 0 and SD 1, its means and its SDs. Constant columns become 0."""
    z = np.array(x, dtype=float, order="F")
    mean = z.mean(axis=0)
    z -= mean
    sd = np.sqrt(np.einsum("ij,ij->j", z, z) / len(z))
    constant = sd <= 1e-12 * np.abs(mean)
    sd[constant] = 1
    z[:, constant] = 0
    z /= sd
    return z, mean, sd


def unstandardise(mean: Vector, sd: Vector) -> Matrix:
    """The matrix that takes (intercept, slopes) on standardised columns back to the original ones."""
    matrix = np.diag(np.r_[1, 1 / sd])
    matrix[0, 1:] = -mean / sd
    return matrix
