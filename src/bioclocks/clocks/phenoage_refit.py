"""PhenoAge's method (Levine et al. 2018) fitted to a cohort, as R's BioAge does."""

from collections.abc import Sequence

import numpy as np

from bioclocks.clocks.gold import by_name, outcome_of
from bioclocks.clocks.inputs import Input, People, training_matrix
from bioclocks.clocks.linear import Formula, Linear
from bioclocks.clocks.model import Hazard, trained_on
from bioclocks.clocks.recipe import Recipe
from bioclocks.stats.gompertz import cumulative_hazard, fit_gompertz

RECIPE = Recipe(
    "phenoage_refit",
    "PhenoAge, refitted",
    "Levine ME et al. Aging 2018;10:573-591",
    markers=["albumin", "creatinine", "glucose", "crp", "lymphocyte_pct", "mcv", "rdw", "alp", "wbc"],
    settings=["limits"],
)
HORIZON = 10.0


def fit(people: People, inputs: Sequence[Input], limits: float | None = 5) -> Linear:
    """The age at which the model with age alone gives the same ten-year risk as the full model."""
    inputs, x, kept = training_matrix(inputs, people, limits)
    age, time, event = outcome_of(people, kept, len(inputs))
    age_shape, age_log_rate, per_year = fit_gompertz(time, event, age[:, None]).values
    shape, log_rate, age_slope, *slopes = fit_gompertz(time, event, np.column_stack([age, x])).values
    ratio = cumulative_hazard(log_rate, shape, HORIZON) / cumulative_hazard(age_log_rate, age_shape, HORIZON)
    intercept = np.log(ratio[0]) / per_year
    formula = Formula(
        intercept=intercept,
        age_weight=age_slope / per_year,
        weights=by_name(inputs, np.array(slopes) / per_year),
    )
    hazard = Hazard(log_rate=log_rate - per_year * intercept, shape=shape, per_year=per_year)
    return Linear(
        inputs=inputs, formulas={"all": formula}, hazard=hazard, **trained_on(age, event, len(inputs) + 1)
    )
