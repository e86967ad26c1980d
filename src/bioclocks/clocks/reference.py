"""Beside a model's formula: where a score stands among peers, and how well it repeats."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from bioclocks.clocks.inputs import Stored
from bioclocks.stats.arrays import Index, Mask, Vector

# Two scores differ by sqrt(2) times the error of one, and 95% of such differences are within 1.96 SD.
CHANGE_IN_SDS = 1.96 * 2**0.5
_SEXES: tuple[Literal["female"], Literal["male"]] = ("female", "male")


class Peers(Stored):
    """One sex, at each of the reference's ages: Diff at each percentile, and the mean of each part."""

    diffs: list[list[float]]
    parts: dict[str, list[float]] = {}


class Reference(Stored):
    """Everything is linear between `ages`, and between `percentiles`. The last age holds for its whole year.

    lacking       the model's markers that some of the `cycles` did not measure
    other_cycles  the percentile of the median person in each cycle that is not part of it
    """

    population: str
    cycles: list[str] = Field(min_length=1)
    weight: str
    people: int
    lacking: list[str] = []
    other_cycles: dict[str, float] = {}
    ages: list[float] = Field(min_length=2)
    percentiles: list[float] = Field(min_length=2)
    sexes: dict[Literal["male", "female"], Peers] = Field(min_length=2)

    @model_validator(mode="after")
    def _is_a_rising_grid(self) -> Self:
        rising = [self.ages, [0, *self.percentiles, 100]]
        for peers in self.sexes.values():
            if (
                {len(peers.diffs), *map(len, peers.parts.values())} != {len(self.ages)}
                or set(map(len, peers.diffs)) != {len(self.percentiles)}
                or peers.parts.keys() != self.sexes["male"].parts.keys()
            ):
                raise ValueError("the reference does not have a value for each age and percentile.")
            rising += peers.diffs
        if any((np.diff(values) <= 0).any() for values in rising):
            raise ValueError("the reference's ages, percentiles or Diffs do not rise.")
        return self

    def covers(self, age: Vector, male: Vector) -> Mask:
        return (age >= self.ages[0]) & (age < self.ages[-1] + 1) & ~np.isnan(male)

    def percentile(self, diff: Vector, age: Vector, male: Vector) -> Vector:
        """The percentage of peers with a lower Diff, held within the outermost of `percentiles`."""
        result = np.full(len(diff), np.nan)
        known = np.flatnonzero(self.covers(age, male) & ~np.isnan(diff))
        diff, count = diff[known], len(self.percentiles)
        row, onward = self._place(age[known], male[known])
        table = np.ravel([self.sexes[sex].diffs for sex in _SEXES])
        first, rise = row * count, table[count:] - table[:-count]

        def quantile(level: Index) -> Vector:
            cell = first + level
            return table.take(cell) + onward * rise.take(cell)

        # A bisection, so that millions of rows need not each have all their quantiles worked out.
        level, width = np.zeros_like(row), count - 1
        while width > 1:
            half = width // 2
            level += half * (quantile(level + half) <= diff)
            width -= half
        low = quantile(level)
        share = ((diff - low) / (quantile(level + 1) - low)).clip(0, 1)
        result[known] = np.take(self.percentiles, level) + share * np.diff(self.percentiles).take(level)
        return result

    def typical_parts(self, age: Vector, male: Vector) -> dict[str, Vector]:
        """The peers' mean of each of an additive model's `parts`. It is missing where no peers are."""
        age, male = np.asarray(age, dtype=float), np.asarray(male, dtype=float)
        known, typical = self.covers(age, male), {}
        for name in self.sexes["male"].parts:
            of_women, of_men = (np.interp(age, self.ages, self.sexes[sex].parts[name]) for sex in _SEXES)
            typical[name] = np.where(known, np.where(male == 1, of_men, of_women), np.nan)
        return typical

    def why_blank(self, diff: Vector, age: Vector, male: Vector) -> dict[str, int]:
        """How many of those with a score have no percentile, by reason."""
        blank, no_sex = ~np.isnan(diff) & ~self.covers(age, male), np.isnan(male)
        return {
            "no usable sex": int((blank & no_sex).sum()),
            f"age outside {self.ages[0]:g} to {self.ages[-1]:g}": int((blank & ~no_sex).sum()),
        }

    def describe(self) -> str:
        text = (
            f"Among people of the same age and sex in {self.population} {', '.join(self.cycles)}: "
            f"{self.people:,} people aged {self.ages[0]:g} to {self.ages[-1]:g}, with the {self.weight}. "
            "It is blank at other ages and without a sex."
        )
        if self.lacking:
            text += f" Not all of those cycles have {', '.join(self.lacking)}."
        if others := self.other_cycles.values():
            ends = " to ".join(dict.fromkeys(f"{end(others):.0f}" for end in (min, max)))
            text += f" Laboratories and times differ: the median person of another cycle stands at {ends}."
        return text

    def _place(self, age: Vector, male: Vector) -> tuple[Index, Vector]:
        """The row at or below each age, with women's rows before men's, and how far it is to the next."""
        count = len(self.ages)
        position = np.interp(age, self.ages, np.arange(count))
        below = np.minimum(position.astype(np.intp), count - 2)
        return below + count * (male == 1), position - below


class Retest(Stored):
    """`sd` is the error of one score, in years. `without` are the markers that both scores lacked."""

    sd: float = Field(gt=0)
    people: int
    days: float
    source: str
    without: list[str] = []

    @property
    def least_change(self) -> float:
        """The change in Diff that noise alone exceeds one time in twenty."""
        return CHANGE_IN_SDS * self.sd

    def describe(self) -> str:
        text = (
            f"One score has an SD of {self.sd:.1f} years, so a change in Diff of under "
            f"{self.least_change:.1f} years may be noise. From {self.people:,} people measured again after "
            f"about {self.days:g} days, in {self.source}."
        )
        if self.without:
            text += f" Both scores are without what was not measured again: {', '.join(self.without)}."
        return text
