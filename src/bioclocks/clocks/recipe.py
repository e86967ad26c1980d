"""How a clock's file tells the workflow to train it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """A file in clocks/ with a RECIPE and a `fit` is trained by the `gold` section, and joins comparisons.

    markers   those it must have; none means the study's GOLD markers
    extra     those it also takes where the cohort has them
    settings  the keys of the `gold` section that its `fit` takes
    """

    name: str
    title: str
    source: str
    markers: Sequence[str] = ()
    extra: Sequence[str] = ()
    by_sex: bool = False
    settings: Sequence[str] = ()
