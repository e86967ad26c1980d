"""A study's clocks, and where each is trained and scored. It follows from the config alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from bioclocks.clocks import danhi, gold
from bioclocks.clocks.clock import OMICS, Clock
from bioclocks.clocks.inputs import Input, standard_input
from bioclocks.clocks.model import Model
from bioclocks.clocks.recipe import ENOUGH_MARKERS, Recipe
from bioclocks.clocks.registry import BENCHMARK, load_model, load_models, recipes, shipped_models
from bioclocks.clocks.selection import OMICS_MISSING_PER_PERSON
from bioclocks.clocks.training import Selecting, Trainees, Training
from bioclocks.cohort.columns import DISEASES
from bioclocks.cohort.filters import Exclusions
from bioclocks.errors import BioclocksError
from bioclocks.evaluation.disclosure import Disclosure
from bioclocks.markers.dictionary import OWN, unit_key
from bioclocks.study.config import CustomMarker, Danhi, Gold, Lasso, OwnStudy, Study, require

# What the scores file carries of a cohort, besides its events, its covariates and the study's variables.
_CARRIED = [
    *("id", "visit", "wave", "visit_years", "age", "sex", "split", "fold", "period"),
    *("follow_up", "died", "cause", "causes_withheld"),
    *("survey_weight", "survey_fasting_weight", "survey_stratum", "survey_cluster"),
]


class Plan:
    def __init__(self, study: Study, models: Sequence[Model] = ()) -> None:
        """`models` are in memory, and stand for entries of `clocks`."""
        self.study = study
        self.clocks: dict[str, Clock] = {}
        # For each clock of the GOLD paper that the cohort cannot train: its title, and what it needs.
        self.left_out: dict[str, tuple[str, str]] = {}
        if study.danhi:
            self._add_danhi(study.danhi)
        if study.gold:
            self._add_gold_family(study.gold)
            self._add_published()
        self._add_given(models)
        if not self.clocks:
            raise BioclocksError(
                "the study has no clock. List some under `clocks`, such as `clocks: [phenoage]`, give a "
                "cohort `scores`, or train some with `danhi: {cohort: ...}` or `gold: {cohort: ...}`."
            )

    def scored_in(self, cohort: str) -> list[str]:
        return [name for name, clock in self.clocks.items() if not clock.lacks(self.study.cohorts[cohort])]

    def studied(self, section: OwnStudy) -> list[str]:
        """The clocks of the user's own study."""
        scored = self.scored_in(section.cohort)
        names = [self._names.get(entry, entry) for entry in section.clocks or []]
        require("study.clocks", names, scored, f"a clock that can score cohort '{section.cohort}'")
        names = names or [name for name in scored if self.clocks[name].asked_for]
        if not names:
            raise BioclocksError(f"study: none of the clocks can score cohort '{section.cohort}'.")
        return list(dict.fromkeys(names))

    @property
    def outcome(self) -> str:
        """The one that clocks are judged by."""
        if self.study.gold:
            return self.study.gold.outcome
        held = [name for cohort in self.study.cohorts.values() for name in cohort.outcomes]
        return "death" if "death" in held or not held else held[0]

    def carried(self, cohort: str) -> dict[str, str]:
        """The cohort's columns that go into the scores file, with their names there."""
        spec, own = self.study.cohorts[cohort], self.study.study
        events = [f"{prefix}_{name}" for name in spec.events for prefix in ("time_to", "incident")]
        asked = own.variables if own and own.cohort == cohort else []
        named = {spec.variables[name]: name for name in (*spec.covariates, *asked)}
        return {name: name for name in (*_CARRIED, *events)} | named

    def remarks(self) -> Iterator[str]:
        """What a user may expect, and will not get."""
        yield from (f"{title} needs {needs}." for title, needs in self.left_out.values())
        if (
            (own := self.study.study)
            and (own.adjustments or own.strata or own.subgroups)
            and not (own.exposures or self.study.cohorts[own.cohort].outcomes)
        ):
            yield "The study's variables are in no model: that needs `study.exposures`, or an outcome."
        for name, cohort in self.study.cohorts.items():
            clocks = [self.clocks[clock] for clock in self.scored_in(name)]
            if not clocks:
                yield f"None of the clocks can score cohort '{name}'."
            for kind in cohort.omics():
                if not any(kind in clock.omics_in(cohort) for clock in clocks):
                    yield f"No clock uses the {kind} of cohort '{name}'. The `gold` section trains one."
            has_exclusions = any(clock.exclusions for clock in clocks)
            for disease in DISEASES:
                if has_exclusions and disease in cohort.events and disease not in cohort.holds:
                    yield (
                        f"In cohort '{name}', nobody is excluded for {disease} at baseline. To exclude the "
                        f"prevalent cases of that event, give it `disease: {disease}`."
                    )

    def _add_danhi(self, section: Danhi) -> None:
        markers = [section.glucose if name == "fasting_glucose" else name for name in danhi.MARKERS]
        holds = self.study.cohorts[section.cohort].holds
        if absent := [name for name in ("sex", *markers) if name not in holds]:
            remedy = "Map them."
            if absent == ["fasting_glucose"] and "glucose" in holds:
                remedy = "To use random glucose instead, set `danhi.glucose: glucose`."
            raise BioclocksError(f"danhi: cohort '{section.cohort}' maps no {', '.join(absent)}. {remedy}")
        settings = section.model_dump(mode="json", exclude={"cohort", "subsample"})
        self._add_trained(
            self._training(danhi.RECIPE, section.cohort, Trainees(section.min_age), markers, settings),
            needs=["sex", *markers],
            exclusions=Exclusions(
                markers, section.sexes, section.min_age, section.extrinsic_deaths, section.outlier_percent
            ),
            league_set=danhi.Danhi.league_set,
        )

    def _add_gold_family(self, section: Gold) -> None:
        if not self.study.cohorts[section.cohort].outcomes:
            raise BioclocksError(
                f"gold: cohort '{section.cohort}' has no outcome to train on. Map `follow_up` and `died`, "
                "or an event, or remove the `gold` section and list published `clocks`."
            )
        self._add_clinical(section, gold.GOLD, "markers", section.selection, gold.CANDIDATES)
        self._add_clinical(
            section, gold.LIGHT, "light_markers", section.light_selection, gold.LIGHT_CANDIDATES
        )
        for kind, recipe in gold.OF_OMICS.items():
            cohorts = self.study.cohorts
            if holder := next(
                (key for key in (section.cohort, *cohorts) if kind in cohorts[key].omics()), None
            ):
                self._add_omics(section, recipe, holder, kind)
        self._add_comparators(section)
        trained = (clock.training.recipe for clock in self.clocks.values() if clock.training)
        if not any(recipe.module == gold.GOLD.module or recipe.any_panel for recipe in trained):
            _, needs = self.left_out[gold.GOLD.name]
            raise BioclocksError(f"gold: it needs {needs}. Map them, or list your own under `gold.markers`.")

    def _add_clinical(
        self, section: Gold, recipe: Recipe, key: str, lasso: Lasso, usual: Sequence[str]
    ) -> None:
        held, choice = self.study.cohorts[section.cohort].markers, getattr(section, key)
        listed = list(dict.fromkeys(choice if isinstance(choice, list) else recipe.markers))
        what = f"a marker of cohort '{section.cohort}'"
        require(f"gold.{key}", listed if isinstance(choice, list) else [], held, what)
        require(f"the candidates for {recipe.title}", lasso.candidates or [], held, what)
        offered = lasso.candidates or [name for name in dict.fromkeys([*listed, *usual]) if name in held]
        selected = choice == "selection"
        markers = offered if selected else listed
        if self._is_left_out(recipe, markers or listed, section.cohort):
            return
        training = self._for_gold(section, recipe, section.cohort, markers)
        self._add_trained(
            replace(training, selected=selected, optional=gold.GOLD.name in self.clocks),
            # Which markers a selection keeps is not known yet; any that a cohort lacks are flagged.
            needs=[] if selected else markers,
            selecting=Selecting(
                section.cohort, training.people, _lasso(lasso, section), self._inputs(offered)
            ),
            with_sex=recipe is gold.GOLD,
        )

    def _add_omics(self, section: Gold, recipe: Recipe, cohort: str, kind: str) -> None:
        training = self._for_gold(section, recipe, cohort, [])
        settings = training.settings | {"max_missing": OMICS_MISSING_PER_PERSON}
        self._add_trained(
            replace(training, settings=settings, omics=kind, selected=True),
            selecting=Selecting(cohort, training.people, _lasso(section.omics, section), omics=kind),
            league_set=OMICS,
        )

    def _add_comparators(self, section: Gold) -> None:
        holds, own = self.study.cohorts[section.cohort].holds, self.clocks.get(gold.GOLD.name)
        golds = own.needs if own and own.needs else gold.MARKERS
        for recipe in (recipe for recipe in recipes().values() if recipe.comparator):
            switched_on = [marker for key, marker in recipe.switched.items() if getattr(section, key)]
            markers = [*(recipe.markers or golds), *switched_on]
            if recipe.any_panel and len(holds.intersection([*markers, *recipe.extra])) >= ENOUGH_MARKERS:
                markers = [name for name in markers if name in holds]
            needs = [*markers, "sex"] if recipe.by_sex else markers
            if recipe.one_of and holds.isdisjoint(recipe.one_of):
                continue
            if not self._is_left_out(recipe, needs, section.cohort):
                markers = list(dict.fromkeys([*markers, *(name for name in recipe.extra if name in holds)]))
                training = self._for_gold(section, recipe, section.cohort, markers)
                self._add_trained(replace(training, optional=True), needs=[] if recipe.any_panel else needs)

    def _add_published(self) -> None:
        """The GOLD paper's comparisons take every published clock that a cohort gives for all its people."""
        for name in shipped_models(published=True):
            clock = self._of_model(load_model(name), asked_for=False)
            if not clock.league_set and any(
                not clock.lacks(cohort) for cohort in self.study.cohorts.values()
            ):
                self.clocks[name] = clock

    def _add_given(self, models: Sequence[Model]) -> None:
        study = self.study
        supplied = {name: score for cohort in study.cohorts.values() for name, score in cohort.scores.items()}
        # A study can name a shipped model without listing it twice.
        named = (study.study and study.study.clocks) or []
        entries = [
            *study.clocks,
            *(name for name in named if name in shipped_models() and name not in (*supplied, *self.clocks)),
        ]
        entries = list(dict.fromkeys(entries))
        loaded = load_models(entries, taken=[*self.clocks, *supplied])
        self._names = {entry: model.name for entry, model in zip(entries, loaded, strict=True)}
        for model in (*loaded, *models):
            self.clocks[model.name] = clock = self._of_model(model, asked_for=True)
            self._require_a_cohort(clock, model)
        for name, score in supplied.items():
            if name in self.clocks:
                raise BioclocksError(
                    f"scores: '{name}' is already a clock of this study. Name yours otherwise."
                )
            self.clocks[name] = Clock(name, score.label or name, "", "column", league_set="your scores")
        for name in self.clocks:
            if name == "age" or name.endswith("_and_sex"):
                raise BioclocksError(f"a clock cannot be named '{name}', as a league's references are.")

    def _of_model(self, model: Model, asked_for: bool) -> Clock:
        min_age = self.study.gold.min_age if self.study.gold else None
        return Clock.of_model(
            model, min_age, asked_for, model.name == BENCHMARK and model.provenance.published
        )

    def _require_a_cohort(self, clock: Clock, model: Model) -> None:
        gaps = {name: clock.lacks(cohort) for name, cohort in self.study.cohorts.items()}
        nearest = min(gaps, key=lambda name: len(gaps[name]))
        if gaps[nearest]:
            raise BioclocksError(
                f"clocks: {clock.name} needs {', '.join(gaps[nearest][:20])} in cohort '{nearest}'. "
                "Map them, or leave the clock out."
            )
        for marker in model.inputs:
            own = self.study.markers.get(marker.name)
            if (
                own
                and marker.kind != "marker"
                and marker.unit
                and unit_key(own.unit or "") != unit_key(marker.unit)
            ):
                raise BioclocksError(
                    f"clocks: {clock.name} takes {marker.name} in {marker.unit}, and your own markers are "
                    f"not converted. If your data are in that unit, set `markers.{marker.name}.unit` to it."
                )

    def _add_trained(self, training: Training, **fields: Any) -> None:
        recipe, min_age = training.recipe, training.people.min_age
        self.clocks[recipe.name] = Clock(
            recipe.name, recipe.title, recipe.source, "trained", training=training, min_age=min_age, **fields
        )

    def _is_left_out(self, recipe: Recipe, needs: Sequence[str], cohort: str) -> bool:
        if absent := [name for name in needs if name not in self.study.cohorts[cohort].holds]:
            self.left_out[recipe.name] = (recipe.title, f"{', '.join(absent)} in cohort '{cohort}'")
        return bool(absent)

    def _for_gold(self, section: Gold, recipe: Recipe, cohort: str, markers: Sequence[str]) -> Training:
        outcomes = self.study.cohorts[cohort].outcomes
        require("gold.outcome", [section.outcome], outcomes, f"an outcome of cohort '{cohort}'")
        outcome = None if recipe.outcome == "unused" else section.outcome
        people = Trainees(section.min_age, section.train_on == "all", outcomes[outcome] if outcome else None)
        settings = {key: getattr(section, key) or None for key in recipe.settings}
        return replace(self._training(recipe, cohort, people, markers, settings), outcome=outcome)

    def _training(
        self, recipe: Recipe, cohort: str, people: Trainees, markers: Sequence[str], settings: dict[str, Any]
    ) -> Training:
        spec, inputs = self.study.cohorts[cohort], self._inputs(markers)
        fewest = Disclosure.of(self.study.evaluation.suppress_below).fewest
        return Training(
            recipe,
            cohort,
            people,
            inputs,
            settings,
            simulated=spec.simulated,
            surveyed=bool(spec.survey),
            fewest=fewest,
        )

    def _inputs(self, markers: Sequence[str]) -> list[Input]:
        own = {name: self.study.markers.get(name.removeprefix(OWN), CustomMarker()) for name in markers}
        return [standard_input(name, marker.unit, marker.transform) for name, marker in own.items()]


def _lasso(lasso: Lasso, section: Gold) -> dict[str, Any]:
    return lasso.model_dump(exclude={"candidates"}) | {"limits": section.limits or None}
