"""Whether the risk that a clock implies at a horizon is the risk that people turn out to have."""

from functools import partial

import numpy as np
import pandas as pd

from bioclocks.clocks.model import Model
from bioclocks.cohort.endpoints import Outcome
from bioclocks.errors import TooThin
from bioclocks.evaluation.curves import kaplan_meier
from bioclocks.evaluation.groups import held_out_predictions, levels_of
from bioclocks.evaluation.horizon import Horizon
from bioclocks.evaluation.regression import regress
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.steps import step_ends
from bioclocks.evaluation.tidy import MIN_IN_GROUP, require_events, with_interval
from bioclocks.stats.arrays import Index, Mask, Vector
from bioclocks.stats.gompertz import cumulative_hazard, fit_gompertz

GROUPS = 10


def calibration(
    sample: Sample,
    at: Horizon,
    tenths: bool,
    has_seen: bool,
    model: Model | None = None,
    home: Sample | None = None,
    home_name: str = "",
    fewest: int = MIN_IN_GROUP,
) -> pd.DataFrame:
    """Risk comes from the `model`'s own hazard, if it is given and has one.

    Otherwise it comes from a Gompertz model of age and Diff. That is fitted to the training rows of the
    clock's `home` cohort and carried here frozen or, if this is its home, judged on the validation rows.
    """
    at = Horizon(at.reached_at, at.reached_at, at.min_events)
    if model and model.hazard:
        sample, source = sample.where(sample.validates) if has_seen else sample, "model file"
        log_rate = model.hazard.log_rate + model.hazard.per_year * sample["bioage"].to_numpy()
        hazard = cumulative_hazard(log_rate, model.hazard.shape, at.years)
    elif home is not None:
        train = home if "fold" in home else home.where(~home.validates)
        hazard, source = _fitted_hazard(at.years, train, sample), f"training rows of {home_name}"
    else:
        hazard, source = held_out_predictions(sample, partial(_fitted_hazard, at.years)), "training rows"
        sample = sample.where(sample.validates)
    return judge(sample, hazard, at, tenths, fewest).assign(risk_from=source)


def judge(
    sample: Sample, hazard: Vector, at: Horizon, tenths: bool = False, fewest: int = MIN_IN_GROUP
) -> pd.DataFrame:
    """The slope, observed over expected and the Brier score, with a row for each tenth of risk if asked.

    A tenth with under `fewest` cases joins the next, and the row has the number of its highest tenth.
    """
    outcome, risk = sample.outcome, -np.expm1(-hazard)
    case, control = at.status(outcome)
    require_events(case.sum(), at.min_events)
    if control.sum() < at.min_events:
        raise TooThin(f"too few followed for {at.years:g} years ({control.sum()})")
    cut_short = sample.with_outcome(event=case, time=outcome.time.clip(max=at.years))
    whole = {
        f"observed_over_expected{end}": seen / risk.mean() for end, seen in _observed(outcome, at).items()
    }
    whole |= with_interval("slope", regress(cut_short, pd.DataFrame({"log_hazard": np.log(hazard)}))[0])
    whole["brier"] = np.mean(at.censoring_weights(outcome) * (case - risk) ** 2)
    if not tenths:
        return pd.DataFrame([sample.counts() | {"horizon": at.years} | whole])
    rows = []
    for tenth, members in levels_of(sample.assign(risk=risk), _tenths(risk, case, fewest)):
        observed = {f"observed{end}": seen for end, seen in _observed(members.outcome, at).items()}
        rows.append({"tenth": tenth + 1, **members.counts(), "predicted": members["risk"].mean(), **observed})
    return pd.DataFrame(rows).assign(horizon=at.years, **whole)


def _tenths(risk: Vector, case: Mask, fewest: int) -> Index:
    require_events(int(case.sum()), fewest)
    tenth = pd.qcut(risk, GROUPS, False, duplicates="drop")
    ends = step_ends(np.bincount(tenth, case).cumsum(), fewest)
    ends[-1] = tenth.max()
    return ends[np.searchsorted(ends, tenth)]


def _observed(outcome: Outcome, at: Horizon) -> dict[str, float]:
    survival, low, high = kaplan_meier(outcome, at.years)
    return {"": 1 - survival, "_low": 1 - high, "_high": 1 - low}


def _fitted_hazard(years: float, train: Sample, judged: Sample) -> Vector:
    require_events(train.outcome.events, 4)
    x, new_x = (people.table(["age", "diff"]).to_numpy() for people in (train, judged))
    shape, log_rate, *slopes = fit_gompertz(train.outcome.time, train.outcome.event, x).values
    return cumulative_hazard(log_rate + new_x @ slopes, shape, years)
