"""Training GOLD spline: penalised curves, fitted to people with gaps and within their periods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from math import ceil
from typing import Any

import numpy as np

from bioclocks.clocks.gold import age_effect, outcome_of
from bioclocks.clocks.gold_spline import (
    Curve,
    GoldSpline,
    looked_up,
    modifiers,
    owners,
    shapes_of,
)
from bioclocks.clocks.inputs import Input, People, training_inputs
from bioclocks.clocks.model import Hazard, trained_on
from bioclocks.clocks.recipe import enough
from bioclocks.clocks.span import FEWEST, span
from bioclocks.errors import TooThin
from bioclocks.markers.dictionary import dictionary
from bioclocks.stats.arrays import Index, Mask, Matrix, Vector, weighted_products
from bioclocks.stats.estimates import Estimates
from bioclocks.stats.gaps import Gaps
from bioclocks.stats.gompertz import LOG_RATE, SHAPE, SLOPES, Block, Likelihood
from bioclocks.stats.newton import Fit
from bioclocks.stats.splines import natural_basis

# The outer knots bound the training range, and each curve is flat beyond them.
KNOT_QUANTILES = (0.001, 0.1, 0.35, 0.65, 0.9, 0.999)
GRID_POINTS = 33
# The shapes of each marker that the model file keeps, to predict the others from.
SHAPES = 3
RISK_POWER, OTHER_SEX = 0.25, 0.05
MOST_PERIODS = 60
# How stale the information may be in each round of tuning. Each round forgets most of the last one's error.
FIRST_DRIFT, TUNING_DRIFTS = 0.3, np.geomspace(0.01, 1e-5, 8)
# The penalties and the markers' covariance are learnt from at most this many, and the curves from everyone.
MOST_AT_ONCE = 60_000
FITTED_AT_ONCE = 12_000
# Ridge penalties on straight lines, bends, and changes with age and by sex, from which tuning starts.
FIRST_PENALTIES = (30.0, 0.03, 300.0, 1000.0)
PERIOD_PENALTY = 1.0
LINE, BEND, BY_AGE, BY_SEX, PERIOD = range(5)
DIGITS = 8


@dataclass(frozen=True)
class _Basis:
    """A natural spline basis on a grid, as `shapes.T @ mix`. The shapes are uncorrelated, with SD 1.

    The first of both is the straight line.
    """

    grid: Vector
    shapes: Matrix
    mix: Matrix

    @classmethod
    def of(cls, values: Vector, fewest: int) -> "_Basis":
        present = values[~np.isnan(values)]
        knots = _knots(present, fewest)
        grid = np.linspace(knots[0], knots[-1], GRID_POINTS if len(knots) > 2 else 2)
        table, sample = natural_basis(knots, grid).T, present[:: ceil(len(present) / MOST_AT_ONCE)]
        raw = looked_up(grid, table, sample if np.ptp(sample.clip(*grid[[0, -1]])) else present)
        covariance = np.atleast_2d(np.cov(raw))
        root = np.linalg.cholesky(covariance + 1e-8 * np.diag(np.diag(covariance)))
        mix = root.T / np.r_[root[0, 0], np.ones(len(root) - 1)]
        return cls(grid, np.linalg.solve(root, table - raw.mean(axis=1, keepdims=True)), mix)

    def curve(self, fitted: Estimates, level: float = 0.0, male_excess: float = 0.0) -> dict[str, Any]:
        """`fitted` are the coefficients of the basis, then those of its line by age and by sex."""
        table, line = self.shapes.T @ self.mix, self.shapes[0]
        years, covariance = fitted.values, fitted.covariance
        variance = ((table @ covariance[:-2, :-2]) * table).sum(axis=1)
        return {
            "grid": self.grid.tolist(),
            "years": _rounded(table @ years[:-2] + level),
            "by_age": _rounded(line * years[-2]),
            "by_sex": _rounded(line * years[-1] + male_excess),
            "errors": _rounded(
                [variance, line**2 * covariance[-2, -2], line * (table @ covariance[:-2, -2])]
            ),
        }

    def kept(self, fitted: Estimates) -> tuple[Matrix, Matrix]:
        """The few mixes of the shapes that hold the line, the marker's own curve and its gentlest bends.

        With them, the loads of the curve and of its changes with age and by sex.
        """
        unit = np.eye(len(self.mix))
        loads = np.array([self.mix @ fitted.values[:-2], *np.outer(fitted.values[-2:], unit[0])])
        mixes = np.linalg.qr(np.column_stack([unit[0], loads[0], unit[:, 1:]]))[0].T[:SHAPES]
        return mixes, loads @ mixes.T


class _Markers:
    """Those of the people who are `kept`, on the curves' scales. They are never copied all at once."""

    def __init__(self, inputs: Sequence[Input], people: People, kept: Mask) -> None:
        self.inputs, self.rows = inputs, np.flatnonzero(kept)
        self.people = {marker.name: np.asarray(people[marker.name]) for marker in inputs}

    def of(self, rows: Index | slice) -> Iterator[Vector]:
        rows = self.rows[rows]
        return (marker.values({marker.name: self.people[marker.name][rows]}) for marker in self.inputs)


class _Design:
    """The columns of the regression for any of the people, with their gaps filled."""

    def __init__(
        self, markers: _Markers, age: Vector, male: Vector, period: Index, sample: Index, fewest: int
    ) -> None:
        self.markers, self.age, self.period = markers, age, period
        self.older, self.male = modifiers(age, male)
        self.bases = [_Basis.of(values, fewest) for values in chain([age], markers.of(slice(None)))]
        self.owner = owners([len(basis.mix) for basis in self.bases])
        self.sample = sample
        missing, self.sampled = self._shapes(sample)
        gaps = Gaps(missing, self.owner)
        moments = gaps.moments(self.sampled)
        self.precision, self.unexplained = np.linalg.inv(moments), gaps.expect(self.sampled, moments)
        self.periods = np.unique(period) if np.ptp(period) else np.zeros(0)
        own = ([LINE, *[BEND] * (len(basis.mix) - 1), BY_AGE, BY_SEX] for basis in self.bases)
        self.kinds = np.concatenate([[LINE], *own, [PERIOD] * len(self.periods)]).astype(int)

    def filled(self, rows: slice) -> Matrix:
        missing, shapes = self._shapes(rows)
        with_gaps = np.flatnonzero(missing.any(axis=1))
        own = np.ascontiguousarray(shapes[with_gaps])
        Gaps(missing[with_gaps], self.owner).fill(own, self.precision)
        shapes[with_gaps] = own
        return shapes

    def columns(self, rows: Index | slice, shapes: Matrix) -> Matrix:
        modifying = np.array([self.older[rows], self.male[rows]])
        columns, first, source = np.empty((len(self.kinds), len(shapes))), 1, 2
        columns[0] = self.male[rows]
        for basis in self.bases:
            own, end = shapes.T[source : source + len(basis.mix)], first + len(basis.mix)
            np.matmul(basis.mix.T, own, out=columns[first:end])
            np.multiply(own[0], modifying, out=columns[end : end + 2])
            first, source = end + 2, source + len(own)
        columns[first:] = self.periods[:, None] == self.period[rows]
        return columns.T

    def moments_by_sex(self, risk: Vector) -> dict[str, Matrix]:
        """For predicting gaps: within periods, and with most weight on the sampled people at most `risk`.

        A clock's ranking is tried among those. The other sex has a little weight, for a small cohort.
        """
        known, male = self.sampled[:, self.owner < 0], self.male[self.sample]
        periods = self.period[self.sample, None] == self.periods[1:]
        periods = periods - periods.mean(axis=0)
        steps = np.linalg.pinv(np.hstack([known, periods]), rtol=1e-11)[known.shape[1] :] @ self.sampled
        filled = (-steps.T @ periods.T).T
        filled += self.sampled
        sexes = {"male": male >= 0, "female": male <= 0} if male.any() else {"all": male == 0}
        weights = {sex: risk**RISK_POWER * np.where(own, 1, OTHER_SEX) for sex, own in sexes.items()}
        return {
            sex: weighted_products(filled, own / own.sum()) + self.unexplained for sex, own in weights.items()
        }

    def _shapes(self, rows: Index | slice) -> tuple[Mask, Matrix]:
        x, tables = list(self.markers.of(rows)), [(basis.grid, basis.shapes) for basis in self.bases]
        return np.isnan(x).T, shapes_of(tables, [self.age[rows], *x], self.male[rows])


def fit(people: People, inputs: Sequence[Input], fewest: int = FEWEST) -> GoldSpline:
    """Each period has its own level of hazard, so that a change of analyser cannot pass for one of health."""
    inputs, notes = _usable([_on_curve_scale(marker) for marker in inputs], people, fewest)
    max_missing = (len(inputs) - enough(len(inputs)) + 0.5) / len(inputs)
    inputs, kept = training_inputs(inputs, people, max_missing)
    age, time, event = outcome_of(people, kept, len(inputs))
    male = np.asarray(people["male"], dtype=float)[kept] if "male" in people else np.full(len(age), np.nan)
    if min((male == 0).sum(), (male == 1).sum()) < fewest:
        male = male * np.nan
    digits = (np.asarray(people["draw"])[kept] * 2**32).astype(np.int64) % 2**20
    sample, per_year = np.flatnonzero(digits < 2**20 * MOST_AT_ONCE / len(age)), age_effect(age, time, event)
    design = _Design(_Markers(inputs, people, kept), age, male, _periods(people, kept), sample, fewest)

    z = design.columns(sample, design.sampled)
    z -= (centre := z.mean(axis=0))
    sampled = Block(time[sample], event[sample], z, per_year * age[sample])
    penalties, fitted = _tuned(sampled, design.kinds)

    def everyone() -> Iterator[Block]:
        for rows in (slice(first, first + FITTED_AT_ONCE) for first in range(0, len(age), FITTED_AT_ONCE)):
            own = design.columns(rows, design.filled(rows))
            own -= centre
            yield Block(time[rows], event[rows], own, per_year * age[rows])

    if len(sample) < len(age):
        fitted = Likelihood(everyone).fit(penalties, fitted.values, tolerance=1e-3)
    years = fitted.transformed(np.eye(len(fitted.values))[SLOPES][design.kinds != PERIOD] / per_year)
    moments = design.moments_by_sex(np.exp(z @ fitted.values[SLOPES] + sampled.offset))
    return GoldSpline(
        inputs=inputs,
        **_curves(inputs, design, years, moments, level=-centre[design.kinds != PERIOD] @ years.values),
        max_missing=max_missing,
        hazard=Hazard(log_rate=fitted.values[LOG_RATE], shape=fitted.values[SHAPE], per_year=per_year),
        **trained_on(age, event, len(inputs) + 1),
    ).noting(*notes)


def _curves(
    inputs: Sequence[Input], design: _Design, years: Estimates, moments: dict[str, Matrix], level: float
) -> dict[str, Any]:
    ends = np.cumsum([1, *(len(basis.mix) + 2 for basis in design.bases)])
    of_age, *fits = (years.only(range(first, end)) for first, end in pairwise(ends))
    age, *bases = design.bases
    baseline = Curve(**age.curve(of_age, level, male_excess=years.values[0]), shapes=_rounded(age.shapes))
    curves, fewer = {}, [np.eye(len(design.owner))[design.owner < 0]]
    for number, (marker, basis, fitted) in enumerate(zip(inputs, bases, fits, strict=True)):
        mixes, loads = basis.kept(fitted)
        curves[marker.name] = Curve(
            **basis.curve(fitted), shapes=_rounded(mixes @ basis.shapes), loads=_rounded(loads)
        )
        fewer.append(mixes @ np.eye(len(design.owner))[design.owner == number])
    precision, to_kept = {}, np.vstack(fewer)
    for sex, own in moments.items():
        inverse = np.linalg.inv(to_kept @ own @ to_kept.T)
        precision[sex] = [_rounded(row[: number + 1]) for number, row in enumerate(inverse)]
    return {"baseline": baseline, "curves": curves, "precision": precision}


def _usable(inputs: Sequence[Input], people: People, fewest: int) -> tuple[list[Input], list[str]]:
    """A curve must not rest on the few who have a marker, or who differ from everyone else in it."""

    def varies(values: Vector) -> bool:
        present = values[~np.isnan(values)]
        return len(present) >= 4 * fewest and bool(np.ptp(span(present, fewest)))

    usable = [marker for marker in inputs if varies(marker.values(people))]
    if not usable:
        raise TooThin("no marker varies among the training people")
    lost = ", ".join(marker.name for marker in inputs if marker not in usable)
    return usable, [f"It leaves out {lost}, which too few training people have or differ in."] * bool(lost)


def _periods(people: People, kept: Any) -> Index:
    """As numbers. Beyond the largest MOST_PERIODS, the rest are one."""
    if "period" not in people:
        return np.zeros(kept.sum(), dtype=np.intp)
    _, period, sizes = np.unique(np.asarray(people["period"])[kept], return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[period].clip(max=MOST_PERIODS)


def _knots(values: Vector, fewest: int) -> Vector:
    """The model file shows the outer two, which are therefore nobody's own values."""
    low, high = span(values, max(fewest, round(KNOT_QUANTILES[0] * len(values))))
    if low == high:
        low, high = span(values, fewest)
    knots, step = [low], (high - low or 1) / (GRID_POINTS - 1)
    for knot in np.quantile(values, KNOT_QUANTILES[1:-1], method="inverted_cdf"):
        if knots[-1] + step <= knot <= high - step:
            knots.append(knot)
    return np.array([*knots, high if low < high else low + 1])


def _on_curve_scale(marker: Input) -> Input:
    """Skewed markers are logged, with 1 added where a result can be zero."""
    if marker.kind != "marker" or not (known := dictionary()[marker.name]).skewed:
        return marker
    return Input(name=marker.name, unit=known.unit, transform="log1p" if known.usual[0] < 0.1 else "log")


def _rounded(values: Any) -> Any:
    return np.round(values, DIGITS).tolist()


def _tuned(people: Block, kinds: Index) -> tuple[Vector, Fit]:
    """Each kind's penalty is its terms' effective number over their sum of squares (Fellner and Schall).

    That maximises the marginal likelihood of the training rows. One imaginary term, of the size that
    tuning starts from, keeps a penalty finite where a kind has no effect.
    """
    penalties, likelihood = np.array([*FIRST_PENALTIES, PERIOD_PENALTY]), Likelihood(lambda: [people])
    start = likelihood.fit(penalties[kinds], tolerance=0.1, drift=FIRST_DRIFT).values
    for drift in TUNING_DRIFTS:
        fitted = likelihood.fit(penalties[kinds], start, tolerance=0.1, drift=drift)
        start, effective = fitted.values, 1 - penalties[kinds] * np.diag(fitted.covariance)[SLOPES]
        terms, squares = (np.bincount(kinds, own, PERIOD)[:PERIOD] for own in (effective, start[SLOPES] ** 2))
        penalties[:PERIOD] = (terms + 1) / (squares + 1 / np.array(FIRST_PENALTIES))
    start = likelihood.fit(penalties[kinds], start, drift=FIRST_DRIFT).values
    return penalties[kinds], likelihood.fit(penalties[kinds], start)
