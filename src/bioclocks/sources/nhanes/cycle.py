"""One cycle's tables and its mortality linkage, as one row for each examined adult."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import itemgetter

import pandas as pd

from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.cycles import Cycle
from bioclocks.errors import BioclocksError
from bioclocks.sources.nhanes.cdc_table import CdcTable
from bioclocks.sources.nhanes.codes import codes_in
from bioclocks.sources.nhanes.files import cycle_tables, mortality_file, usual_tables
from bioclocks.sources.nhanes.named import find_variables
from bioclocks.sources.nhanes.variables import (
    ORIGINS,
    asked_in,
    cdc_names,
    harmonised,
    is_on_demand,
    own_columns,
)
from bioclocks.sources.nhanes.weights import Offered

ADULT_AGE = 18
_MORTALITY_FIELDS = {"SEQN": (0, 6), "died": (15, 16), "cause": (16, 19), "months": (45, 48)}
_STATUS, _EXAMINED = "RIDSTATR", 2


@dataclass
class CycleData:
    """Weights are not yet in `people`, since they depend on the other cycles.

    offered    for each column that the cycle has, the weights of its table, or else the examination's
    codes      for each column, CDC's codes that some of the people have
    variables  all that the cycle's tables hold
    """

    people: pd.DataFrame
    left_out: dict[str, int]
    variables: set[str]
    offered: dict[str, Offered] = field(default_factory=dict)
    codes: dict[str, set[int]] = field(default_factory=dict)


def read_cycle(cohort: Cohort, cycle: Cycle, fetch: Callable[[str], bytes]) -> CycleData:
    tables = {name: CdcTable(name, fetch(f"{name}.xpt")) for name in cycle_tables(cohort, cycle)}
    usual = usual_tables(own_columns(cohort.source_columns), cycle)
    # Both give a table and a variable: for each of our own variables, and for each column by CDC's name.
    columns = own_columns(cohort.source_columns)
    wanted = {variable for column in columns for variable in ORIGINS[column]}
    ours = {
        name: (table, _spelling(tables[table], spellings))
        for stem, table in usual.items()
        for name, spellings in asked_in(cycle)[stem].items()
        if name in wanted or not is_on_demand(name)
    }
    theirs: dict[str, tuple[str, str]] = {}
    # A table that is read only for some clock must not make the study's own names ambiguous.
    searched = [tables[name] for name in cycle_tables(cohort, cycle, on_demand=False)]
    for name in cdc_names(cohort.source_columns):
        theirs |= find_variables(name, searched)
    status = (usual["DEMO"], _spelling(tables[usual["DEMO"]], [_STATUS]))
    places = [status, *ours.values(), *theirs.values()]
    rows = {name: table.read(v for owner, v in places if owner == name) for name, table in tables.items()}

    def gathered(columns: dict[str, tuple[str, str]]) -> pd.DataFrame:
        everyone = rows[usual["DEMO"]].index
        aligned = {table: rows[table].reindex(everyone) for table in {table for table, _ in columns.values()}}
        return pd.DataFrame({n: aligned[t][v] for n, (t, v) in columns.items()}, everyone)

    people = gathered(ours | {_STATUS: status}).astype(float)
    if cycle.has_deaths:
        people = people.join(_mortality(fetch(mortality_file(cycle))))
    people, left_out = _examined_adults(people, cycle)
    unread = [name for name in ORIGINS if is_on_demand(name) and name not in columns]
    people = harmonised(people, cycle).drop(columns=unread).join(gathered(theirs))
    data = CycleData(people, left_out, {variable for table in searched for variable in table.variables})
    theirs["exam_weight"] = status
    for column, variables in ORIGINS.items():
        if column in people and (known := [ours[variable] for variable in variables if variable in ours]):
            theirs[column] = known[0]
    offers = {
        name: Offered(name, rows[name][t.weights].reindex(people.index))
        for name, t in tables.items()
        if t.weights or name == usual["DEMO"]
    }
    for column, (table, variable) in theirs.items():
        if column == "exam_weight" or people[column].notna().any():
            data.offered[column] = offers.get(table, offers[usual["DEMO"]])
            data.codes[column] = {
                code for code in codes_in(variable, rows[table][variable]) if (people[column] == code).any()
            }
    return data


def _spelling(table: CdcTable, spellings: Iterable[str]) -> str:
    if found := [spelling for spelling in spellings if spelling in table.variables]:
        return found[0]
    raise BioclocksError(
        f"{table.name}.xpt has no variable {' or '.join(spellings)}. Replace it with CDC's own file."
    )


def _mortality(content: bytes) -> pd.DataFrame:
    """As CSV, which pandas reads five times as fast as fields of fixed width."""
    fields = itemgetter(*(slice(*span) for span in _MORTALITY_FIELDS.values()))
    text = b"\n".join(b",".join(fields(line)) for line in content.splitlines()).replace(b" ", b"")
    return pd.read_csv(io.BytesIO(text), names=list(_MORTALITY_FIELDS), na_values=".", index_col="SEQN")


def _examined_adults(people: pd.DataFrame, cycle: Cycle) -> tuple[pd.DataFrame, dict[str, int]]:
    steps = {f"under {ADULT_AGE}": people["age"] >= ADULT_AGE, "not examined": people[_STATUS] == _EXAMINED}
    if cycle.has_deaths:
        steps["not linked to the death index"] = people["months"].notna() & people["died"].notna()
    kept, left_out = pd.Series(True, people.index), {}
    for reason, stays in steps.items():
        left_out[reason] = int((kept & ~stays).sum())
        kept &= stays
    return people[kept].drop(columns=_STATUS), left_out
