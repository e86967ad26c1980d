"""Asking for an analysis of a study, and learning from the config alone what it would lack."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from bioclocks.cohort.cohort import DEATHS
from bioclocks.evaluation.analysis import Analysis
from bioclocks.evaluation.groups import Group
from bioclocks.evaluation.horizon import Horizon
from bioclocks.evaluation.request import Request
from bioclocks.evaluation.sample import Sample
from bioclocks.study.catalogue.wording import among
from bioclocks.study.plan import Plan

_HOW_TO_MAP = {
    "unhealthy_lifestyle": "smoking, heavy_drinking, inactivity, poor_diet, sedentary and bmi",
    "frailty_index": "frailty",
    "survey_weight": "survey",
}


class Context:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.study = plan, plan.study
        settings = self.study.evaluation
        self.outcome, self.min_events, self.horizon = plan.outcome, settings.min_events, settings.horizon
        self.at = Horizon(self.horizon, settings.horizon_reached_at or self.horizon, self.min_events)

    def holds(self, cohort: str, column: str) -> bool:
        return column in self.study.cohorts[cohort].holds

    def people(self, cohort: str, *clocks: str, held_out: bool = False, **options: Any) -> Request:
        """Clocks that cannot score the cohort are dropped. `held_out` drops whoever trained one."""
        scored, spec = self.plan.scored_in(cohort), self.study.cohorts[cohort]
        usable = [self.plan.clocks[name] for name in clocks if name in scored]
        if clocks and not usable:
            return Request(cohort, [], lacks=self.clock_needs(cohort, clocks[0]))
        cross_fitted = bool(self.study.split.folds)
        return Request(
            cohort,
            [clock.name for clock in usable],
            held_out=held_out and any(clock.has_seen(cohort) for clock in usable),
            censor_extrinsic=any(c.exclusions and c.exclusions.extrinsic_deaths == "censor" for c in usable),
            clamped=[clock.name for clock in usable if clock.origin == "published"],
            simulated=spec.simulated or any(clock.is_simulated() for clock in usable),
            basis={clock.name: clock.basis(cohort, spec, cross_fitted, held_out) for clock in usable},
            **options,
        )

    def for_splitting(self, cohort: str, clock: str, **options: Any) -> Request:
        """Both sides of the split, for an analysis that fits to one and reports on the other."""
        return replace(self.people(cohort, clock, held_out=True, **options), held_out=False)

    def each(self, cohorts: Sequence[str], clocks: Sequence[str], **options: Any) -> list[Request]:
        """Each clock on its own people."""
        return [self.people(cohort, clock, **options) for cohort in cohorts for clock in clocks]

    def everything(self, **options: Any) -> list[Request]:
        """Each clock in each cohort that it can score."""
        cohorts = self.study.cohorts
        return [one for name in cohorts for one in self.each([name], self.plan.scored_in(name), **options)]

    def ask(
        self,
        function: Callable[..., pd.DataFrame],
        people: Request | Sequence[Request],
        *,
        by: Sequence[Group] = (),
        outcomes: Sequence[str] = (),
        needs: Sequence[str] = (),
        columns: Sequence[str] = (),
        reads: Sequence[str] = ("sample",),
        together: bool = False,
        prepare: Callable[[Sample], Sample] | None = None,
        keys: dict[str, str] | None = None,
        thin: bool = False,
        users_model: bool = False,
        otherwise: str = "another cohort",
        **arguments: Any,
    ) -> Analysis:
        """`needs` are columns that a cohort must hold, and `columns` others to load where it has them.

        `thin` is for counts, which hold however few the events. `otherwise` is what having no people lacks.
        """
        kept, gaps = [], []
        for request in [people] if isinstance(people, Request) else people:
            held = self.study.cohorts[request.cohort].outcomes
            possible = {
                name: replace(held[name], competing=tuple(request.competing))
                for name in outcomes
                if name in held
            }
            absent = [_HOW_TO_MAP.get(name, name) for name in needs if not self.holds(request.cohort, name)]
            if outcomes and not possible:
                absent += self._outcome_needs(request.cohort, outcomes[0])
            if request.lacks or absent:
                gaps.append(request.lacks or f"{', '.join(absent)} in cohort '{request.cohort}'")
            else:
                kept.append(replace(request, outcomes=possible))
        return Analysis(
            function,
            kept,
            by,
            list(dict.fromkeys([*needs, *columns, *(group.column for group in by)])),
            reads,
            together,
            arguments,
            prepare,
            keys or {},
            self.min_events if outcomes and not thin else 0,
            users_model,
            lacks=None if kept else f"needs {gaps[0] if gaps else otherwise}",
        )

    def among(self, *analyses: Analysis) -> str:
        """The people whom they are really run on, for a caption."""
        return among(self.plan, [request for analysis in analyses for request in analysis.requests])

    def clock_needs(self, cohort: str, clock: str) -> str:
        if clock in self.plan.clocks:
            lacking = self.plan.clocks[clock].lacks(self.study.cohorts[cohort])
            return f"{', '.join(lacking)} in cohort '{cohort}'"
        if clock in self.plan.left_out:
            return "{}, and so {}".format(*self.plan.left_out[clock])
        return f"the clock {clock}"

    def _outcome_needs(self, cohort: str, outcome: str) -> list[str]:
        if outcome not in DEATHS:
            return ["events"]
        deaths = [] if self.holds(cohort, "died") else ["follow_up", "died"]
        return [*deaths, "cause"] if DEATHS[outcome].cause else deaths
