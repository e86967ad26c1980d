"""Cox models of a clock: hazard ratios, and the checks of their form."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from bioclocks.errors import TooThin
from bioclocks.evaluation.describe import histogram
from bioclocks.evaluation.regression import regress, usual_model
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import require_events, with_interval
from bioclocks.stats.cox import proportionality_test
from bioclocks.stats.estimates import Estimate
from bioclocks.stats.gompertz import LOG_RATE, fit_gompertz
from bioclocks.stats.risk_sets import RiskSets


def hazard_ratio(estimate: Estimate) -> dict[str, float]:
    return with_interval("hr", estimate, exponentiate=True) | {"p": estimate.p}


def hazard_ratios(sample: Sample, crude_too: bool = False) -> pd.DataFrame:
    """For one year of Diff, adjusted for age and sex, and if asked for nothing, on the same people."""
    sample, x = usual_model(sample)
    models = {"none": x[["diff"]]} if crude_too else {}
    models["age and sex" if "male" in sample else "age"] = x
    return pd.DataFrame(
        {"adjustment": label} | sample.counts() | hazard_ratio(regress(sample, terms)[0])
        for label, terms in models.items()
    )


def per_year_and_sd(sample: Sample) -> pd.DataFrame:
    """With age and sex in the model both have one HR a year, but the residual has the smaller SD."""
    sample, x = usual_model(sample)
    estimate, rows = regress(sample, x)[0], []
    for name in ("diff", "residual"):
        sd = sample[name].std()
        per_sd = with_interval(
            "hr_per_sd", Estimate(estimate.value * sd, estimate.se * sd), exponentiate=True
        )
        rows.append({"term": name, "sd": sd} | sample.counts() | hazard_ratio(estimate) | per_sd)
    return pd.DataFrame(rows)


def proportionality(sample: Sample) -> pd.DataFrame:
    from scipy.special import chdtrc

    sample, x = usual_model(sample)
    fit = regress(sample, x)
    test = proportionality_test(RiskSets(sample.outcome.time, sample.outcome.event), x.to_numpy(), fit)
    table = pd.DataFrame({"term": [*x.columns, "global"], "chi_square": [*test.terms, test.overall]})
    table["df"] = np.where(table["term"] == "global", x.shape[1], 1)
    return table.assign(p=chdtrc(table["df"], table["chi_square"]), **sample.counts())


def by_period(sample: Sample, cuts: Sequence[float], min_events: int) -> pd.DataFrame:
    rows = []
    for start, end in pairwise([-np.inf, *cuts, np.inf]):
        within = sample.where(sample.outcome.time > start)
        time, event = within.outcome.time, within.outcome.event
        within = within.with_outcome(event=event & (time <= end), time=time.clip(max=end))
        name = f"Over {start:g}" if np.isinf(end) else f"{max(start, 0):g}–{end:g}"
        if len(within):
            rows.append({"years": name} | estimate_or_note(within, min_events))
    return pd.DataFrame(rows)


def estimate_or_note(sample: Sample, min_events: int) -> dict[str, object]:
    """The usual hazard ratio of Diff, or why there is none."""
    try:
        require_events(sample.outcome.events, min_events)
        return {**sample.counts(), **hazard_ratio(regress(*usual_model(sample))[0])}
    except TooThin as reason:
        return {**sample.counts(), "note": str(reason)}


def log_hazards(sample: Sample) -> pd.DataFrame:
    """The distributions of GOLD's two hazards at the examination."""
    time, event = sample.outcome.time, sample.outcome.event
    _, log_rate, per_year = fit_gompertz(time, event, sample.table(["age"]).to_numpy()).values
    offset = per_year * sample["bioage"].to_numpy()
    second = fit_gompertz(time, event, np.empty((len(sample), 0)), offset).values[LOG_RATE]
    hazards = sample.assign(h1=log_rate + per_year * sample["age"], h2=second + offset)
    return histogram(hazards, ["h1", "h2"], bins=25)
