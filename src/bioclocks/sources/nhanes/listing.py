"""CDC's tables by cycle, so that a name in `tables` gives its files without the network."""

import re
from collections.abc import Sequence
from functools import cache

from bioclocks.bundle import RESOURCES
from bioclocks.cohort.cycles import CYCLES, Cycle
from bioclocks.errors import BioclocksError, did_you_mean
from bioclocks.sources.nhanes.variables import SPANS

LISTING_RESOURCE = "nhanes_tables.tsv"
# In the listing, the mark of a file whose name is the bare stem.
_BARE = "0"
_MARKED = re.compile(r"(P)_.+|.+_([A-JL])")


def table_name(stem: str, letter: str) -> str:
    return {_BARE: stem, "P": f"P_{stem}"}.get(letter, f"{stem}_{letter}")


def stem_of(table: str) -> str:
    return re.sub(r"^P_|_[A-JL]$", "", table, count=1)


def cycles_of(table: str) -> list[Cycle]:
    """Those whose people a file holds. CDC keeps it in the folder of the first."""
    if table in SPANS:
        return [cycle for cycle in CYCLES if cycle.name in map(str, SPANS[table])]
    marked = _MARKED.fullmatch(table)
    return [cycle for cycle in CYCLES if cycle.letter == (marked[1] or marked[2] if marked else "A")]


def is_stem(name: str) -> bool:
    """DEMO is also the name of the 1999 file. LAB06, which has no later file, is only that."""
    return _listing().get(name, _BARE) != _BARE


def tables_named(name: str, cycles: Sequence[Cycle]) -> dict[Cycle, str]:
    """What an entry of `tables` stands for in each of the chosen cycles that has it."""
    tables = [table_name(name, letter) for letter in _listing()[name]] if is_stem(name) else [name]
    # A cycle's own file comes last, and so wins over an earlier one that spans it.
    everywhere = {cycle: table for table in tables for cycle in cycles_of(table)}
    if found := {cycle: everywhere[cycle] for cycle in cycles if cycle in everywhere}:
        return found
    held = ", ".join(cycle.label for cycle in everywhere)
    hint = unlisted(name) or f" It is of {held}. Change `cycles`, or leave it out."
    raise BioclocksError(f"tables: {name} is in none of the chosen cycles.{hint}")


def unlisted(table: str) -> str:
    """A hint to add to an error, if the name may be a slip."""
    stem, listing = stem_of(table), _listing()
    if is_stem(table) or table in (table_name(stem, letter) for letter in listing.get(stem, "")):
        return ""
    return (
        f" {table} is not in our list of CDC's tables, so it was taken as the full name of a file of "
        f"{cycles_of(table)[0].label}.{did_you_mean(stem, list(listing)) if stem not in listing else ''}"
    )


@cache
def _listing() -> dict[str, str]:
    lines = (RESOURCES / LISTING_RESOURCE).read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))
