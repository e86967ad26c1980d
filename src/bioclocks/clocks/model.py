"""What every model file holds, and the scoring that all clocks share."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from bioclocks import __version__
from bioclocks.clocks.inputs import Input, People, Stored, matrix
from bioclocks.clocks.reference import Reference, Retest
from bioclocks.clocks.span import span
from bioclocks.markers.dictionary import dictionary
from bioclocks.reading.flags import Flags
from bioclocks.stats.arrays import Index, Mask, Matrix, Vector
from bioclocks.stats.estimates import EVENTS_PER_PARAMETER

FORMAT = 2


class Provenance(Stored):
    source: str = ""
    population: str | None = None
    people: int | None = None
    events: int | None = None
    simulated: bool = False
    published: bool = False
    software: str | None = None
    settings: dict[str, Any] = {}
    notes: list[str] = []


class Hazard(Stored):
    """ln hazard(t) = log_rate + shape t + per_year * biological age, for the outcome it was trained on."""

    log_rate: float
    shape: float
    per_year: float


@dataclass(frozen=True)
class Scores:
    age: Vector
    diff: Vector
    flags: Flags
    extras: dict[str, Vector] = field(default_factory=dict)
    texts: dict[str, Flags] = field(default_factory=dict)


@dataclass(frozen=True)
class Computed:
    """A form's own results. Each of `named` is a position among the inputs for each person, or -1."""

    diff: Vector
    extras: dict[str, Vector]
    parts: dict[str, Vector]
    named: dict[str, Index] = field(default_factory=dict)


class Model(Stored):
    """A person's score depends on this and on their own row, never on other rows."""

    format: Literal[1, 2] = 2
    form: str
    name: str = Field(default="clock", pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")
    title: str = ""
    provenance: Provenance = Provenance()
    inputs: list[Input] = Field(min_length=1)
    ages: tuple[float, float]
    max_missing: float = Field(default=0.0, ge=0, lt=1)
    hazard: Hazard | None = None
    reference: Reference | None = None
    retest: Retest | None = None

    additive: ClassVar[bool] = False
    # A form that scores only a subsample is compared with the others in a set of its own, of this name.
    league_set: ClassVar[str | None] = None

    @model_validator(mode="after")
    def _inputs_differ(self) -> Self:
        if len({marker.name for marker in self.inputs}) < len(self.inputs):
            raise ValueError("a marker is listed twice.")
        return self

    @property
    def sexes(self) -> list[str]:
        """The sexes that it can score, or none if sex does not matter to it."""
        return []

    @property
    def columns(self) -> list[str]:
        """All of a cohort's that it may read, besides age and sex."""
        return [column for marker in self.inputs for column in marker.columns]

    @property
    def fewest_inputs(self) -> int:
        """Someone with fewer is not scored."""
        return len(self.inputs) - int(self.max_missing * len(self.inputs))

    def lacks(self, columns: Collection[str]) -> list[str]:
        """The markers that are not among a cohort's `columns`, if they are more than it can do without."""
        absent = [marker.name for marker in self.inputs if not (marker.optional or marker.column in columns)]
        return absent if len(absent) > self.max_missing * len(self.inputs) else []

    def view(self, cohort: People) -> People:
        """What it takes of a cohort's columns, with those that are not there as missing."""
        nothing = np.full(len(cohort["age"]), np.nan)
        markers = {m.name: next((cohort[c] for c in m.columns if c in cohort), nothing) for m in self.inputs}
        return markers | {"age": cohort["age"], "male": cohort.get("male", nothing)}

    def difference(self, x: Matrix, age: Vector, male: Vector) -> Vector:
        """Biological age less age. An additive clock gives `parts` instead."""
        return sum(self.parts(x, age, male).values(), np.zeros(len(age)))

    def parts(self, x: Matrix, age: Vector, male: Vector) -> dict[str, Vector]:
        raise NotImplementedError

    def extras(self, x: Matrix, diff: Vector, male: Vector) -> dict[str, Vector]:
        return {}

    def compute(self, x: Matrix, age: Vector, male: Vector, explain: bool) -> Computed:
        diff = self.difference(x, age, male)
        parts = self.parts(x, age, male) if explain and self.additive else {}
        return Computed(diff, self.extras(x, diff, male), parts)

    def score(
        self, people: People, explain: bool = False, impossible: Mapping[str, Mask] | None = None
    ) -> Scores:
        """`impossible` has, for each variable, the rows whose gap is a value that no person has."""
        age = np.asarray(people["age"], dtype=float)
        male = np.asarray(people["male"], dtype=float) if self.sexes else np.full(len(age), np.nan)
        flags, impossible = Flags(len(age)), impossible or {}
        x = matrix(self.inputs, people)
        unscored = flag_gaps(flags, "age", np.isnan(age), impossible) | self._flag_person(age, male, flags)
        unscored |= self._flag_and_clamp(x, people, flags, impossible)
        found = self.compute(x, age, male, explain)
        extras = dict(found.extras)
        if self.reference:
            extras["percentile"] = self.reference.percentile(
                found.diff, age, np.asarray(people.get("male", male))
            )
        extras |= {f"years_{name}": part for name, part in found.parts.items() if explain}
        extras = {name: np.where(unscored, np.nan, values) for name, values in extras.items()}
        diff, texts = np.where(unscored, np.nan, found.diff), {}
        for name, position in found.named.items():
            texts[name] = Flags(len(age))
            for number, marker in enumerate(self.inputs):
                texts[name].add(marker.name, (position == number) & ~unscored)
        return Scores(age + diff, diff, flags, extras, texts)

    def named(self, name: str, title: str, **provenance: Any) -> Self:
        known = self.provenance.model_copy(update=provenance | {"software": f"bioclocks {__version__}"})
        return self.model_copy(update={"name": name, "title": title, "provenance": known})

    def noting(self, *notes: str) -> Self:
        known = self.provenance.model_copy(update={"notes": [*self.provenance.notes, *notes]})
        return self.model_copy(update={"provenance": known})

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, exclude_none=True) + "\n"

    def save(self, path: str | Path) -> None:
        """Write the model as JSON, which `load_model`, `--model` and a study's `clocks` all take."""
        Path(path).write_text(self.to_json(), encoding="utf-8", newline="\n")

    def _flag_person(self, age: Vector, male: Vector, flags: Flags) -> Mask:
        flags.add("age extrapolated", (age < self.ages[0]) | (age > self.ages[1]))
        if not self.sexes:
            return np.zeros(len(age), dtype=bool)
        covered = np.isin(male, [float(sex == "male") for sex in self.sexes])
        flags.add("missing: sex", np.isnan(male))
        flags.add("no model for this sex", ~covered & ~np.isnan(male))
        return ~covered

    def _flag_and_clamp(self, x: Matrix, people: People, flags: Flags, impossible: Mapping[str, Mask]) -> Any:
        gaps = np.isnan(x)
        unscored = gaps.mean(axis=1, where=[not marker.optional for marker in self.inputs]) > self.max_missing
        listed = ~unscored if self.max_missing else np.ones(len(x), dtype=bool)
        flags.add("too many markers missing", ~listed)
        for marker, values, gap in zip(self.inputs, x.T, gaps.T, strict=True):
            if gap.any():
                # A value that is there, and yet leaves a gap, has no logarithm.
                unusable = ~np.isnan(np.asarray(people[marker.name], dtype=float))
                wrong = {marker.name: unusable | impossible.get(marker.name, False)}
                flag_gaps(
                    flags,
                    marker.name,
                    gap & listed,
                    wrong,
                    "imputed" if self.max_missing or marker.optional else "missing",
                )
            clamped = outside = np.zeros(len(x), dtype=bool)
            if marker.limits:
                clamped = (values < marker.limits[0]) | (values > marker.limits[1])
                flags.add(f"outside training range (clamped): {marker.name}", clamped)
            if marker.range:
                outside = (values < marker.range[0]) | (values > marker.range[1])
                flags.add(f"outside training range: {marker.name}", outside & ~clamped)
            if marker.kind == "marker":
                low, high = dictionary()[marker.name].usual
                given = np.asarray(people[marker.name], dtype=float)
                flags.add(
                    f"unusual: {marker.name}", ((given < low) | (given > high)) & ~(gap | clamped | outside)
                )
            if marker.limits:
                values.clip(*marker.limits, out=values)
        return unscored


def flag_gaps(
    flags: Flags, name: str, gaps: Mask, impossible: Mapping[str, Any], empty_is: str = "missing"
) -> Mask:
    wrong = gaps & impossible.get(name, False)
    flags.add(f"{empty_is}: {name}", gaps & ~wrong)
    flags.add(f"impossible: {name}", wrong)
    return gaps


def trained_on(age: Vector, event: Any = None, parameters: int = 0) -> dict[str, Any]:
    """The fields of a model that describe the people it was fitted to."""
    events = None if event is None else int(event.sum())
    notes = []
    if events is not None and events < EVENTS_PER_PARAMETER * parameters:
        notes.append(
            f"It was trained on under {EVENTS_PER_PARAMETER} events for each of its {parameters} parameters, "
            "so it may be overfitted. Trust only its held-out results."
        )
    return {
        "ages": span(age),
        "provenance": Provenance(people=len(age), events=events, notes=notes),
    }
