"""A marker as a model takes it: its unit, transform, training range and limits."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

from bioclocks.clocks.span import span
from bioclocks.errors import TooThin
from bioclocks.markers.dictionary import OWN, RELEASED, dictionary, own_column
from bioclocks.stats.arrays import Mask, Matrix, Vector

# Columns by name, in the dictionary's units. Besides markers: age, male, and for training time, event, draw.
People = Mapping[str, Any]


class Stored(BaseModel):
    """A part of a model file."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Input(Stored):
    """`range`, `limits`, `mean` and `sd` are on the scale of the formula: in `unit`, after `transform`.

    optional  where it is missing, it is held at `mean`
    released  a survey's value as released is taken before its harmonised one
    also      other spellings of a feature
    """

    name: str
    kind: Literal["marker", "custom", "feature"] = "marker"
    unit: str | None = None
    transform: Literal["log", "log1p"] | None = None
    range: tuple[float, float] | None = None
    limits: tuple[float, float] | None = None
    mean: float = 0.0
    sd: float | None = None
    panel: str | None = None
    optional: bool | None = None
    released: bool | None = None
    also: list[str] | None = None

    @model_validator(mode="after")
    def _is_coherent(self) -> "Input":
        if self.kind == "marker" and not (
            self.name in dictionary() and dictionary()[self.name].knows(self.unit or "")
        ):
            raise ValueError(f"{self.name} in {self.unit} is not in the marker dictionary.")
        if any(bounds and bounds[0] > bounds[1] for bounds in (self.range, self.limits)):
            raise ValueError(f"the bounds of {self.name} are in the wrong order.")
        return self

    @property
    def column(self) -> str:
        """Its name beside a cohort's own columns. A protein named albumin is not the laboratory's albumin."""
        return f"feature:{self.name}" if self.kind == "feature" else self.stored_as

    @property
    def stored_as(self) -> str:
        """Its name in the table that holds it."""
        return own_column(self.name) if self.kind == "custom" else self.name

    @property
    def columns(self) -> list[str]:
        """All that can serve, the preferred first."""
        first = [RELEASED + self.name] if self.released else []
        return [*first, self.column, *(f"feature:{name}" for name in self.also or ())]

    def values(self, people: People) -> Vector:
        """On the formula's scale, and missing where the value cannot be used."""
        values = np.asarray(people[self.name], dtype=float)
        if self.kind == "marker":
            values = dictionary()[self.name].in_unit(values, self.unit or "")
        if self.transform:
            with np.errstate(divide="ignore", invalid="ignore"):
                values = np.log(values) if self.transform == "log" else np.log1p(values)
        return np.where(np.isinf(values), np.nan, values)

    def untransformed(self, values: Vector) -> Vector:
        """The inverse of `transform`, still in `unit`."""
        return values if self.transform is None else np.exp(values) - (self.transform == "log1p")


def standard_input(name: str, unit: str | None = None, transform: Any = None) -> Input:
    """CRP enters every trained clock as ln(1 + mg/dL), and the dictionary's other markers as they are.

    `unit` and `transform` are for a marker outside it.
    """
    if name not in dictionary():
        return Input(name=name.removeprefix(OWN), kind="custom", unit=unit, transform=transform)
    if name == "crp":
        return Input(name=name, unit="mg/dL", transform="log1p")
    return Input(name=name, unit=dictionary()[name].unit)


def matrix(inputs: Sequence[Input], people: People) -> Matrix:
    """Column-major, since most work is done a marker at a time."""
    x = np.empty((len(people["age"]), len(inputs)), order="F")
    for column, marker in enumerate(inputs):
        x[:, column] = marker.values(people)
    return x


def training_matrix(
    inputs: Sequence[Input], people: People, limits: float | None = None, max_missing: float = 0.0
) -> tuple[list[Input], Matrix, Mask]:
    """The inputs with what training teaches about them, the matrix, and which of `people` it holds.

    With complete cases, people beyond mean +/- `limits` SD are left out. Where gaps are allowed there are
    too many markers for that, so values are clamped instead. Gaps stay missing in the matrix.
    """
    x = matrix(inputs, people)
    kept = _measured(inputs, x.T, max_missing)
    bounds: list[Any] = [None] * len(inputs)
    if limits:
        measured = kept.copy()
        for column, values in enumerate(x.T):
            present = _varying(inputs[column], values[measured])
            reach = limits * present.std(ddof=1)
            low, high = bounds[column] = (present.mean() - reach, present.mean() + reach)
            if max_missing:
                values.clip(low, high, out=values)
            else:
                kept &= (values >= low) & (values <= high)
    x = x if kept.all() else np.asfortranarray(x[kept])
    return list(map(_learnt, inputs, x.T, bounds)), x, kept


def training_inputs(inputs: Sequence[Input], people: People, max_missing: float) -> tuple[list[Input], Mask]:
    """As `training_matrix` without limits, for a fit that never holds the whole matrix."""
    kept = _measured(inputs, (marker.values(people) for marker in inputs), max_missing)
    return [_learnt(marker, marker.values(people)[kept], None) for marker in inputs], kept


def fill_with_means(inputs: Sequence[Input], x: Matrix) -> Matrix:
    for marker, values in zip(inputs, x.T, strict=True):
        values[np.isnan(values)] = marker.mean
    return x


def _measured(inputs: Sequence[Input], columns: Iterable[Vector], max_missing: float) -> Mask:
    of_person: Any = 0
    of_marker = []
    for gaps in map(np.isnan, columns):
        of_person += gaps
        of_marker.append(gaps.sum())
    kept: Mask = of_person / len(inputs) <= max_missing
    if kept.sum() < max(10, 0 if max_missing else len(inputs) + 2):
        emptiest = inputs[int(np.argmax(of_marker))].name
        raise TooThin(
            f"only {kept.sum()} training people have the markers ({emptiest} is missing most often)"
        )
    return kept


def _learnt(marker: Input, values: Vector, limits: tuple[float, float] | None) -> Input:
    present = _varying(marker, values)
    facts = {"range": span(present), "limits": limits, "mean": present.mean(), "sd": present.std()}
    return Input(**marker.model_dump() | facts)


def _varying(marker: Input, values: Vector) -> Vector:
    present = values[~np.isnan(values)]
    if not len(present) or present.min() == present.max():
        raise TooThin(
            f"{marker.name} is constant among the training people. Check its column, or leave it out"
        )
    return present
