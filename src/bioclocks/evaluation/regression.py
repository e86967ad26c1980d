"""The one regression path: Cox where a sample has an outcome, and otherwise of a column such as Diff."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.cohort.endpoints import Outcome
from bioclocks.errors import TooThin
from bioclocks.evaluation.levels import in_natural_order
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import MIN_IN_GROUP, require_events
from bioclocks.stats.arrays import Index, Matrix, Vector, weighted_products
from bioclocks.stats.cox import fit_standardised_cox, influence
from bioclocks.stats.estimates import Estimates
from bioclocks.stats.logistic import expit, fit_logistic
from bioclocks.stats.risk_sets import RiskSets
from bioclocks.stats.survey import Design

MAX_LEVELS = 60


class Collinear(TooThin):
    """In a subgroup this is thin data. In a whole cohort it is a mistake in the study."""


def regress(sample: Sample, x: pd.DataFrame, strata: Sequence[str] = ()) -> Estimates:
    """One estimate for each column of `x`, under any design that the sample has. `strata` are covariates."""
    return regression_of(sample, x, strata).fit(sample.survey)


def regression_of(
    sample: Sample, x: pd.DataFrame, strata: Sequence[str] = (), response: str = "diff"
) -> "Cox | Linear":
    if sample.follow_up is None:
        return Linear(sample[response].to_numpy(), x)
    return Cox(sample.outcome, x, stratum_of(sample, strata))


def stratum_of(sample: Sample, strata: Sequence[str]) -> Index | None:
    return sample.covariates.groupby(list(strata), observed=True).ngroup().to_numpy() if strata else None


class Cox:
    """With Efron's rule for ties, and delayed entry where the outcome has it."""

    def __init__(self, outcome: Outcome, x: pd.DataFrame, strata: Index | None = None) -> None:
        require_events(outcome.events, x.shape[1] + 1)
        self.sets = RiskSets(outcome.time, outcome.event, outcome.entry, strata)
        self.z, self.sd = _standardised(x)

    def fit(self, design: Design | None = None, wanted: Sequence[int] | None = None) -> Estimates:
        """Of the `wanted` columns, or of all."""
        back = np.diag(1 / self.sd)[slice(None) if wanted is None else list(wanted)]
        weights = design.relative_weights if design else None
        fit = fit_standardised_cox(self.sets, self.z, weights)
        if not design:
            return fit.transformed(back)
        return _by_design(design, back @ fit.values, influence(self.sets, self.z, fit, weights, back))


class Linear:
    """Logistic regression of a yes or no, and otherwise least squares with robust (HC1) errors.

    Importing statsmodels would take longer than all of a study's fits.
    """

    def __init__(self, y: np.ndarray, x: pd.DataFrame) -> None:
        if len(y) < MIN_IN_GROUP * (x.shape[1] + 1):
            raise TooThin(f"too few people ({len(y)})")
        self.y, (self.z, self.sd) = y, _standardised(x, constants=1)

    def fit(self, design: Design | None = None, wanted: Sequence[int] | None = None) -> Estimates:
        y, z, (people, terms) = self.y, self.z, self.z.shape
        back = np.diag(np.r_[0, 1 / self.sd])[1:][slice(None) if wanted is None else list(wanted)]
        weights = design.relative_weights if design else 1.0
        fit: Estimates
        if y.dtype == bool:
            fit = fit_logistic(z, y, np.asarray(weights) if design else None)
            if not design:
                return fit.transformed(back)
            residuals = y - expit(z @ fit.values)
        else:
            inverse = np.linalg.inv(weighted_products(z, np.asarray(weights)) if design else z.T @ z)
            fit = Estimates(inverse @ ((weights * y) @ z), inverse)
            residuals = y - z @ fit.values
        moves = (back @ fit.covariance @ z.T) * (weights * residuals)
        if design:  # R's svyglm takes one degree of freedom for each slope
            return _by_design(design, back @ fit.values, moves.T, max(design.freedom - terms + 1, 1))
        return Estimates(back @ fit.values, moves @ moves.T * people / (people - terms))


def _by_design(design: Design, values: Vector, influence: Matrix, freedom: float = np.inf) -> Estimates:
    if design.freedom < 1:
        raise TooThin("no stratum of the survey has these people in two clusters")
    return design.estimates(values, influence, freedom)


def predictors(
    variables: pd.DataFrame,
    references: Mapping[str, str] | None = None,
    orders: Mapping[str, Sequence[str]] | None = None,
) -> pd.DataFrame:
    """Numbers stay, and a category becomes one indicator 'name: level' for each level but the reference.

    Gaps stay missing. A variable that is constant here, such as sex among women, gives no column.
    """
    references = {"sex": "female", **(references or {})}
    columns: dict[Any, Any] = {}
    for name, values in variables.items():
        if pd.api.types.is_numeric_dtype(values):
            if values.min() < values.max():
                columns[name] = values.astype(float)
            continue
        codes, levels = pd.factorize(values)
        if len(levels) > MAX_LEVELS:
            raise Collinear(
                f"{name} has {len(levels)} levels, over the limit of {MAX_LEVELS}. Merge some, or stratify"
            )
        names = in_natural_order(levels, (orders or {}).get(str(name), ()))
        for level in sorted(names, key=lambda level: level != references.get(name))[1:]:
            # A gap has the code -1, and so takes the last entry.
            columns[f"{name}: {level}"] = np.r_[levels == level, np.nan][codes]
    return pd.DataFrame(columns, variables.index, copy=False)


def beside(first: pd.DataFrame, others: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Without copying any column."""
    return pd.DataFrame({**dict(first.items()), **{name: others[name] for name in names}}, copy=False)


def terms_of(x: pd.DataFrame, name: str) -> list[int]:
    """The positions of a variable's columns."""
    return [position for position, term in enumerate(x.columns) if variable_of(term) == name]


def variable_of(column: str) -> str:
    """A category's columns are 'name: level', and a spline's 'name/1' and so on."""
    return column.split(": ")[0].split("/")[0]


def usual_model(sample: Sample, names: Sequence[str] = ()) -> tuple[Sample, pd.DataFrame]:
    """The complete cases and their predictors: Diff, age and sex, or else `names`. The first must vary."""
    names = names or ["diff", *sample.age_and_sex]
    sample = sample.complete(sample.table(names))
    x = predictors(sample.table(names))
    if not terms_of(x, names[0]):
        raise TooThin(f"{names[0]} does not vary")
    return sample, x


def with_residual(sample: Sample) -> Sample:
    """Adds `residual`: Diff less what age and sex predict of it."""
    known, x = usual_model(sample)
    diff, x = x["diff"], x.drop(columns="diff")
    left = diff - x @ Linear(diff.to_numpy(), x).fit(known.survey).values
    return sample.assign(residual=left - np.average(left, weights=known.weights))


def _standardised(x: pd.DataFrame, constants: int = 0) -> tuple[Matrix, Vector]:
    """The columns after any of ones, and their SDs, unless one follows from the others."""
    whole = np.ones((len(x), constants + x.shape[1]), order="F")
    z = whole[:, constants:]
    for position, (_, values) in enumerate(x.items()):
        np.subtract(values.to_numpy(), values.to_numpy().mean(), out=z[:, position])
    products = z.T @ z / len(z)
    sd = np.sqrt(np.diag(products))
    sd[sd == 0] = 1
    z /= sd
    variances, directions = np.linalg.eigh(products / np.outer(sd, sd))
    if len(variances) > 1 and variances[0] < 1e-9:
        involved = dict.fromkeys(map(variable_of, x.columns[np.abs(directions[:, 0]) > 1e-4]))
        raise Collinear(f"{' and '.join(involved)} are collinear: one follows from the others. Leave one out")
    return whole, sd
