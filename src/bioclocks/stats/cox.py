"""Cox regression: the fit, its score residuals and the test of proportional hazards."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from bioclocks.stats.arrays import Matrix, Vector, weighted_products
from bioclocks.stats.estimates import Estimates
from bioclocks.stats.newton import Derivatives, Fit, FitError, maximise, standardise
from bioclocks.stats.risk_sets import RiskSets

PILOT_FROM_EVENTS = 20_000
PILOT_STRIDE = 10


class PartialLikelihood:
    """The partial likelihood and its derivatives at one linear predictor."""

    def __init__(self, sets: RiskSets, predictor: Vector, weights: Vector | None = None) -> None:
        self.sets, self.predictor = sets, predictor
        self.risk = np.exp(predictor)
        self.event_weight: Vector = np.ones(len(sets.events))
        self.tie_weight = self.event_weight
        if weights is not None:
            self.risk *= weights
            self.event_weight = weights[sets.events]
            self.tie_weight = sets.over_ties(self.event_weight) / sets.ties
        # In a resample, a risk set can have no weight left.
        self.total_risk = np.maximum(sets.at_risk(self.risk), 1e-300)
        self.hazard = self.tie_weight / self.total_risk

    @cached_property
    def expected(self) -> Vector:
        return self.risk * self.sets.lived_through(self.hazard)

    @property
    def loglik(self) -> float:
        own = self.event_weight @ self.predictor[self.sets.events]
        return float(own - self.tie_weight @ np.log(self.total_risk))

    def gradient(self, x: Matrix) -> Vector:
        residual = -self.expected
        residual[self.sets.events] += self.event_weight
        return residual @ x

    def means(self, x: Matrix) -> Matrix:
        """For each event, the risk-weighted mean of x among those at risk."""
        return np.array([self.sets.at_risk(self.risk * column) / self.total_risk for column in x.T]).T

    def information(self, x: Matrix, by_event: Vector | None = None) -> Matrix:
        """The sum over events of the covariance of x among those at risk, each times `by_event`."""
        means = self.means(x)
        if by_event is None:
            return weighted_products(x, self.expected) - weighted_products(means, self.tie_weight)
        expected = self.risk * self.sets.lived_through(self.hazard * by_event)
        return weighted_products(x, expected) - weighted_products(means, self.tie_weight * by_event)

    def score_residuals(self, x: Matrix) -> Matrix:
        """Each row's weighted share of the gradient."""
        sets = self.sets
        residuals = -x * self.expected[:, None]
        for column, mean in enumerate(self.means(x).T):
            residuals[:, column] += self.risk * sets.lived_through(self.hazard * mean)
            own = x[sets.events, column] - sets.over_ties(mean) / sets.ties
            residuals[sets.events, column] += self.event_weight * own
        return residuals


@dataclass(frozen=True)
class ProportionalityTest:
    """Chi-square statistics: one degree of freedom for each term, and as many as terms overall."""

    terms: Vector
    overall: float


def fit_cox(sets: RiskSets, x: Matrix, weights: Vector | None = None, offset: Vector | float = 0.0) -> Fit:
    z, _, sd = standardise(x)
    fit = fit_standardised_cox(sets, z, weights, offset)
    return Fit(fit.values / sd, fit.covariance / np.outer(sd, sd), fit.loglik)


def fit_standardised_cox(
    sets: RiskSets, z: Matrix, weights: Vector | None, offset: Vector | float = 0.0
) -> Fit:
    """The information is most of a step's work, so among many people a pilot's steers all but the last."""

    def derivatives(values: Vector, information: Matrix | None = None) -> Derivatives:
        here = PartialLikelihood(sets, z @ values + offset, weights)
        return Derivatives(
            here.loglik, here.gradient(z), here.information(z) if information is None else information
        )

    start: Vector = np.zeros(z.shape[1])
    if len(sets.events) >= PILOT_FROM_EVENTS:
        rows = slice(None, None, PILOT_STRIDE)
        thinned = None if weights is None else weights[rows], np.broadcast_to(offset, len(z))[rows]
        # A thinned sample can lose a level that the whole has; the start is then zero.
        with suppress(FitError):
            pilot = fit_standardised_cox(sets.of(rows), np.asfortranarray(z[rows]), *thinned)
            steering = partial(derivatives, information=PILOT_STRIDE * np.linalg.inv(pilot.covariance))
            start = maximise(steering, pilot.values, tolerance=2e-6).values
    return maximise(derivatives, start, tolerance=1e-7)


def influence(sets: RiskSets, z: Matrix, fit: Fit, weights: Vector | None, contrasts: Matrix) -> Matrix:
    """How far each row moves each of `contrasts @ fit.values` (dfbeta). `z` is centred."""
    directions = (contrasts @ fit.covariance @ z.T).T
    return PartialLikelihood(sets, z @ fit.values, weights).score_residuals(directions)


class Refit:
    """The same model under other weights, as a bootstrap needs it.

    In units of the first fit's errors the likelihood is nearly round, so a few gradients find its top.
    """

    def __init__(self, sets: RiskSets, x: Matrix, weights: Vector) -> None:
        self.sets, self.fit = sets, fit_cox(sets, x, weights)
        self.root, centred = np.linalg.cholesky(self.fit.covariance), x - x.mean(axis=0)
        self.offset, self.z = centred @ self.fit.values, np.asfortranarray(centred @ self.root)

    def __call__(self, weights: Vector) -> Vector:
        from scipy.optimize import minimize

        def loss(step: Vector) -> tuple[float, Vector]:
            here = PartialLikelihood(self.sets, self.offset + self.z @ step, weights)
            return -here.loglik, -here.gradient(self.z)

        with np.errstate(all="ignore"):
            found = minimize(loss, np.zeros(len(self.root)), jac=True, method="BFGS", options={"gtol": 0.01})
        return self.fit.values + self.root @ found.x


def proportionality_test(sets: RiskSets, x: Matrix, fit: Estimates) -> ProportionalityTest:
    """The score test for x * g(t), g being the Kaplan-Meier scale, as in R's cox.zph since 2019."""
    z, _, sd = standardise(x)
    here = PartialLikelihood(sets, z @ (fit.values * sd))
    # Efron's risk sets lose one person for each tied event, so this product is Kaplan-Meier's.
    survival = np.r_[1, np.cumprod(1 - 1 / sets.at_risk(np.ones(len(z))))]
    scale = 1 - survival[np.searchsorted(sets.slot, sets.slot)]
    scale -= scale.mean()
    score = scale @ (z[sets.events] - here.means(z))
    cross = here.information(z, scale)
    variance = here.information(z, scale**2) - cross @ np.linalg.solve(here.information(z), cross)
    return ProportionalityTest(score**2 / np.diag(variance), float(score @ np.linalg.solve(variance, score)))
