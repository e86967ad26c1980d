"""The variables that a column map names as CDC does, among one cycle's tables."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from bioclocks.errors import BioclocksError
from bioclocks.sources.nhanes.cdc_table import CdcTable
from bioclocks.sources.nhanes.listing import stem_of


def find_variables(name: str, tables: Sequence[CdcTable]) -> dict[str, tuple[str, str]]:
    """The table and variable of each column that `name` gives.

    `A|B` is A, or else B, cycle by cycle. `PBCD.LBXBCD` is looked for only in that table. `DPQ0*` is several.
    """
    for spelling in name.upper().split("|"):
        within, _, pattern = spelling.strip().rpartition(".")
        holders: dict[str, list[str]] = {}
        for table in tables:
            if within in ("", table.name, stem_of(table.name)):
                for variable in table.variables:
                    if fnmatchcase(variable, pattern):
                        holders.setdefault(variable, []).append(table.name)
        for variable, names in holders.items():
            if len(names) > 1 and variable != "SEQN":
                choices = " or ".join(f"`{stem_of(table)}.{variable}`" for table in names)
                raise BioclocksError(
                    f"{' and '.join(names)} each have a variable {variable}. Say which is meant: {choices}. "
                    "Where the table's name changes between cycles, put `|` between the choices."
                )
        if holders:
            prefix = f"{within}." if within else ""
            return {
                prefix + variable if "*" in pattern else name: (names[0], variable)
                for variable, names in holders.items()
            }
    return {}
