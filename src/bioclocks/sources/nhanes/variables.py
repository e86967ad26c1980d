"""CDC's variables under our names, and the equations that put every cycle on one scale."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bioclocks.bundle import read_resource
from bioclocks.cohort.cycles import Cycle
from bioclocks.markers.dictionary import FASTING
from bioclocks.reading.headers import Headers

RESOURCE = "nhanes_variables.yaml"
VARIABLES, ONLY_IN, RENAMED, CONDITIONS, SPANS, CALIBRATIONS = map(
    read_resource(RESOURCE).get, ("variables", "only_in", "renamed", "conditions", "spans", "calibrations")
)
DIFFICULTIES = [name for name in VARIABLES["PFQ"] if name.startswith("difficulty_")]
YES_OR_NO = [
    *("hypertension", "diabetes", *VARIABLES["MCQ"]),
    *("cdc_hospital_stay", "cdc_limited_work", "cdc_walking_aid", "cdc_memory_problems"),
]
FUNCTION_ASKED_FROM_AGE = 60
LINKAGE_ENDS = 2020

_READ = list(dict.fromkeys(name for table in VARIABLES.values() for name in table))
_READINGS = {name: [one for one in _READ if one.startswith(f"{name}_")] for name in ("sbp", "dbp", "pulse")}
_COMBINED = _READINGS | {
    "smoking": ["ever_smoked", "smokes_now"],
    "heavy_drinking": ["ever_drank", "drinking_days", "drinks"],
    "inactivity": ["vigorous", "moderate"],
}
_LUNGS = ["emphysema", "bronchitis", "cdc_copd"]
_FROM_LINKAGE = ["died", "cause", "months"]
_MADE = ["id", "cycle", "exam_weight", "top_coded", "causes_withheld", "potential_years", *_FROM_LINKAGE]
# Each of our own columns, and the variables behind it. The table of the first has its weight.
ORIGINS: dict[str, list[str]] = {
    **{name: [name] for name in _READ if not any(name in parts for parts in _COMBINED.values())},
    **{name: ["fasting_weight", name] for name in sorted(FASTING)},
    **_COMBINED,
    "cdc_lung_disease": _LUNGS,
    "cdc_linage2_conditions": CONDITIONS,
    "cdc_exact_age": ["cdc_age_months"],
    **{name: [] for name in _MADE},
}
_OWN = Headers("NHANES", list(ORIGINS))


def own_columns(names: Sequence[str]) -> list[str]:
    """Those of our own columns that some names of a column map mean."""
    return [_OWN.headers[position] for name in names for position in _OWN.find(name)]


def is_on_demand(column: str) -> bool:
    return column.startswith("cdc_")


def cdc_names(names: Sequence[str]) -> list[str]:
    return [name for name in names if not _OWN.find(name)]


def asked_in(cycle: Cycle) -> dict[str, dict[str, list[str]]]:
    """The part of VARIABLES that a cycle has."""

    def has(name: str) -> bool:
        return cycle.letter in ONLY_IN.get(name, cycle.letter)

    return {
        table: {name: spellings for name, spellings in variables.items() if has(name)}
        for table, variables in VARIABLES.items()
        if has(table)
    }


def is_in(column: str, cycle: Cycle) -> bool:
    """Whether a cycle has one of our own columns."""
    deciding = _LUNGS if ORIGINS[column] is _LUNGS else ORIGINS[column][:1]
    return not deciding or bool(_asked(deciding, cycle))


def _asked(variables: Sequence[str], cycle: Cycle) -> list[str]:
    return [name for name in variables if any(name in table for table in asked_in(cycle).values())]


def harmonised(people: pd.DataFrame, cycle: Cycle) -> pd.DataFrame:
    """All of our own columns but the weights. What was not read is missing."""
    year = cycle.first_year
    people = people.reindex(columns=[*_READ, *_FROM_LINKAGE])
    # As LinAge2 counts them: borderline diabetes is a yes, and no answer is a no.
    conditions = (people[CONDITIONS] == 1).sum(axis=1) + (people["diabetes"] == 3)
    people = harmonise_answers(harmonise_measurements(people, year))
    lungs = people[_asked(_LUNGS, cycle)]
    return people.assign(
        cdc_lung_disease=lungs.max(axis=1, skipna=False).mask((lungs == 1).any(axis=1), 1),
        cdc_linage2_conditions=conditions.astype(float) if is_in("cdc_linage2_conditions", cycle) else np.nan,
        cdc_exact_age=(people["cdc_age_months"] / 12).fillna(people["age"]),
        cycle=year if cycle.name.isdigit() else cycle.name,
        exam_weight=np.nan,
        top_coded=(people["age"] >= (85 if year <= 2005 else 80)).astype(float),
        causes_withheld=float(year >= 2015),
        potential_years=float(LINKAGE_ENDS - year - 2) if cycle.has_deaths else np.nan,
    )


def harmonise_measurements(people: pd.DataFrame, year: int) -> pd.DataFrame:
    people = people.copy()
    for name, (slope, intercept) in CALIBRATIONS.get(year, {}).items():
        people[name] = slope * people[name] + intercept
    if year == 2017:
        people["alp"] = 10 ** (1.001 * np.log10(people["alp"]) - 0.04294)
    if year <= 2009:
        people["crp"] *= 10  # mg/dL to mg/L
    for name, parts in _READINGS.items():
        people[name] = people[parts].where(people[parts] > 0).mean(axis=1)
    # A value alone does not prove a valid fast; a weight does.
    people.loc[~(people["fasting_weight"] > 0), sorted(FASTING)] = np.nan
    return people.drop(columns=[part for parts in _READINGS.values() for part in parts])


def harmonise_answers(people: pd.DataFrame) -> pd.DataFrame:
    """Refused, don't know and not asked are all missing, never no."""
    people = people.copy()
    for name in YES_OR_NO:
        people[name] = people[name].map({1: 1, 2: 0, 3: 0})
    smokes_now = people["smokes_now"].map({1: "current", 2: "current", 3: "former"})
    people["smoking"] = smokes_now.mask(people["ever_smoked"] == 2, "never")
    abstains = (people["ever_drank"] == 2) | (people["drinking_days"] == 0)
    drinks = people["drinks"].mask(lambda count: count.isin([77, 99, 777, 999])).mask(abstains, 0)
    people["heavy_drinking"] = (
        (drinks > np.where(people["sex"] == 1, 2, 1)).astype(float).where(drinks.notna())
    )
    active = [people[name].map({1: 1, 2: 0, 3: 0}) for name in ("vigorous", "moderate")]
    people["inactivity"] = (1 - active[0]).mul(1 - active[1]).mask((active[0] == 1) | (active[1] == 1), 0)
    # Younger people were asked about function only if they reported a limitation.
    people.loc[people["age"] < FUNCTION_ASKED_FROM_AGE, DIFFICULTIES] = np.nan
    return people.drop(columns=[part for parts in _COMBINED.values() for part in parts], errors="ignore")
