"""Unpenalised logistic regression, in blocks that stay in the processor's cache."""

from contextlib import suppress
from functools import partial

import numpy as np

from bioclocks.stats.arrays import BLOCK_ROWS, Mask, Matrix, Vector
from bioclocks.stats.newton import Derivatives, Fit, FitError, maximise

PILOT_FROM_ROWS = 100_000
PILOT_STRIDE = 25
SKETCH_STRIDE = 8
# After such a step, a coefficient is off by its square, and a standard error by about that share.
LAST_STEP_AMONG_MANY, LAST_STEP_FROM_NEARBY = 1e-4, 2e-5


def expit(log_odds: Vector) -> Vector:
    """As scipy.special.expit, whose import would take longer than a fit to a million rows."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-log_odds))


def fit_logistic(
    design: Matrix, outcome: Mask, weights: Vector | None = None, start: Vector | None = None
) -> Fit:
    """`design` holds a column of ones, then standardised predictors. Column-major is fastest."""
    if start is not None:
        with suppress(FitError):  # it may have been too far out for the information to be of use
            return maximise(partial(_derivatives, design, outcome, weights), start, LAST_STEP_FROM_NEARBY)
    start, tolerance = np.zeros(design.shape[1]), 1e-6
    if len(design) >= PILOT_FROM_ROWS:
        # A thinned sample can separate where the whole does not; the start is then zero.
        with suppress(FitError):
            thinned = None if weights is None else weights[::PILOT_STRIDE]
            pilot = np.asfortranarray(design[::PILOT_STRIDE]), outcome[::PILOT_STRIDE], thinned
            start = maximise(partial(_derivatives, *pilot, stride=2), start, tolerance=0.02).values
            # The information is two thirds of a pass's work, and a sketch of it steers as well.
            start = maximise(
                partial(_derivatives, design, outcome, weights, stride=SKETCH_STRIDE), start, 5e-3
            ).values
            tolerance = LAST_STEP_AMONG_MANY
    return maximise(partial(_derivatives, design, outcome, weights), start, tolerance)


def _derivatives(
    design: Matrix, outcome: Mask, weights: Vector | None, coefficients: Vector, stride: int = 1
) -> Derivatives:
    """With a `stride`, a sketch: in single precision, with the information from one row in so many."""
    terms, sampled = len(coefficients), 0
    loglik, gradient, information = 0.0, np.zeros(terms), np.zeros((terms, terms))
    size, precision = 4 * BLOCK_ROWS, np.float64 if stride == 1 else np.float32
    for first in range(0, len(design), size):
        y: np.ndarray
        x, y = design[first : first + size].T, outcome[first : first + size]
        log_odds = np.minimum(coefficients @ x, 700 if stride == 1 else 80, dtype=precision)
        odds = np.exp(log_odds)
        total = 1 + odds
        probability = odds / total
        log_total = np.log(total)
        if weights is not None:
            weight = weights[first : first + size]
            y, probability, log_total = weight * y, weight * probability, weight * log_total
        loglik += float(log_odds @ y - log_total.sum())
        gradient += x @ (y - probability)
        some = slice(size // stride)
        weighted = x[:, some] * np.sqrt(probability[some] / total[some])
        information += weighted @ weighted.T
        sampled += weighted.shape[1]
    return Derivatives(loglik, gradient, information * (len(design) / sampled))
