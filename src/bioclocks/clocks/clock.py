"""A clock as a study sees it: what it needs, whom it applies to, and where it comes from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bioclocks.clocks.model import Model
from bioclocks.clocks.recipe import enough
from bioclocks.clocks.scoring import Scoring
from bioclocks.clocks.training import Selecting, Training
from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.filters import Exclusions

OMICS = "omics"


@dataclass(frozen=True)
class Clock:
    """A trained clock has a `training`, a published or saved one its `model`, and a user's column neither.

    needs         the canonical columns that it cannot do without
    min_age       younger people are scored, but enter no analysis; `exclusions` does more of the same
    league_set    a clock that few people have is compared in this further set, to keep the main one whole
    asked_for     false for a published clock that only the GOLD paper's comparisons bring in
    is_benchmark  a league gives every clock's gain over it
    with_sex      a league also holds it in a Cox model with sex, and gives the gains over that
    """

    name: str
    title: str
    source: str
    origin: Literal["trained", "published", "saved", "column"]
    needs: Sequence[str] = ()
    training: Training | None = None
    selecting: Selecting | None = None
    model: Model | None = None
    min_age: float | None = None
    exclusions: Exclusions | None = None
    league_set: str | None = None
    asked_for: bool = True
    is_benchmark: bool = False
    with_sex: bool = False

    @classmethod
    def of_model(cls, model: Model, min_age: float | None, asked_for: bool, is_benchmark: bool) -> "Clock":
        has_features = any(marker.kind == "feature" for marker in model.inputs)
        return cls(
            model.name,
            model.title or model.name,
            model.provenance.source,
            "published" if model.provenance.published else "saved",
            needs=[]
            if model.max_missing
            else [marker.columns[0] for marker in model.inputs if not marker.optional],
            model=model,
            min_age=min_age,
            league_set=OMICS
            if has_features
            else model.provenance.settings.get("league_set", model.league_set),
            asked_for=asked_for,
            is_benchmark=is_benchmark,
        )

    @property
    def trained_in(self) -> str | None:
        return self.training.cohort if self.training else None

    @property
    def markers(self) -> list[str]:
        holder = self.training or self.model
        return [marker.stored_as for marker in holder.inputs] if holder else []

    @property
    def outcome(self) -> str | None:
        """The one that it was trained on, and that any hazard of its own is therefore of."""
        if self.model:
            return self.model.provenance.settings.get("outcome", "death")
        return self.training.outcome if self.training else None

    def omics_in(self, cohort: Cohort) -> list[str]:
        """The kinds of the cohort's omics tables in which its features may be."""
        if self.league_set != OMICS:
            return []
        return [kind for kind in cohort.omics() if not self.training or kind == self.training.omics]

    def lacks(self, cohort: Cohort) -> list[str]:
        """What the cohort would need for this clock to score it."""
        if self.omics_in(cohort):
            return []
        if self.training and self.training.omics:
            return [self.training.omics]
        if self.model:
            sex = ["sex"] if self.model.sexes and "sex" not in cohort.holds else []
            return [*sex, *self.model.lacks(cohort.markers)]
        if self.origin == "column":
            return [] if self.name in cohort.scores else [f"the score {self.name}"]
        if self.training and self.training.recipe.any_panel:
            absent = [name for name in self.markers if name not in cohort.holds]
            return absent if len(self.markers) - len(absent) < enough(len(self.markers)) else []
        return [name for name in self.needs if name not in cohort.holds]

    def scoring(self, cohort: Cohort) -> Scoring:
        return Scoring(
            cohort.markers, self.min_age, f"score:{self.name}" if self.origin == "column" else None
        )

    def has_seen(self, cohort: str) -> bool:
        """Whether only the cohort's validation people can judge it."""
        return (
            self.training is not None and self.training.cohort == cohort and not self.training.people.everyone
        )

    def is_simulated(self) -> bool:
        return bool(
            (self.training and self.training.simulated) or (self.model and self.model.provenance.simulated)
        )

    def basis(self, name: str, cohort: Cohort, cross_fitted: bool, held_out: bool) -> str:
        """How the people of the cohort called `name` stand to those that it was made from."""
        if self.model:
            same_people = cohort.population and self.model.provenance.population == cohort.population
            return "in-sample" if same_people else self.origin
        if not self.training:
            return "supplied"
        if self.trained_in != name:
            return "external"
        if not self.has_seen(name):
            return "apparent"
        if cross_fitted:
            return "cross-fitted"
        return "held out" if held_out else "training and validation"
