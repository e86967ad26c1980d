"""The column map: where each canonical column is in a table, and how it is coded."""

from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from typing import Any, Literal, Self

from pydantic import BaseModel, model_validator

from bioclocks.markers.derived import derivable
from bioclocks.markers.dictionary import OWN, answered_by
from bioclocks.settings import Code, Name, OneOrMore, Section

TimeUnit = Literal["years", "months", "weeks", "days"]
PER_YEAR: dict[str, float] = {"years": 1, "months": 12, "weeks": 365.25 / 7, "days": 365.25}
SIDES = ("train", "validation")
DISEASES = ("hypertension", "diabetes", "cancer", "stroke")
HABITS = ("smoking", "heavy_drinking", "inactivity", "poor_diet", "sedentary")
CAUSES = ("cancer", "heart", "cerebrovascular", "respiratory", "alzheimer", "diabetes", "extrinsic")


class Column(Section):
    shorthand = "column"
    column: OneOrMore[str]
    missing: OneOrMore[Code] = []
    keep: OneOrMore[Code] = []


class Number(Column):
    """Several columns are repeated readings, and are averaged unless `combine` says otherwise."""

    combine: Literal["mean", "max", "sum"] = "mean"
    values: dict[Code, float] | None = None
    recode: dict[Code, float] = {}
    valid: tuple[float, float] | None = None


class Checked(Number):
    """`check_unit: false`, like `valid`, lets the reading go on past a doubt about the values."""

    check_unit: bool = True


class Measurement(Checked):
    unit: str | None = None
    unit_column: Column | None = None
    stored_as: Literal["log", "log1p", "log2", "log10"] | None = None


class Score(Checked):
    """A biological age that the table already has."""

    label: str | None = None


class Age(Checked):
    """With `born` the column holds the year of the examination, and with `birth_date` its date."""

    born: Number | None = None
    birth_date: Column | None = None
    at: Literal["this_visit", "first_visit"] = "this_visit"


class Flag(Column):
    """Yes or no. With several columns, yes in any of them is yes. With `several`, a cell can list codes."""

    several: bool = False
    present: OneOrMore[Code] = []
    absent: OneOrMore[Code] = []
    at_least: float | None = None


class Sex(Column):
    male: OneOrMore[Code] = []
    female: OneOrMore[Code] = []


class Side(Column):
    train: OneOrMore[Code] = ["train", "training"]
    validation: OneOrMore[Code] = ["validation", "test"]


class Cause(Column):
    """With no codes listed, the column holds ICD-10 codes."""

    cancer: OneOrMore[Code] = []
    heart: OneOrMore[Code] = []
    cerebrovascular: OneOrMore[Code] = []
    respiratory: OneOrMore[Code] = []
    alzheimer: OneOrMore[Code] = []
    diabetes: OneOrMore[Code] = []
    extrinsic: OneOrMore[Code] = []

    @property
    def listed(self) -> dict[str, list[str]]:
        return {cause: codes for cause in CAUSES if (codes := getattr(self, cause))}


class Date(Column):
    """With `month`, the column holds the year."""

    month: Column | None = None
    day: Column | None = None


class Onset(Date):
    """The date of an event. With a column of `code` beside it, only some codes count."""

    undated: OneOrMore[Code] = []
    code: Column | None = None
    codes: OneOrMore[Code] = ["*"]
    but_not: OneOrMore[Code] = []


class Visit(Column):
    unit: TimeUnit | Literal["date"] | None = None


class Duration(Section):
    """A time in a column, an age at exit, or dates."""

    shorthand = "column"
    column: Number | None = None
    unit: TimeUnit | None = None
    since: Literal["this_visit", "first_visit"] = "this_visit"
    exit_age: Number | None = None
    censor_date: date | None = None

    def check_one_source(self, dated: bool, date_key: str) -> Self:
        if (self.column is not None) + (self.exit_age is not None) + dated != 1:
            raise ValueError(f"give exactly one of `column` (a time), `exit_age` or `{date_key}` (a date).")
        if self.column and not self.unit:
            raise ValueError("state the `unit` of the time: years, months, weeks or days.")
        if self.censor_date and not dated:
            raise ValueError(f"`censor_date` needs dates: give `{date_key}`.")
        return self


class FollowUp(Duration):
    start: Date | None = None
    death: OneOrMore[Date] = []
    last_seen: OneOrMore[Date] = []
    undated_deaths: Literal["refuse", "midpoint"] = "refuse"

    @model_validator(mode="after")
    def _has_an_end(self) -> Self:
        if self.start and not (self.censor_date or self.last_seen):
            raise ValueError("say when survivors' follow-up ends, with `censor_date` or `last_seen`.")
        if self.undated_deaths == "midpoint" and not self.censor_date:
            raise ValueError("`undated_deaths: midpoint` needs a `censor_date`.")
        return self.check_one_source(self.start is not None, "start")


class Event(Duration):
    """With `disease`, its prevalent cases are those who had that disease at the examination."""

    label: str | None = None
    disease: Literal["hypertension", "diabetes", "cancer", "stroke"] | None = None
    date: OneOrMore[Onset] = []
    codes: OneOrMore[Code] = []
    status: Flag | None = None
    prevalent: Flag | None = None

    @model_validator(mode="after")
    def _has_a_status(self) -> Self:
        if self.date and self.codes:
            raise ValueError("give `date` (a column) or `codes` (of the table of `diagnoses`), not both.")
        if not (self.date or self.codes or self.status):
            raise ValueError("give `status`, the column that says whether the event happened.")
        return self.check_one_source(bool(self.date or self.codes), "date")


class Covariate(Checked):
    """Numeric, unless it has a `reference` level, as `cuts` and `order` give it.

    `transform` is for the models: the cohort keeps the values as they are.
    """

    label: str | None = None
    reference: Code | None = None
    levels: dict[Code, Code] | None = None
    order: list[Code] = []
    cuts: OneOrMore[float] = []
    labels: list[Code] = []
    transform: Literal["log2", "log10", "log", "log1p"] | None = None
    weight: Number | None = None

    @property
    def is_ranked(self) -> bool:
        return bool(self.cuts or self.order)

    @property
    def ordered_levels(self) -> list[str]:
        if not self.cuts:
            return self.order or list(dict.fromkeys((self.levels or {}).values()))
        cuts = [f"{cut:.12g}" for cut in self.cuts]
        between = [f"{low} to <{high}" for low, high in pairwise(cuts)]
        return self.labels or [f"<{cuts[0]}", *between, f"{cuts[-1]}+"]

    @model_validator(mode="after")
    def _levels_agree(self) -> Self:
        if self.cuts and (self.order or self.levels):
            raise ValueError(
                "`cuts` makes its own levels, so leave out `order` and `levels`. `labels` names them."
            )
        if any(low >= high for low, high in pairwise(self.cuts)):
            raise ValueError("`cuts` must rise, such as [5, 10].")
        if self.labels and (not self.cuts or len(self.labels) != len(self.cuts) + 1):
            raise ValueError(
                "`labels` names the levels of `cuts`, so it needs one more name than there are cuts."
            )
        levels = self.ordered_levels
        if self.is_ranked and not 1 < len(levels) == len({level.casefold() for level in levels}):
            raise ValueError("list at least two levels, and each only once.")
        if self.order and self.levels and set(self.order) != set(self.levels.values()):
            names = ", ".join(dict.fromkeys(self.levels.values()))
            raise ValueError(f"`order` must list the names of the `levels`: {names}.")
        if self.is_ranked and self.reference is None:
            self.reference = levels[0]
        if levels and self.reference not in levels:
            raise ValueError(f"`reference` must be one of the levels: {', '.join(levels)}.")
        if self.transform and self.reference is not None:
            raise ValueError(
                "a category has no logarithm. Leave out `transform`, or what makes it a category."
            )
        return self


class Survey(Section):
    weight: Number
    fasting_weight: Number | None = None
    stratum: Column | None = None
    cluster: Column | None = None


class Columns(Section):
    id: Column | None = None
    age: Age
    sex: Sex | None = None
    visit: Visit | None = None
    split: Side | None = None
    follow_up: FollowUp | None = None
    died: Flag | None = None
    cause: Cause | None = None
    causes_withheld: Flag | None = None
    potential_follow_up: Number | None = None
    top_coded: Flag | None = None
    period: Column | None = None
    hypertension: Flag | None = None
    diabetes: Flag | None = None
    cancer: Flag | None = None
    stroke: Flag | None = None
    smoking: Flag | None = None
    heavy_drinking: Flag | None = None
    inactivity: Flag | None = None
    poor_diet: Flag | None = None
    sedentary: Flag | None = None
    comorbidity: Number | None = None
    self_rated_health: Number | None = None
    frailty: dict[Name, Flag] = {}
    markers: dict[str, Measurement] = {}

    @classmethod
    def arrange(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Any other key is a marker. The study checks those names, since it can declare its own."""
        others = {key: value for key, value in given.items() if key not in cls.model_fields}
        fixed = {key: value for key, value in given.items() if key in cls.model_fields}
        markers = given.get("markers", {}) | others
        # A study's own marker takes the place of a preset's namesake.
        return fixed | {
            "markers": {name: spec for name, spec in markers.items() if f"{OWN}{name}" not in markers}
        }

    @property
    def derived(self) -> list[str]:
        return [name for name in derivable(self.markers) if OWN + name not in self.markers]

    @property
    def answered(self) -> dict[str, str]:
        """The dictionary's questions that another key of the map answers, and that key."""
        return {
            name: key
            for name, key in answered_by().items()
            if getattr(self, key) and not {name, OWN + name} & self.markers.keys()
        }

    @model_validator(mode="after")
    def _outcome_is_whole(self) -> Self:
        if self.follow_up and not (self.died or self.follow_up.death):
            raise ValueError("`follow_up` needs `died`, or a `death` date of its own.")
        if (self.died or self.cause) and not self.follow_up:
            raise ValueError("`died` and `cause` need `follow_up`. Map it, or leave them out.")
        return self


def entries(section: object) -> Iterator[Column]:
    """Every entry that names source columns, in a part of the study file."""
    if isinstance(section, Column):
        yield section
    if isinstance(section, BaseModel):
        section = [value for _, value in section]
    if isinstance(section, dict):
        section = list(section.values())
    if isinstance(section, list):
        for part in section:
            yield from entries(part)


def named_columns(section: object) -> Iterator[str]:
    return (name for entry in entries(section) for name in entry.column)
