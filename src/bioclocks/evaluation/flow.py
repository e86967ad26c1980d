"""Who was left out, and why. These analyses are given the whole cohort, not only the eligible."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.evaluation.conditions import Condition
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import MIN_IN_GROUP, in_columns


def participant_flow(sample: Sample, steps: Sequence[str]) -> pd.DataFrame:
    reasons = sample.score["excluded_by"]
    excluded = reasons.value_counts()
    rows, remaining = [{"step": "source", "remaining": len(sample)}], len(sample)
    for step in steps:
        remaining -= excluded.get(step, 0)
        done = {"excluded": excluded[step]} if step in excluded else {"note": "step skipped"}
        rows.append({"step": step, "remaining": remaining} | done)
    sides = sample["split"][reasons.isna()].value_counts()
    return pd.DataFrame([*rows, {"step": "split", "remaining": remaining, **sides[["train", "validation"]]}])


def study_flow(
    sample: Sample, left_out: Mapping[str, int], conditions: Sequence[Condition], needed: Sequence[str]
) -> pd.DataFrame:
    """From the source to those who have the `needed` variables. `unknown` had a missing value."""
    variables, remaining = sample.covariates, len(sample) + sum(left_out.values())
    rows: list[dict[str, Any]] = [{"step": "source", "reason": "In the source", "remaining": remaining}]
    for reason, people in left_out.items():
        remaining -= people
        rows.append(
            {
                "step": "not_in_cohort",
                "reason": reason.capitalize(),
                "excluded": people,
                "remaining": remaining,
            }
        )
    steps = [("include", f"Not meeting {one.text}", one.holds(variables), one.names) for one in conditions]
    scored = sample["diff"].notna().to_numpy()
    steps += [
        ("score", "No score", scored, []),
        ("eligible", "Outside the clock's own criteria", sample.score["eligible"].to_numpy(), []),
    ]
    if sample.survey:
        steps.append(("weight", "No survey weight for these variables", sample.design.weights > 0, []))
    steps += [("variable", f"Missing: {name}", variables[name].notna().to_numpy(), []) for name in needed]
    kept = np.ones(len(sample), dtype=bool)
    for step, reason, passes, names in steps:
        lost, kept = kept & ~passes, kept & passes
        if lost.any() or step in ("include", "score"):
            row = {"step": step, "reason": reason, "excluded": lost.sum(), "remaining": kept.sum()}
            rows.append(
                row | ({"unknown": (lost & variables[names].isna().any(axis=1)).sum()} if names else {})
            )
    return in_columns(rows, ["step", "reason", "excluded", "unknown"])


def scoring_flow(sample: Sample) -> pd.DataFrame:
    """People beyond the limits are scored with clamped values, but none of them trained."""
    scored, eligible = sample["diff"].notna(), sample.score["eligible"]
    reasons = sample.score["flag"].astype("category")

    def flagged(reason: str) -> pd.Series:
        return reasons.isin([text for text in reasons.cat.categories if reason in text]) & eligible

    found = {
        "n": len(sample),
        "unscored": (~scored).sum(),
        "scored_but_excluded": (scored & ~eligible).sum(),
        "eligible": eligible.sum(),
        "clamped": flagged("(clamped): ").sum(),
        "imputed": flagged("imputed: ").sum(),
    }
    if "died" in sample:
        found["no_follow_up"] = (eligible & sample["died"].isna()).sum()
    return pd.DataFrame([found])


def missingness(sample: Sample, variables: Sequence[str]) -> pd.DataFrame:
    """Of those `variables` that the cohort has, and of its covariates."""
    columns = [*sample.table(sample.among(variables)).items(), *sample.covariates.items()]
    table = pd.DataFrame(
        {"variable": name, "missing": v.isna().sum(), "n": len(sample)} for name, v in columns
    )
    return table.assign(percent=100 * table["missing"] / len(sample))


def kept_and_excluded(sample: Sample, variables: Sequence[str]) -> pd.DataFrame:
    rows, eligible = [], sample.score["eligible"]
    for name in sample.among(variables):
        kept, excluded = (sample[name][side].dropna().astype(float) for side in (eligible, ~eligible))
        row = {"variable": name, "kept": len(kept), "excluded": len(excluded), "kept_mean": kept.mean()}
        if min(len(kept), len(excluded)) >= MIN_IN_GROUP:
            spread = np.sqrt((kept.var() + excluded.var()) / 2)
            difference = (excluded.mean() - kept.mean()) / spread if spread else np.nan
            row |= {"excluded_mean": excluded.mean(), "standardised_difference": difference}
        rows.append(row)
    return pd.DataFrame(rows)
