"""Survival and cumulative incidence of groups, with what a reader needs to judge them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bioclocks.cohort.endpoints import Outcome
from bioclocks.errors import TooThin
from bioclocks.evaluation.groups import Group, levels_of
from bioclocks.evaluation.regression import predictors, regress
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.steps import EVENTS_SO_FAR
from bioclocks.evaluation.tidy import MIN_IN_GROUP, with_interval
from bioclocks.stats.arrays import Vector


def survival_curves(
    sample: Sample, group: Group, scale: str = "survival", min_events: int = 1, fewest: int = MIN_IN_GROUP
) -> pd.DataFrame:
    """`scale` is survival, mortality (its complement) or incidence (with death competing).

    Curves are given on a grid, not at each event, and stop where too few are left at risk.
    """
    sample = _grouped(sample, group)
    end = sample.outcome.time.max()
    per_year = 10 if end <= 12 else 4
    grid = np.arange(int(end * per_year) + 1) / per_year
    ratios, tables = _hazard_ratios(sample, max(min_events, fewest)).set_index("group"), []
    for name, members in levels_of(sample, sample["group"]):
        outcome = members.outcome
        at_risk = len(members) - np.searchsorted(np.sort(outcome.time), grid)
        # With nothing competing, the incidence is one minus Kaplan and Meier's survival.
        alone = outcome if scale == "incidence" else replace(outcome, competing=np.zeros_like(outcome.event))
        values = cumulative_incidence(alone, grid, members.weights)
        values = np.where(at_risk >= MIN_IN_GROUP, 1 - values if scale == "survival" else values, np.nan)
        so_far = np.searchsorted(np.sort(outcome.time[outcome.event]), grid, side="right")
        curve = {"time": grid, scale: values, "at_risk": at_risk, EVENTS_SO_FAR: so_far}
        tables.append(pd.DataFrame({"group": name, **curve, **ratios.loc[name]}))
    return pd.concat(tables).assign(**{} if sample.survey else _log_rank(sample))


def group_hazard_ratios(
    sample: Sample, group: Group, min_events: int, fewest: int = MIN_IN_GROUP
) -> pd.DataFrame:
    """Each group's age and sex, and its HR against the first group, adjusted for both."""
    return _hazard_ratios(_grouped(sample, group), max(min_events, fewest))


def kaplan_meier(outcome: Outcome, years: float) -> tuple[float, float, float]:
    """Survival at `years`, and its 95% interval."""
    from lifelines import KaplanMeierFitter

    # All that matters of those who are followed for longer is their number.
    within = outcome.time <= years
    time, event = np.r_[outcome.time[within], years], np.r_[outcome.event[within], False]
    people = np.r_[np.ones(within.sum()), (~within).sum()]
    fitted = KaplanMeierFitter().fit(time[people > 0], event[people > 0], weights=people[people > 0])
    low, high = fitted.confidence_interval_.to_numpy()[-1]
    return float(fitted.survival_function_.to_numpy()[-1, 0]), float(low), float(high)


def cumulative_incidence(outcome: Outcome, times: Vector, weights: Vector | None = None) -> Vector:
    """Aalen-Johansen. scikit-survival's takes no weights, and lifelines' breaks ties at random."""
    steps, step = np.unique(outcome.time, return_inverse=True)
    weights = np.ones(len(step)) if weights is None else weights
    leaving, events, competing = (
        np.bincount(step, weights * of) for of in (1, outcome.event, outcome.competing)
    )
    at_risk = np.cumsum(leaving[::-1])[::-1]
    still_free = np.r_[1, np.cumprod(1 - (events + competing) / at_risk)[:-1]]
    return np.r_[0, np.cumsum(still_free * events / at_risk)][np.searchsorted(steps, times, side="right")]


def _grouped(sample: Sample, group: Group) -> Sample:
    """Only what the curves need, since a national cohort is copied for each group."""
    if group.column not in sample:  # a clock without panels has no risk score
        raise TooThin(f"the data have no {group.column.replace('_', ' ')}")
    people = sample.table(sample.age_and_sex).assign(group=group.of(sample))
    if people["group"].isna().all():
        raise TooThin("nobody is in these groups")
    return Sample(people, follow_up=sample.outcome, survey=sample.survey).complete(people[["group"]])


def _hazard_ratios(sample: Sample, min_events: int) -> pd.DataFrame:
    """A ratio rests on two groups: its own, and the first, which is the reference."""
    rows = {}
    for name, members in levels_of(sample, sample["group"]):
        sex = {"percent_men": 100 * _mean(members, "male")} if "male" in members else {}
        rows[name] = {"group": name, **members.counts(), "mean_age": _mean(members, "age"), **sex}
        rows[name] |= dict.fromkeys(("hr", "hr_low", "hr_high"), np.nan)
    reference, *others = rows
    comparable = [
        name for name in others if min(rows[name]["events"], rows[reference]["events"]) >= min_events
    ]
    if comparable:
        rows[reference]["hr"] = 1.0
        try:
            # A group with no events has a ratio of 0, at which it is in no risk set.
            known = sample.where(sample["group"].isin([name for name, row in rows.items() if row["events"]]))
            known = known.complete(known.table(variables := ["group", *sample.age_and_sex]))
            x = predictors(known.table(variables), {"group": reference})
            fits, columns = {"hr": regress(known, x)}, list(x)
            fits |= {"unweighted_hr": regress(known.unweighted(), x)} if known.survey else {}
            for name in comparable:
                if (term := f"group: {name}") in columns:
                    for measure, fit in fits.items():
                        rows[name] |= with_interval(measure, fit[columns.index(term)], exponentiate=True)
        except TooThin as reason:
            rows[reference]["note"] = str(reason)
    for row in rows.values():
        if row["events"] < min_events:
            row["note"] = f"too few events ({row['events']})"
        elif rows[reference]["events"] < min_events:
            row["note"] = "too few events in the reference group"
    return pd.DataFrame(rows.values())


def _mean(sample: Sample, name: str) -> float:
    values = sample[name].astype(float)
    return sample.design.mean(values.to_numpy()).value if sample.survey and values.count() else values.mean()


def _log_rank(sample: Sample) -> dict[str, float]:
    """lifelines' gives the same, and takes longer than all else that a figure of curves needs."""
    from scipy.special import chdtrc

    group, outcome = pd.factorize(sample["group"])[0], sample.outcome
    if group.max() == 0 or outcome.events < MIN_IN_GROUP:
        return {}
    times, step = np.unique(outcome.time, return_inverse=True)
    shape = (len(times), group.max() + 1)
    leaving, events = (
        np.bincount(step * shape[1] + group, counted, shape[0] * shape[1]).reshape(shape)
        for counted in (None, outcome.event)
    )
    at_risk = np.cumsum(leaving[::-1], axis=0)[::-1]
    people, deaths = at_risk.sum(axis=1), events.sum(axis=1)
    shares = at_risk / people[:, None]
    spread = deaths * (people - deaths) / np.maximum(people - 1, 1)
    covariance = np.diag(spread @ shares) - (shares.T * spread) @ shares
    excess = (events.sum(axis=0) - deaths @ shares)[:-1]
    chi_square = excess @ np.linalg.pinv(covariance[:-1, :-1]) @ excess
    return {"logrank_chi_square": chi_square, "logrank_p": chdtrc(len(excess), chi_square)}
