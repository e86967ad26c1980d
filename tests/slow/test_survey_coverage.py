"""Intervals from simulated surveys, against the same quantities in the whole population."""

import os

import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter
from statsmodels.formula.api import ols
from support import row
from surveys import population, survey_of, under_design

from bioclocks.evaluation import associations, mediation
from bioclocks.evaluation.own_models import Models

pytestmark = pytest.mark.slow
RUNS = int(os.environ.get("SURVEYS", 200))
MODELS = Models({"full": ["age", "male"]})


def test_the_trend_and_the_share_mediated_are_covered_95_times_in_100():
    everyone = population()
    ranked = everyone.assign(rank=pd.qcut(everyone["exposure"], 4, labels=False))
    trend = ols("diff ~ rank + age + male", ranked).fit().params["rank"]
    total, direct = (
        CoxPHFitter()
        .fit(everyone[["exposure", "age", "male", "time", "event", *more]], "time", "event")
        .params_["exposure"]
        for more in ([], ["diff"])
    )
    share, covered = 100 * (1 - direct / total), []
    for seed in range(RUNS):
        people = survey_of(everyone, seed)
        effects = associations.effects(under_design(people.drop(columns="event")), "exposure", MODELS)
        slope = row(effects, term="trend(exposure)")
        found = mediation.by_diff(under_design(people), "exposure", MODELS, seed, resamples=99).iloc[0]
        covered.append(
            [
                slope["years_low"] < trend < slope["years_high"],
                found["percent_mediated_low"] < share < found["percent_mediated_high"],
                slope["unweighted_years_low"] < trend < slope["unweighted_years_high"],
            ]
        )
    print("trend, share and unweighted trend:", coverage := np.mean(covered, axis=0))
    # Two standard errors either way, in 200 runs.
    assert (abs(coverage[:2] - 0.95) < 0.032).all() and coverage[2] < 0.9
