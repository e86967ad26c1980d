"""The marker dictionary: names, units, conversions and plausible ranges."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from bioclocks.errors import BioclocksError
from bioclocks.markers.spelling import resource, unit_key
from bioclocks.stats.arrays import Vector

__all__ = ["Marker", "Named", "dictionary", "named", "unit_key"]

# Fewer values than this may all belong to very ill people, so their median says little.
GROUP_SIZE = 20
# Markers that a survey measures only in those who fasted.
FASTING = {"fasting_glucose", "triglycerides", "ldl"}
# Before a name that the dictionary also has, it marks a study's own marker.
OWN = "own:"
# It marks a value just as a survey released it, for a model that was fitted to those and not to ours.
RELEASED = "released:"


@dataclass(frozen=True, kw_only=True)
class Named:
    """What a header can name. The top of markers.yaml explains each field."""

    name: str
    aliases: Sequence[str] = ()
    short: Sequence[str] = ()
    hints: Sequence[str] = ()
    beside: Sequence[str] = ()
    better: Sequence[str] = ()
    unlike: Sequence[str] = ()
    count: str | None = None
    nhanes: dict[str, str | None] = field(default_factory=dict)
    ukb: dict[int, str | None] = field(default_factory=dict)
    loinc: dict[str, str | None] = field(default_factory=dict)

    def knows(self, unit: str) -> bool:
        return self.name == "age" and unit_key(unit) == "years"


@dataclass(frozen=True, kw_only=True)
class Marker(Named):
    label: str
    unit: str
    median: tuple[float, float]
    usual: tuple[float, float]
    possible: tuple[float, float]
    units: dict[str, float | list[float]] = field(default_factory=dict)
    state: bool = False
    skewed: bool = False
    bare: tuple[float, float] | None = None
    mistaken: str | None = None
    apart: bool = False
    answers: dict[int, str] = field(default_factory=dict)
    same_as: str | None = None

    @property
    def accepted_units(self) -> list[str]:
        return [self.unit, *self.units]

    def knows(self, unit: str) -> bool:
        return unit_key(unit) in map(unit_key, self.accepted_units)

    def conversion(self, unit: str) -> tuple[float, float]:
        """The factor and offset that take a value in `unit` to the dictionary's unit."""
        for known, rule in {self.unit: 1.0, **self.units}.items():
            if unit_key(known) == unit_key(unit):
                return (rule[0], rule[1]) if isinstance(rule, list) else (rule, 0.0)
        if self.answers:
            raise BioclocksError(f"{self.name} is an answer, and has no unit. Leave out '{unit}'.")
        raise BioclocksError(
            f"'{unit}' is not a known unit of {self.name}. Use one of: {', '.join(self.accepted_units)}."
        )

    def from_unit(self, values: Vector, unit: str) -> Vector:
        factor, offset = self.conversion(unit)
        return values if (factor, offset) == (1, 0) else values * factor + offset

    def in_unit(self, values: Vector, unit: str) -> Vector:
        factor, offset = self.conversion(unit)
        return values if (factor, offset) == (1, 0) else (values - offset) / factor

    def unit_doubt(self, values: Vector, unit: str) -> str | None:
        """Why `values` may not be in `unit`, or None. Only their source can settle it, so this asks."""
        present = values[values >= 0]
        if not len(present):
            return None
        median = np.median(present, keepdims=True)

        def fits(candidate: str, bounds: tuple[float, float]) -> bool:
            return bool(bounds[0] <= self.from_unit(median, candidate)[0] <= bounds[1])

        # One person can be beyond the usual, but half of a group cannot.
        is_group = len(present) >= GROUP_SIZE
        is_possible = fits(unit, self.usual if is_group else self.possible)
        likely = [candidate for candidate in self.accepted_units if fits(candidate, self.median)]
        if fits(unit, self.median if is_group else self.usual) or (is_possible and not (is_group or likely)):
            return None
        if not likely:
            question = "No other known unit fits. Check the laboratory's report: is it the right test?"
        elif is_possible:
            question = f"Check the laboratory's report: is it in {likely[0]}? If not, keep the unit."
        else:
            question = f"It looks like {likely[0]}. Check the laboratory's report: does it say so?"
        verdict = "is unusual, though possible," if is_possible else "cannot be right"
        return f"a median of {median[0]:.4g} {verdict} for {self.name} in {unit}. {question}"


@cache
def dictionary() -> dict[str, Marker]:
    return {name: Marker(name=name, **entry) for name, entry in resource()["markers"].items()}


@cache
def answered_by() -> dict[str, str]:
    """The questions that a key of the column map can answer, and that key."""
    return {name: marker.same_as for name, marker in dictionary().items() if marker.same_as}


def own_column(name: str) -> str:
    """The canonical column of a study's own marker, which nothing can mistake for the dictionary's."""
    return OWN + name if name in dictionary() else name


def yields_its_name(name: str) -> bool:
    """Whether a study's own marker or covariate may be named like this entry, as older studies' are."""
    return name in dictionary() and name not in resource()["reserved"]


@cache
def named() -> dict[str, Named]:
    """Age, sex and the two dates that give age, and then the markers."""
    return {name: Named(name=name, **entry) for name, entry in resource()["person"].items()} | dictionary()
