"""The people of one analysis, in memory."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.cohort.endpoints import Outcome
from bioclocks.errors import TooThin
from bioclocks.stats.arrays import Index, Mask, Vector
from bioclocks.stats.survey import Design

# Published formulas have no limits, and one wild Diff would decide a hazard ratio.
CLAMP_SD = 5


@dataclass(frozen=True)
class Sample:
    """Its parts hold the same rows. Names that users choose are in parts of their own, and mean nothing here.

    people      canonical columns: age, sex, markers, the split
    scores      for each clock: `bioage`, `diff`, `eligible`, `flag` and its extras
    covariates  the variables of the user's own study, by the user's names
    follow_up   the outcome, if the analysis has one
    survey      the design, if the analysis is under one: every regression then follows it
    """

    people: pd.DataFrame
    scores: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    follow_up: Outcome | None = None
    survey: Design | None = None

    def __len__(self) -> int:
        return len(self.people)

    def __getitem__(self, name: str) -> pd.Series:
        """A canonical column, or one of its only clock's. Any other name raises KeyError."""
        return self.people[name] if name in self.people or len(self.scores) != 1 else self.score[name]

    def __contains__(self, name: str) -> bool:
        return name in self.people or (len(self.scores) == 1 and name in self.score)

    @property
    def score(self) -> pd.DataFrame:
        (score,) = self.scores.values()
        return score

    @property
    def outcome(self) -> Outcome:
        if self.follow_up is None:
            raise LookupError("the sample has no outcome")
        return self.follow_up

    @property
    def design(self) -> Design:
        if self.survey is None:
            raise LookupError("the sample has no survey design")
        return self.survey

    @property
    def weights(self) -> Vector | None:
        return self.survey.weights if self.survey else None

    def unweighted(self) -> "Sample":
        return replace(self, survey=None)

    @property
    def age_and_sex(self) -> list[str]:
        """What the papers adjust for. A cohort need not have sex."""
        return ["age", *self.among(["male"])]

    def among(self, names: Iterable[str]) -> list[str]:
        """Those of `names` that it has, for an analysis that can do without the rest."""
        return [name for name in dict.fromkeys(names) if name in self]

    def starting(self, prefix: str) -> list[str]:
        """Some columns, such as a clock's panels, are known only from the data."""
        columns = [*self.people, *(self.score if len(self.scores) == 1 else ())]
        if found := [name for name in columns if name.startswith(prefix)]:
            return found
        raise TooThin(f"the data have no {prefix.replace('_', 's')}")

    def table(self, names: Iterable[str]) -> pd.DataFrame:
        return pd.DataFrame({name: self[name] for name in names}, copy=False)

    def counts(self) -> dict[str, int]:
        return {"n": len(self)} | ({"events": self.outcome.events} if self.follow_up else {})

    def take(self, rows: Index) -> "Sample":
        return Sample(
            self.people.take(rows),
            {clock: score.take(rows) for clock, score in self.scores.items()},
            self.covariates.take(rows) if len(self.covariates.columns) else self.covariates,
            self.follow_up[rows] if self.follow_up else None,
            self.survey[rows] if self.survey else None,
        )

    def where(self, kept: Mask | pd.Series) -> "Sample":
        return self if kept.all() else self.take(np.flatnonzero(kept))

    def complete(self, variables: pd.DataFrame) -> "Sample":
        """Those with no gap in `variables`, which has its rows."""
        return self.where(variables.notna().all(axis=1)) if len(variables.columns) else self

    def assign(self, **columns: Any) -> "Sample":
        return replace(self, people=self.people.assign(**columns))

    def with_outcome(self, **changes: Any) -> "Sample":
        return replace(self, follow_up=replace(self.outcome, **changes))

    def of(self, clock: str) -> "Sample":
        return replace(self, scores={clock: self.scores[clock]})

    def clamped(self, clocks: Iterable[str]) -> "Sample":
        """For where Diff predicts a hazard. Where it is the outcome, it is used as scored."""
        scores = dict(self.scores)
        for clock in set(clocks) & set(scores):
            diff = scores[clock]["diff"]
            reach = CLAMP_SD * diff.std()
            scores[clock] = scores[clock].assign(diff=diff.clip(diff.mean() - reach, diff.mean() + reach))
        return replace(self, scores=scores)

    def in_drawn_order(self) -> "Sample":
        """Seeded work must not depend on the order of the user's file."""
        return self.take(np.argsort(self["draw"].to_numpy()))

    def subsample(self, size: int) -> "Sample":
        """Seeded, and independent of both the split and the order of the rows."""
        digits = (self["draw"].to_numpy() * 2**32) % 1
        chosen = np.argpartition(digits, size)[:size] if len(self) > size else np.arange(len(self))
        return self.take(chosen[np.argsort(digits[chosen])])

    @property
    def validates(self) -> Mask:
        return (self["split"] == "validation").to_numpy()

    def splits(self) -> Iterator[tuple[Mask, Mask]]:
        """Pairs of training and held-out rows: one pair or, under cross-fitting, one for each fold."""
        if "fold" in self.people:
            for fold in np.unique(self["fold"]):
                yield (self["fold"] != fold).to_numpy(), (self["fold"] == fold).to_numpy()
        else:
            yield ~self.validates, self.validates
