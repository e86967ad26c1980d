"""How a clock's file says what it is trained on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Literal

ENOUGH_MARKERS, ENOUGH_SHARE = 8, 0.65


def enough(markers: int) -> int:
    """For a clock of any panel: any eight, or most of a shorter list."""
    return min(ENOUGH_MARKERS, ceil(ENOUGH_SHARE * markers))


@dataclass(frozen=True)
class Recipe:
    """A file in clocks/ with a Recipe and a `fit` can be trained by `bioclocks.fit` and by the workflow.

    markers      those it must have; none means the study's GOLD markers
    extra        those it also takes where the cohort has them
    any_panel    it can do without any of its markers, as long as there are `enough`
    one_of       it is trained only where the cohort has one of these
    settings     the keys of the `gold` section that its `fit` takes
    switched     further markers, each by the key of the `gold` section that adds it
    outcome      whether its `fit` is given `time` and `event`
    uses_health  its `fit` reads `healthy`, which is false for anyone with a baseline disease
    comparator   the `gold` section trains it wherever the cohort has its markers
    calculator   the workflow writes a calculator for it
    module       the file that holds its `fit`, which the registry fills in
    """

    name: str
    title: str
    source: str
    markers: Sequence[str] = ()
    extra: Sequence[str] = ()
    any_panel: bool = False
    one_of: Sequence[str] = ()
    by_sex: bool = False
    settings: Sequence[str] = ()
    switched: Mapping[str, str] = field(default_factory=dict)
    outcome: Literal["needed", "optional", "unused"] = "needed"
    uses_health: bool = False
    comparator: bool = True
    calculator: bool = False
    module: str = ""
