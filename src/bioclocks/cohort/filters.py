"""The healthy, complete sample: each row's first reason for exclusion, if it has one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain

import numpy as np
import pandas as pd

from bioclocks.cohort.columns import DISEASES
from bioclocks.cohort.endpoints import NOT_NATURAL
from bioclocks.cohort.store import Reader
from bioclocks.stats.arrays import Index, Mask, quantile
from bioclocks.stats.threads import two_at_a_time


@dataclass(frozen=True)
class Exclusions:
    markers: Sequence[str]
    sexes: Sequence[str]
    min_age: float
    extrinsic_deaths: str
    outlier_percent: float

    def reasons(self, read: Reader) -> pd.Categorical:
        """Its categories are the steps that were run. Markers are read singly, so memory stays small."""
        sex = read(["sex"])["sex"]
        reason = np.full(len(sex), -1, dtype=np.int8)
        names: list[str] = []
        for name, excluded in self._steps(read, sex):
            reason[(reason < 0) & np.asarray(excluded)] = len(names)
            names.append(name)
        reason[self._outliers(read, sex.where(reason < 0))] = len(names)
        return pd.Categorical.from_codes(reason, [*names, "outlier"])

    def _steps(self, read: Reader, sex: pd.Series) -> Iterator[tuple[str, Mask]]:
        people = read(["age", "wave", "cause", *DISEASES])
        if "wave" in people:
            yield "later_visit", people["wave"] != 1
        yield "age", ~(people["age"] >= self.min_age)
        yield "sex", ~sex.isin(self.sexes)
        if diseases := [name for name in DISEASES if name in people]:
            yield "baseline_disease", (people[diseases] == 1).any(axis=1)
        if "cause" in people and self.extrinsic_deaths == "exclude":
            yield "extrinsic_death", people["cause"].isin(NOT_NATURAL)
        gaps = two_at_a_time(lambda name: read([name])[name].isna().to_numpy(), self.markers)
        yield "incomplete", reduce(np.logical_or, gaps)

    def _outliers(self, read: Reader, sex: pd.Series) -> Index:
        groups = [rows for name in self.sexes if len(rows := np.flatnonzero(sex == name))]
        tail = self.outlier_percent / 100

        def beyond(name: str) -> list[Index]:
            everyone, found = read([name])[name].to_numpy(), []
            for rows in groups:
                values = everyone.take(rows)
                low, high = quantile(values, tail), quantile(values, 1 - tail)
                found.append(rows[(values < low) | (values > high)])
            return found

        return np.concatenate([np.array([], dtype=int), *chain(*two_at_a_time(beyond, self.markers))])
