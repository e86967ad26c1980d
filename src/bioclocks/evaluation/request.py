"""Who is in a sample: said from the config alone, and then loaded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, Literal, Protocol

import numpy as np
import pandas as pd

from bioclocks.clocks.model import Model
from bioclocks.cohort.endpoints import Endpoint
from bioclocks.errors import TooThin
from bioclocks.evaluation.conditions import Condition
from bioclocks.evaluation.sample import Sample
from bioclocks.stats.arrays import Mask, Vector
from bioclocks.stats.survey import Design

if TYPE_CHECKING:
    from bioclocks.clocks.selection import Selection

_ALWAYS = ["age", "sex", "male", "split", "fold", "wave", "draw"]


class Results(Protocol):
    """Where cohorts, scores and models are kept: a study's folder, or memory."""

    def column_names(self, cohort: str) -> Sequence[str]: ...
    def people(self, cohort: str, columns: Sequence[str]) -> pd.DataFrame: ...
    def scores(self, cohort: str, clock: str) -> pd.DataFrame: ...
    def left_out(self, cohort: str) -> Mapping[str, int]: ...
    def model(self, clock: str) -> Model: ...
    def selection(self, clock: str) -> "Selection": ...


@dataclass(frozen=True)
class Request:
    """The people of one cohort whom all of `clocks` scored.

    rows       `eligible` are the baseline rows that pass the exclusions
    held_out   only the validation side
    clamped    the clocks whose Diff is clamped where it predicts a hazard
    basis      for each clock, how these people stand to those it was trained on
    variables  the user's own, with the canonical column of each
    include    conditions on those variables, which people must meet at baseline
    weights    for an analysis under the design, the columns of weights that its variables call for
    weighed    leave out those whose weight is 0 or missing
    competing  the events that end follow-up, and compete with the outcomes
    home       the people to fit to, for an analysis that carries a fit to another cohort
    reads      what the analysis is given for this sample alone, besides its own `reads`
    arguments  what the analysis is told of this sample alone
    keys       constant columns that tell its rows from those of the analysis's other requests
    stored_as  for a clock that was trained again for this sample, the name of its model and scores
    lacks      what the study would need for this sample to exist
    """

    cohort: str
    clocks: list[str]
    rows: Literal["eligible", "everyone", "visits", "with_extrinsic"] = "eligible"
    held_out: bool = False
    name: str | None = None
    sex: str | None = None
    outcomes: Mapping[str, Endpoint] = field(default_factory=dict)
    censor_extrinsic: bool = False
    clamped: Sequence[str] = ()
    simulated: bool = False
    basis: Mapping[str, str] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    include: Sequence[Condition] = ()
    weights: Sequence[str] = ()
    weighed: bool = False
    competing: Sequence[str] = ()
    home: "Request | None" = None
    reads: Sequence[str] = ()
    arguments: Mapping[str, Any] = field(default_factory=dict)
    keys: Mapping[str, str] = field(default_factory=dict)
    stored_as: Mapping[str, str] = field(default_factory=dict)
    lacks: str | None = None

    def stored_name(self, clock: str) -> str:
        return self.stored_as.get(clock, clock)

    def load(self, results: Results, columns: Sequence[str] = ()) -> Sample:
        """With those of `columns`, or patterns of them, that the cohort has. It has no outcome yet."""
        held = results.column_names(self.cohort)
        wanted = [*_ALWAYS, *(name for endpoint in self.outcomes.values() for name in endpoint.columns)]
        wanted += ["id", "visit_years"] if self.rows == "visits" else []
        wanted += [name for name in held if any(fnmatchcase(name, pattern) for pattern in columns)]
        people, own = (results.people(self.cohort, names) for names in (wanted, [*self.variables.values()]))
        scores = {
            clock: results.scores(self.cohort, self.stored_name(clock)).rename(
                columns={"age": "bioage"}, copy=False
            )
            for clock in self.clocks
        }
        if len(scores) > 1:  # a comparator that could not be trained leaves the others their people
            scores = {clock: score for clock, score in scores.items() if score["eligible"].any()}
        kept = self._kept(people, scores)
        if not kept.any() or (self.clocks and not scores):
            raise TooThin("nobody could be scored")
        covariates = pd.DataFrame({name: own[column] for name, column in self.variables.items()}, copy=False)
        design = None
        if self.weights:
            units = ["survey_stratum", "survey_cluster", "period", *(["id"] if "wave" in held else [])]
            design = survey_design(results.people(self.cohort, [*self.weights, *units]), self.weights)
        if self.include:
            kept &= self._meet_conditions(people, covariates)
        if design and self.weighed:
            kept &= design.weights > 0
        if not kept.any():
            raise TooThin("nobody who was scored is included, with a survey weight if the study has them")
        sample = Sample(people, scores, covariates, survey=design).where(kept)
        return sample.clamped(self.clamped) if self.outcomes else sample

    def at_risk(self, sample: Sample, outcome: str) -> Sample:
        """Those whose outcome is known, with it."""
        found = self.outcomes[outcome].of(sample.people, self.censor_extrinsic)
        followed = Sample(sample.people, sample.scores, sample.covariates, found, sample.survey)
        return followed.where(pd.notna(found.time))

    def _kept(self, people: pd.DataFrame, scores: Mapping[str, pd.DataFrame]) -> pd.Series:
        kept = pd.Series(True, people.index)
        for score in scores.values():
            kept &= self._included(score)
        if "wave" in people and self.rows != "visits":
            kept &= people["wave"] == 1
        if self.held_out:
            kept &= people["split"] == "validation"
        return kept & (people["sex"] == self.sex) if self.sex else kept

    def _meet_conditions(self, people: pd.DataFrame, covariates: pd.DataFrame) -> Mask:
        met = np.all([condition.holds(covariates) for condition in self.include], axis=0)
        if self.rows != "visits":
            return met
        return people["id"].isin(people["id"][met & (people["wave"] == 1)]).to_numpy()

    def _included(self, score: pd.DataFrame) -> pd.Series | bool:
        if self.rows == "everyone":
            return True
        if self.rows == "visits":
            return score["diff"].notna()
        if self.rows == "with_extrinsic" and "excluded_by" in score:
            # They were excluded before the outlier step, for which an unflagged score stands in.
            return score["eligible"] | ((score["excluded_by"] == "extrinsic_death") & (score["flag"] == ""))
        return score["eligible"]


def survey_design(everyone: pd.DataFrame, weights: Sequence[str]) -> Design:
    """Of the whole cohort, of which any sample is then a domain. Without clusters, every person is one."""
    people = np.arange(len(everyone))
    stratum, cluster = (
        pd.factorize(values, sort=True, use_na_sentinel=False)[0]
        for values in (
            everyone.get("survey_stratum", 0 * people),
            everyone.get("survey_cluster", everyone.get("id", people)),
        )
    )
    clusters, units = pd.factorize(stratum * len(people) + cluster, sort=True)
    weight, name = _of_smallest_subsample(everyone, [name for name in weights if name in everyone])
    return Design(weight, clusters, units // len(people), name)


def _of_smallest_subsample(everyone: pd.DataFrame, weights: list[str]) -> tuple[Vector, str]:
    """In each period, since a test may be given to everyone in one and to a third in the next.

    Of equal subsamples, the weight that is listed last is taken.
    """
    table = everyone[weights[::-1]].fillna(0)
    if len(weights) == 1:
        return table.to_numpy(dtype=float)[:, 0], weights[0]
    period = pd.factorize(everyone["period"])[0] if "period" in everyone else np.zeros(len(table))
    choice = (table > 0).groupby(period).transform("sum").to_numpy().argmin(axis=1)
    chosen = table.to_numpy(dtype=float)[np.arange(len(table)), choice]
    return chosen, " and ".join(table.columns[np.unique(choice[chosen > 0])])
