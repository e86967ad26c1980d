"""Which of CDC's files a cohort needs, and where they are."""

from collections.abc import Iterable
from pathlib import Path

from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.cycles import Cycle
from bioclocks.sources.nhanes.listing import cycles_of, table_name, tables_named
from bioclocks.sources.nhanes.variables import ORIGINS, RENAMED, SPANS, asked_in, is_on_demand, own_columns

# Our downloads get this time stamp, so that their arrival does not look like a change in the data.
DOWNLOADED_AT = 946_684_800


def usual_tables(columns: Iterable[str], cycle: Cycle) -> dict[str, str]:
    """CDC's name in that cycle for each table behind some of our own columns, by its modern name."""
    wanted = {"age", *(variable for column in columns for variable in ORIGINS[column])}
    tables = {}
    for name, variables in asked_in(cycle).items():
        if wanted & variables.keys():
            stem = next(
                (old for letters, old in RENAMED.get(name, {}).items() if cycle.letter in letters), name
            )
            tables[name] = (
                stem if cycle.first_year == 1999 or stem in SPANS else table_name(stem, cycle.letter)
            )
    return tables


def cycle_tables(cohort: Cohort, cycle: Cycle, on_demand: bool = True) -> list[str]:
    columns = [name for name in own_columns(cohort.source_columns) if on_demand or not is_on_demand(name)]
    usual = usual_tables(columns, cycle).values()
    listed = (tables_named(name, cohort.chosen_cycles).get(cycle) for name in cohort.tables)
    return list(dict.fromkeys([*usual, *filter(None, listed)]))


def mortality_file(cycle: Cycle) -> str:
    return f"NHANES_{cycle.first_year}_{cycle.first_year + 1}_MORT_2019_PUBLIC.dat"


def cohort_files(cohort: Cohort) -> list[str]:
    tables = [f"{table}.xpt" for cycle in cohort.chosen_cycles for table in cycle_tables(cohort, cycle)]
    return [*dict.fromkeys(tables), *(mortality_file(c) for c in cohort.chosen_cycles if c.has_deaths)]


def address(name: str, mirror: str | None = None) -> str:
    if mirror:
        return f"{mirror.rstrip('/')}/{name}"
    if name.endswith(".dat"):
        return f"https://ftp.cdc.gov/pub/Health_Statistics/NCHS/datalinkage/linked_mortality/{name}"
    year = cycles_of(name.removesuffix(".xpt"))[0].first_year
    return f"https://wwwn.cdc.gov/Nchs/Data/Nhanes/Public/{year}/DataFiles/{name}"


def local_copy(folder: Path, name: str) -> Path | None:
    spellings = (name, f"{name}.gz", name.upper(), f"{name.upper()}.gz")
    return next((path for spelling in spellings if (path := folder / spelling).is_file()), None)


def absent_files(folder: Path, cohort: Cohort) -> list[str]:
    return [name for name in cohort_files(cohort) if not local_copy(folder, name)]


def supplied_files(folder: Path, cohort: Cohort) -> list[Path]:
    """The cohort's files that the user put there."""
    copies = (local_copy(folder, name) for name in cohort_files(cohort))
    return [path for path in copies if path and path.stat().st_mtime != DOWNLOADED_AT]
