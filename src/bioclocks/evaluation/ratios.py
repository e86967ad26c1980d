"""The papers' hazard ratios: of Diff against age, and without the clamped."""

import numpy as np
import pandas as pd

from bioclocks.errors import TooThin
from bioclocks.evaluation import hazards
from bioclocks.evaluation.regression import regress, usual_model
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import MIN_IN_GROUP, with_interval
from bioclocks.stats.estimates import Estimate

WITHOUT_CLAMPED = "none, without clamped people"


def against_age(sample: Sample) -> pd.DataFrame:
    """Diff and age in one model. Their HR ratio means nothing where age's interval includes 1."""
    sample, x = usual_model(sample, ["diff", "age"])
    if "age" not in x:
        raise TooThin("everyone is of one age")
    fit = regress(sample, x)
    rows = [{"term": term} | sample.counts() | hazards.hazard_ratio(fit[i]) for i, term in enumerate(x)]
    if not fit[1].is_clear:
        rows[0] |= {"hr_ratio_percent": np.nan, "note": "age's interval includes 1"}
    else:
        excess = np.expm1(fit.values)
        ratio = excess[0] / excess[1]
        gradient = np.exp(fit.values) * [1, -ratio] / excess[1]  # for the delta method
        se = np.sqrt(gradient @ fit.covariance @ gradient)
        rows[0] |= with_interval("hr_ratio_percent", Estimate(100 * ratio, 100 * se))
    return pd.DataFrame(rows)


def with_and_without_clamped(sample: Sample, min_events: int) -> pd.DataFrame:
    """The GOLD paper's table has no extreme values, so its ratio answers to ours without those people."""
    table = hazards.hazard_ratios(sample, crude_too=True)
    clamped = sample.score["flag"].str.contains("(clamped): ", regex=False, na=False).astype(bool)
    rest = sample.where(~clamped)
    # The difference between two rows must not describe a few people.
    if clamped.sum() < MIN_IN_GROUP or rest.outcome.events < min_events:
        return table
    crude = hazards.hazard_ratios(rest, crude_too=True).head(1)
    return pd.concat([table, crude.assign(adjustment=WITHOUT_CLAMPED)])
