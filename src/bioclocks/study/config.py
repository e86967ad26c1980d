"""A whole study file: its cohorts, and the settings of each section."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import AfterValidator, Field, field_validator, model_validator

from bioclocks.cohort.cohort import Cohort, is_reserved
from bioclocks.cohort.columns import Columns
from bioclocks.cohort.split import Split
from bioclocks.errors import BioclocksError, did_you_mean
from bioclocks.evaluation.conditions import Condition
from bioclocks.markers.dictionary import OWN, RELEASED, dictionary, yields_its_name
from bioclocks.settings import Name, OneOrMore, Section

Years = Annotated[float, Field(gt=0)]
Penalty = Literal["lambda.1se", "lambda.mid", "lambda.min"] | Annotated[float, Field(gt=0)]
Markers = Literal["paper", "selection"] | Annotated[list[str], Field(min_length=1)]
Conditions = Annotated[OneOrMore[str], AfterValidator(lambda texts: [Condition.parse(t).text for t in texts])]

# The parts of a study file that list markers, or have them as keys.
_NAMING_MARKERS = [
    *(f"cohorts.*.{part}{within}" for part in ("columns", "waves.*") for within in ("", ".markers")),
    *("gold.markers", "gold.light_markers", "gold.selection.candidates", "gold.light_selection.candidates"),
]


class CustomMarker(Section):
    label: str | None = None
    unit: str | None = None
    transform: Literal["log", "log1p"] | None = None


class EvaluationSettings(Section):
    horizon: Years = 10
    horizon_reached_at: Years | None = None
    min_events: int = Field(default=10, ge=2)
    suppress_below: int | None = Field(default=None, ge=2)

    @model_validator(mode="after")
    def _reached_before_the_horizon(self) -> Self:
        if (self.horizon_reached_at or 0) > self.horizon:
            raise ValueError("`horizon_reached_at` cannot be after `horizon`.")
        return self


class Danhi(Section):
    cohort: str
    sexes: OneOrMore[Literal["male", "female"]] = Field(default=["male", "female"], min_length=1)
    model_ages: tuple[int, int] = (26, 75)
    min_age: float = 20
    glucose: Literal["fasting_glucose", "glucose"] = "fasting_glucose"
    extrinsic_deaths: Literal["exclude", "censor"] = "exclude"
    outlier_percent: float = Field(default=0.05, ge=0, lt=10)
    subsample: int = Field(default=20_000, ge=100)

    @model_validator(mode="after")
    def _ages_rise(self) -> Self:
        if not 1 <= self.model_ages[0] <= self.model_ages[1] <= 120:
            raise ValueError("`model_ages` is [first, last], such as [26, 75].")
        return self


class Lasso(Section):
    penalty: Penalty = Field(default="lambda.1se", alias="lambda")
    l1_ratio: float = Field(default=1.0, gt=0, le=1)
    folds: int = Field(default=5, ge=3, le=20)
    candidates: list[str] | None = None


class OmicsLasso(Lasso):
    # The paper's fixed exp(-6) overfits: it keeps more features than a small cohort has deaths.
    penalty: Penalty = Field(default="lambda.mid", alias="lambda")
    max_missing: float = Field(default=0.1, ge=0, lt=1)


class Gold(Section):
    cohort: str
    markers: Markers = "paper"
    light_markers: Markers = "paper"
    outcome: str = "death"
    method: Literal["gompertz", "cox"] = "gompertz"
    min_age: float = 20
    limits: Annotated[float, Field(ge=2)] | Literal[False] = 5.0
    train_on: Literal["train", "all"] = "train"
    kdm_fev1: bool = False
    selection: Lasso = Lasso()
    light_selection: Lasso = Lasso()
    omics: OmicsLasso = OmicsLasso()
    external: list[str] | None = None
    paper_items: bool = True


class OwnStudy(Section):
    cohort: str
    clocks: OneOrMore[str] | None = None
    outcomes: list[str] | None = None
    adjustments: dict[Name, list[str]] | None = Field(default=None, min_length=1)
    strata: OneOrMore[str] = []
    exposures: OneOrMore[str] = []
    subgroups: OneOrMore[str] | None = None
    include: Conditions = []
    competing: OneOrMore[str] = []
    weighted: bool = True
    clamp: bool = True
    resamples: int = Field(default=200, ge=0, le=10_000)
    risk_groups: Literal["diff", "residual"] = "residual"
    time_scale: Literal["follow_up", "age"] = "follow_up"
    imputations: int | None = Field(default=None, ge=2, le=100)

    @field_validator("resamples")
    @classmethod
    def _enough_for_an_interval(cls, resamples: int) -> int:
        if 0 < resamples < 40:
            raise ValueError("a 95% interval needs at least 40. Set 0 to go without one.")
        return resamples

    @model_validator(mode="after")
    def _no_outcome_competes_with_itself(self) -> Self:
        if both := set(self.competing) & set(self.outcomes or []):
            raise ValueError(f"'{min(both)}' is under both `outcomes` and `competing`. Keep one.")
        return self

    @property
    def conditions(self) -> list[Condition]:
        return [Condition.parse(text) for text in self.include]

    @property
    def variables(self) -> list[str]:
        adjusted_for = (name for names in (self.adjustments or {}).values() for name in names)
        chosen_by = (name for condition in self.conditions for name in condition.names)
        others = [*self.strata, *self.exposures, *(self.subgroups or []), *chosen_by]
        return list(dict.fromkeys([*adjusted_for, *others]))


class LeaderboardSet(Section):
    label: str | None = None
    cohort: str | None = None
    baseline: str | None = None
    train: Conditions = []
    include: Conditions = []
    seeds: int = Field(default=1, ge=1, le=100)
    scored_by: OneOrMore[str] = []
    unseen_by: OneOrMore[str] = []
    optional: bool = False


class LeaderboardSettings(Section):
    cohort: str
    baseline: str = "age"
    sets: dict[Name, LeaderboardSet] = Field(default={"everyone": LeaderboardSet()}, min_length=1)

    @model_validator(mode="after")
    def _labels_differ(self) -> Self:
        labels = [spec.label or name for name, spec in self.sets.items()]
        if twice := [label for label in labels if labels.count(label) > 1]:
            raise ValueError(f"two sets are called '{twice[0]}'. Give each its own `label`.")
        return self


class Study(Section):
    name: Name
    seed: int = Field(default=1, ge=0, lt=2**32)
    nhanes_dir: str = "resources/nhanes"
    nhanes_mirror: str | None = None
    markers: dict[Name, CustomMarker] = {}
    cohorts: dict[Name, Cohort] = Field(min_length=1)
    clocks: OneOrMore[str] = []
    split: Split = Split()
    evaluation: EvaluationSettings = EvaluationSettings()
    danhi: Danhi | None = None
    gold: Gold | None = None
    study: OwnStudy | None = None
    leaderboard: LeaderboardSettings | None = None
    evidence: bool = True

    @classmethod
    def arrange(cls, given: dict[str, Any]) -> dict[str, Any]:
        """If an own marker is named like one of the dictionary's, every mention is of the study's own."""
        declared = given.get("markers")
        own = (
            {name: OWN + name for name in declared if yields_its_name(name)}
            if isinstance(declared, dict)
            else {}
        )
        if not own:
            return given
        for path in _NAMING_MARKERS:
            given = _renamed(given, path.split("."), own)
        return given

    @field_validator("markers")
    @classmethod
    def _custom_names_are_free(cls, markers: dict[str, CustomMarker]) -> dict[str, CustomMarker]:
        for name in markers:
            if is_reserved(name) and not yields_its_name(name):
                raise ValueError(f"'{name}' already has a meaning. Give your marker another name.")
        return markers

    @model_validator(mode="after")
    def _names_resolve(self) -> Self:
        for name, cohort in self.cohorts.items():
            for columns in (cohort.columns, *cohort.waves):
                self._check_markers(f"cohorts.{name}.columns", columns)
            if self.split.folds and cohort.columns.split:
                raise ValueError(
                    f"cohorts.{name} maps a `split` column, but `split.folds` is set. Remove one."
                )
        for key in ("danhi", "gold", "study", "leaderboard"):
            if section := getattr(self, key):
                require(f"{key}.cohort", [section.cohort], self.cohorts, "a cohort of this study")
        if self.gold:
            require("gold.external", self.gold.external or [], self.cohorts, "a cohort of this study")
        return self

    def _check_markers(self, where: str, columns: Columns) -> None:
        for key, measurement in columns.markers.items():
            if key.startswith(RELEASED):
                continue
            name = key.removeprefix(OWN)
            if key not in dictionary() and name not in self.markers:
                hint = did_you_mean(name, [*Columns.model_fields, *dictionary(), *self.markers])
                raise ValueError(
                    f"{where}: unknown key '{name}'.{hint} A marker of your own is declared under `markers`."
                )
            if measurement.unit and key in dictionary():
                try:
                    dictionary()[name].conversion(measurement.unit)
                except BioclocksError as error:
                    raise ValueError(f"{where}.{name}: {error}") from None
            elif measurement.unit and measurement.unit != self.markers[name].unit:
                raise ValueError(
                    f"{where}.{name}: your own markers are not converted. "
                    f"Set `markers.{name}.unit` to {measurement.unit}, and use that unit in every cohort."
                )
            elif key not in dictionary():
                measurement.unit = self.markers[name].unit


def _renamed(part: Any, path: list[str], names: dict[str, str]) -> Any:
    """A copy, with other `names` for the keys or items at the end of `path`. There, * is any key or item."""

    def name_of(item: Any) -> Any:
        return names.get(item, item) if isinstance(item, str) else item

    if isinstance(part, list | tuple):
        return [_renamed(item, path[1:], names) if path else name_of(item) for item in part]
    if not isinstance(part, dict):
        return part
    if not path:
        return {key if value is None else name_of(key): value for key, value in part.items()}
    return {k: _renamed(v, path[1:], names) if path[0] in (k, "*") else v for k, v in part.items()}


def require(where: str, names: Iterable[str], known: Iterable[str], what: str) -> None:
    known = sorted(known)
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or f" Choose from: {', '.join(known) or 'none'}."
            raise BioclocksError(f"{where}: '{name}' is not {what}.{hint}")


def read_study_file(path: Path) -> Any:
    """YAML lets the last of two equal keys win, which would drop half of a column map unsaid."""
    try:
        return yaml.load(path.read_bytes(), _UniqueKeyLoader)
    except yaml.YAMLError as error:
        raise BioclocksError(f"{path} is not valid YAML: {error}") from None


class _UniqueKeyLoader(yaml.SafeLoader):
    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        mapping, seen = super().compose_mapping_node(anchor), set()
        for key, _ in mapping.value:
            if str(key.value) in seen:
                raise yaml.YAMLError(
                    f"line {key.start_mark.line + 1} repeats the key '{key.value}'. Keep one."
                )
            seen.add(str(key.value))
        return mapping
