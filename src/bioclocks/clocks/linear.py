"""The form that most clocks share: a weighted sum of age and markers, perhaps by sex."""

from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from bioclocks.clocks.inputs import Stored, fill_with_means
from bioclocks.clocks.model import Model
from bioclocks.stats.arrays import Matrix, Vector


class Formula(Stored):
    """Biological age = intercept + age_weight * age + the sum of weight * marker."""

    intercept: float
    age_weight: float = 1.0
    weights: dict[str, float]


class Linear(Model):
    """`top_fifths` holds, for each omics panel, where the top fifth of its part of Diff began in training."""

    form: Literal["linear"] = "linear"
    formulas: dict[Literal["all", "male", "female"], Formula] = Field(min_length=1)
    top_fifths: dict[str, float] | None = None

    additive: ClassVar[bool] = True

    @model_validator(mode="after")
    def _weights_match_inputs(self) -> Self:
        if any(
            set(formula.weights) != {marker.name for marker in self.inputs}
            for formula in self.formulas.values()
        ):
            raise ValueError("the weights are not those of the listed markers.")
        if "all" in self.formulas and len(self.formulas) > 1:
            raise ValueError("there is a formula for everyone and one for a sex.")
        return self

    @property
    def sexes(self) -> list[str]:
        return [sex for sex in self.formulas if sex != "all"]

    def parts(self, x: Matrix, age: Vector, male: Vector) -> dict[str, Vector]:
        """Each marker's years against the training mean, and what is left over as `baseline`."""
        if self.max_missing:
            x = fill_with_means(self.inputs, x)
        first, last = (
            self.formulas.get(sex) or next(iter(self.formulas.values())) for sex in ("male", "female")
        )

        def own(of_first: float, of_last: float) -> Vector | float:
            return of_first if first is last else np.where(male == 1, of_first, of_last)

        parts, baseline = {}, own(first.intercept, last.intercept)
        for marker, values in zip(self.inputs, x.T, strict=True):
            weight = own(first.weights[marker.name], last.weights[marker.name])
            parts[marker.name] = weight * (values - marker.mean)
            baseline = baseline + weight * marker.mean
        age_slope = own(first.age_weight, last.age_weight) - 1
        if first is not last or age_slope or np.abs(baseline) > 1e-9:
            parts["baseline"] = baseline + age_slope * age
        return parts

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
