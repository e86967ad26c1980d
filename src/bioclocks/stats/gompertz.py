"""Gompertz regression: hazard(t) = exp(log_rate + shape t + x beta + offset)."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from bioclocks.stats.arrays import Mask, Matrix, Vector
from bioclocks.stats.newton import Derivatives, Fit, maximise, standardise, unstandardise

SHAPE, LOG_RATE, SLOPES = 0, 1, slice(2, None)


class Block(NamedTuple):
    """Some people, with columns that are already centred and scaled."""

    time: Vector
    event: Mask
    z: Matrix
    offset: Any


def fit_gompertz(time: Vector, event: Mask, x: Matrix, offset: Vector | float = 0.0) -> Fit:
    """Maximum likelihood. The values are the shape, the log rate, then one slope for each column."""
    z, mean, sd = standardise(x)
    fit = fit_blocks(lambda: [Block(time, event, z, offset)], np.zeros(len(sd)))
    back = np.eye(len(fit.values))
    back[1:, 1:] = unstandardise(mean, sd)
    original = fit.transformed(back)
    return Fit(original.values, original.covariance, fit.loglik)


def fit_blocks(
    blocks: Callable[[], Iterable[Block]], ridge: Vector, start: Vector | None = None, tolerance: float = 1e-8
) -> Fit:
    """Maximise loglik - sum(ridge beta^2) / 2. The blocks need not all be in memory at once."""
    penalty = np.r_[0, 0, ridge]

    def derivatives(values: Vector) -> Derivatives:
        loglik, gradient, information = map(
            sum, zip(*(_derivatives(b, values) for b in blocks()), strict=True)
        )
        return Derivatives(
            loglik - penalty @ values**2 / 2, gradient - penalty * values, information + np.diag(penalty)
        )

    if start is None:
        start = np.zeros(len(penalty))
        events, exposure = np.sum(
            [(b.event.sum(), np.sum(b.time * np.exp(b.offset))) for b in blocks()], axis=0
        )
        with np.errstate(divide="ignore", invalid="ignore"):
            start[LOG_RATE] = np.log(events / exposure)
    return maximise(derivatives, start, tolerance)


def _derivatives(block: Block, values: Vector) -> Derivatives:
    time, event, z, offset = block
    log_rate = values[LOG_RATE] + z @ values[SLOPES] + offset
    hazard, first, second = np.exp(log_rate) * np.array(_moments(values[SHAPE], time))
    observed, by_time, expected = np.array([event, first, hazard]) @ z
    information = np.empty((len(values), len(values)))
    information[SHAPE] = information[:, SHAPE] = np.r_[second.sum(), first.sum(), by_time]
    information[LOG_RATE] = information[:, LOG_RATE] = np.r_[first.sum(), hazard.sum(), expected]
    weighted = z * np.sqrt(hazard)[:, None]
    information[SLOPES, SLOPES] = weighted.T @ weighted
    return Derivatives(
        event @ (log_rate + values[SHAPE] * time) - hazard.sum(),
        np.r_[time @ event, event.sum(), observed] - information[LOG_RATE],
        information,
    )


def cumulative_hazard(log_rate: Vector, shape: float, time: Vector | float) -> Vector:
    return np.exp(log_rate) * _moments(shape, np.atleast_1d(time))[0]


def _moments(shape: float, time: Vector) -> tuple[Vector, Vector, Vector]:
    """The integrals of s^k exp(shape s) from 0 to `time`, for k = 0, 1 and 2."""
    if abs(shape) * time.max(initial=0) < 1e-2:  # the closed forms cancel near shape 0
        u = shape * time
        series = [1 / k + u * (1 / (k + 1) + u * (1 / (2 * k + 4) + u / (6 * k + 18))) for k in (1, 2, 3)]
        return time * series[0], time**2 * series[1], time**3 * series[2]
    growth = np.expm1(shape * time)
    zeroth = growth / shape
    end = time * (growth + 1)
    first = (end - zeroth) / shape
    return zeroth, first, (time * end - 2 * first) / shape
