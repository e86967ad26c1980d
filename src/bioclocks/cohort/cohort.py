"""A cohort: a table, its column map, and the canonical columns that follow from them."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from bioclocks.bundle import RESOURCES, read_resource
from bioclocks.cohort.columns import (
    CAUSES,
    DISEASES,
    HABITS,
    PER_YEAR,
    Column,
    Columns,
    Covariate,
    Event,
    Score,
    Survey,
    entries,
)
from bioclocks.cohort.cycles import LINKED, Cycle, cycles_named
from bioclocks.cohort.endpoints import Endpoint
from bioclocks.cohort.files import Diagnoses, File, Join, Tests
from bioclocks.cohort.omics_table import Omics
from bioclocks.errors import did_you_mean
from bioclocks.markers.derived import DERIVED
from bioclocks.markers.dictionary import FASTING, OWN, RELEASED, dictionary, yields_its_name
from bioclocks.reading.headers import header_key
from bioclocks.reading.stack import files_of
from bioclocks.settings import Code, Name, OneOrMore, Section, merge

# What a later wave of a wide table shares with the first. Nothing measured is carried forward.
_SAME_AT_EVERY_WAVE = {"id", "sex", "split", "follow_up", "died", "cause", "causes_withheld"}
_MADE_HERE = {
    "male",
    "draw",
    "fold",
    "wave",
    "visit_years",
    "impossible",
    "frailty_index",
    "unhealthy_lifestyle",
}
_MADE_PREFIXES = ("time_to_", "incident_", "prevalent_", "deficit_", "survey_")
# Columns that say how a row is used, not what a person is like.
_NOT_VARIABLES = {
    *("id", "split", "visit", "follow_up", "died", "cause"),
    *("causes_withheld", "potential_follow_up", "survey_weight"),
}
# Markers stand beside these, in a cohort, in what a clock is fitted to, and in a sample.
NOT_MARKERS = {*Columns.model_fields, *_MADE_HERE, "time", "event", "healthy", "diff", "bioage", "residual"}
DEATHS = {"death": Endpoint()} | {
    f"{cause}_death": Endpoint(cause) for cause in (*CAUSES, "non_cancer") if cause != "extrinsic"
}
# Before a canonical column's name, it names the weight that this column calls for.
WEIGHT_OF = "survey_weight:"
_OF_DEATHS = ("follow_up", "died", "cause", "causes_withheld", "potential_follow_up")
SIMULATED_PREFIXES = {"proteins": "PROT", "metabolites": "MET"}


class Visits(Section):
    baseline: Code = "first"
    second_wave: tuple[float, float] = (0.0, 100.0)


class Simulation(Section):
    design: Literal["screening", "survey", "biobank", "elderly"]
    people: int = Field(ge=100, le=100_000_000)
    ages: tuple[int, int] | None = None
    waves: int = Field(default=1, ge=1, le=4)
    proteins: int = Field(default=0, ge=0, le=5000)
    metabolites: int = Field(default=0, ge=0, le=5000)


class Cohort(Section):
    path: OneOrMore[str] = []
    source: Literal["nhanes", "flchain"] | None = None
    cycles: OneOrMore[str] = []
    tables: OneOrMore[Name] = []
    simulate: Simulation | None = None
    label: str | None = None
    simulated: bool = False
    population: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    dates: Literal["day_first", "month_first"] | None = None
    missing: OneOrMore[Code] = []
    rename: dict[str, str] = {}
    join: dict[Name, Join] = {}
    absent_columns: Literal["refuse", "missing"] = "refuse"
    tests: Tests | None = None
    diagnoses: Diagnoses | None = None
    columns: Columns
    waves: list[Columns] = []
    visits: Visits = Visits()
    events: dict[Name, Event] = {}
    covariates: dict[Name, Covariate] = {}
    scores: dict[Name, Score] = {}
    survey: Survey | None = None
    proteins: Omics | None = None
    metabolites: Omics | None = None

    @classmethod
    def arrange(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = dict(given)
        preset = given.pop("preset", "nhanes" if given.get("source") == "nhanes" else None)
        if simulation := given.get("simulate"):
            simulation = Simulation.model_validate(simulation)
            preset = f"simulated_{simulation.design}"
            given["simulated"] = True
        base = _preset(preset) if preset else {}
        if (cycles := given.get("cycles")) and given.get("source") == "nhanes":
            chosen = cycles_named(cycles if isinstance(cycles, list | tuple) else [cycles])
            given["cycles"] = [cycle.name for cycle in chosen]
            if base and not any(cycle.has_deaths for cycle in chosen):
                base = merge(base, {"columns": dict.fromkeys(_OF_DEATHS)})
        given = merge(base, given)
        if isinstance(first := given.get("columns"), dict) and isinstance(given.get("waves"), list):
            shared = {key: value for key, value in first.items() if key in _SAME_AT_EVERY_WAVE}
            given["waves"] = [
                merge(shared, wave) if isinstance(wave, dict) else wave for wave in given["waves"]
            ]
        return given

    @field_validator("tables")
    @classmethod
    def _as_cdc_writes_them(cls, tables: list[str]) -> list[str]:
        return list(dict.fromkeys(table.upper() for table in tables))

    @field_validator("rename")
    @classmethod
    def _patterns_compile(cls, rename: dict[str, str]) -> dict[str, str]:
        for pattern, replacement in rename.items():
            try:
                re.sub(pattern, replacement, "")
            except re.error as error:
                raise ValueError(f"'{pattern}' is not a regular expression: {error}.") from None
        return rename

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if sum(bool(source) for source in (self.path, self.source, self.simulate)) != 1:
            raise ValueError("give exactly one of `path`, `source` or `simulate`.")
        if (self.cycles or self.tables) and self.source != "nhanes":
            raise ValueError("`cycles` and `tables` are for `source: nhanes`. Leave them out.")
        follow_up, visit = self.columns.follow_up, self.columns.visit
        for name, event in self.events.items():
            if event.date and not (follow_up and follow_up.start):
                raise ValueError(
                    f"the dates of '{name}' need `follow_up.start`, the date of the examination."
                )
            if event.codes:
                self._check_diagnoses(name, event)
            if name in DEATHS:
                raise ValueError(f"an event cannot be named '{name}', which comes from `died` and `cause`.")
        since_first = any(part and part.since == "first_visit" for part in (follow_up, *self.events.values()))
        if self.tests and self.tests.take == "visits" and self.tests.date and not visit:
            raise ValueError(
                "`take: visits` needs `visit` in the column map, naming the tests' column of dates."
            )
        if self.columns.age.at == "first_visit" and not (visit and visit.unit):
            raise ValueError(
                "`at: first_visit` needs the time of each visit: `visit: {column: ..., unit: ...}`."
            )
        exit_ages = any(part and part.exit_age for part in (follow_up, *self.events.values()))
        if self.columns.age.at == "first_visit" and visit and visit.unit == "date" and exit_ages:
            raise ValueError(
                "with `exit_age`, `at: first_visit` needs each visit's time since the first, not its date."
            )
        if {"main", "tests"} & set(self.join):
            raise ValueError("a joined file cannot be named `main` or `tests`.")
        if since_first and not (visit and visit.unit not in (None, "date")):
            raise ValueError(
                "`since: first_visit` needs the time of each visit: `visit: {column: ..., unit: ...}`."
            )
        if visit and self.waves:
            raise ValueError(
                "give `visit` (a row for each visit) or `waves` (a row for each person), not both."
            )
        if not self.columns.id and (visit or self.further_files or self.proteins or self.metabolites):
            raise ValueError("map `id`, by which a person's visits and further files are matched.")
        for name, covariate in self.covariates.items():
            if covariate.weight and not self.survey:
                raise ValueError(f"the `weight` of '{name}' needs a design. Give the cohort's `survey`.")
            if name in self.holds - _NOT_VARIABLES and not yields_its_name(name):
                raise ValueError(
                    f"'{name}' already has a meaning under `columns`. Give the covariate another name."
                )
        return self

    def _check_diagnoses(self, name: str, event: Event) -> None:
        follow_up, visit = self.columns.follow_up, self.columns.visit
        if not (self.diagnoses and follow_up):
            raise ValueError(f"the `codes` of '{name}' need a table of `diagnoses`, and `follow_up`.")
        if self.diagnoses.is_dated and not (follow_up.start or self.diagnoses.index):
            raise ValueError(
                "dated `diagnoses` need the examination's date: `follow_up.start`, or their own `index`. "
                "If they have times since then, give the unit: `date: {column: ..., unit: days}`."
            )
        if not self.diagnoses.is_dated and event.censor_date:
            raise ValueError(f"the `censor_date` of '{name}' needs diagnoses with dates.")
        if not self.diagnoses.is_dated and self.has_visits and not (visit and visit.unit in PER_YEAR):
            raise ValueError(
                "`diagnoses` with times need the time of each visit: `visit: {column: ..., unit: ...}`."
            )

    @property
    def paths(self) -> list[Path]:
        return files_of(self.path)

    @property
    def further_files(self) -> list[File]:
        return [*self.join.values(), *filter(None, [self.tests, self.diagnoses])]

    @property
    def has_visits(self) -> bool:
        return bool(self.columns.visit or self.waves)

    @property
    def id_column(self) -> str:
        return self.columns.id.column[0] if self.columns.id else "id"

    @cached_property
    def markers(self) -> list[str]:
        return [*self.columns.markers, *self.columns.derived, *self.columns.answered]

    @cached_property
    def outcomes(self) -> dict[str, Endpoint]:
        causes: list[str | None] = [None] if self.columns.follow_up else []
        if cause := self.columns.cause:
            causes += cause.listed or CAUSES
        if "cancer" in causes:
            causes.append("non_cancer")
        deaths = {name: endpoint for name, endpoint in DEATHS.items() if endpoint.cause in causes}
        return deaths | {name: Endpoint(event=name) for name in self.events}

    @cached_property
    def holds(self) -> set[str]:
        """The canonical columns that the cohort will have. The DAG follows from this alone."""
        holds = {key for key, value in self.columns if value and key not in ("frailty", "markers")}
        holds |= {"split", *self.markers, *(event.disease for event in self.events.values() if event.disease)}
        derived = {
            "male": "sex" in holds,
            "died": "follow_up" in holds,
            "visit": self.has_visits,
            "comorbidity": len(self.events) >= 4,
            "unhealthy_lifestyle": {*HABITS, "bmi"} <= holds,
            "frailty_index": bool(self.columns.frailty),
            "survey_weight": self.survey is not None,
        }
        return holds | {name for name, present in derived.items() if present}

    @cached_property
    def variables(self) -> dict[str, str]:
        """What a study can adjust for or ask about, and the canonical column of each.

        A covariate whose name bioclocks also uses is kept under another, so that nothing can mistake it.
        """
        return (
            {name: f"prevalent_{name}" for name in self.events}
            | {name: name for name in sorted(self.holds - _NOT_VARIABLES) if not self._is_displaced(name)}
            | {name.removeprefix(OWN): name for name in self.markers if name.startswith(OWN)}
            | {name: f"covariate:{name}" if is_reserved(name) else name for name in self.covariates}
        )

    @property
    def chosen_cycles(self) -> list[Cycle]:
        """Of NHANES."""
        return cycles_named(self.cycles) or LINKED

    @property
    def source_columns(self) -> list[str]:
        """All that the column map names. In NHANES, a covariate's `weight` only chooses among CDC's."""
        choices = [id(spec.weight) for spec in self.covariates.values() if self.source == "nhanes"]
        names = (name for entry in entries(self) if id(entry) not in choices for name in entry.column)
        return list(dict.fromkeys(names))

    @property
    def read_from(self) -> dict[str, Column]:
        """The entry of each canonical column that is measured or asked, and so can have its own sample."""
        asked = {
            key: getattr(self.columns, key)
            for key in (*DISEASES, *HABITS, "comorbidity", "self_rated_health")
        }
        return {
            **{key: spec for key, spec in asked.items() if spec},
            **self.columns.markers,
            **{self.variables[name]: spec for name, spec in self.covariates.items()},
            **{f"score:{name}": spec for name, spec in self.scores.items()},
        }

    def weights_for(self, columns: Iterable[str]) -> list[str]:
        """The weights that an analysis of canonical columns may call for, most general first.

        The data have a column's own weight only where the general ones do not serve it.
        """
        if not self.survey:
            return []
        read = list(dict.fromkeys(part for column in columns for part in self.parts(column)))
        fasting = ["survey_fasting_weight"] if any(map(self.is_fasting, read)) else []
        weighted = {self.variables[name] for name, spec in self.covariates.items() if spec.weight}
        possible = self.read_from if self.source == "nhanes" else weighted
        return ["survey_weight", *fasting, *(WEIGHT_OF + column for column in read if column in possible)]

    def is_fasting(self, column: str) -> bool:
        """Whether a canonical column calls for the survey's fasting weight."""
        has_weight = self.survey and self.survey.fasting_weight
        return bool(has_weight and FASTING & self._markers_read_with(column))

    def markers_behind(self, variable: str) -> set[str]:
        """The markers that a study's variable is, shares a source column with, is made of or is a part of."""
        column = self.variables.get(variable, variable)
        found = self._markers_read_with(column) | ({column} & set(self.markers))
        if self.source == "nhanes" and (spec := self.read_from.get(column)):
            names = {
                part.rpartition(".")[2].strip().upper() for name in spec.column for part in name.split("|")
            }
            found |= {name for name, marker in dictionary().items() if names & marker.nhanes.keys()}
        for name, derivation in DERIVED.items():
            # A percentage that was measured is not made from the count of all white cells.
            parts = set(derivation.parts) - (set() if name in self.columns.derived else {"wbc"})
            if name in self.markers and parts & found:
                found.add(name)
        return found

    def _is_displaced(self, column: str) -> bool:
        """An own marker goes by its plain name, and an event keeps a name that the dictionary gains."""
        return column.startswith((OWN, RELEASED)) or (column in self.events and yields_its_name(column))

    def parts(self, column: str) -> tuple[str, ...]:
        """The columns that it is computed from, or else itself."""
        if column == "unhealthy_lifestyle":
            return (*HABITS, *self.parts("bmi"))
        if column.startswith(RELEASED) and column not in self.markers:
            return self.parts(column.removeprefix(RELEASED))
        if column in self.columns.answered:
            return (self.columns.answered[column],)
        return DERIVED[column].parts if column in self.columns.derived else (column,)

    def _markers_read_with(self, column: str) -> set[str]:
        specs = filter(None, map(self.read_from.get, self.parts(column)))
        keys = {header_key(name) for spec in specs for name in spec.column}
        answers = {name: self.read_from[key] for name, key in self.columns.answered.items()}
        markers = (self.columns.markers | answers).items()
        return {name for name, spec in markers if keys.intersection(map(header_key, spec.column))}

    def omics(self) -> dict[str, Omics | None]:
        """The omics tables by kind. A simulated one has no file of the user's."""
        counts = self.simulate or Simulation(design="survey", people=100)
        kinds = ("proteins", "metabolites")
        return {kind: getattr(self, kind) for kind in kinds if getattr(self, kind) or getattr(counts, kind)}


def is_reserved(name: str) -> bool:
    return name in NOT_MARKERS or name in dictionary() or name.startswith(_MADE_PREFIXES)


def _preset(name: str) -> dict[str, Any]:
    known = sorted(path.stem for path in (RESOURCES / "presets").glob("*.yaml"))
    if name not in known:
        raise ValueError(
            f"unknown preset '{name}'.{did_you_mean(str(name), known)} Presets: {', '.join(known)}."
        )
    preset = read_resource(f"presets/{name}.yaml")
    return merge(_preset(preset.pop("extends")), preset) if "extends" in preset else preset
