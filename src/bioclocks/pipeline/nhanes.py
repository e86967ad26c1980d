"""The part of the NHANES preset that a cohort's cycles have, and that its study needs."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.columns import DISEASES, HABITS, named_columns
from bioclocks.errors import BioclocksError
from bioclocks.markers.dictionary import own_column
from bioclocks.sources.nhanes.files import cohort_files, usual_tables
from bioclocks.sources.nhanes.variables import is_in, is_on_demand, own_columns
from bioclocks.study.config import Study
from bioclocks.study.plan import Plan

# Variables that are built from other entries of the column map.
_BUILT_FROM = {"unhealthy_lifestyle": [*HABITS, "bmi"], "frailty_index": ["frailty"]}


def fit_to_cycles(study: Study, config: Mapping[str, Any]) -> Study:
    """The study without the preset's entries that will not be read, so that nothing is planned on them."""
    own = {
        name: set(config["cohorts"][name].get("columns") or ()) | set(map(own_column, study.markers))
        for name, cohort in study.cohorts.items()
        if cohort.source == "nhanes"
    }
    labels = [study.cohorts[name].label for name in own]
    for name in own:
        if labels.count(label := study.cohorts[name].label) > 1:  # they all have the preset's
            study.cohorts[name].label = f"{label} {name}"
        try:
            cohort_files(study.cohorts[name])
        except BioclocksError as error:
            raise BioclocksError(f"cohorts.{name}.{error}") from None
        study = _without(study, name, set(_in_no_cycle(study.cohorts[name])) - own[name])
    for name in own:
        trained_in = [section.cohort for section in (study.danhi, study.gold) if section]
        used, entries = own[name] | _used(study, name), _entries(study.cohorts[name])
        study = _without(study, name, {key for key in entries if any(map(is_on_demand, entries[key]))} - used)
        if name not in trained_in and not all(c.has_deaths for c in study.cohorts[name].chosen_cycles):
            study = _without(study, name, _unneeded(study.cohorts[name], used))
    return study


def _entries(cohort: Cohort) -> dict[str, list[str]]:
    """Our own columns that each entry of the column map reads."""
    specs = {key: spec for key, spec in cohort.columns if key != "markers"} | cohort.columns.markers
    specs["fasting_weight"] = cohort.survey and cohort.survey.fasting_weight
    return {key: own_columns(list(named_columns(spec))) for key, spec in specs.items() if spec}


def _in_no_cycle(cohort: Cohort) -> Iterator[str]:
    for key, columns in _entries(cohort).items():
        if not any(all(is_in(column, cycle) for column in columns) for cycle in cohort.chosen_cycles):
            yield key


def _used(study: Study, name: str) -> set[str]:
    """The inputs of the clocks that score the cohort, and every word of a `study` section on it."""
    plan, used = Plan(study), set()
    for clock in map(plan.clocks.__getitem__, plan.scored_in(name)):
        for holder in filter(None, [clock.model, clock.training]):
            used |= {marker.column for marker in holder.inputs}
        used |= {marker.column for marker in (clock.selecting.candidates if clock.selecting else ())}
        used |= set(clock.model.columns if clock.model else ())
        used |= {*clock.needs, *(DISEASES if clock.exclusions else ())}
    own = study.study if study.study and study.study.cohort == name else None
    for section in filter(None, [own, study.leaderboard]):
        words = re.findall(r"\w+", json.dumps(section.plain()))
        used |= {study.cohorts[name].variables.get(word, word) for word in words}
    used |= {part for key in used for part in _BUILT_FROM.get(key, ())}
    cohort = study.cohorts[name]
    used |= {part for key in used for part in cohort.parts(key)}
    columns = {cohort.variables.get(key, key) for key in (*used, *cohort.covariates)}
    return used | ({"fasting_weight"} if any(map(cohort.is_fasting, columns)) else set())


def _unneeded(cohort: Cohort, used: set[str]) -> set[str]:
    """The entries that would need a table which nothing in use does."""

    def tables(columns: list[str]) -> set[str]:
        return {table for cycle in cohort.chosen_cycles for table in usual_tables(columns, cycle)}

    entries = _entries(cohort)
    named = own_columns(list(named_columns([cohort.covariates, cohort.scores, cohort.events])))
    read = tables([*named, *(column for key in used & entries.keys() for column in entries[key])])
    return {key for key, columns in entries.items() if tables(columns) - read}


def _without(study: Study, name: str, keys: set[str]) -> Study:
    if not keys:
        return study
    given = study.cohorts[name].model_dump(exclude_unset=True)
    for part in (given["columns"], given["columns"]["markers"], given.get("survey") or {}):
        for key in keys & part.keys():
            del part[key]
    cohort = Cohort.model_validate(given | {"preset": None})
    return study.model_copy(update={"cohorts": study.cohorts | {name: cohort}})
