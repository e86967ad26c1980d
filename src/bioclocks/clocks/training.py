"""From a canonical cohort to a model: who trains, the selection and the fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from inspect import signature
from math import ceil
from typing import Any

import numpy as np

from bioclocks.clocks.inputs import Input, People
from bioclocks.clocks.model import Model
from bioclocks.clocks.recipe import Recipe
from bioclocks.clocks.registry import clock_module
from bioclocks.clocks.span import FEWEST, narrowed
from bioclocks.cohort.columns import DISEASES
from bioclocks.cohort.endpoints import Endpoint
from bioclocks.cohort.split import trains
from bioclocks.cohort.store import Reader
from bioclocks.stats.arrays import Vector

UNWEIGHTED = "It was trained without the survey's weights."
# In cells, so that a large cohort's markers are never in memory in both orders.
READ_AT_ONCE = 2**23


@dataclass(frozen=True)
class Trainees:
    """The baseline rows of the training side, or of `everyone`, whose outcome is known if one is used."""

    min_age: float
    everyone: bool = False
    endpoint: Endpoint | None = None

    def read(self, cohort: Reader, markers: Reader, inputs: Sequence[Input], fold: int | None) -> People:
        """In an order that does not depend on the table's, so that shuffled rows give the very same model."""
        outcome_columns = self.endpoint.columns if self.endpoint else []
        people = cohort(
            ["age", "male", "draw", "split", "fold", "wave", "period", *DISEASES, *outcome_columns]
        )
        columns = {**people.filter(items=["age", "male", "draw"])}
        if "period" in people:
            columns["period"] = people["period"].factorize(sort=True)[0]
        columns["healthy"] = ~(people.filter(items=DISEASES) == 1).any(axis=1)
        chosen = trains(people, self.everyone, fold) & (people["age"] >= self.min_age)
        if self.endpoint:
            outcome = self.endpoint.of(people)
            columns |= {"time": outcome.time, "event": outcome.event}
            chosen &= ~np.isnan(outcome.time)
        rows = np.flatnonzero(chosen)
        rows = rows[np.argsort(people["draw"].to_numpy()[rows])]
        found = {name: np.asarray(values)[rows] for name, values in columns.items()}
        names, at_once = (
            {marker.stored_as: marker.name for marker in inputs},
            ceil(READ_AT_ONCE / len(people)),
        )
        for first in range(0, len(names), at_once):
            for name, values in markers(list(names)[first : first + at_once]).items():
                found.setdefault(names[name], np.asarray(values)[rows])
        return found


@dataclass(frozen=True)
class Selecting:
    """With `omics`, the candidates are all the features of the cohort's table of that kind."""

    cohort: str
    people: Trainees
    settings: dict[str, Any]
    candidates: Sequence[Input] = ()
    omics: str | None = None


@dataclass(frozen=True)
class Training:
    """`selected` takes its inputs from a selection. An `optional` clock may prove untrainable.

    No range in its model file rests on under `fewest` people.
    """

    recipe: Recipe
    cohort: str
    people: Trainees
    inputs: Sequence[Input]
    settings: dict[str, Any]
    outcome: str | None = None
    omics: str | None = None
    selected: bool = False
    optional: bool = False
    simulated: bool = False
    surveyed: bool = False
    fewest: int = FEWEST

    def fit(self, people: People, inputs: Sequence[Input], fold: int | None = None) -> Model:
        fit = clock_module(self.recipe.module).fit
        told = {"fewest": self.fewest} if "fewest" in signature(fit).parameters else {}
        model = fit(people, inputs, **self.settings, **told)
        model = self.discreet(model, (marker.values(people) for marker in model.inputs), people["age"])
        who = {"min_age": self.people.min_age, "everyone": self.people.everyone, "fold": fold}
        return self.described(model, {"outcome": self.outcome, **who, **self.settings})

    def discreet(self, model: Model, values: Iterable[Vector], age: Vector) -> Model:
        """`values` are those of each input among the training people."""
        if self.fewest == FEWEST:
            return model
        inputs = [
            marker.model_copy(update={"range": narrowed(marker.range, own, self.fewest)})
            if marker.range
            else marker
            for marker, own in zip(model.inputs, values, strict=True)
        ]
        return model.model_copy(update={"inputs": inputs, "ages": narrowed(model.ages, age, self.fewest)})

    def described(self, model: Model, settings: dict[str, Any]) -> Model:
        model = model.noting(UNWEIGHTED) if self.surveyed else model
        return model.named(
            self.recipe.name,
            self.recipe.title,
            source=self.recipe.source,
            population=self.cohort,
            simulated=self.simulated,
            settings=settings | {"weighted": False},
        )
