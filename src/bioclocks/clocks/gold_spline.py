"""GOLD with a curve for each marker, which may change with age and differ by sex, for any panel of tests."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from bioclocks.clocks.inputs import Stored
from bioclocks.clocks.model import Computed, Model
from bioclocks.clocks.recipe import Recipe
from bioclocks.stats.arrays import Index, Mask, Matrix, Vector
from bioclocks.stats.estimates import Z_95
from bioclocks.stats.gaps import Gaps

RECIPE = Recipe(
    "gold_spline",
    "GOLD spline",
    "bioclocks, after Hao M et al. Advanced Science 2025, e01765",
    extra=[
        *("hemoglobin", "rbc", "mcv", "rdw", "wbc", "platelets", "lymphocyte_pct", "monocyte_pct"),
        *("albumin", "alp", "ast", "alt", "ggt", "ldh", "bilirubin", "crp"),
        *("creatinine", "bun", "uric_acid", "potassium", "chloride", "phosphate", "uacr"),
        *("glucose", "hba1c", "total_cholesterol", "hdl", "sbp", "dbp", "pulse", "bmi", "waist"),
    ],
    any_panel=True,
    calculator=True,
    module="spline_fit",
)
HISTORY = [
    *("cotinine", "current_smoker", "former_smoker", "health_rating", "hospital_stay"),
    *("has_hypertension", "has_diabetes", "had_cancer", "had_stroke", "has_heart_failure"),
    *("has_heart_disease", "has_lung_disease", "has_liver_disease"),
    *("walking_aid", "limited_work", "memory_problems"),
]
WITH_HISTORY = replace(
    RECIPE,
    name="gold_spline_history",
    title="GOLD spline with history",
    extra=[*RECIPE.extra, *HISTORY],
    one_of=["cotinine", "current_smoker", "health_rating"],
)
PIVOT_AGE, AGE_SCALE = 70.0, 15.0
SCORED_AT_ONCE = 8192


class Curve(Stored):
    """Years at each point of `grid`: at age 70, their change for 15 more years, and men's excess.

    errors  the variances of the first two, and their covariance
    shapes  the functions of the value that say something about other markers
    loads   each of the three as a sum of the shapes, which stands in where the value is missing
    """

    grid: list[float]
    years: list[float]
    by_age: list[float]
    by_sex: list[float]
    errors: tuple[list[float], list[float], list[float]] | None = None
    shapes: list[list[float]] = []
    loads: tuple[list[float], list[float], list[float]] | None = None

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        columns = (self.grid, self.years, self.by_age, self.by_sex, *(self.errors or ()), *self.shapes)
        if len(set(map(len, columns))) > 1 or len(self.grid) < 2 or (np.diff(self.grid) <= 0).any():
            raise ValueError("a curve needs a rising grid, and one value at each of its points.")
        if any(len(load) != len(self.shapes) for load in self.loads or ()):
            raise ValueError("a curve needs one load for each of its shapes.")
        return self

    def at(self, values: Vector, age: Any, male: Any) -> Vector:
        years, by_age, by_sex = looked_up(self.grid, np.array([self.years, self.by_age, self.by_sex]), values)
        return years + by_age * age + by_sex * male

    def se(self, age: Any) -> Vector:
        """At each point of `grid`, midway between the sexes."""
        years, by_age, both = np.array(self.errors or [[np.nan]] * 3)
        return np.sqrt(years + by_age * age**2 + 2 * both * age)


class GoldSpline(Model):
    """A missing marker adds the years that age, sex and the other markers lead one to expect of it.

    baseline   a curve of age itself, which gives back the part of age's effect that the markers now carry
    precision  for each sex, the lower triangle of the inverse second moments of `shapes_of`. Without it, as
               in format 1, a missing marker adds no years
    """

    form: Literal["gold_spline"] = "gold_spline"
    curves: dict[str, Curve]
    baseline: Curve
    precision: dict[Literal["all", "male", "female"], list[list[float]]] | None = None

    additive: ClassVar[bool] = True

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if set(self.curves) != {marker.name for marker in self.inputs}:
            raise ValueError("the curves are not those of the listed markers.")
        if self.precision is not None and not (
            all(curve.loads and curve.shapes for curve in self.curves.values())
            and self.baseline.shapes
            and set(self.precision) == set(self.sexes or ["all"])
            and all([*map(len, own)] == [*range(1, len(self._owner) + 1)] for own in self.precision.values())
            and all(np.linalg.eigvalsh(own)[0] > 0 for own in self._precisions().values())
        ):
            raise ValueError("the precision is not that of the curves' shapes.")
        return self

    @property
    def sexes(self) -> list[str]:
        return ["male", "female"] if any(self.baseline.by_sex) else []

    def parts(self, x: Matrix, age: Vector, male: Vector) -> dict[str, Vector]:
        return self._evaluated(x, age, male, False)[0]

    def compute(self, x: Matrix, age: Vector, male: Vector, explain: bool) -> Computed:
        parts, variance, next_test = self._evaluated(x, age, male, explain)
        diff = sum(parts.values(), np.zeros(len(age)))
        if self.precision is None:
            return Computed(diff, {}, parts)
        reach = Z_95 * np.sqrt(variance)
        interval: dict[str, Vector] = {"age_low": age + diff - reach, "age_high": age + diff + reach}
        return Computed(diff, interval, parts, {"next_test": next_test} if explain else {})

    def _evaluated(
        self, x: Matrix, age: Vector, male: Vector, explain: bool
    ) -> tuple[dict[str, Vector], Vector, Index]:
        """The parts, the variance of their sum about the whole panel's, and the best marker to add."""
        older, male = modifiers(age.clip(*self.ages), male)
        years, variance, next_test = np.zeros(x.shape, order="F"), np.zeros(len(x)), np.full(len(x), -1)
        gaps = np.isnan(x).sum(axis=1)
        is_filled = (gaps > 0) & (self.precision is not None)
        for rows in _blocks(~is_filled):
            for number, marker in enumerate(self.inputs):
                years[rows, number] = self.curves[marker.name].at(x[rows, number], older[rows], male[rows])
        is_filled &= gaps <= len(self.inputs) - self.fewest_inputs
        of_sex = {"all": True, "male": male > 0, "female": male < 0}
        batches = (
            (own, rows)
            for sex, own in self._precisions().items()
            for rows in _blocks(is_filled & of_sex[sex])
        )
        for precision, rows in batches:
            own, tables = x[rows], [self.baseline, *(self.curves[marker.name] for marker in self.inputs)]
            shapes = shapes_of([(c.grid, c.shapes) for c in tables], [age[rows], *own.T], male[rows])
            shapes = np.ascontiguousarray(shapes)
            weights = np.column_stack([np.ones(len(rows)), older[rows], male[rows]]) @ self._loads()
            missing = Gaps(np.isnan(own), self._owner)
            variance[rows] = missing.fill(shapes, precision, weights)
            shapes *= weights
            years[rows] = shapes @ (self._owner[:, None] == np.arange(len(self.inputs)))
            if explain:
                next_test[rows] = missing.most_telling(precision, np.nan_to_num(weights))
        parts = {marker.name: own for marker, own in zip(self.inputs, years.T, strict=True)}
        return parts | {"baseline": self.baseline.at(age, older, male)}, variance, next_test

    @property
    def _owner(self) -> Index:
        return owners([len(self.baseline.shapes), *(len(self.curves[m.name].shapes) for m in self.inputs)])

    def _loads(self) -> Matrix:
        loads = (np.array(self.curves[marker.name].loads) for marker in self.inputs)
        return np.hstack([np.zeros((3, (self._owner < 0).sum())), *loads])

    def _precisions(self) -> dict[str, Matrix]:
        found: dict[str, Matrix] = {}
        for sex, rows in (self.precision or {}).items():
            lower = np.zeros((len(rows), len(rows)))
            lower[np.tril_indices(len(rows))] = np.concatenate(rows)
            found[sex] = lower + np.tril(lower, -1).T
        return found


def _blocks(chosen: Mask) -> Iterator[Index]:
    rows = np.flatnonzero(chosen)
    return (rows[first : first + SCORED_AT_ONCE] for first in range(0, len(rows), SCORED_AT_ONCE))


def modifiers(age: Any, male: Any) -> tuple[Vector, Vector]:
    """Age and sex as they multiply the curves. An unknown sex is midway."""
    return (age - PIVOT_AGE) / AGE_SCALE, np.nan_to_num(male - 0.5)


def looked_up(grid: Any, tables: Matrix, values: Vector) -> Matrix:
    """Each of `tables` at each value: straight between the grid's points, flat beyond it, and 0 at a gap."""
    last = len(grid) - 1
    step = (grid[-1] - grid[0]) / last
    if np.abs(np.diff(grid) / step - 1).max() < 1e-12:  # an even grid needs no search
        position = ((values - grid[0]) / step).clip(0, last)
    else:
        position = np.interp(values, grid, np.arange(len(grid)))
    position[np.isnan(position)] = len(grid)
    point = position.astype(np.intp)
    levels, slopes = np.zeros((2, len(tables), len(grid) + 1))
    levels[:, :-1], slopes[:, :-2] = tables, np.diff(tables)
    found = slopes.take(point, axis=1)
    found *= position - point
    found += levels.take(point, axis=1)
    return found


def shapes_of(tables: list[tuple[Any, Any]], columns: list[Vector], male: Vector) -> Matrix:
    """A row for each person: 1, sex as 1 or -1, and the shapes of age and then of each marker."""
    found, first = np.empty((2 + sum(len(own) for _, own in tables), len(male))), 2
    found[0], found[1] = 1, 2 * male
    for (grid, own), values in zip(tables, columns, strict=True):
        found[first : first + len(own)] = looked_up(grid, np.asarray(own), values)
        first += len(own)
    return found.T


def owners(counts: list[int]) -> Index:
    """The marker of each column of `shapes_of`, given each table's number of shapes. Age is never missing."""
    return np.repeat(np.arange(-1, len(counts) - 1), [2 + counts[0], *counts[1:]])
