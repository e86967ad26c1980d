"""With half of an exposure missing at random, pooled estimates are unbiased and their intervals honest."""

import numpy as np
import pandas as pd
import pytest
from support import row, sample_of

from bioclocks.evaluation.associations import effects
from bioclocks.evaluation.own_models import Models

pytestmark = pytest.mark.slow
RUNS, PEOPLE = 500, 600
TRUTH = {"number": {"exposure": 1.5}, "category": {"exposure: b": 3, "exposure: c": 5}}


def cohort(kind, seed):
    """The exposure goes with a confounder, and is more often missing where Diff is high."""
    rng = np.random.default_rng(seed)
    income, noise = rng.normal(size=(2, PEOPLE))
    if kind == "number":
        exposure = 0.5 * income + rng.normal(size=PEOPLE)
        effect = 1.5 * exposure
    else:
        level = (np.outer(income, [0, 0.4, 0.8]) + rng.gumbel(size=(PEOPLE, 3))).argmax(axis=1)
        exposure, effect = np.array(["a", "b", "c"])[level], np.array([0, 3, 5])[level]
    people = pd.DataFrame({"income": income, "exposure": exposure, "diff": effect - income + 4 * noise})
    chance = np.where(people["diff"] > people["diff"].median(), 0.7, 0.3)
    return people.assign(
        exposure=people["exposure"].mask(rng.random(PEOPLE) < chance), draw=rng.random(PEOPLE)
    )


@pytest.mark.parametrize("kind", TRUTH)
def test_pooled_intervals_cover_the_truth(kind):
    models, found = Models({"full": ["income"]}), {term: [] for term in TRUTH[kind]}
    for seed in range(RUNS):
        table = effects(sample_of(cohort(kind, seed)), "exposure", models, imputations=5, seed=RUNS + seed)
        for term, rows in found.items():
            rows.append(row(table, term=term, missing_data="multiple imputation"))
    for term, truth in TRUTH[kind].items():
        runs = pd.DataFrame(found[term])
        coverage = ((runs["years_low"] < truth) & (truth < runs["years_high"])).mean()
        bias = runs["years"].mean() / truth - 1
        print(f"{term}: coverage {coverage:.1%}, bias {bias:.2%}")
        assert 0.93 <= coverage <= 0.97 and abs(bias) < 0.02
