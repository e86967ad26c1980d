"""Tables that come from a model file or a selection alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.clocks.danhi import Danhi
from bioclocks.clocks.gold_spline import Curve, GoldSpline, modifiers
from bioclocks.clocks.linear import Linear
from bioclocks.clocks.selection import Selection
from bioclocks.errors import TooThin
from bioclocks.evaluation.tidy import with_interval
from bioclocks.stats.arrays import Vector
from bioclocks.stats.estimates import Z_95, Estimate


def weights(model: Linear, constants: bool = True, largest: int | None = None) -> pd.DataFrame:
    formula = model.formulas["all"]
    rows = [
        {
            "variable": marker.name,
            "protein_panel": marker.panel,
            "unit": marker.unit,
            "transform": marker.transform,
            "years_per_unit": formula.weights[marker.name],
            "years_per_sd": formula.weights[marker.name] * (marker.sd or np.nan),
        }
        for marker in model.inputs
    ]
    table = (
        pd.DataFrame(rows).sort_values("years_per_sd", key=abs, ascending=False).head(largest or len(rows))
    )
    if constants:
        others = {"variable": ["age", "intercept"], "years_per_unit": [formula.age_weight, formula.intercept]}
        table = pd.concat([table, pd.DataFrame(others)])
    return table.dropna(axis=1, how="all")


def gold_steps(model: Linear) -> pd.DataFrame:
    family = "Gompertz" if model.hazard else "Cox"
    found = f"β = {model.hazard.per_year:.4f} a year" if model.hazard else "gives β, the effect of one year"
    steps = [
        f"{family} model of age alone\nh₁(t) = b₁(t) exp(β age)\n{found}",
        f"Add {len(model.inputs)} markers, holding β\nh₂(t) = b₂(t) exp(β age + Σ θ x)\n"
        f"{model.provenance.people:,} training people",
        "Tell each marker in years\nw = θ / β\nDiff = Σ w x + w₀, with mean 0",
        "Biological age = age + Diff\nthe age at which that\nhazard is usual",
    ]
    return pd.DataFrame({"text": steps})


def danhi_steps(model: Danhi) -> pd.DataFrame:
    first, last = model.model_ages
    steps = [
        f"For each sex and n = {first}…{last}\nlogistic model of age ≥ n\non {len(model.inputs)} parameters "
        "gives Pₙ",
        "The cut-off Cₙ\nmaximises Youden's J\namong the training people",
        "A person's profile\nδₙ = Pₙ − Cₙ\nfor every model age",
        f"DAnHI = Σ n δₙ / {last - first + 1}\nBiological age\n= age + DAnHI",
    ]
    return pd.DataFrame({"text": steps})


def odds_ratios(model: Danhi, model_ages: Sequence[int] | None = None) -> pd.DataFrame:
    rows = []
    for sex, ensemble in model.ensembles.items():
        for fit in (fit for fit in ensemble.models if model_ages is None or fit.age in model_ages):
            for marker, value, se in zip(model.inputs, fit.coefficients[1:], fit.se[1:], strict=True):
                estimate = Estimate(value, se)
                keys = {"sex": sex, "model_age": fit.age, "variable": marker.name, "unit": marker.unit}
                rows.append(
                    keys | with_interval("odds_ratio", estimate, exponentiate=True) | {"p": estimate.p}
                )
    if not rows:
        raise TooThin(f"there is no model for age {' or '.join(map(str, model_ages or ()))}")
    return pd.DataFrame(rows)


def marker_curves(model: GoldSpline, ages: Sequence[float] = (50, 75)) -> pd.DataFrame:
    """Midway between the sexes. The bands are the penalised fit's own, which allow for its smoothing."""

    def points(curve: Curve, age: Any) -> dict[str, Vector]:
        older, midway = modifiers(age, 0.5)
        years, reach = curve.at(np.array(curve.grid), older, midway), Z_95 * curve.se(older)
        return {"years": years, "years_low": years - reach, "years_high": years + reach}

    tables = []
    for marker in model.inputs:
        curve = model.curves[marker.name]
        for age in np.unique(np.clip(ages, *model.ages)):
            place = {"at_age": f"Age {age:.0f}", "value": marker.untransformed(np.array(curve.grid))}
            tables.append(pd.DataFrame({"variable": marker.name, **place, **points(curve, age)}))
    grid = np.array(model.baseline.grid)
    itself = {"variable": "age", "at_age": "Age itself", "value": grid, **points(model.baseline, grid)}
    return pd.concat([*tables, pd.DataFrame(itself)])


def cross_validation(selection: Selection) -> pd.DataFrame:
    deviance, se = np.array(selection.deviance), np.array(selection.se)
    path = {"lambda": selection.lambdas, "nonzero": selection.nonzero, "deviance": deviance}
    marks = selection.model_dump(include={"lambda_min", "lambda_1se", "chosen_lambda"})
    return pd.DataFrame(path | {"deviance_low": deviance - se, "deviance_high": deviance + se} | marks)


def candidates(selection: Selection, selected_only: bool = False) -> pd.DataFrame:
    table = pd.DataFrame({"variable": ["age", *selection.missing]})
    table["percent_missing"] = 100 * table["variable"].map(selection.missing).fillna(0)
    table["log_hr_per_sd"] = table["variable"].map(selection.coefficients)
    table["selected"] = table["log_hr_per_sd"].fillna(0) != 0
    sample = {"with_any_candidate": selection.offered, "n": selection.people, "events": selection.events}
    return (table[table["selected"]] if selected_only else table).assign(
        **sample, chosen_lambda=selection.chosen_lambda
    )
