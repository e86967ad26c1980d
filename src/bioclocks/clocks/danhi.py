"""DAnHI (Yoo et al. 2024): for each sex, one logistic model for each age from 26 to 75."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from bioclocks.clocks.danhi_fit import fit_model_age
from bioclocks.clocks.inputs import Input, People, Stored, matrix
from bioclocks.clocks.model import Model, Provenance
from bioclocks.clocks.recipe import Recipe
from bioclocks.clocks.span import FEWEST, span
from bioclocks.errors import BioclocksError
from bioclocks.stats.arrays import Matrix, Vector
from bioclocks.stats.estimates import EVENTS_PER_PARAMETER, Estimates
from bioclocks.stats.logistic import BLOCK_ROWS, expit
from bioclocks.stats.newton import unstandardise
from bioclocks.stats.threads import two_at_a_time

SOURCE = "Yoo J, Hur J, Yoo J, Jurivich D, Lee KJ. GeroScience 2024;46:3387-3403"
MARKERS = [
    *("bmi", "waist", "sbp", "dbp", "fasting_glucose", "hdl", "ldl", "triglycerides"),
    *("hemoglobin", "ast", "alt", "ggt", "creatinine"),
]
RECIPE = Recipe(
    "danhi", "DAnHI", SOURCE, MARKERS, by_sex=True, outcome="unused", comparator=False, module="danhi"
)
PAPER_AGES = (26, 75)
MIN_PEOPLE_EACH_SIDE = 10


def danhi(delta: Matrix, model_ages: Vector) -> Vector:
    """Mean over the models of n * delta_n (equation 2)."""
    return delta @ model_ages / len(model_ages)


class Logistic(Stored):
    """The intercept, then one coefficient for each input."""

    age: int
    cutoff: float = Field(ge=0, le=1)
    coefficients: list[float]
    se: list[float]


class Ensemble(Stored):
    """One sex's models. `high_risk_from` is the median of the positive scores in training."""

    high_risk_from: float
    models: list[Logistic] = Field(min_length=1)

    def scores(self, x: Matrix) -> Vector:
        ages = np.array([model.age for model in self.models], dtype=float)
        return np.concatenate([danhi(delta, ages) for delta in self.deltas(x)])

    def deltas(self, x: Matrix) -> Iterable[Matrix]:
        """P_n - C_n, in blocks of rows."""
        coefficients = np.array([model.coefficients for model in self.models]).T
        cutoffs = np.array([model.cutoff for model in self.models])
        for first in range(0, max(len(x), 1), BLOCK_ROWS // 4):
            yield expit(x[first : first + BLOCK_ROWS // 4] @ coefficients[1:] + coefficients[0]) - cutoffs


class Danhi(Model):
    form: Literal["danhi"] = "danhi"
    model_ages: tuple[int, int]
    ensembles: dict[Literal["male", "female"], Ensemble] = Field(min_length=1)

    league_set: ClassVar[str | None] = "DAnHI"

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        first, last = self.model_ages
        for ensemble in self.ensembles.values():
            ages = [model.age for model in ensemble.models]
            if len(ages) != last - first + 1 or ages != list(range(first, last + 1)):
                raise ValueError("there is not one model for each model age.")
            if {len(terms) for m in ensemble.models for terms in (m.coefficients, m.se)} != {
                len(self.inputs) + 1
            }:
                raise ValueError("the coefficients are not those of the listed markers.")
        return self

    @property
    def sexes(self) -> list[str]:
        return list(self.ensembles)

    def difference(self, x: Matrix, age: Vector, male: Vector) -> Vector:
        diff = np.full(len(x), np.nan)
        for sex, ensemble in self.ensembles.items():
            rows = male == (sex == "male")
            diff[rows] = ensemble.scores(x[rows])
        return diff

    def extras(self, x: Matrix, diff: Vector, male: Vector) -> dict[str, Vector]:
        """The risk group: 0 for low, 1 for medium and 2 for high."""
        high = np.full(len(x), np.nan)
        for sex, ensemble in self.ensembles.items():
            high[male == (sex == "male")] = ensemble.high_risk_from
        return {"risk_group": (diff > 0) * (1.0 + (diff >= high))}


def check_model_ages(ages_by_sex: Mapping[str, Vector], model_ages: Sequence[int]) -> None:
    """Every model needs people on both sides of its age."""
    for sex, age in ages_by_sex.items():
        if len(age) < 2 * MIN_PEOPLE_EACH_SIDE:
            others = [other for other, ages in ages_by_sex.items() if len(ages) >= 2 * MIN_PEOPLE_EACH_SIDE]
            remedy = (
                f"For a study of one sex, set `danhi.sexes: {others[0]}`."
                if others
                else "Run `bioclocks check`."
            )
            raise BioclocksError(
                f"DAnHI has {len(age)} {sex} training people left after its exclusions. {remedy}"
            )
    ends = [
        np.partition(age, [MIN_PEOPLE_EACH_SIDE - 1, -MIN_PEOPLE_EACH_SIDE]) for age in ages_by_sex.values()
    ]
    first = int(max(age[MIN_PEOPLE_EACH_SIDE - 1] for age in ends)) + 1
    last = int(min(age[-MIN_PEOPLE_EACH_SIDE] for age in ends))
    if first > last:
        raise BioclocksError("DAnHI cannot be trained: the training people are nearly all of one age.")
    if model_ages[0] < first or model_ages[1] > last:
        low, high = max(first, model_ages[0]), min(last, model_ages[1])
        low, high = (low, high) if low <= high else (first, last)
        raise BioclocksError(
            f"DAnHI cannot fit model ages {model_ages[0]} to {model_ages[1]}: each needs "
            f"{MIN_PEOPLE_EACH_SIDE} training people on either side, which holds from {first} to {last}. "
            f"Set `danhi.model_ages: [{low}, {high}]`. Such scores are not comparable with the paper's."
        )


def standardised(marker: Input, values: Vector, fewest: int) -> tuple[Vector, dict[str, float]]:
    """One column of a design matrix, and what `assemble` needs to know of it."""
    (low, high), mean, sd = span(values, fewest), values.mean(), values.std()
    if values.min() == values.max():
        raise BioclocksError(f"{marker.name} is constant among DAnHI's training people. Check its column.")
    return (values - mean) / sd, {"low": low, "high": high, "mean": mean, "sd": sd}


def assemble(
    inputs: Sequence[Input], first_age: int, by_sex: Mapping[Any, Mapping[str, Any]], fewest: int
) -> Danhi:
    """For each sex: its `design` and `age`, the `columns` from `standardised`, and its `fits` in order."""
    parts = list(by_sex.values())
    ensembles = dict(zip(by_sex, two_at_a_time(partial(_ensemble, first_age), parts), strict=True))
    sizes = [len(part["age"]) for part in parts]
    learnt = []
    for marker, *columns in zip(inputs, *(part["columns"] for part in parts), strict=True):
        ends = min(column["low"] for column in columns), max(column["high"] for column in columns)
        mean = np.average([column["mean"] for column in columns], weights=sizes)
        learnt.append(Input(**marker.model_dump() | {"range": ends, "mean": mean}))
    model_ages = (first_age, first_age + len(parts[0]["fits"]) - 1)
    notes = (
        []
        if model_ages == PAPER_AGES
        else ["Its model ages are not 26 to 75: scores are not comparable with the paper's."]
    )
    outermost = min(min((p["age"] < model_ages[0]).sum(), (p["age"] >= model_ages[1]).sum()) for p in parts)
    if outermost < EVENTS_PER_PARAMETER * len(inputs):
        notes.append(
            f"An outer model has under {EVENTS_PER_PARAMETER} people for each parameter on one side of "
            "its age, so it may be overfitted."
        )
    if any(marker.name == "glucose" for marker in inputs):
        notes.append("Random glucose stands in for fasting glucose.")
    return Danhi(
        inputs=learnt,
        ages=span(np.concatenate([part["age"] for part in parts]), fewest),
        model_ages=model_ages,
        ensembles=ensembles,
        provenance=Provenance(people=sum(sizes), notes=notes),
    )


def _ensemble(first_age: int, part: Mapping[str, Any]) -> Ensemble:
    back = unstandardise(*(np.array([column[key] for column in part["columns"]]) for key in ("mean", "sd")))
    on_design: list[Logistic] = []
    models: list[Logistic] = []
    for age, fit in enumerate(part["fits"], start=first_age):
        estimates = Estimates(np.array(fit["coefficients"]), np.array(fit["covariance"]))
        for collection, terms in ((on_design, estimates), (models, estimates.transformed(back))):
            coefficients, se = terms.values.tolist(), terms.se.tolist()
            collection.append(Logistic(age=age, cutoff=fit["cutoff"], coefficients=coefficients, se=se))
    scores = Ensemble(high_risk_from=0, models=on_design).scores(part["design"][:, 1:])
    positive = scores[scores > 0]
    return Ensemble(high_risk_from=float(np.median(positive)) if len(positive) else 0, models=models)


def _fit_in_turn(design: Matrix, age: Vector, model_ages: Sequence[int], sex: str) -> list[dict[str, Any]]:
    """Each fit starts a Newton step from the last, which needs only the people who change sides.

    That step's error changes slowly with age, so the last one's is allowed for. Two passes then do for six.
    """
    fits: list[dict[str, Any]] = []
    start = stepped = None
    for model_age in range(model_ages[0], model_ages[1] + 1):
        fits.append(fit := fit_model_age(design, age, model_age, sex, start))
        found, leaving = np.array(fit["coefficients"]), (age >= model_age) & (age < model_age + 1)
        error = 0 if stepped is None else found - stepped
        stepped = found - np.array(fit["covariance"]) @ (leaving @ design)
        start = stepped + error
    return fits


def fit(people: People, inputs: Sequence[Input], model_ages: Sequence[int] = PAPER_AGES) -> Danhi:
    """All the fits in one process, on complete cases. The workflow runs the same steps as separate jobs."""
    x, age, male = matrix(inputs, people), np.asarray(people["age"]), np.asarray(people["male"])
    complete = ~np.isnan(x).any(axis=1)
    rows = {
        sex: complete & (male == (sex == "male"))
        for sex in ("male", "female")
        if (male == (sex == "male")).any()
    }
    check_model_ages(
        {sex: age[mask] for sex, mask in rows.items()} or {"male or female": age[:0]}, model_ages
    )
    by_sex = {}
    for sex, mask in rows.items():
        design, columns = np.ones((mask.sum(), len(inputs) + 1), order="F"), []
        for i, marker in enumerate(inputs):
            design[:, i + 1], column = standardised(marker, x[mask, i], FEWEST)
            columns.append(column)
        fits = _fit_in_turn(design, age[mask], model_ages, sex)
        by_sex[sex] = {"design": design, "age": age[mask], "columns": columns, "fits": fits}
    return assemble(inputs, model_ages[0], by_sex, FEWEST)
