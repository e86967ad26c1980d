"""The cycles of NHANES that a cohort can choose."""

from collections.abc import Sequence
from typing import NamedTuple


class Cycle(NamedTuple):
    """`name` is the study file's word for it, `letter` marks its files, and it counts `years` when pooled."""

    name: str
    label: str
    letter: str
    years: float = 2
    has_deaths: bool = True

    @property
    def first_year(self) -> int:
        return int(self.name[:4])


LINKED = [
    Cycle(str(year), f"{year}-{year + 1}", letter)
    for year, letter in zip(range(1999, 2018, 2), "ABCDEFGHIJ", strict=True)
]
PREPANDEMIC = Cycle("2017-2020", "2017-March 2020", "P", 3.2, has_deaths=False)
CYCLES = [*LINKED, PREPANDEMIC, Cycle("2021", "2021-2023", "L", has_deaths=False)]


def cycles_named(names: Sequence[object]) -> list[Cycle]:
    """In order of time. A cycle can also be written in full, as 1999-2000."""
    known = {word: cycle for cycle in CYCLES for word in (cycle.name, cycle.label)}
    if unknown := [name for name in names if str(name) not in known]:
        raise ValueError(
            f"'{unknown[0]}' is not a cycle of NHANES. List each of the `cycles`, from: "
            f"{', '.join(cycle.name for cycle in CYCLES)}."
        )
    chosen = {known[str(name)] for name in names}
    if {LINKED[-1], PREPANDEMIC} <= chosen:
        raise ValueError("2017-2020 holds the people of 2017-2018 again. Keep one of the two in `cycles`.")
    return [cycle for cycle in CYCLES if cycle in chosen]
