"""The rule that every table passes as it leaves its analysis: nothing rests on a few people.

It knows a table by its columns, so an analysis need only count its people in `n` and its events in `events`.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioclocks.clocks.span import FEWEST
from bioclocks.evaluation.rounding import coarsened, floats
from bioclocks.evaluation.steps import EVENTS_SO_FAR, merge_steps
from bioclocks.stats.arrays import Mask

RARE_LEVEL = "a rare level"
_HOLDERS, _COMPARED_WITH = "_holders", "_compared_with"
_PRIVATE = [EVENTS_SO_FAR, _HOLDERS, _COMPARED_WITH]
_PEOPLE = ["n", "count", "kept", _HOLDERS]
_COUNTS = [
    *("n", "count", "events", "cases", "controls", "at_risk", "missing", "kept", "excluded"),
    *("remaining", "train", "validation", "left_out", "visits", "with_any_candidate", "rows"),
    *("unscored", "scored_but_excluded", "eligible", "clamped", "imputed", "no_follow_up"),
    *("level_n", "level_events", "unknown"),
]
_POSITIONS = ["x", "y", "value", "time", "age", "model_age", "horizon", "tenth", "subsample", "percentile"]
# These rest on a row's people or on the whole table's, however few the row's own events are.
_NOT_OF_EVENTS = [
    *("mean_age", "percent_men", "person_years", "mean_years", "median_years", "per_1000_person_years"),
    *("logrank_chi_square", "logrank_p", "interaction_p", "joint_interaction_p"),
    *("survival", "mortality", "incidence"),
]
_EXTREMES = ["lowest", "highest", "min", "max", "minimum", "maximum"]
# The share of a row's people that lies beyond each quantile.
_TAILS = {"p5": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.25, "p95": 0.05}
_TAILS |= {"median_years": 0.5, "delta_low": 0.05, "delta_high": 0.05}


@dataclass(frozen=True)
class Disclosure:
    """No estimate rests on under `fewest` people or events, and no count under `counts_from` is given."""

    fewest: int = FEWEST
    counts_from: int = 0

    @classmethod
    def of(cls, suppress_below: int | None) -> "Disclosure":
        return cls(max(FEWEST, suppress_below or 0), suppress_below or 0)

    @property
    def too_few(self) -> str:
        return f"too few people (under {self.fewest})"

    def protect(self, table: pd.DataFrame) -> pd.DataFrame:
        table = _without(table, _EXTREMES).reset_index(drop=True)
        if table.empty:
            return table
        table = self._without_thin_bins(merge_steps(table, self.fewest))
        table = self._without_thin_estimates(self._without_thin_groups(table))
        table = self._without_small_counts(table) if self.counts_from else table
        table = coarsened(table, self.fewest) if self.fewest > 1 else table
        return _without(table, _PRIVATE)

    def _without_thin_bins(self, table: pd.DataFrame) -> pd.DataFrame:
        """The whole row goes, since its place is the secret. So do empty bins, or the gaps would tell it."""
        if "count" not in table or not ("x" in table or "value" in table):
            return table
        full = table[table["count"] >= self.fewest].reset_index(drop=True)
        return full if len(full) else pd.DataFrame({"note": [f"no bin holds {self.fewest} people"]})

    def _without_thin_groups(self, table: pd.DataFrame) -> pd.DataFrame:
        if not _few(table, [*_PEOPLE, _COMPARED_WITH], self.fewest).any():
            return table
        thin, rare = _few(table, _PEOPLE, self.fewest), _few(table, [_HOLDERS], self.fewest)
        few, rare_reference = _few(table, ["n"], self.fewest), _few(table, [_COMPARED_WITH], self.fewest)
        for column, rows in (("term", rare), ("subgroup", few), ("level", few)):
            if column in table and rows.any():  # that someone has this level is itself their value
                unnamed = table[column].str.replace(r"(?s): .*", f": {RARE_LEVEL}", regex=True)
                table = table.assign(**{column: table[column].mask(rows, unnamed)})
        if "interaction_p" in table and (rare | rare_reference).any():
            subgroup = table["subgroup"].str.split(": ").str[0]
            tests = table.columns.intersection(["interaction_p", "joint_interaction_p"])
            table = _blank(table, subgroup.isin(subgroup[rare | rare_reference]), tests)
        note = f"the reference level has under {self.fewest} people: choose another"
        table = _blank(table, rare_reference, _numbers(table, but=_COUNTS), note)
        return _blank(table, thin, _numbers(table), self.too_few)

    def _without_thin_estimates(self, table: pd.DataFrame) -> pd.DataFrame:
        if "n" in table:
            for name in (name for name in _TAILS if name in table):
                table = _blank(table, floats(table["n"]) * _TAILS[name] < self.fewest, [name])
        if "excluded_mean" in table:
            rows = _few(table, ["excluded"], self.fewest)
            table = _blank(table, rows, ["excluded_mean", "standardised_difference"])
        if not _few(table, ["events", "level_events", "cases", "controls"], self.fewest).any():
            return table
        note, estimates = (
            f"too few events (under {self.fewest})",
            _numbers(table, [*_COUNTS, *_NOT_OF_EVENTS]),
        )
        areas = [name for name in estimates if "auc" in name or name == "sensitivity"]
        for counts, names in ((["events", "level_events"], estimates), (["cases", "controls"], areas)):
            if (rows := _few(table, counts, self.fewest)).any():
                table = _blank(table, rows & table[names].notna().any(axis=1), names, note)
        return table

    def _without_small_counts(self, table: pd.DataFrame) -> pd.DataFrame:
        """With all that could give them back within their row."""
        below = self.counts_from
        rows = pd.Series(_few(table, _COUNTS, below), table.index)
        for part in table.columns.intersection(["events", "missing", "count"]) if "n" in table else ():
            rows |= (table["n"] - table[part]).between(1, below - 1)
        for name in _numbers(table):
            people = table.get(name.removesuffix("_mean") if name.removesuffix("_mean") in _COUNTS else "n")
            if people is not None and name.startswith("percent"):
                table = _blank(table, _is_share_of_few(table[name] / 100, people, below), [name])
            elif people is not None and name.endswith("mean"):
                rows |= _is_share_of_few(table[name], people, below)
        if "remaining" in table and "excluded" in table:  # or the next step of a flow would tell it
            table = _blank(table, rows.shift(fill_value=False), ["excluded"])
        if "note" in table:
            notes = table["note"].map(lambda note: hide_counts(note, below), na_action="ignore")
            table = table.assign(note=notes)
            table = _blank(table, rows & notes.notna(), _numbers(table))
            rows &= notes.isna()
        return _blank(table, rows, _numbers(table), f"suppressed: a count is under {below}")


def holders(variables: pd.DataFrame, term: str, terms: Collection[str] = ()) -> dict[str, int]:
    """For a regression's row: how many are known to have `term`'s level, and how many the reference,
    which is the level that is not among `terms`.

    A number's estimate rests on those who differ from its commonest value.
    """
    name = term.split(": ")[0]
    if name not in variables:
        return {}
    counts = variables[name].value_counts()
    if term == name:
        return {_HOLDERS: counts.sum() - counts.max()}
    levels = {f"{name}: {level}": people for level, people in counts.items()}
    reference = sum(people for level, people in levels.items() if level not in terms)
    return {_HOLDERS: max(levels.get(term, 0), 1)} | ({_COMPARED_WITH: reference} if terms else {})


def hide_counts(text: str, below: int) -> str:
    """Messages give counts as '(3)' or as 'only 3'."""
    return re.sub(
        r"(?<=\()\d+(?=\))|(?<=only )\d+",
        lambda found: f"under {below}" if 0 < int(found[0]) < below else found[0],
        text,
    )


def _few(table: pd.DataFrame, counts: Iterable[str], below: int) -> Mask:
    found = np.zeros(len(table), dtype=bool)
    for name in (name for name in counts if name in table):
        values = floats(table[name])
        found |= (values > 0) & (values < below)
    return found


def _without(table: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    held = [name for name in names if name in table]
    return table.drop(columns=held) if held else table


def _is_share_of_few(mean: pd.Series, people: pd.Series, below: int) -> pd.Series:
    """Whether it is a fraction such as 1/50 or 48/50, as the mean of a yes/no variable is."""
    rarer = np.minimum(mean, 1 - mean).astype(float)
    rarer = rarer.where((rarer * people).between(0.01, below - 0.5))
    fits = [(count / (count / rarer).round() - rarer).abs() < 2e-7 for count in range(1, below)]
    return pd.Series(np.any(fits, axis=0), mean.index)


def _numbers(table: pd.DataFrame, but: Collection[str] = ()) -> list[str]:
    return [name for name in table.select_dtypes("number") if name not in (*_POSITIONS, *_PRIVATE, *but)]


def _blank(table: pd.DataFrame, rows: Mask | pd.Series, names: Iterable[str], note: str = "") -> pd.DataFrame:
    if not rows.any():
        return table
    table = table.assign(**{name: table[name].astype(float).mask(rows) for name in names})
    notes = table.get("note", pd.Series(index=table.index, dtype=object))
    return table.assign(note=notes.astype(object).mask(rows, note)) if note else table
