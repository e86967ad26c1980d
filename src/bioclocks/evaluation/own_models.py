"""A researcher's own models: how their variables are coded, and how one term is fitted and told."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.errors import TooThin
from bioclocks.evaluation.forms import SCALES, scaled_term
from bioclocks.evaluation.regression import predictors, regression_of, terms_of, with_residual
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import with_interval
from bioclocks.stats.arrays import Mask, Vector
from bioclocks.stats.estimates import Estimate, Estimates

# Diff as a term beside the user's variables, none of whose names can have a space.
DIFF = "the clock's Diff"
Row = dict[str, Any]
Rows = list[Row]


@dataclass(frozen=True)
class Fitted:
    """The estimates of those `columns` of a term that have any, and under a design the unweighted ones."""

    columns: list[str]
    estimates: Estimates
    unweighted: Estimates | None


@dataclass(frozen=True)
class Models:
    """One model for each adjustment set. `strata` and `time_scale` are for hazards.

    orders      the levels as the study lists them; those of `ranked` also have a trend
    optional    a variable that the user did not ask for
    transforms  the scale of each number that is not used as it is
    of_faster   the response is whether Diff is above what age and sex predict, and not Diff itself
    """

    adjustments: Mapping[str, Sequence[str]]
    references: Mapping[str, str] = field(default_factory=dict)
    strata: Sequence[str] = ()
    time_scale: str = "follow_up"
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)
    optional: str | None = None
    ranked: Sequence[str] = ()
    transforms: Mapping[str, str] = field(default_factory=dict)
    of_faster: bool = False

    @property
    def adjusted_for(self) -> list[str]:
        return list(dict.fromkeys(name for names in self.adjustments.values() for name in names))

    @property
    def fullest(self) -> str:
        """The set with the most variables, or the last such."""
        return max(reversed(list(self.adjustments)), key=lambda label: len(self.adjustments[label]))

    def prepared(self, sample: Sample) -> Sample:
        if not sample.follow_up:
            return sample
        sample = sample.complete(sample.covariates[list(self.strata)])
        time, entry = sample.outcome.time, sample.outcome.entry
        if self.time_scale == "age":
            age = sample["age"].to_numpy()
            time, entry = age + time, age if entry is None else age + entry
        if entry is None:
            return sample
        # An event on the day of entry still needs someone at risk.
        return sample.with_outcome(time=np.maximum(time, entry + 1e-6), entry=entry)

    def variables(self, sample: Sample, names: Sequence[str]) -> pd.DataFrame:
        """On the scales on which they are modelled."""
        columns = {name: sample["diff"] if name == DIFF else sample.covariates[name] for name in names}
        return pd.DataFrame({name: self.scaled(name, values) for name, values in columns.items()}, copy=False)

    def scaled(self, name: str, values: Any) -> Any:
        return SCALES[self.transforms[name]].function(values) if name in self.transforms else values

    def shown(self, name: str) -> str:
        """A number's `term` in a table."""
        return "diff" if name == DIFF else scaled_term(name, self.transforms.get(name))

    def known(self, sample: Sample, names: Sequence[str]) -> Sample:
        """Those who have `names` and the variables of every set."""
        return sample.complete(self.variables(sample, [*names, *self.adjusted_for]))

    def responding(self, sample: Sample) -> Sample:
        """Who ages faster is judged among the people of the analysis."""
        return sample.assign(faster=with_residual(sample)["residual"] > 0) if self.of_faster else sample

    def terms(self, sample: Sample, names: Sequence[str]) -> list[str]:
        """Without those that a Cox model already holds, as strata or as its time scale."""
        built_in = [*self.strata, *(["age"] if self.time_scale == "age" else [])] if sample.follow_up else []
        return [name for name in dict.fromkeys(names) if name not in built_in]

    def predictors(self, sample: Sample, names: Sequence[str]) -> pd.DataFrame:
        return self.coded(self.variables(sample, self.terms(sample, names)))

    def coded(self, variables: pd.DataFrame) -> pd.DataFrame:
        return predictors(variables, self.references, self.orders)

    def fitted(self, rows_of: Callable[["Models"], Rows]) -> Rows:
        """A default must not cost a study its estimates, so they go without it if they have to."""
        try:
            return rows_of(self)
        except TooThin as reason:
            if not self.optional:
                raise
            sets = {key: [n for n in names if n != self.optional] for key, names in self.adjustments.items()}
            note = f"not adjusted for {self.optional}, with which: {reason}"
            return [noted(row, note) for row in rows_of(replace(self, adjustments=sets, optional=None))]

    def fit(self, sample: Sample, x: pd.DataFrame, term: str, *also: str) -> Fitted:
        sample, x = self.estimable(sample, x, term)
        own = [position for name in (term, *also) for position in terms_of(x, name)]
        model = regression_of(sample, x, self.strata, "faster" if self.of_faster else "diff")
        beside = model.fit(None, own) if sample.survey else None
        return Fitted(list(x.columns[own]), model.fit(sample.survey, own), beside)

    def estimable(self, sample: Sample, x: pd.DataFrame, term: str) -> tuple[Sample, pd.DataFrame]:
        """Without the levels whose ratio is 0 or infinite, such as one with no events.

        No solver reaches it. In that limit its people inform nothing, so the rest give the exact fit.
        """
        if not (sample.follow_up or self.of_faster):
            return sample, x
        for name in dict.fromkeys(column.split(": ")[0] for column in x if ": " in column):
            own = x.columns[terms_of(x, name)]
            usable = self._informative(sample, [x[column].to_numpy() for column in own])
            if usable.all():
                continue
            if name == term and not (usable[0] and usable[1:].any()):
                raise TooThin(f"too few events at the levels of {term}")
            if usable.any():
                level = (x[own].to_numpy() @ np.arange(1, len(own) + 1)).astype(int)
                unneeded = own.delete(np.flatnonzero(usable)[1:] - 1)
                sample, x = sample.where(usable[level]), x[usable[level]].drop(columns=unneeded)
                x = x.loc[:, (x.min() < x.max()) | x.columns.isin(x.columns[terms_of(x, term)])]
        return sample, x

    def events(self, sample: Sample) -> Mask | None:
        if sample.follow_up:
            return sample.outcome.event
        return sample["faster"].to_numpy() if self.of_faster else None

    def counts(self, sample: Sample) -> dict[str, int]:
        events = self.events(sample)
        return {"n": len(sample)} | ({} if events is None else {"events": int(events.sum())})

    def measure(self, sample: Sample) -> str:
        return "hr" if sample.follow_up else "odds_ratio" if self.of_faster else "years"

    def told(self, sample: Sample, estimate: Estimate, unweighted: Estimate | None) -> Row:
        """`coefficient` and `se` are on the model's own scale, which for a ratio is its logarithm."""
        name = self.measure(sample)
        row: Row = with_interval(name, estimate, name != "years") | {"p": estimate.p}
        if unweighted:
            row |= with_interval(f"unweighted_{name}", unweighted, name != "years")
        row |= {"coefficient": estimate.value, "se": estimate.se}
        return row | ({"df": estimate.freedom} if estimate.freedom < np.inf else {})

    def _informative(self, sample: Sample, indicators: Sequence[Vector]) -> Mask:
        """For the reference, and then for each other level."""
        happened = np.asarray(self.events(sample), dtype=float)
        people, events = np.reshape([[own.sum(), own @ happened] for own in indicators], (-1, 2)).T
        people, events = (
            np.r_[len(sample) - people.sum(), people],
            np.r_[happened.sum() - events.sum(), events],
        )
        return (events > 0) & (bool(sample.follow_up) | (events < people))


def noted(row: Row, *notes: str) -> Row:
    return row | {"note": "; ".join(filter(None, [row.get("note"), *notes]))} if notes else row


def weight_used(sample: Sample) -> Row:
    return {"weight": sample.design.weight_name} if sample.survey else {}
