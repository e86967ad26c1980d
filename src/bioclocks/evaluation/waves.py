"""Repeat visits: two waves side by side, change over time, and scores updated at each visit."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bioclocks.errors import TooThin
from bioclocks.evaluation.regression import Linear
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import MIN_IN_GROUP, with_interval
from bioclocks.stats.estimates import Estimate

# Terms beside the user's variables, none of whose names can have a space.
FIRST_DIFF, CHANGE = "the first Diff", "the change in Diff"
PACES, PACE_EDGES = ["Slow", "Normal", "Fast"], [0, 5]
TRANSITIONS = [
    *("Stable slow", "Stable normal", "Stable fast"),
    *("Slow to normal", "Normal to slow", "Accelerated", "Decelerated"),
]
# Rows are the pace at the first wave, and columns that at the second.
_TRANSITION_OF = np.array([[0, 3, 5], [4, 1, 5], [6, 6, 2]])


def pair_waves(visits: Sample) -> Sample:
    """Second-wave rows, from which follow-up therefore starts, with the first wave's values as `first_*`."""
    first = visits.where(visits["wave"] == 1)
    earlier = first.table(first.among(["age", "diff", "bioage", "frailty_index"])).set_axis(first["id"])
    pairs = visits.where((visits["wave"] == 2) & visits["id"].isin(earlier.index))
    if len(pairs) < 4 * MIN_IN_GROUP:
        raise TooThin(f"too few people scored at two waves ({len(pairs)})")
    pairs = pairs.assign(**{f"first_{name}": pairs["id"].map(values) for name, values in earlier.items()})
    before, after = (np.digitize(pairs[name], PACE_EDGES) for name in ("first_diff", "diff"))
    if "frailty_index" in pairs:
        pairs = pairs.assign(frailty_increase=pairs["frailty_index"] - pairs["first_frailty_index"])
    return pairs.assign(
        first_pace=pd.Categorical.from_codes(before, PACES),
        pace=pd.Categorical.from_codes(after, PACES),
        transition=pd.Categorical.from_codes(_TRANSITION_OF[before, after], TRANSITIONS),
    )


def changes(visits: Sample) -> Sample:
    """The pairs, with their covariates as at the first wave but for age, which is at the second."""
    pairs, first = pair_waves(visits), (visits["wave"] == 1).to_numpy()
    baseline = (
        visits.covariates[first].set_axis(visits["id"][first]).loc[pairs["id"]].set_axis(pairs.people.index)
    )
    added = {
        FIRST_DIFF: pairs["first_diff"],
        CHANGE: pairs["diff"] - pairs["first_diff"],
        "age": pairs["age"],
    }
    return replace(pairs, covariates=baseline.assign(**added))


def wave_design(pairs: Sample) -> pd.DataFrame:
    steps = [
        f"First wave\nmean age {pairs['first_age'].mean():.0f}",
        f"Second wave, {pairs['visit_years'].median():.1f} years later\n{len(pairs):,} people scored at both",
        "Pace at each wave, by Diff\nslow < 0 ≤ normal < 5 ≤ fast",
        "Follow-up starts\nat the second wave",
    ]
    return pd.DataFrame({"text": steps, "n": len(pairs)})


def transitions(pairs: Sample) -> pd.DataFrame:
    table = pairs.people.groupby(["first_pace", "pace"], observed=False).size().rename("count").reset_index()
    return table.assign(
        percent=100 * table["count"] / table.groupby("first_pace", observed=False)["count"].transform("sum")
    )


def change_and_repeatability(sample: Sample) -> pd.DataFrame:
    """Within-person slopes, with errors by person or by design, and the one-way intraclass correlation."""
    from statsmodels.regression.linear_model import OLS

    sample = sample.where(sample["visit_years"].notna())
    sample = sample.where(sample["id"].duplicated(keep=False))
    visits = sample.table(["id", "visit_years", "bioage", "diff", "residual"])
    person = pd.factorize(visits.pop("id"))[0]
    sizes = np.bincount(person)
    if len(sizes) < 4 * MIN_IN_GROUP:
        raise TooThin(f"too few people scored twice ({len(sizes)})")
    within = visits - visits.groupby(person).transform("mean")
    row: dict[str, float] = {"n": len(sizes), "visits": len(visits)}
    for name in ("bioage", "diff"):
        fit = OLS(within[name], within["visit_years"]).fit(cov_type="cluster", cov_kwds={"groups": person})
        column, slope = f"{name}_change_per_year", Estimate(fit.params.item(), fit.bse.item())
        if sample.survey:
            row |= with_interval(
                column, Linear(within[name].to_numpy(), within[["visit_years"]]).fit(sample.survey)[0]
            )
        row |= with_interval(f"unweighted_{column}" if sample.survey else column, slope)
    for name in ("diff", "residual"):
        inside = (within[name] ** 2).sum()
        between = ((visits[name] - visits[name].mean()) ** 2).sum() - inside
        inside, between = inside / (len(visits) - len(sizes)), between / (len(sizes) - 1)
        typical_size = (len(visits) - sizes @ sizes / len(visits)) / (len(sizes) - 1)
        row[f"{name}_icc"] = (between - inside) / (between + (typical_size - 1) * inside)
    return pd.DataFrame([row])


def intervals(visits: Sample) -> Sample:
    """A row from each visit to the next, in years from baseline. `age` is at baseline."""
    visits = visits.where(visits["visit_years"] >= 0)
    visits = visits.take(np.lexsort([visits["visit_years"], pd.factorize(visits["id"])[0]]))
    start, person = visits["visit_years"], visits["id"]
    next_visit = start.groupby(person).shift(-1).fillna(np.inf).to_numpy()
    end = start.to_numpy() + visits.outcome.time
    ends_here = end <= next_visit + 1e-9
    age = (visits["age"] - start).groupby(person).transform("first")
    visits = replace(visits.assign(age=age), covariates=visits.covariates.assign(age=age))
    return visits.with_outcome(
        entry=start.to_numpy(),
        time=np.where(ends_here, end, next_visit),
        event=visits.outcome.event & ends_here,
    )
