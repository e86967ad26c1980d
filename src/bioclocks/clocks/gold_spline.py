"""GOLD with a penalised curve for each marker, which may change with age and differ by sex."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from bioclocks.clocks.gold import age_effect, outcome_of
from bioclocks.clocks.inputs import Input, People, Stored, training_matrix
from bioclocks.clocks.model import Hazard, Model, trained_on
from bioclocks.clocks.recipe import Recipe
from bioclocks.clocks.span import FEWEST, span
from bioclocks.markers.dictionary import dictionary
from bioclocks.stats.arrays import Mask, Matrix, Vector
from bioclocks.stats.estimates import Estimates
from bioclocks.stats.gompertz import LOG_RATE, SHAPE, SLOPES, cumulative_hazard, fit_penalised_gompertz
from bioclocks.stats.splines import natural_basis

RECIPE = Recipe(
    "gold_spline",
    "GOLD spline",
    "bioclocks, after Hao M et al. Advanced Science 2025, e01765",
    extra=[
        *("hemoglobin", "rbc", "mcv", "rdw", "wbc", "platelets", "lymphocyte_pct", "monocyte_pct"),
        *("albumin", "alp", "ast", "alt", "ggt", "ldh", "bilirubin", "crp"),
        *("creatinine", "bun", "uric_acid", "potassium", "chloride", "phosphate"),
        *("glucose", "hba1c", "total_cholesterol", "hdl", "sbp", "dbp", "pulse", "bmi", "waist"),
    ],
)
MAX_MISSING = 0.35
# The outer knots bound the training range, and each curve is flat beyond them.
KNOT_QUANTILES = (0.001, 0.1, 0.35, 0.65, 0.9, 0.999)
GRID_POINTS = 33
PIVOT_AGE, AGE_SCALE = 70.0, 15.0
FOLDS = 5
MAX_TUNING_PEOPLE = 60_000
# Ridge penalties on straight lines, bends, and changes with age and by sex; tuning multiplies each.
FIRST_PENALTIES = (30.0, 0.03, 300.0, 1000.0)
PENALTY_FACTORS = (0.2, 5.0)


class Curve(Stored):
    """Years at each point of `grid`: at age 70, their change for 15 more years, and men's excess.

    `errors` are the variances of the first two, and their covariance. Format 1 has none.
    """

    grid: list[float]
    years: list[float]
    by_age: list[float]
    by_sex: list[float]
    errors: tuple[list[float], list[float], list[float]] | None = None

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        lengths = set(map(len, (self.grid, self.years, self.by_age, self.by_sex, *(self.errors or ()))))
        if len(lengths) > 1 or len(self.grid) < 2 or (np.diff(self.grid) <= 0).any():
            raise ValueError("a curve needs a rising grid, and one value at each of its points.")
        return self

    def at(self, values: Vector, age: Any, male: Any) -> Vector:
        years, by_age, by_sex = (
            np.interp(values, self.grid, c) for c in (self.years, self.by_age, self.by_sex)
        )
        return years + by_age * age + by_sex * male

    def se(self, age: Any) -> Vector:
        """At each point of `grid`, midway between the sexes."""
        years, by_age, both = np.array(self.errors or [[np.nan]] * 3)
        return np.sqrt(years + by_age * age**2 + 2 * both * age)


class GoldSpline(Model):
    """A missing marker adds no years, which is what it adds on average among the training people.

    `baseline` is a curve of age itself. It gives back the part of age's effect that the markers now carry.
    """

    form: Literal["gold_spline"] = "gold_spline"
    curves: dict[str, Curve]
    baseline: Curve

    additive: ClassVar[bool] = True

    @model_validator(mode="after")
    def _curves_match_inputs(self) -> Self:
        if set(self.curves) != {marker.name for marker in self.inputs}:
            raise ValueError("the curves are not those of the listed markers.")
        return self

    @property
    def sexes(self) -> list[str]:
        return ["male", "female"] if any(self.baseline.by_sex) else []

    def parts(self, x: Matrix, age: Vector, male: Vector) -> dict[str, Vector]:
        older, male = modifiers(age.clip(*self.ages), male)
        parts = {
            marker.name: np.nan_to_num(self.curves[marker.name].at(values, older, male))
            for marker, values in zip(self.inputs, x.T, strict=True)
        }
        return parts | {"baseline": self.baseline.at(age, older, male)}


def modifiers(age: Any, male: Any) -> tuple[Vector, Vector]:
    """Age and sex as they multiply the curves. An unknown sex is midway."""
    return (age - PIVOT_AGE) / AGE_SCALE, np.nan_to_num(male - 0.5)


@dataclass(frozen=True)
class _Basis:
    """A natural spline basis, tabulated as the model file will hold its curve. Column 0 is the line."""

    grid: Vector
    table: Matrix

    @classmethod
    def of(cls, values: Vector, fewest: int) -> "_Basis":
        present = values[~np.isnan(values)]
        knots = _knots(present, fewest)
        grid = np.linspace(knots[0], knots[-1], GRID_POINTS)
        raw = cls(grid, natural_basis(knots, grid)).at(present)
        scale = np.r_[raw[:, 0].std(), np.ones(len(knots) - 2)]
        return cls(grid, (natural_basis(knots, grid) - raw.mean(axis=0)) / scale)

    def at(self, values: Vector) -> Matrix:
        return np.nan_to_num(np.array([np.interp(values, self.grid, column) for column in self.table.T]).T)

    def curve(self, fitted: Estimates, level: float = 0.0, male_excess: float = 0.0) -> Curve:
        """`fitted` are the coefficients of the basis, then those of its line by age and by sex."""
        line, years, covariance = self.table[:, 0], fitted.values, fitted.covariance
        variance = ((self.table @ covariance[:-2, :-2]) * self.table).sum(axis=1)
        errors = variance, line**2 * covariance[-2, -2], line * (self.table @ covariance[:-2, -2])
        return Curve(
            grid=self.grid.tolist(),
            years=(self.table @ years[:-2] + level).tolist(),
            by_age=(line * years[-2]).tolist(),
            by_sex=(line * years[-1] + male_excess).tolist(),
            errors=tuple(column.tolist() for column in errors),
        )


def fit(people: People, inputs: Sequence[Input], fewest: int = FEWEST) -> GoldSpline:
    inputs, x, kept = training_matrix(
        [_on_curve_scale(marker) for marker in inputs], people, None, MAX_MISSING
    )
    age, time, event = outcome_of(people, kept, len(inputs))
    sex = np.asarray(people["male"], dtype=float)[kept] if "male" in people else np.full(len(age), np.nan)
    by_sex = bool((sex == 0).any() and (sex == 1).any())
    age_term, sex_term = modifiers(age, sex if by_sex else sex * np.nan)
    per_year = age_effect(age, time, event)

    bases = [_Basis.of(values, fewest) for values in (*x.T, age)]
    columns, groups = [sex_term], [0]
    for basis, values in zip(bases, (*x.T, age), strict=True):
        line, *bends = basis.at(values).T
        columns += [line, *bends, line * age_term, line * sex_term]
        groups += [0, *[1] * len(bends), 2, 3]
    z = np.array(columns).T
    del columns, line, bends  # as large as z, which is over 1 GB for a million people
    centre = z.mean(axis=0)
    z -= centre

    offset, draw = per_year * age, np.asarray(people["draw"])[kept]
    penalties = _tune(time, event, z, offset, np.array(groups), draw)
    fitted = fit_penalised_gompertz(time, event, z, offset, penalties[groups])
    values, to_years = fitted.values, np.eye(len(fitted.values))[SLOPES] / per_year
    years, ends = to_years @ values, np.cumsum([basis.table.shape[1] + 2 for basis in bases])
    blocks = [fitted.transformed(rows) for rows in np.split(to_years[1:], ends[:-1])]
    return GoldSpline(
        inputs=inputs,
        curves={marker.name: bases[i].curve(blocks[i]) for i, marker in enumerate(inputs)},
        baseline=bases[-1].curve(blocks[-1], level=-centre @ years, male_excess=years[0]),
        max_missing=MAX_MISSING,
        hazard=Hazard(log_rate=values[LOG_RATE], shape=values[SHAPE], per_year=per_year),
        **trained_on(age, event, len(inputs) + 1),
    )


def _knots(values: Vector, fewest: int) -> Vector:
    """The model file shows the outer two, which among few people would be someone's own values."""
    knots, (low, high) = np.quantile(values, KNOT_QUANTILES), span(values, fewest)
    if len(values) * KNOT_QUANTILES[0] < fewest or knots[0] == knots[-1]:
        knots = np.r_[low, knots[1:-1].clip(low, high), high]
    return np.unique(knots) if low < high else low + values.std() * np.array([-1.0, 1.0])


def _on_curve_scale(marker: Input) -> Input:
    """Skewed markers are logged, with 1 added where a result can be zero."""
    if marker.kind != "marker" or not (known := dictionary()[marker.name]).skewed:
        return marker
    return Input(name=marker.name, unit=known.unit, transform="log1p" if known.usual[0] < 0.1 else "log")


def _tune(time: Vector, event: Mask, z: Matrix, offset: Vector, groups: Any, draw: Vector) -> Vector:
    """Move each penalty in turn while the cross-validated likelihood within the training rows rises."""
    digits = (draw * 2**32).astype(np.int64) % 2**20
    used = digits < 2**20 * MAX_TUNING_PEOPLE / len(z)
    starts: dict[int, Vector] = {}

    def held_out_loglik(penalties: Vector) -> float:
        total = 0.0
        for fold in range(FOLDS):
            train, test = used & (digits % FOLDS != fold), used & (digits % FOLDS == fold)
            arguments = time[train], event[train], z[train], offset[train], penalties[groups]
            starts[fold] = values = fit_penalised_gompertz(
                *arguments, starts.get(fold), tolerance=0.03
            ).values
            log_rate = values[LOG_RATE] + z[test] @ values[SLOPES] + offset[test]
            total += event[test] @ (log_rate + values[SHAPE] * time[test])
            total -= cumulative_hazard(log_rate, values[SHAPE], time[test]).sum()
        return total

    best = np.array(FIRST_PENALTIES)
    best_loglik = held_out_loglik(best)
    for group in range(len(best)):
        for factor in PENALTY_FACTORS:
            moves = 0
            while moves < 3:
                trial = best * np.where(np.arange(len(best)) == group, factor, 1)
                if (loglik := held_out_loglik(trial)) <= best_loglik + 0.5:
                    break
                best, best_loglik, moves = trial, loglik, moves + 1
            if moves:
                break
    return best
