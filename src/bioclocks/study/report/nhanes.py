"""What the methods say of an NHANES cohort: its cycles, its tables and its weights."""

import json
from collections.abc import Iterable, Iterator, Mapping

from bioclocks.cohort.cohort import WEIGHT_OF, Cohort
from bioclocks.cohort.cycles import CYCLES, LINKED, PREPANDEMIC
from bioclocks.sources.nhanes.variables import LINKAGE_ENDS, ORIGINS
from bioclocks.study.catalogue.wording import listed
from bioclocks.study.report.run import Run
from bioclocks.study.report.wording import Labels, named


def years_of(labels: Iterable[str]) -> str:
    """Cycles that follow each other are one span, as in '1999-2004 and 2007-2008'."""
    spans: list[tuple[str, str]] = []
    for label in labels:
        first, last = label.split("-")
        if spans and spans[-1][1] == str(int(first) - 1):
            first = spans.pop()[0]
        spans.append((first, last))
    return listed([f"{first}-{last}" for first, last in spans])


def nhanes_methods(run: Run, name: str, labels: Labels) -> Iterator[str]:
    cohort = run.study.cohorts[name]
    account = json.loads((run.out / f"work/cohorts/{name}.json").read_bytes())
    yield from _cycles(cohort)
    yield from _assays(cohort)
    if cohort.tables:
        yield f"We also read CDC's {'tables' if len(cohort.tables) > 1 else 'table'} {listed(cohort.tables)}."
    used = _used(run, name)
    yield from _lacking(cohort, account["lacking"], used, labels)
    if cohort.survey and cohort.survey.weight.column == ["exam_weight"]:
        yield from _weights(cohort, account["weights"], used, labels)


def _cycles(cohort: Cohort) -> Iterator[str]:
    cycles = cohort.chosen_cycles
    unlinked = [cycle.label for cycle in cycles if not cycle.has_deaths]
    which = f"the {cycles[0].label} cycle" if len(cycles) == 1 else f"{len(cycles)} cycles"
    if not unlinked:
        yield f"They are the examined adults of {which}, linked to deaths to {LINKAGE_ENDS - 1}."
    elif len(unlinked) == len(cycles):
        yield f"They are the examined adults of {which}, for which deaths are not known."
    else:
        yield (
            f"They are the examined adults of {which}. Those of {listed(unlinked)} have no follow-up, and "
            f"the others are linked to deaths to {LINKAGE_ENDS - 1}."
        )


def _assays(cohort: Cohort) -> Iterator[str]:
    cycles = cohort.chosen_cycles
    standardised = [cycle.label for cycle in cycles if cycle.name in ("1999", "2005")]
    applied = [f"the creatinine of {listed(standardised)}"] if standardised else []
    applied += [f"the chemistry of {cycle.label}" for cycle in cycles if cycle in (LINKED[-1], PREPANDEMIC)]
    if applied:
        yield (
            f"CDC's equations were applied to {' and to '.join(applied)}. Fasting glucose, hs-CRP and any "
            "variable under CDC's own name are as published."
        )
    if CYCLES[-1] in cycles:
        yield f"The laboratory values of {CYCLES[-1].label} are as published."
    if "sbp" in cohort.holds and (automatic := [cycle.label for cycle in cycles if not cycle.has_deaths]):
        yield f"Blood pressure in {listed(automatic)} is by an automatic cuff."


def _lacking(
    cohort: Cohort, lacking: Mapping[str, list[str]], used: set[str], labels: Labels
) -> Iterator[str]:
    """Tables and CDC's variables by their own names, and those of our own columns that are in use."""
    ours = {column: key for key, spec in cohort.read_from.items() if key in used for column in spec.column}
    spans = {
        named([ours[name].removeprefix("covariate:")], labels) if name in ORIGINS else name: years_of(cycles)
        for name, cycles in lacking.items()
        if name in ours or name not in ORIGINS
    }
    for years, names in _grouped(spans).items():
        yield f"For {years} there is no {listed(names, 'or')}."


def _used(run: Run, name: str) -> set[str]:
    """The canonical columns of the cohort's covariates, the study's variables and the clocks' markers."""
    cohort, own = run.study.cohorts[name], run.study.study
    variables = [*cohort.covariates, *(own.variables if own and own.cohort == name else [])]
    scored = run.part.scored.get(name, [])
    markers = [m.columns[0] for clock in scored if clock in run.models for m in run.models[clock].inputs]
    return {*markers, *(cohort.variables[variable] for variable in variables)}


def _weights(
    cohort: Cohort, weights: Mapping[str, Mapping[str, str]], used: set[str], labels: Labels
) -> Iterator[str]:
    def described(column: str) -> str:
        by_weight = _grouped(weights[column])
        return listed([f"{weight} for {years_of(cycles)}" for weight, cycles in by_weight.items()])

    yield f"The survey weight is {described('exam_weight')}."
    candidates = cohort.weights_for(sorted(used))
    if "survey_fasting_weight" in candidates:
        yield f"With a fasting marker it is {described('fasting_weight')}."
    # A weight that only leaves out whole cycles is no other weight.
    own = {
        column.removeprefix(WEIGHT_OF).removeprefix("covariate:"): described(column)
        for column in candidates
        if not weights.get(column, {}).items() <= weights["exam_weight"].items()
    }
    for description, names in _grouped(own).items():
        yield f"With {named(names, labels, 'or')} it is {description}."
    if own:
        yield "In each cycle, an analysis takes the weight of its variable with the smallest sample."
    if len(cycles := cohort.chosen_cycles) > 1:
        total = sum(cycle.years for cycle in cycles)
        yield f"Each weight was multiplied by the years that it stands for, over the {total:g} years pooled."


def _grouped(values: Mapping[str, str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in values.items():
        groups.setdefault(value, []).append(key)
    return groups
