"""A simulated population in strata and clusters, and surveys drawn from it."""

import numpy as np
import pandas as pd
from support import sample_of

from bioclocks.evaluation.request import survey_design

STRATA, CLUSTERS, PEOPLE = 30, 50, 120


def population(seed=0):
    """Clusters differ in exposure, its effect and mortality. Diff carries part of the exposure's hazard."""
    rng, size = np.random.default_rng(seed), STRATA * CLUSTERS * PEOPLE
    cluster = np.arange(size) // PEOPLE
    exposed, steeper, sicker = rng.normal(0, 1, (3, STRATA * CLUSTERS))[:, cluster]
    age, male = rng.uniform(30, 85, size), rng.integers(0, 2, size)
    exposure = np.exp(0.25 * exposed + 0.005 * age + rng.normal(0, 0.45, size))
    diff = (2 + 0.6 * steeper) * exposure + male + 0.8 * sicker + rng.normal(0, 4, size)
    death = rng.exponential(
        40 / np.exp(0.06 * (age - 60) + 0.45 * exposure + 0.07 * diff + 0.2 * sicker - 0.6)
    )
    columns = {"age": age, "male": male, "exposure": exposure, "diff": diff, "draw": rng.random(size)}
    design = {"survey_stratum": cluster // CLUSTERS, "survey_cluster": cluster}
    return pd.DataFrame(columns | design | {"time": death.clip(max=12), "event": death < 12})


def survey_of(everyone, seed):
    """Two clusters of each stratum. People with a high Diff are likelier to be taken, so weights matter."""
    rng = np.random.default_rng(seed)
    clusters = [stratum * CLUSTERS + rng.choice(CLUSTERS, 2, replace=False) for stratum in range(STRATA)]
    people = everyone.iloc[(np.ravel(clusters)[:, None] * PEOPLE + np.arange(PEOPLE)).ravel()]
    chance = np.where(people["diff"] > 6, 0.4, 0.2)
    return people.assign(weight=1 / chance)[rng.random(len(people)) < chance].reset_index(drop=True)


def under_design(people):
    return sample_of(people, survey=survey_design(people, ["weight"]))
