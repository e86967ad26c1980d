"""The columns of a cohort's scores table: what it carries from the cohort, then each clock's."""

from collections.abc import Mapping
from typing import Any

from bioclocks.errors import BioclocksError

# A DataFrame, or a dict of columns.
Columns = Any


def side_by_side(
    people: Columns, carried: Mapping[str, str], scores: Mapping[str, Columns]
) -> dict[str, Any]:
    """`carried` gives a name for each of the cohort's columns. One that is taken keeps a prefix."""
    clocks = {}
    for clock, own in scores.items():
        for name in own:
            if name == "excluded_by":
                continue
            if (header := f"{clock}_{name}") in clocks:
                raise BioclocksError(
                    f"Two clocks would both give the column {header}. Rename the clock {clock}."
                )
            clocks[header] = own[name]
    taken, columns = {"simulated", *clocks}, {}
    for column, name in carried.items():
        if column in people:
            columns[f"covariate:{name}" if name in taken or name in columns else name] = people[column]
    return columns | clocks
