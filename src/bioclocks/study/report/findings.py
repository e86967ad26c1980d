"""What the report opens with, taken from the run's own tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from bioclocks.clocks.clock import Clock
from bioclocks.clocks.model import Model
from bioclocks.clocks.training import UNWEIGHTED
from bioclocks.study.catalogue.question import ONLY_IN_CSV
from bioclocks.study.report.formatting import Printed, estimate, fixed, printed
from bioclocks.study.report.wording import Labels, Tables, had, named

MAYBE_SEEN = (
    "It is judged on everyone. If it was trained on some of these people, its results are optimistic."
)
_ANSWERS = {
    "table_7": "Diff, in years",
    "table_2": "Years of Diff by exposure",
    "table_13": "The share of an exposure's hazard that Diff mediates",
    "table_1": "The hazard ratio for one year of Diff",
}
_MEANINGS = {
    "held out": "These people were set aside, and did not train the clock.",
    "cross-fitted": "Each person was scored by a version of the clock trained on other people.",
    "external": "The clock was trained in another cohort.",
    "apparent": "The clock is judged on people who trained it, so the result is optimistic.",
    "in-sample": "The clock was made from this same population, so the result may be optimistic.",
    "training and validation": "Some of these people trained the clock.",
    "published": "The clock's weights are a paper's.",
    "saved": "The clock's weights come from a model file.",
    "supplied": "The scores came with the data.",
}


def ranking(clocks: Sequence[Clock], league: pd.DataFrame | None) -> pd.DataFrame:
    """The league's row for each clock that was asked for, in its own cohort or else the first."""
    if league is None or "added" not in league:
        return pd.DataFrame()
    league, rows = league.dropna(subset=["added", "added_low", "n", "events"]), []
    for clock in (clock for clock in clocks if clock.asked_for):
        own = league[league["predictor"] == clock.name]
        rows += list(own[own["cohort"] == clock.trained_in].index[:1]) or list(own.index[:1])
    chosen = league.loc[sorted(rows)]
    sets = chosen.groupby(["cohort", "set"], sort=False)
    chosen = chosen.assign(size=sets["added"].transform("size"), place=sets.ngroup())
    return chosen.sort_values(["size", "place", "added"], ascending=[False, True, False])


def verdict(
    ranked: pd.DataFrame, league: pd.DataFrame, has_sex: Mapping[str, bool], labels: Labels
) -> list[str]:
    """A paragraph on the largest set of clocks, and a sentence on each other."""
    found: list[str] = []
    for _, group in ranked.groupby("place", sort=False):
        best, clear = group.iloc[0].to_dict(), int((group["added_low"] > 0).sum())
        title, outcome = labels[best["predictor"]], best["outcome"]
        alone = "age and sex" if has_sex[best["cohort"]] else "age"
        held_out = "held-out " * bool((group["basis"] == "held out").any())
        among = (
            f"{best['n']:,.0f} {held_out}people of {labels[best['cohort']]}, of whom {best['events']:,.0f} "
            f"{had(outcome, labels)}"
        )
        gain = f"adds {estimate(best, 'added')}"
        if len(group) > 1:
            gain += f", the most of {len(group)} clocks" if found else f", the most of the {len(group)}"
        if found:
            found.append(f"In a separate comparison on {among}, {title} {gain}.{doubt(best)}")
            continue
        if len(group) > 1:
            some = "each" if clear == len(group) else clear or "none"
            lead = f"Of the {len(group)} main clocks, {some} clearly improve"
            lead += "s" * (clear in (0, 1, len(group)))
        else:
            lead = f"{title} {'clearly improves' if clear else 'does not clearly improve'}"
        with_clock = best["c_with_age_and_sex"]
        found.append(
            f"{lead} on {alone} in predicting {named([outcome], labels)}. Among {among}, Harrell's C "
            "(0.5 is chance, and 1 a perfect ranking of risk) is "
            f"{fixed(with_clock - best['added'], 3)} for {alone} alone. {title} {gain}, for a C of "
            f"{fixed(with_clock, 3)}.{doubt(best)}{''.join(_elsewhere(best, league, labels))}"
        )
    return found


def leaders(standings: pd.DataFrame | None, labels: Labels) -> Iterator[str]:
    """A sentence on each set of a leaderboard."""
    if standings is None or "people" not in standings:
        return
    judged = standings[(standings["people"] == "all") & standings["c"].notna()]
    for name, rows in judged.groupby("set", sort=False):
        best = rows.loc[rows["c"].idxmax()].to_dict()
        lead = "and is the baseline"
        if pd.notna(best["c_over_baseline_low"]):
            lead = f"which is {estimate(best, 'c_over_baseline')} above that of {best['baseline']}"
        yield (
            f"{name}: {labels[best['predictor']]} has the highest C, {fixed(best['c'], 3)}, "
            f"{lead}.{doubt(best)}"
        )


def doubt(row: Mapping[str, Any]) -> str:
    return f" {_MEANINGS[row['basis']]}" if row["basis"] in ("apparent", "in-sample") else ""


def _elsewhere(best: Mapping[str, Any], league: pd.DataFrame, labels: Labels) -> Iterator[str]:
    rows = league[(league["predictor"] == best["predictor"]) & (league["cohort"] != best["cohort"])]
    for row in rows.dropna(subset="added").drop_duplicates("cohort").to_dict("records"):
        yield f" In {labels[row['cohort']]} it adds {estimate(row, 'added')}."


def answers(
    ranked: pd.DataFrame, tables: Mapping[str, Tables], fullest: str, labels: Labels
) -> list[tuple[str, str, Printed]]:
    """The main tables in short: a title, a link and the rows. Each estimate has its own counts."""
    found = []
    if len(ranked):
        columns = ["cohort", "set", "predictor", "added", "added_low", "added_high", "c_with_age_and_sex"]
        short = ranked[[*columns, "c", "n", "events", "basis"]]
        short = short.rename(columns={"predictor": "clock", "c": "c_of_the_clock_alone"})
        found.append(("What each clock adds", "evidence_table_1", printed(short, labels)))
        ratios = tables["evidence"].get("table_2", pd.DataFrame())
        if "hr" in ratios:
            ratios = short[["cohort", "clock"]].merge(ratios[ratios["term"] == "diff"])
            ratios = ratios[["cohort", "clock", "hr", "hr_low", "hr_high", "n", "events", "basis"]]
            title = "Each clock's adjusted hazard ratio for one year of Diff"
            found.append((title, "evidence_table_2", printed(ratios, labels)))
    own = tables.get("study", {})
    for name in (name for name in _ANSWERS if name in own):
        table, shown = (
            own[name],
            {"missing_data": "complete cases", "variable": "diff", "adjustment": fullest},
        )
        hidden = ["missing", "p5", "p95", "fdr_p", "hr_of_diff", *ONLY_IN_CSV]
        found.append((_ANSWERS[name], f"study_{name}", printed(table, labels, shown, hidden)))
    return found


def glossary(tables: Sequence[pd.DataFrame]) -> dict[str, str]:
    """Those of our words that these tables use."""
    columns = {column for table in tables for column in table}
    bases = {basis for table in tables for basis in table.get("basis", [])}
    words = {
        "c": (
            "Harrell's C",
            "How often, of two people, the one who has the outcome first is ranked at higher risk: 0.5 is "
            "chance, and 1 is perfect. A gain is called clear if its 95% interval is above zero.",
        ),
        "hr": (
            "HR",
            "A hazard ratio: how many times the rate of the outcome is multiplied. 1 is no difference.",
        ),
        "set": (
            "Set",
            "Clocks that are compared on the same people, all of whom have every one of those scores. "
            "Values from different sets or cohorts are not comparable.",
        ),
    }
    found = dict(entry for column, entry in words.items() if column in columns)
    return found | {basis.capitalize(): meaning for basis, meaning in _MEANINGS.items() if basis in bases}


def cautions(clocks: Sequence[Clock], models: Mapping[str, Model]) -> dict[str, list[str]]:
    """Each note on a model, with the clocks that it is about."""
    found: dict[str, list[str]] = {}
    for clock in (clock for clock in clocks if clock.name in models and clock.origin != "published"):
        notes = models[clock.name].provenance.notes
        if clock.training:  # the opening already says that its cohort's estimates are unweighted
            notes = [note for note in notes if note != UNWEIGHTED]
        for note in [*notes, MAYBE_SEEN] if clock.origin == "saved" else notes:
            found.setdefault(note, []).append(clock.title)
    return found
