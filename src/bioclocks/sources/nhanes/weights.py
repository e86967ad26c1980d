"""CDC's weight for a variable in each cycle, rescaled so that the chosen cycles can be pooled."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from bioclocks.cohort.cycles import LINKED, Cycle
from bioclocks.errors import BioclocksError

# Weights that CDC made for several cycles together, by how their names end.
_POOLED = {r"6YR?$": LINKED[:3], r"4(YR?)?$": LINKED[:2]}
# The dietary tables have the weights of both days. Those of one day's recall call for its own.
_OF_THE_DAY = {r"(P_)?D[RS]1": "WTDRD1", r"(P_)?D[RS]2": "WTDR2D"}


class Offered(NamedTuple):
    """A table's weights, for the people of one cycle."""

    table: str
    weights: pd.DataFrame


class Weight(NamedTuple):
    name: str
    values: pd.Series


def rescaled_weights(
    offered: Mapping[Cycle, Offered], chosen: Sequence[Cycle], wanted: Sequence[str] = (), where: str = ""
) -> dict[Cycle, Weight]:
    """For the cycles that have a variable. `wanted` settles a table's rival weights.

    Every weight is a share of all the `chosen` years, also where some cycles lack the variable. One analysis
    can take different variables' weights in different cycles, which is right only on a common scale.
    """
    total, found = sum(cycle.years for cycle in chosen), {}
    usable = {cycle: [n for n in one.weights if (one.weights[n] > 0).any()] for cycle, one in offered.items()}
    for cycle, (table, weights) in offered.items():
        names, span = _for_longest_span(cycle, usable)
        if not names:
            raise BioclocksError(
                f"{where}{table} has no weight for {cycle.label} alone, only {', '.join(weights)}. Choose "
                "all the `cycles` that this weight was made for, with the table of each."
            )
        name = _one_of(names, table, wanted, where)
        found[cycle] = Weight(name, weights[name] * (sum(one.years for one in span) / total))
    return found


def _for_longest_span(cycle: Cycle, usable: Mapping[Cycle, list[str]]) -> tuple[list[str], list[Cycle]]:
    for ending, span in _POOLED.items():
        pooled = {one: [name for name in usable.get(one, []) if re.search(ending, name)] for one in span}
        if cycle in span and all(pooled.values()):
            return pooled[cycle], span
    return [name for name in usable[cycle] if not re.search("|".join(_POOLED), name)], [cycle]


def _one_of(names: list[str], table: str, wanted: Sequence[str], where: str) -> str:
    if len(names) == 1:
        return names[0]
    starts = wanted or [weight for tables, weight in _OF_THE_DAY.items() if re.match(tables, table)]
    # WTDRD1 is WTDRD1PP in 2017-2020.
    if len(meant := [name for name in names if name.startswith(tuple(starts))]) == 1:
        return meant[0]
    raise BioclocksError(
        f"{where}{table} has the weights {' and '.join(names)}. See CDC's page on that table, and say which "
        f"is right in the covariate's entry, such as `weight: {names[0]}`."
    )
