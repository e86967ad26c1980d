"""Gompertz regression: hazard(t) = exp(log_rate + shape t + x beta + offset)."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from bioclocks.stats.arrays import Mask, Matrix, Vector
from bioclocks.stats.newton import Derivatives, Fit, maximise, standardise, unstandardise

SHAPE, LOG_RATE, SLOPES = 0, 1, slice(2, None)
PART_CELLS = 2**16


class Block(NamedTuple):
    """Some people, with columns that are already centred and scaled."""

    time: Vector
    event: Mask
    z: Matrix
    offset: Any

    def parts(self) -> Iterator["Block"]:
        """Small enough to stay in the processor's cache."""
        offset, size = (
            np.broadcast_to(self.offset, len(self.z)),
            max(PART_CELLS // (self.z.shape[1] + 8), 1024),
        )
        for rows in (slice(first, first + size) for first in range(0, len(self.z), size)):
            yield Block(self.time[rows], self.event[rows], self.z[rows], offset[rows])


def fit_gompertz(time: Vector, event: Mask, x: Matrix, offset: Vector | float = 0.0) -> Fit:
    """Maximum likelihood. The values are the shape, the log rate, then one slope for each column."""
    z, mean, sd = standardise(x)
    fit = Likelihood(lambda: [Block(time, event, z, offset)]).fit(np.zeros(len(sd)))
    back = np.eye(len(fit.values))
    back[1:, 1:] = unstandardise(mean, sd)
    original = fit.transformed(back)
    return Fit(original.values, original.covariance, fit.loglik)


class Likelihood:
    """Of people in blocks, which need not all be in memory at once."""

    def __init__(self, blocks: Callable[[], Iterable[Block]]) -> None:
        self.blocks = blocks
        self._informed: tuple[Vector, Matrix] | None = None

    def fit(
        self, ridge: Vector, start: Vector | None = None, tolerance: float = 1e-8, drift: float = 0.0
    ) -> Fit:
        """Maximise loglik - sum(ridge beta^2) / 2.

        The information is most of a pass's work. The last one serves until the log hazards have moved by
        `drift`, in root mean square. It is then wrong by about that share, and so is the covariance.
        """
        penalty = np.r_[0, 0, ridge]

        def derivatives(values: Vector) -> Derivatives:
            loglik, gradient, information = self._at(values, drift)
            return Derivatives(
                loglik - penalty @ values**2 / 2, gradient - penalty * values, information + np.diag(penalty)
            )

        if start is None:
            start = np.zeros(len(penalty))
            events, exposure = np.sum(
                [(b.event.sum(), np.sum(b.time * np.exp(b.offset))) for b in self.blocks()], axis=0
            )
            with np.errstate(divide="ignore", invalid="ignore"):
                start[LOG_RATE] = np.log(events / exposure)
        return maximise(derivatives, start, tolerance)

    def _at(self, values: Vector, drift: float) -> Derivatives:
        if self._informed:
            moved, kept = values - self._informed[0], self._informed[1]
            if moved @ kept @ moved < drift**2 * kept[LOG_RATE, LOG_RATE]:
                return Derivatives(*self._summed(values, None), kept)
        information = np.zeros((len(values), len(values)))
        self._informed = values, information
        return Derivatives(*self._summed(values, information), information)

    def _summed(self, values: Vector, information: Matrix | None) -> tuple[float, Vector]:
        """The log-likelihood and its gradient. Any `information` is added to."""
        loglik, gradient = 0.0, np.zeros(len(values))
        for time, event, z, offset in (part for block in self.blocks() for part in block.parts()):
            log_rate = values[LOG_RATE] + z @ values[SLOPES] + offset
            rate = np.exp(log_rate)
            hazard, first, second = (rate * moment for moment in _moments(values[SHAPE], time))
            loglik += event @ (log_rate + values[SHAPE] * time) - hazard.sum()
            gradient[SHAPE] += time @ event - first.sum()
            gradient[LOG_RATE] += event.sum() - hazard.sum()
            gradient[SLOPES] += (event - hazard) @ z
            if information is not None:
                edge, weighted = np.array([first @ z, hazard @ z]), z * np.sqrt(hazard)[:, None]
                information[:2, :2] += [[second.sum(), first.sum()], [first.sum(), hazard.sum()]]
                information[:2, SLOPES] += edge
                information[SLOPES, :2] += edge.T
                information[SLOPES, SLOPES] += weighted.T @ weighted
        return loglik, gradient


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
