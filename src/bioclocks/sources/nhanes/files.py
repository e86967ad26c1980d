"""Which of CDC's files a cohort needs, and where they are."""

from collections.abc import Iterable
from pathlib import Path

from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.cycles import Cycle
from bioclocks.sources.nhanes.listing import cycles_of, table_name, tables_named
from bioclocks.sources.nhanes.variables import ORIGINS, asked_in, own_columns

# Our downloads get this time stamp, so that their arrival does not look like a change in the data.
DOWNLOADED_AT = 946_684_800

# Laboratory tables had other names in 1999, and in 2001-2003.
_EARLY_NAMES = {
    "BIOPRO": ("LAB18", "L40"),
    "CBC": ("LAB25", "L25"),
    "CRP": ("LAB11", "L11"),
    "HDL": ("LAB13", "L13"),
    "TCHOL": ("LAB13", "L13"),
    "GHB": ("LAB10", "L10"),
    "TRIGLY": ("LAB13AM", "L13AM"),
    "GLU": ("LAB10AM", "L10AM"),
}


def usual_tables(columns: Iterable[str], cycle: Cycle) -> dict[str, str]:
    """CDC's name in that cycle for each table behind some of our own columns, by its modern name."""
    wanted = {"age", *(variable for column in columns for variable in ORIGINS[column])}
    year, tables = cycle.first_year, {}
    for name, variables in asked_in(cycle).items():
        if wanted & variables.keys():
            stem = _EARLY_NAMES[name][year > 1999] if year < 2005 and name in _EARLY_NAMES else name
            tables[name] = stem if year == 1999 else table_name(stem, cycle.letter)
    return tables


def cycle_tables(cohort: Cohort, cycle: Cycle) -> list[str]:
    usual = usual_tables(own_columns(cohort.source_columns), cycle).values()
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
