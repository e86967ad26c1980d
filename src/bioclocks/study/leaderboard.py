"""A leaderboard's sets: which clocks each has, and whom they are trained on. It follows from the config."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bioclocks.clocks.clock import Clock
from bioclocks.cohort.cohort import Cohort
from bioclocks.errors import BioclocksError
from bioclocks.evaluation.conditions import Condition
from bioclocks.evaluation.leaderboard import Entrants
from bioclocks.evaluation.rounds import Round
from bioclocks.study.config import LeaderboardSet, require
from bioclocks.study.plan import Plan


@dataclass(frozen=True)
class Contest:
    """One set. With no `rounds`, the study's own models judge a cohort that did not train them."""

    label: str
    cohort: str
    spec: LeaderboardSet
    include: list[Condition]
    variables: dict[str, str]
    entrants: Entrants
    basis: dict[str, str]
    rounds: list[Round]


class Leaderboard:
    """`home` is the cohort that trains, and `skipped` has what each optional set would need."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.study = plan, plan.study
        self.home = self.study.gold.cohort if self.study.gold else None
        self.retrained = [
            name
            for name, c in plan.clocks.items()
            if c.training and c.trained_in == self.home and not c.exclusions
        ]
        self.rounds: dict[str, Round] = {}
        self.contests: list[Contest] = []
        self.skipped: dict[str, str] = {}
        section = self.study.leaderboard
        for name, spec in section.sets.items() if section else ():
            assert section
            self._add(name, spec, spec.cohort or section.cohort, spec.baseline or section.baseline)
        if section and not self.contests:
            raise BioclocksError(f"leaderboard: no set can be run. One needs {min(self.skipped.values())}.")

    def stored_name(self, round_: Round | None, clock: str) -> str:
        """The name of its model and scores. The study's own serve where they had the same people."""
        gold, split = self.study.gold, self.study.split
        if not (round_ and gold and clock in self.retrained):
            return clock
        is_the_studys = round_.seed == self.study.seed and gold.train_on == "train" and not split.folds
        return clock if is_the_studys and not round_.conditions else f"leaderboard/{round_.name}/{clock}"

    def _add(self, name: str, spec: LeaderboardSet, cohort: str, baseline: str) -> None:
        where, label, clocks = f"leaderboard.sets.{name}", spec.label or name, self.plan.clocks
        needed = [clock for clock in (baseline, *spec.scored_by) if clock != "age"]
        absent = [f"the cohort '{cohort}'"] * (cohort not in self.study.cohorts)
        absent += [f"the clock {clock}" for clock in needed if clock not in clocks]
        if absent and spec.optional:
            self.skipped[label] = absent[0]
            return
        require(where, [cohort], self.study.cohorts, "a cohort of this study")
        people = self.study.cohorts[cohort]
        if self.plan.outcome not in people.outcomes:
            raise BioclocksError(f"{where}: cohort '{cohort}' lacks the outcome {self.plan.outcome}. Map it.")
        unable = {key: why for key, clock in clocks.items() if (why := self._why_unable(clock, cohort))}
        able = [key for key in clocks if key not in unable]
        require(where, needed, able, f"a clock that cohort '{cohort}' can judge")
        given = [key for key, clock in clocks.items() if clock.model]
        require(f"{where}.unseen_by", spec.unseen_by, given, "a published or saved clock of this study")
        self.contests.append(
            Contest(
                label,
                cohort,
                spec,
                *_conditions(f"{where}.include", spec.include, cohort, people),
                Entrants(
                    {key: clock.title for key, clock in clocks.items()}, baseline, spec.scored_by, unable
                ),
                {key: self._basis(clocks[key], cohort, spec) for key in able},
                self._rounds(name, spec, cohort),
            )
        )

    def _why_unable(self, clock: Clock, cohort: str) -> str:
        if lacking := clock.lacks(self.study.cohorts[cohort]):
            return f"needs {', '.join(lacking[:5])}{f' and {len(lacking) - 5} more' * (len(lacking) > 5)}"
        if clock.trained_in and clock.name not in self.retrained and self._overlap(clock.trained_in, cohort):
            return "was trained on these people, and cannot be trained again for a set"
        return ""

    def _overlap(self, one: str, other: str) -> bool:
        first, second = self.study.cohorts[one], self.study.cohorts[other]
        if first.source == second.source == "nhanes":
            return any(cycle in second.chosen_cycles for cycle in first.chosen_cycles)
        same_source = first.source is not None and first.source == second.source
        return one == other or same_source or bool(set(first.paths) & set(second.paths))

    def _basis(self, clock: Clock, cohort: str, spec: LeaderboardSet) -> str:
        if clock.training:
            return "held out" if clock.trained_in == cohort else "external"
        if clock.name in spec.unseen_by:
            return clock.origin
        if clock.model and clock.model.provenance.population == cohort:
            return "in-sample"
        return clock.basis(cohort, self.study.cohorts[cohort], cross_fitted=False, held_out=True)

    def _rounds(self, name: str, spec: LeaderboardSet, cohort: str) -> list[Round]:
        where, study = f"leaderboard.sets.{name}", self.study
        if not self.home:
            if spec.train or spec.seeds > 1:
                raise BioclocksError(f"{where}: `train` and `seeds` need a `gold` section, to train clocks.")
            return []
        home = study.cohorts[self.home]
        if cohort != self.home and self._overlap(self.home, cohort):
            raise BioclocksError(
                f"{where}: cohort '{cohort}' has people of '{self.home}', which trains the clocks. Use "
                f"'{self.home}', and divide it by `train`."
            )
        if spec.seeds > 1 and (spec.train or cohort != self.home or home.columns.split):
            raise BioclocksError(
                f"{where}: `seeds` draws splits of cohort '{self.home}', but `train`, `cohort` or a mapped "
                "`split` already says who trains. Remove one."
            )
        if spec.train:
            conditions, variables = _conditions(f"{where}.train", spec.train, self.home, home)
            alike = (r for r in self.rounds.values() if [c.text for c in r.conditions] == spec.train)
            rounds = [next(alike, Round(f"set_{name}", study.seed, study.split.train, conditions, variables))]
        else:
            seeds = range(study.seed, study.seed + spec.seeds) if cohort == self.home else ()
            given = bool(home.columns.split)
            rounds = [Round(f"seed_{seed}", seed, study.split.train, split_given=given) for seed in seeds]
        for one in rounds:
            if any(self.stored_name(one, clock) != clock for clock in self.retrained):
                self.rounds[one.name] = one
        return rounds


def _conditions(
    where: str, texts: Sequence[str], name: str, cohort: Cohort
) -> tuple[list[Condition], dict[str, str]]:
    conditions = [replace(Condition.parse(text), where=where) for text in texts]
    names = [variable for condition in conditions for variable in condition.names]
    require(where, names, cohort.variables, f"a covariate or mapped column of cohort '{name}'")
    return conditions, {variable: cohort.variables[variable] for variable in names}
