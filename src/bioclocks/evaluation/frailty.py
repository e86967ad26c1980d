"""Frailty beside a clock: its onset, its share of the clock's hazard, and the two together."""

import numpy as np
import pandas as pd

from bioclocks.errors import TooThin
from bioclocks.evaluation.mediation import RESAMPLES, percent_mediated, resampled_percents
from bioclocks.evaluation.regression import predictors, regress, terms_of, usual_model
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import MIN_IN_GROUP, require_events, with_interval
from bioclocks.stats.estimates import Estimate
from bioclocks.stats.logistic import fit_logistic
from bioclocks.stats.newton import standardise

ROBUST_UP_TO, FRAIL_FROM = 0.10, 0.25
STATES = ["Robust", "Prefrail", "Frail"]


def add_frailty_groups(sample: Sample) -> Sample:
    sample = sample.where(sample["frailty_index"].notna())
    index = sample["frailty_index"].round(9)
    state = (index > ROBUST_UP_TO).astype(int) + (index >= FRAIL_FROM)
    joint = 2 * (state == 2) + (sample["diff"] > sample["diff"].quantile(0.8))
    together = ["Neither", "Top fifth of Diff", "Frail", "Both"]
    return sample.assign(
        frailty=pd.Categorical.from_codes(state, STATES),
        frailty_and_diff=pd.Categorical.from_codes(joint, together),
    )


def incident_frailty(pairs: Sample, min_events: int) -> pd.DataFrame:
    """The odds of being frail at the second wave, among those who were not at the first."""
    adjusted_for = ["first_age", *pairs.among(["male"])]
    pairs = pairs.where(pairs["first_frailty_index"].round(9) < FRAIL_FROM)
    pairs = pairs.complete(pairs.table(["frailty_index", *adjusted_for]))
    frail = (pairs["frailty_index"].round(9) >= FRAIL_FROM).to_numpy()
    require_events(min(frail.sum(), (~frail).sum()), max(min_events, 4 * MIN_IN_GROUP))
    pairs = pairs.assign(quarter=pd.qcut(pairs["first_diff"].rank(), 4, ["Q1", "Q2", "Q3", "Q4"]))
    rows: list[dict[str, object]] = []
    counts = {"Per year": {"n": len(pairs), "events": int(frail.sum())}}
    for quarter in pairs["quarter"].cat.categories:
        members = (pairs["quarter"] == quarter).to_numpy()
        counts[quarter] = {"n": int(members.sum()), "events": int(frail[members].sum())}
    for name in ("first_diff", "quarter"):
        x = predictors(pairs.table([name, *adjusted_for]))
        z, _, sd = standardise(x.to_numpy())
        fit = fit_logistic(np.column_stack([np.ones(len(z)), z]), frail)
        for term in terms_of(x, name):
            label = x.columns[term].partition(": ")[2] or "Per year"
            estimate = Estimate(fit.values[term + 1] / sd[term], fit.se[term + 1] / sd[term])
            odds = with_interval("odds_ratio", estimate, exponentiate=True)
            rows.append({"term": label, **counts[label], **odds, "p": estimate.p})
    rows.insert(1, {"term": "Q1", **counts["Q1"], "odds_ratio": 1.0})
    for place, row in enumerate(rows):
        label = str(row["term"])
        if (events := counts[label]["events"]) < min_events:
            rows[place] = {"term": label, **counts[label], "note": f"too few events ({events})"}
        elif place and counts["Q1"]["events"] < min_events:
            rows[place] = {"term": label, **counts[label], "note": "too few events in Q1"}
    return pd.DataFrame(rows)


def mediation(sample: Sample, mediator: str, seed: int, diff: str = "diff") -> pd.DataFrame:
    """The share mediated is 1 - (log HR with the mediator / log HR without), with a percentile interval.

    There is a row for each of the two hazard ratios, and both have the share.
    """
    sample, x = usual_model(sample.in_drawn_order(), [diff, *sample.age_and_sex, mediator])
    if mediator not in x:
        raise TooThin(f"{mediator} does not vary")
    total, direct = regress(sample, x.drop(columns=mediator))[0], regress(sample, x)[0]
    if not total.is_clear:
        raise TooThin("Diff has no clear effect to mediate")
    low, high = resampled_percents(sample, x, mediator, RESAMPLES, seed)[0]
    found = {
        "percent_mediated": percent_mediated(total, direct),
        "percent_mediated_low": low,
        "percent_mediated_high": high,
    }
    ratios = {"Without it": total, "Adjusted for it": direct}
    return pd.DataFrame(
        {"mediator": mediator, "term": term, **sample.counts(), **with_interval("hr", ratio, True), **found}
        for term, ratio in ratios.items()
    )
