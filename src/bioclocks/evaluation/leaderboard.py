"""Many clocks on one set of people, each paired with a baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bioclocks.errors import TooThin
from bioclocks.evaluation.discrimination import concordances, league
from bioclocks.evaluation.horizon import Horizon
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import require_events

# A clock that scores a smaller share of a set than this takes nobody from the others.
NEARLY_ALL = 0.95
# One that scores a smaller share than this is only named.
ENOUGH = 0.5
_ENDS = ("", "_low", "_high")
_ESTIMATES = [
    *(f"{name}{end}" for name in ("c", "c_over_baseline", "c_over_age") for end in _ENDS),
    "gain_ratio",
    *(f"{name}{end}" for name in ("added", "added_over_baseline") for end in _ENDS),
]


@dataclass(frozen=True)
class Entrants:
    """`titles` has every clock of the study, and `unable` the reason for each that the config rules out.

    The set's people are those whom `baseline` and all of `required` score.
    """

    titles: Mapping[str, str]
    baseline: str
    required: Sequence[str]
    unable: Mapping[str, str]


def standings(sample: Sample, entrants: Entrants, at: Horizon) -> pd.DataFrame:
    """A row for age and for every clock. `people` says whether it was judged on all of the set, or part."""
    *_, (_, common) = _narrowing(sample, entrants)
    shares = _shares(sample, entrants)
    whole = [clock for clock, share in shares.items() if share >= NEARLY_ALL]
    tables = [_compared(common, whole, entrants.baseline, at).assign(people="all")]
    notes = dict(entrants.unable)
    for clock in (clock for clock in entrants.titles if clock not in (*whole, *notes)):
        if (share := shares.get(clock, 0)) < ENOUGH:
            notes[clock] = f"scores {f'under {ENOUGH:.0%}' if share else 'none'} of these people"
            continue
        try:
            pair = [name for name in (clock, entrants.baseline) if name in shares]
            own = _compared(_scored_by(common, clock), pair, entrants.baseline, at)
            tables.append(own[own["predictor"] == clock].assign(people="part"))
        except TooThin as reason:
            notes[clock] = str(reason)
    tables.append(pd.DataFrame({"predictor": list(notes), "note": list(notes.values())}))
    table = pd.concat([table for table in tables if len(table)], ignore_index=True)
    return table.reindex(columns=["predictor", "people", "inputs", "n", "events", *_ESTIMATES, "note"])


def flow(sample: Sample, entrants: Entrants) -> pd.DataFrame:
    """Each clock that takes people from the set, and how many."""
    rows: list[dict[str, object]] = []
    before = len(sample)
    for step, left in _narrowing(sample, entrants):
        if not rows or len(left) < before:
            rows.append({"step": step, "excluded": before - len(left), "remaining": len(left)})
        before = len(left)
    return pd.DataFrame(rows)


def over_splits(table: pd.DataFrame, titles: Mapping[str, str]) -> pd.DataFrame:
    """Each clock's mean over its set's splits, best first, with its `title` and a figure's `entry`.

    The splits overlap. A mean's standard error is at most the mean of theirs, so mean limits are cautious.
    """
    if "c" not in table or table["c"].isna().all():
        return table.drop(columns="split").drop_duplicates()
    sets = []
    for _, rows in table.groupby("set", sort=False):
        splits = rows["split"].nunique()
        by_clock = rows.groupby("predictor", sort=False, dropna=False)
        means = pd.DataFrame([_mean(own, splits) for _, own in by_clock]).reindex(columns=table.columns)
        means["title"] = means["predictor"].map({"age": "Age", **titles})
        means["entry"] = [_entry(row) for _, row in means.iterrows()]
        sets.append(means.sort_values(["people", "c_over_baseline"], ascending=[True, False]))
    return pd.concat(sets, ignore_index=True).drop(columns="split")


def _mean(rows: pd.DataFrame, splits: int) -> dict[str, object]:
    numbers = rows.filter(items=["inputs", "n", "events", *_ESTIMATES]).astype(float)
    words = {name: next(iter(rows[name].dropna()), None) for name in rows.columns.drop(numbers.columns)}
    if numbers["c"].count() < splits:  # a mean of the other splits could not stand beside the rest
        return words | {"people": None, "note": words.get("note") or "not judged in every split"}
    means = numbers.mean(skipna=False)
    counts = means.filter(items=["inputs", "n", "events"]).round()
    people = "all" if (rows["people"] == "all").all() else "part"
    return words | means.to_dict() | counts.to_dict() | {"people": people}


def _entry(row: pd.Series) -> str | None:
    if pd.isna(row["c"]):
        return None
    remarks = [f"{row['inputs']:.0f} input{'s' * int(row['inputs'] > 1)}"] if row.get("inputs", 0) > 0 else []
    remarks += ["in-sample"] * (row.get("basis") == "in-sample")
    remarks += [f"only {row['n']:,.0f} people"] * (row["people"] == "part")
    return ", ".join([row["title"], *remarks])


def _narrowing(sample: Sample, entrants: Entrants) -> list[tuple[str, Sample]]:
    steps = [("In the set, and followed up", sample.complete(sample.table(sample.age_and_sex)))]
    widely = [clock for clock, share in _shares(sample, entrants).items() if share >= NEARLY_ALL]
    if len(steps[0][1]) < len(sample):
        steps = [(steps[0][0], sample), ("Age or sex missing", steps[0][1])]
    for clock in dict.fromkeys([*_defining(entrants), *widely]):
        steps.append((f"Not scored by {entrants.titles[clock]}", _scored_by(steps[-1][1], clock)))
    return steps


def _defining(entrants: Entrants) -> list[str]:
    return [clock for clock in (entrants.baseline, *entrants.required) if clock in entrants.titles]


def _shares(sample: Sample, entrants: Entrants) -> dict[str, float]:
    for clock in _defining(entrants):
        if clock not in sample.scores or not len(sample := _scored_by(sample, clock)):
            raise TooThin(f"{entrants.titles[clock]} scores none of these people")
    return {clock: score["eligible"].mean() for clock, score in sample.scores.items()}


def _scored_by(sample: Sample, clock: str) -> Sample:
    return sample.where(sample.scores[clock]["eligible"])


def _compared(sample: Sample, clocks: Sequence[str], baseline: str, at: Horizon) -> pd.DataFrame:
    require_events(sample.outcome.events, at.min_events)
    sample = replace(sample, scores={clock: sample.scores[clock] for clock in clocks})
    alone = concordances(sample).set_index("predictor")
    paired = league(sample, at, [baseline]).set_index("predictor")
    table = alone.join(paired.drop(columns=[*alone.columns, "note"], errors="ignore"))
    for end in _ENDS:
        for measure in ("c", "added"):
            table[f"{measure}_over_baseline{end}"] = table.get(f"{measure}_over_{baseline}{end}", np.nan)
    table = table.reindex(columns=["n", "events", *_ESTIMATES])
    if baseline != "age":
        gain = table.loc[baseline, ["c_over_age", "c_over_age_high", "c_over_age_low"]].to_numpy(dtype=float)
        table.loc["age", [f"c_over_baseline{end}" for end in _ENDS]] = -gain
        if gain.min() > 0:  # a multiple of a gain that may be nothing would mean nothing
            table["gain_ratio"] = table["c_over_age"] / gain[0]
    table.loc[baseline, "c_over_baseline"] = 0.0
    table["inputs"] = pd.Series({clock: score["inputs"].iloc[0] for clock, score in sample.scores.items()})
    return table.reset_index()
