"""Curves whose every step holds several events, so that none shows when or where one person had theirs."""

import numpy as np
import pandas as pd

from bioclocks.stats.arrays import Index, Vector

# A curve over time says how many events it has passed at each point. The column is never exported.
EVENTS_SO_FAR = "_events_so_far"
_SCALES = ["survival", "mortality", "incidence"]


def step_ends(so_far: Vector, fewest: int) -> Index:
    """The points at which `fewest` more events have passed. Any left over join the last step."""
    ends, passed = [], 0.0
    for point, events in enumerate(so_far):
        if min(events - passed, so_far[-1] - events) > fewest - 1e-9:
            ends.append(point)
            passed = events
    if len(so_far) and so_far[-1] > fewest - 1e-9:
        ends.append(int(np.argmax(so_far == so_far[-1])))
    return np.array(ends, dtype=int)


def merge_steps(table: pd.DataFrame, fewest: int) -> pd.DataFrame:
    """Curves follow each other in the table. One with no counts fails here rather than leave unmerged."""
    if "time" in table and any(scale in table for scale in _SCALES):
        # The grid ends with the longest follow-up, which is one person's.
        table = table[table["time"] <= max(table["time"].where(table["at_risk"] >= fewest, 0))]
        along, merge = "time", _over_time
    elif "false_positive_rate" in table:
        along, merge = "false_positive_rate", _roc
    else:
        return table
    curves = table.groupby((table[along].diff() <= 0).cumsum())
    return pd.concat([merge(curve, fewest) for _, curve in curves], ignore_index=True)


def _over_time(curve: pd.DataFrame, fewest: int) -> pd.DataFrame:
    """Exact at each step, and level in between."""
    (scale,) = (name for name in _SCALES if name in curve)
    followed = ((curve["at_risk"] >= fewest) & curve[scale].notna()).to_numpy()
    so_far = curve[EVENTS_SO_FAR].to_numpy()[followed]
    ends = step_ends(so_far, fewest)
    levels = np.r_[float(scale == "survival"), curve[scale].to_numpy()[followed][ends]]
    values = np.full(len(curve), np.nan)
    if len(ends) or not so_far.any():
        values[followed] = levels[np.searchsorted(ends, np.arange(len(so_far)), side="right")]
    return curve.assign(**{scale: values, "at_risk": _at_risk(curve, fewest)})


def _at_risk(curve: pd.DataFrame, fewest: int) -> Vector:
    """At whole years, the roundest first, unless it is within a few people of one already given."""
    time, people = curve["time"].to_numpy(), curve["at_risk"].to_numpy()
    shown = np.full(len(curve), np.nan)
    for every in (10, 5, 2, 1):
        for point in np.flatnonzero(time % every == 0):
            apart = np.abs(people[point] - np.r_[0, shown])
            if not ((apart > 0) & (apart < fewest)).any():
                shown[point] = people[point]
    return shown


def _roc(curve: pd.DataFrame, fewest: int) -> pd.DataFrame:
    ends = step_ends((curve["sensitivity"] * curve["cases"]).to_numpy(), fewest)
    return curve.iloc[np.unique(np.r_[0, ends, len(curve) - 1])]
