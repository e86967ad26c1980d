"""Design-based estimates beside the unweighted ones. The analysed people are a domain of the whole survey."""

from collections.abc import Sequence

import pandas as pd

from bioclocks.evaluation.hazards import hazard_ratio
from bioclocks.evaluation.regression import regress, usual_model
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import with_interval


def weighted_hazard_ratio(sample: Sample) -> pd.DataFrame:
    rows, weight = [], sample.design.weight_name
    for name, people in (
        ("unweighted", sample.unweighted()),
        (weight, sample.where(sample.design.weights > 0)),
    ):
        people, x = usual_model(people)
        estimate = regress(people, x)[0]
        rows.append({"estimate": name, **people.counts(), **hazard_ratio(estimate)})
    return pd.DataFrame(rows)


def weighted_means(sample: Sample, variables: Sequence[str]) -> pd.DataFrame:
    rows = []
    for name in sample.among(variables):
        values = sample[name].to_numpy(dtype=float)
        known = (sample.design.weights > 0) & pd.notna(values)
        if known.any():
            about = {"variable": name, "weight": sample.design.weight_name, "n": known.sum()}
            mean = with_interval("weighted_mean", sample.design[known].mean(values[known]))
            rows.append(about | {"unweighted_mean": float(sample[name].mean())} | mean)
    return pd.DataFrame(rows)
