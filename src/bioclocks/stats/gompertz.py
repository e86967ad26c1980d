"""Gompertz regression: hazard(t) = exp(log_rate + shape t + x beta + offset)."""

import numpy as np

from bioclocks.stats.arrays import Mask, Matrix, Vector
from bioclocks.stats.newton import Derivatives, Fit, maximise, standardise, unstandardise

SHAPE, LOG_RATE, SLOPES = 0, 1, slice(2, None)


def fit_gompertz(time: Vector, event: Mask, x: Matrix, offset: Vector | float = 0.0) -> Fit:
    """Maximum likelihood. The values are the shape, the log rate, then one slope for each column."""
    z, mean, sd = standardise(x)
    fit = fit_penalised_gompertz(time, event, z, offset)
    back = np.eye(len(fit.values))
    back[1:, 1:] = unstandardise(mean, sd)
    original = fit.transformed(back)
    return Fit(original.values, original.covariance, fit.loglik)


def fit_penalised_gompertz(
    time: Vector,
    event: Mask,
    z: Matrix,
    offset: Vector | float,
    ridge: Vector | float = 0.0,
    start: Vector | None = None,
    tolerance: float = 1e-8,
) -> Fit:
    """Maximise loglik - sum(ridge beta^2) / 2, on columns that are already centred and scaled."""
    observed = np.r_[time @ event, event.sum(), event @ z]
    observed_offset = np.sum(offset * event)
    penalty = np.r_[0, 0, np.broadcast_to(ridge, z.shape[1])]

    def derivatives(values: Vector) -> Derivatives:
        rate = np.exp(values[LOG_RATE] + z @ values[SLOPES] + offset)
        hazard, first, second = (rate * moment for moment in _moments(values[SHAPE], time))
        information = np.empty((len(values), len(values)))
        information[SHAPE] = information[:, SHAPE] = np.r_[second.sum(), first.sum(), first @ z]
        information[LOG_RATE] = information[:, LOG_RATE] = np.r_[first.sum(), hazard.sum(), hazard @ z]
        weighted = z * np.sqrt(hazard)[:, None]
        information[SLOPES, SLOPES] = weighted.T @ weighted
        return Derivatives(
            observed @ values + observed_offset - hazard.sum() - penalty @ values**2 / 2,
            observed - information[LOG_RATE] - penalty * values,
            information + np.diag(penalty),
        )

    if start is None:
        start = np.zeros(len(observed))
        with np.errstate(divide="ignore", invalid="ignore"):
            start[LOG_RATE] = np.log(event.sum() / np.sum(time * np.exp(offset)))
    return maximise(derivatives, start, tolerance)


def cumulative_hazard(log_rate: Vector, shape: float, time: Vector | float) -> Vector:
    return np.exp(log_rate) * _moments(shape, np.atleast_1d(time))[0]


def _moments(shape: float, time: Vector) -> tuple[Vector, Vector, Vector]:
    """The integrals of s^k exp(shape s) from 0 to `time`, for k = 0, 1 and 2."""
    if abs(shape) * time.max() < 1e-2:  # the closed forms cancel near shape 0
        u = shape * time
        series = [1 / k + u * (1 / (k + 1) + u * (1 / (2 * k + 4) + u / (6 * k + 18))) for k in (1, 2, 3)]
        return time * series[0], time**2 * series[1], time**3 * series[2]
    growth = np.expm1(shape * time)
    zeroth = growth / shape
    end = time * (growth + 1)
    first = (end - zeroth) / shape
    return zeroth, first, (time * end - 2 * first) / shape
