"""The elastic-net Cox path and its cross-validation, with glmnet's objective and loss."""

from dataclasses import dataclass

import numpy as np

from bioclocks.stats.arrays import Index, Mask, Matrix, Vector
from bioclocks.stats.compiled import compiled
from bioclocks.stats.cox import PartialLikelihood
from bioclocks.stats.newton import FitError, standardise
from bioclocks.stats.risk_sets import RiskSets

TOLERANCE = 1e-5
MAX_STEPS = 200
# Columns whose gradient is this near the penalty join the working set before they are needed.
MARGIN = 0.6


@dataclass(frozen=True)
class CrossValidation:
    lambdas: Vector
    deviance: Vector
    se: Vector

    @property
    def lambda_min(self) -> float:
        return float(self.lambdas[self.deviance.argmin()])

    @property
    def lambda_1se(self) -> float:
        best = self.deviance.argmin()
        return float(self.lambdas[self.deviance <= self.deviance[best] + self.se[best]].max())


def largest_lambda(time: Vector, event: Mask, x: Matrix, l1_ratio: float = 1.0) -> float:
    """The smallest penalty at which every coefficient is zero."""
    null = PartialLikelihood(RiskSets(time, event, efron=False), np.zeros(len(x)))
    return float(np.abs(null.gradient(standardise(x)[0])).max() / len(x) / l1_ratio)


def lasso_path(time: Vector, event: Mask, x: Matrix, lambdas: Vector, l1_ratio: float = 1.0) -> Matrix:
    """Coefficients in the units of x, one row for each of the falling `lambdas`."""
    z, _, sd = standardise(x)
    solver = _Solver(RiskSets(time, event, efron=False), z, l1_ratio)
    return np.array([solver.solve(penalty) for penalty in lambdas]) / sd


def cross_validate(
    time: Vector, event: Mask, x: Matrix, lambdas: Vector, fold: Index, l1_ratio: float = 1.0
) -> CrossValidation:
    """A fold's loss is the deviance of all rows less that of its training rows, over its people."""
    losses, sizes = [], []
    for held_out in np.unique(fold):
        train = fold != held_out
        path = lasso_path(time[train], event[train], x[train], lambdas, l1_ratio)
        predictors = path @ x.T
        predictors -= predictors.mean(axis=1, keepdims=True)
        loss = _deviance(time, event, predictors) - _deviance(time[train], event[train], predictors[:, train])
        sizes.append((~train).sum())
        losses.append(loss / sizes[-1])
    mean = np.average(losses, axis=0, weights=sizes)
    variance = np.average((losses - mean) ** 2, axis=0, weights=sizes)
    return CrossValidation(lambdas, mean, np.sqrt(variance / (len(sizes) - 1)))


def _deviance(time: Vector, event: Mask, predictors: Matrix) -> Vector:
    sets = RiskSets(time, event, efron=False)
    saturated = -np.log(sets.ties).sum()
    return 2 * (saturated - np.array([PartialLikelihood(sets, row).loglik for row in predictors]))


class _Solver:
    """Proximal Newton on a working set, each solution starting the next.

    The gradient is always exact. The costly Hessian is kept until it stops giving fast progress.
    """

    def __init__(self, sets: RiskSets, z: Matrix, l1_ratio: float) -> None:
        self.sets, self.z, self.l1_ratio = sets, z, l1_ratio
        self.coefficients = np.zeros(z.shape[1])
        self.here = PartialLikelihood(sets, np.zeros(len(z)))
        self.gradient = self.here.gradient(z) / len(z)
        self._work_on(np.zeros(z.shape[1], dtype=bool))

    def solve(self, penalty: float) -> Vector:
        l1, l2 = penalty * self.l1_ratio, penalty * (1 - self.l1_ratio)
        while True:
            if (np.abs(self.gradient[~self.working]) > l1).any():
                self._work_on((self.coefficients != 0) | (np.abs(self.gradient) > MARGIN * l1))
            if self.working.any():
                self._descend(l1, l2)
            if not self.working.all():
                self.gradient = self.here.gradient(self.z) / len(self.z)
            if not (np.abs(self.gradient[~self.working]) > l1).any():
                return self.coefficients.copy()

    def _work_on(self, working: Mask) -> None:
        self.working = working
        self.columns = self.z if working.all() else self.z[:, working]
        if working.any():
            self.hessian = self.here.information(self.columns) / len(self.z)

    def _descend(self, l1: float, l2: float) -> None:
        rows = len(self.z)

        def objective(likelihood: PartialLikelihood, values: Vector) -> float:
            return -likelihood.loglik / rows + l1 * np.abs(values).sum() + l2 * (values @ values) / 2

        values, previous = self.coefficients[self.working], np.inf
        for _ in range(MAX_STEPS):
            step = _minimise_quadratic(self.hessian, self.gradient[self.working], values, l1, l2) - values
            size = np.sqrt(max(float(step @ self.hessian @ step), 0) * rows / len(self.sets.events))
            if size < TOLERANCE:
                self.coefficients[self.working] = values
                return
            with np.errstate(all="ignore"):
                limit = objective(self.here, values) + 1e-13
                while True:
                    there = PartialLikelihood(self.sets, self.columns @ (values + step))
                    if -np.inf < objective(there, values + step) <= limit:
                        break
                    step /= 2
            self.here, values = there, values + step
            self.gradient[self.working] = there.gradient(self.columns) / rows
            if size > 0.25 * previous:
                self.hessian, size = there.information(self.columns) / rows, np.inf
            previous = size
        raise FitError(f"the penalised Cox fit does not converge at lambda {l1 + l2:.2g}")


@compiled(fastmath=True)
def _minimise_quadratic(hessian: Matrix, gradient: Vector, start: Vector, l1: float, l2: float) -> Vector:
    """Coordinate descent on the penalised second-order expansion about `start`."""
    values, slope = start.copy(), gradient.copy()
    for _ in range(2000):
        largest = 0.0
        for term in range(len(values)):
            curvature = hessian[term, term]
            if curvature <= 0:
                continue
            pull = slope[term] + curvature * values[term]
            change = np.sign(pull) * max(abs(pull) - l1, 0.0) / (curvature + l2) - values[term]
            if change != 0:
                values[term] += change
                for other in range(len(values)):
                    slope[other] -= change * hessian[term, other]
                largest = max(largest, abs(change))
        if largest < TOLERANCE / 20:
            break
    return values
