"""A leaderboard's round: one division of a cohort into those who train its clocks and those who judge."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from bioclocks.clocks.registry import Untrained
from bioclocks.cohort.columns import SIDES
from bioclocks.cohort.split import Split, assign_split, hash_ids
from bioclocks.cohort.store import Reader
from bioclocks.errors import BioclocksError
from bioclocks.evaluation.conditions import Condition
from bioclocks.evaluation.request import Request, Results
from bioclocks.evaluation.sample import Sample


@dataclass(frozen=True)
class Round:
    """Those who meet `conditions` train. Without any, `seed` draws a `share` of people who do.

    variables    the canonical column of each name in the conditions
    split_given  the cohort came with its split, which stands in for the draw
    """

    name: str
    seed: int
    share: float
    conditions: Sequence[Condition] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    split_given: bool = False

    def sides(self, cohort: Reader) -> pd.DataFrame:
        """Each row's `draw` and `split`. Training and judging both ask here, so they cannot overlap."""
        people = cohort(["id", "split"] if self.split_given else ["id"]).copy()
        assign_split(people, hash_ids(people["id"], self.seed), Split(train=self.share))
        if self.conditions:
            held = cohort(list(self.variables.values()))
            variables = pd.DataFrame({name: held[column] for name, column in self.variables.items()})
            trains = np.all([condition.holds(variables) for condition in self.conditions], axis=0)
            if trains.all() or not trains.any():
                who = "everyone" if trains.all() else "nobody"
                raise BioclocksError(
                    f"{self.conditions[0].where}: {who} meets it. It must divide the cohort."
                )
            people["split"] = pd.Categorical.from_codes((~trains).astype(np.int8), SIDES)
        return people[["draw", "split"]]


@dataclass(frozen=True)
class Judges(Request):
    """A set's people, scored or not. Each clock's scores gain `inputs`, the number that its model takes.

    round     if it divides this cohort, its training people are left out
    supplied  the clocks that came as a column, and so have no model
    """

    round: Round | None = None
    supplied: Sequence[str] = ()

    def load(self, results: Results, columns: Sequence[str] = ()) -> Sample:
        sample = super().load(results, columns)
        if self.round:
            sides = self.round.sides(lambda names: results.people(self.cohort, names))
            sample = sample.where(sides.loc[sample.people.index, "split"] == "validation")
        inputs = {}
        for clock in set(sample.scores) - set(self.supplied):
            with suppress(Untrained):
                inputs[clock] = len(results.model(self.stored_name(clock)).inputs)
        scores = {name: own.assign(inputs=inputs.get(name, np.nan)) for name, own in sample.scores.items()}
        # The league folds by `draw`, whose high digits chose these people. Its low ones are independent.
        people = sample.people.drop(columns="fold", errors="ignore").assign(draw=sample["draw"] * 2**32 % 1)
        return replace(sample, people=people, scores=scores)
