"""A cohort's cycles as one table, with the weight that each of its variables calls for."""

import csv
import hashlib
import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from bioclocks.bundle import RESOURCES
from bioclocks.cohort.cohort import WEIGHT_OF, Cohort
from bioclocks.cohort.columns import Column, Covariate, Number, entries
from bioclocks.cohort.cycles import LINKED, Cycle
from bioclocks.errors import BioclocksError, did_you_mean
from bioclocks.reading.headers import Headers
from bioclocks.sources.nhanes.codes import left_in
from bioclocks.sources.nhanes.cycle import CycleData, read_cycle
from bioclocks.sources.nhanes.download import obtain
from bioclocks.sources.nhanes.files import address
from bioclocks.sources.nhanes.listing import is_stem, tables_named, unlisted
from bioclocks.sources.nhanes.variables import ORIGINS, cdc_names, is_on_demand
from bioclocks.sources.nhanes.weights import Weight, rescaled_weights

CHECKSUMS_RESOURCE = "nhanes_checksums.tsv"

log = logging.getLogger(__name__)
Cycles = Mapping[Cycle, CycleData]


def tidy_cohort(
    cohort: Cohort, folder: Path, mirror: str | None = None
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table, and its account: the files, who was left out, the weights, and what each cycle lacks."""
    checksums: dict[str, str] = {}

    def fetch(name: str) -> bytes:
        try:
            content = obtain(folder, name, address(name, mirror))
        except BioclocksError as error:
            hint = unlisted(name.removesuffix(".xpt")) if name.endswith(".xpt") else ""
            raise BioclocksError(f"{error}{hint}") from None
        checksums[name] = hashlib.sha256(content).hexdigest()
        return content

    cycles = {cycle: read_cycle(cohort, cycle, fetch) for cycle in cohort.chosen_cycles}
    people = pd.concat(data.people for data in cycles.values()).rename_axis("id").reset_index()
    if people["cycle"].dtype == object:
        people["cycle"] = people["cycle"].astype(str)
    headers = Headers("NHANES", list(people))
    _refuse_unknown_names(cohort, cycles, headers)
    _refuse_left_codes(cohort, cycles, headers)
    weights = _weights(cohort, cycles, headers)
    for column, by_cycle in weights.items():
        values = people["id"].map(pd.concat(weight.values for weight in by_cycle.values()))
        people[column] = values.fillna(0.0) if column.startswith(WEIGHT_OF) else values
    left_out: Counter[str] = Counter()
    for data in cycles.values():
        left_out.update(data.left_out)
    lacking = _lacking(cohort, cycles, headers)
    return people, {
        "sha256": checksums,
        "left_out": dict(left_out),
        "notes": {f"left out, {reason}": count for reason, count in left_out.items()} | _revisions(checksums),
        "remarks": [
            *(f"{name}: not in {', '.join(labels)}" for name, labels in lacking.items()),
            *(
                f"{column}: from {', '.join(dict.fromkeys(weight.name for weight in by_cycle.values()))}"
                for column, by_cycle in weights.items()
            ),
        ],
        "lacking": lacking,
        "weights": {
            column: {cycle.label: weight.name for cycle, weight in by_cycle.items()}
            for column, by_cycle in weights.items()
        },
    }


def empty_table(cohort: Cohort) -> pd.DataFrame:
    """The columns that a study can map, for checking it before the files are there.

    Only the files can show whether a variable of CDC's exists, so a name that is written like one passes.
    """
    names = cdc_names(cohort.source_columns)
    theirs = [name for name in names if name.isupper() or not did_you_mean(name, list(ORIGINS))]
    return pd.DataFrame(columns=[*ORIGINS, *theirs], dtype=float)


def _columns(spec: Column, headers: Headers) -> list[str]:
    return [headers.headers[position] for name in spec.column for position in headers.find(name)]


def _refuse_unknown_names(cohort: Cohort, cycles: Cycles, headers: Headers) -> None:
    for name in cohort.source_columns:
        if not (headers.find(name) or cohort.further_files):
            variables = sorted({variable for data in cycles.values() for variable in data.variables})
            hint = did_you_mean(name, list(ORIGINS)) or did_you_mean(name.upper(), variables)
            raise BioclocksError(
                f"NHANES has no column '{name}'.{hint} If it is a variable of CDC's, add its table to "
                "`tables`, and see that one of the `cycles` has it."
            )


def _refuse_left_codes(cohort: Cohort, cycles: Cycles, headers: Headers) -> None:
    found, listed = {}, set()
    for spec in entries([cohort.columns, cohort.covariates, cohort.scores, cohort.events]):
        for column in _columns(spec, headers):
            codes = {value for data in cycles.values() for value in data.codes.get(column, ())}
            if left := left_in(codes, spec, cohort.missing):
                found[column] = f"{column} has {' and '.join(map(str, left))}"
                listed |= set(left)
    if found:
        raise BioclocksError(
            f"NHANES: {'; '.join(found.values())}. CDC writes such codes for answers like refused and don't "
            f"know. List them in the entry, as in `missing: {sorted(listed)}`, or give them a value with "
            "`recode`. If CDC's codebook shows that one is a true value, list it under `keep`."
        )


def _weights(cohort: Cohort, cycles: Cycles, headers: Headers) -> dict[str, dict[Cycle, Weight]]:
    """The two general weights, and one for each variable that they do not serve."""
    chosen, weights = cohort.chosen_cycles, {}
    for column in ("exam_weight", "fasting_weight"):
        if offered := {
            cycle: data.offered[column] for cycle, data in cycles.items() if column in data.offered
        }:
            weights[column] = rescaled_weights(offered, chosen)
    if not cohort.survey or cohort.survey.weight.column != ["exam_weight"]:
        return weights
    for name, spec in cohort.read_from.items():
        # In the ten linked cycles, our own columns are served by the general weights.
        is_usual = not (
            isinstance(spec, Covariate) or cdc_names(spec.column) or any(map(is_on_demand, spec.column))
        )
        if chosen == LINKED and is_usual:
            continue
        own = _weight_of(name, spec, _columns(spec, headers), cycles)
        general = weights.get("fasting_weight" if cohort.is_fasting(name) else "exam_weight", {})
        if own and _names(own) != _names(general):
            weights[WEIGHT_OF + name] = own
    return weights


def _weight_of(name: str, spec: Column, columns: Sequence[str], cycles: Cycles) -> dict[Cycle, Weight]:
    """Of several columns, that of the smallest sample. A sum is only in the cycles that have them all."""
    enough = all if isinstance(spec, Number) and spec.combine == "sum" else any
    having = {cycle: data for cycle, data in cycles.items() if enough(c in data.offered for c in columns)}
    named = spec.weight.column if isinstance(spec, Covariate) and spec.weight else []
    wanted, where = [weight.upper() for weight in named], f"NHANES, for {name.removeprefix('covariate:')}: "
    offered = [{c: d.offered[column] for c, d in having.items() if column in d.offered} for column in columns]
    known = sorted({weight for by_cycle in offered for one in by_cycle.values() for weight in one.weights})
    if wanted and not any(weight.startswith(tuple(wanted)) for weight in known):
        raise BioclocksError(
            f"{where}{wanted[0]} is not a weight of its table. Leave `weight` out, or choose from: "
            f"{', '.join(known) or 'none'}."
        )
    rivals = [rescaled_weights(by_cycle, list(cycles), wanted, where) for by_cycle in offered]
    return {
        cycle: min((rival[cycle] for rival in rivals if cycle in rival), key=lambda w: (w.values > 0).sum())
        for cycle in having
        if columns
    }


def _names(weights: Mapping[Cycle, Weight]) -> dict[Cycle, str]:
    return {cycle: weight.name for cycle, weight in weights.items()}


def _lacking(cohort: Cohort, cycles: Cycles, headers: Headers) -> dict[str, list[str]]:
    """The cycles that lack each of the listed stems, and each column that a variable is read from."""
    held = {f"table {name}": set(tables_named(name, list(cycles))) for name in cohort.tables if is_stem(name)}
    for spec in cohort.read_from.values():
        for column in _columns(spec, headers):
            if ORIGINS.get(column, True):
                held[column] = {cycle for cycle, data in cycles.items() if column in data.offered}
    lacking = {name: [cycle.label for cycle in cycles if cycle not in found] for name, found in held.items()}
    return {name: labels for name, labels in lacking.items() if labels}


def _revisions(checksums: dict[str, str]) -> dict[str, int]:
    with (RESOURCES / CHECKSUMS_RESOURCE).open(encoding="utf-8") as stream:
        known = dict(csv.reader(stream, delimiter="\t"))
    revised = [name for name, checksum in checksums.items() if known.get(name, checksum) != checksum]
    for name in revised:
        log.warning("%s has another checksum than the known one. CDC may have revised it.", name)
    return {f"{name}: checksum differs from the known one": 1 for name in revised}
