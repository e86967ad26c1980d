"""The form that most clocks share: a weighted sum of age and markers, perhaps by sex."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from bioclocks.clocks.inputs import People, Stored, fill_with_means, matrix
from bioclocks.clocks.model import Model, Scores
from bioclocks.markers.dictionary import RELEASED
from bioclocks.stats.arrays import Mask, Matrix, Vector

EXACT_AGE = f"{RELEASED}age"


class Derived(Stored):
    """A term that is made of inputs and earlier terms, by these steps in turn.

    sum     the weight of each
    cuts    the sum becomes the one of `levels` that has as many before it as there are cuts at or under it
    powers  it is multiplied by each of these, raised to its power
    log     its natural logarithm is taken
    """

    name: str
    sum: dict[str, float] = Field(min_length=1)
    cuts: list[float] = []
    levels: list[float] = []
    powers: dict[str, float] = {}
    log: bool = False
    mean: float = 0.0

    @model_validator(mode="after")
    def _has_a_level_between_cuts(self) -> Self:
        if self.cuts != sorted(self.cuts) or len(self.levels) != len(self.cuts) + bool(self.cuts):
            raise ValueError(f"{self.name} needs rising cuts, and one more level than cuts.")
        return self

    def of(self, terms: Mapping[str, Vector]) -> Vector:
        values = np.sum([weight * terms[name] for name, weight in self.sum.items()], axis=0)
        if self.cuts:
            values = np.take(self.levels, np.digitize(values, self.cuts))
        with np.errstate(divide="ignore", invalid="ignore"):
            for name, power in self.powers.items():
                values = values * terms[name] ** power
            return np.log(values) if self.log else values


class Formula(Stored):
    """Biological age = intercept + age_weight * age + the sum of weight * term, within its limits."""

    intercept: float
    age_weight: float = 1.0
    weights: dict[str, float]
    limits: dict[str, tuple[float, float]] | None = None

    def bounds(self, name: str) -> tuple[float, float]:
        return (self.limits or {}).get(name, (-np.inf, np.inf))


class Linear(Model):
    """Its terms are its inputs and the `derived` ones. One that only serves another needs no weight.

    `top_fifths` holds, for each omics panel, where the top fifth of its part of Diff began in training.
    With `exact_age`, it takes age to the month from a survey whose `age` is in whole years.
    """

    form: Literal["linear"] = "linear"
    derived: list[Derived] | None = None
    formulas: dict[Literal["all", "male", "female"], Formula] = Field(min_length=1)
    exact_age: bool | None = None
    top_fifths: dict[str, float] | None = None

    additive: ClassVar[bool] = True

    @model_validator(mode="after")
    def _weights_match_inputs(self) -> Self:
        terms, serving = {marker.name for marker in self.inputs}, set[str]()
        for term in self.derived or ():
            serving |= {*term.sum, *term.powers}
            if term.name in terms or not serving <= terms:
                raise ValueError(f"{term.name} must be a new name, and be made of earlier terms.")
            terms.add(term.name)
        first, last = self._ends
        for formula in self.formulas.values():
            weighted = set(formula.weights)
            if weighted | serving != terms or first.weights.keys() != last.weights.keys():
                raise ValueError("the weights are not those of the listed markers.")
            if any(
                name not in weighted or low > high for name, (low, high) in (formula.limits or {}).items()
            ):
                raise ValueError("a formula's limits are in the wrong order, or of a term with no weight.")
        if "all" in self.formulas and len(self.formulas) > 1:
            raise ValueError("there is a formula for everyone and one for a sex.")
        return self

    @property
    def sexes(self) -> list[str]:
        return [sex for sex in self.formulas if sex != "all"]

    @property
    def columns(self) -> list[str]:
        return [*super().columns, *([EXACT_AGE] if self.exact_age else [])]

    def view(self, cohort: People) -> People:
        exact = {EXACT_AGE: cohort[EXACT_AGE]} if self.exact_age and EXACT_AGE in cohort else {}
        return {**super().view(cohort), **exact}

    def score(
        self, people: People, explain: bool = False, impossible: Mapping[str, Mask] | None = None
    ) -> Scores:
        impossible = dict(impossible or {})
        impossible |= {m.name: impossible[m.columns[0]] for m in self.inputs if m.columns[0] in impossible}
        if self.exact_age and EXACT_AGE in people:
            scores = super().score({**people, "age": people[EXACT_AGE]}, explain, impossible)
            scores = replace(scores, diff=scores.age - np.asarray(people["age"], dtype=float))
        else:
            scores = super().score(people, explain, impossible)
        if any(formula.limits for formula in self.formulas.values()):
            male = np.asarray(people["male"], dtype=float) if self.sexes else scores.diff
            for name, (values, _) in self._terms(matrix(self.inputs, people)).items():
                clamped = (self._held(name, values, male) != values) & ~np.isnan(scores.diff)
                scores.flags.add(f"outside training range (clamped): {name}", clamped)
        return scores

    def parts(self, x: Matrix, age: Vector, male: Vector) -> dict[str, Vector]:
        """Each term's years against the training mean, and what is left over as `baseline`."""
        first, last = self._ends
        parts, baseline = {}, self._own(male, first.intercept, last.intercept)
        for name, (values, mean) in self._terms(x).items():
            weight = self._own(male, first.weights[name], last.weights[name])
            parts[name] = weight * (self._held(name, values, male) - mean)
            baseline = baseline + weight * mean
        age_slope = self._own(male, first.age_weight, last.age_weight) - 1
        if first is not last or age_slope or np.abs(baseline) > 1e-9:
            parts["baseline"] = baseline + age_slope * age
        return parts

    @property
    def _ends(self) -> tuple[Formula, Formula]:
        """For men and for women. They are the same one if there is only one."""
        only = next(iter(self.formulas.values()))
        return self.formulas.get("male", only), self.formulas.get("female", only)

    def _own(self, male: Vector, of_men: float, of_women: float) -> Vector | float:
        return of_men if len(self.formulas) == 1 else np.where(male == 1, of_men, of_women)

    def _terms(self, x: Matrix) -> dict[str, tuple[Vector, float]]:
        """The values and the mean of each term that has a weight."""
        if self.max_missing or any(marker.optional for marker in self.inputs):
            x = fill_with_means(self.inputs, x)
        terms = {marker.name: values for marker, values in zip(self.inputs, x.T, strict=True)}
        means = {marker.name: marker.mean for marker in self.inputs}
        for term in self.derived or ():
            terms[term.name], means[term.name] = term.of(terms), term.mean
        weights = self._ends[0].weights
        return {name: (values, means[name]) for name, values in terms.items() if name in weights}

    def _held(self, name: str, values: Vector, male: Vector) -> Vector:
        first, last = self._ends
        if not (first.limits or last.limits):
            return values
        low, high = (
            self._own(male, *pair) for pair in zip(first.bounds(name), last.bounds(name), strict=True)
        )
        return np.clip(values, low, high)

    def panel_parts(self, x: Matrix) -> dict[str, Vector]:
        parts = self.parts(x, np.zeros(len(x)), np.zeros(len(x)))
        panels: dict[str, Vector] = {}
        for marker in self.inputs:
            if marker.panel:
                panels[marker.panel] = panels.get(marker.panel, 0) + parts[marker.name]
        return dict(sorted(panels.items()))

    def extras(self, x: Matrix, diff: Vector, male: Vector) -> dict[str, Vector]:
        if not self.top_fifths:
            return {}
        panels = self.panel_parts(x)
        risk_score = np.sum(
            [part > self.top_fifths.get(name, np.inf) for name, part in panels.items()], axis=0
        )
        return {f"panel_{name}": part for name, part in panels.items()} | {"risk_score": risk_score}
