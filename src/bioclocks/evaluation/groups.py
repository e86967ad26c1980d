"""Dividing a sample: into groups to compare, and into those who train and those held out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.evaluation.levels import in_natural_order
from bioclocks.evaluation.sample import Sample
from bioclocks.stats.arrays import Vector
from bioclocks.stats.survey import quantiles


@dataclass(frozen=True)
class Group:
    """People by a column's values, or in bands cut at `edges` or `quantiles`. Unlabelled bands are dropped.

    `name` heads its column in the table, and with `total` everyone comes first. With `at_each_age`,
    quantiles are taken among people of one year of age, so that the bands do not differ in age.
    """

    column: str
    name: str = ""
    total: bool = False
    labels: Sequence[str | None] = ()
    edges: Sequence[float] = ()
    quantiles: Sequence[float] = ()
    at_each_age: bool = False

    def of(self, sample: Sample) -> pd.Categorical:
        values = sample[self.column]
        if not self.labels:
            found = pd.Categorical(np.floor(values).astype("Int64") if values.dtype.kind == "f" else values)
            is_period = self.column == "period"  # the others are numbers, or have an order of their own
            return found.reorder_categories(in_natural_order(found.categories)) if is_period else found
        if self.at_each_age:
            peers = values.groupby(np.floor(sample["age"].to_numpy()))
            values, edges = (peers.rank() - 0.5) / peers.transform("count"), self.quantiles
        elif sample.survey and self.quantiles:
            known = values.notna().to_numpy()
            edges = quantiles(values.to_numpy()[known], self.quantiles, sample.design[known]).tolist()
        else:
            edges = self.edges or values.quantile(self.quantiles).tolist()
        named = [label for label in self.labels if label]
        position = np.array([named.index(label) if label else -1 for label in self.labels])
        return pd.Categorical.from_codes(
            np.where(values.isna(), -1, position[np.digitize(values, edges)]), named
        )


def subsets(sample: Sample, by: Sequence[Group]) -> Iterator[tuple[dict[str, Any], Sample]]:
    """Every combination of groups that has anyone in it."""
    choices = []
    for group in by:
        levels = group.of(sample)
        options = [(level, levels.codes == code) for code, level in enumerate(levels.categories)]
        choices.append([("all", np.ones(len(sample), dtype=bool)), *options] if group.total else options)
    for combination in product(*choices):
        rows = np.logical_and.reduce([np.ones(len(sample), dtype=bool), *(mask for _, mask in combination)])
        if rows.any():
            keys = {g.name or g.column: level for g, (level, _) in zip(by, combination, strict=True)}
            yield keys, sample.where(rows)


def levels_of(sample: Sample, values: Any) -> Iterator[tuple[Any, Sample]]:
    """Each value that anyone has, in order, with those who have it."""
    levels = pd.Categorical(values).remove_unused_categories()
    for code, level in enumerate(levels.categories):
        yield level, sample.where(levels.codes == code)


def held_out_predictions(sample: Sample, predict: Callable[[Sample, Sample], Vector]) -> Vector:
    """For each validation row in order, what `predict(training rows, held-out rows)` gives."""
    predictions = np.full(len(sample), np.nan)
    for train, held_out in sample.splits():
        predictions[held_out] = predict(sample.where(train), sample.where(held_out))
    return predictions[sample.validates]
