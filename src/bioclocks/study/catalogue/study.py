"""The items of a researcher's own study."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from bioclocks.evaluation import associations, curves, describe, waves
from bioclocks.evaluation.associations import DIFF, Models
from bioclocks.evaluation.groups import Group
from bioclocks.evaluation.regression import with_residual
from bioclocks.evaluation.request import Request
from bioclocks.study.catalogue.context import Context
from bioclocks.study.catalogue.labels import labels
from bioclocks.study.catalogue.spec import Item, Panel, facets, forest, plot, ratio_forest
from bioclocks.study.catalogue.wording import MERGED_STEPS, THIN_BINS, among
from bioclocks.study.config import require

SECTION = "study"
_TESTED = (
    "under each adjustment set. A row's interaction p is a Wald test that its term's estimate is the same in "
    "all subgroups of that variable."
)


def items(c: Context) -> Iterator[Item]:
    question = _Question(c)
    yield from question.description()
    yield from question.hazards()
    yield from question.exposures()
    yield from question.visits()


class _Question:
    def __init__(self, c: Context) -> None:
        assert c.study.study
        self.c, self.section = c, c.study.study
        section, cohort = self.section, c.study.cohorts[self.section.cohort]
        of_cohort = f"of cohort '{section.cohort}'"
        require("study.outcomes", section.outcomes or [], cohort.outcomes, f"an outcome {of_cohort}")
        require("study", section.variables, cohort.variables, f"a covariate or mapped column {of_cohort}")
        self.clocks = c.plan.studied(section)
        self.outcomes = section.outcomes or [
            next((o for o in (c.outcome, *cohort.outcomes) if o in cohort.outcomes), "death")
        ]
        usual = {"crude": [], "minimal": [name for name in ("age", "sex", "period") if name in cohort.holds]}
        optional = "period" if "period" in cohort.holds and not section.adjustments else None
        orders = {name: list(s.levels.values()) for name, s in cohort.covariates.items() if s.levels}
        references = {name: s.reference for name, s in cohort.covariates.items() if s.reference is not None}
        self.models = Models(
            section.adjustments or usual, references, section.strata, section.time_scale, orders, optional
        )
        self.variables = {
            name: cohort.variables[name] for name in (*section.variables, *self.models.adjusted_for)
        }
        self.imputing: dict[str, Any] = {"imputations": section.imputations, "seed": c.study.seed}
        self.imputing["columns"] = ["period"]  # it stays within those in which a question was asked
        self.within: dict[str, Any] = {
            "groups": section.subgroups,
            "models": self.models,
            "min_events": c.min_events,
        }

        self.labels = labels(c.plan)
        self.adjusted = " ".join(
            f"The set '{label}' adjusts for {self.named(names) or 'nothing'}."
            for label, names in self.models.adjustments.items()
        )
        if optional:
            self.adjusted += " The table notes any estimate that the data could not adjust for period."
        self.imputed = (
            f" Where a variable has gaps, the estimates of complete cases stand beside those pooled over "
            f"{section.imputations} imputations."
            if section.imputations
            else ""
        )
        self.cox = f"Cox models on {'age' if section.time_scale == 'age' else 'follow-up'} as the time scale"
        if section.strata:
            self.cox += f", stratified by {self.named(section.strata)}"

    def named(self, names: Sequence[str]) -> str:
        return ", ".join(self.labels.get(name, name) for name in names)

    def references(self) -> str:
        """Those that the study file fixes. Any other category's follows from its data."""
        known = {"sex": "female", **self.models.references}
        return "".join(
            f" The reference level of {self.named([name])} is set to '{known[name]}'."
            for name in self.section.exposures
            if name in known
        )

    def people(self, **options: Any) -> list[Request]:
        return self.c.each([self.section.cohort], self.clocks, **options)

    def modelled(self, **options: Any) -> list[Request]:
        return [replace(request, variables=self.variables) for request in self.people(**options)]

    def among(self, requests: Sequence[Request]) -> str:
        return f"among {among(self.c.plan, requests)}"

    def description(self) -> Iterator[Item]:
        summary = self.c.ask(describe.summary, self.people(), variables=["age", "bioage", "diff"])
        yield Item("table_7", "The biological ages", "In years, among all eligible people.", [summary])
        bins = self.c.ask(describe.joint_bins, self.people(), x="age", y="bioage")
        drawing = plot("bins", "Age (years)", "Biological age (years)", col=["clock"], wrap=3, y="count")
        panel = Panel("Biological age against age", bins, drawing, min(len(self.clocks) / 3, 1), 1.9)
        caption = (
            "Among all eligible people, without the outer thousandth at each end. The line is a Diff of 0. "
            + THIN_BINS
        )
        yield Item("figure_4", panel.title, caption, [panel])

    def hazards(self) -> Iterator[Item]:
        """A clock that was trained on the outcome is judged on other people."""
        c, people = self.c, self.modelled(held_out=True)
        fitted: dict[str, Any] = {"outcomes": self.outcomes, "terms": [DIFF]}
        hazards = c.ask(
            associations.effects, people, users_model=True, models=self.models, **fitted, **self.imputing
        )
        drawing = ratio_forest("Hazard ratio for one year of Diff", x="clock", y="hr", hue="adjustment")
        drawing |= facets(row=["outcome"], col=["missing_data"], share="x")
        height = 0.6 + 0.09 * len(self.clocks) * (len(self.models.adjustments) + 1)
        caption = (
            f"The hazard ratio for one year of Diff, with its 95% interval. {self.cox}, "
            f"{self.among(people)}. A clock's sets use the same people. {self.adjusted}{self.imputed}"
        )
        panel = Panel("Hazard ratios", hazards, drawing, height=height)
        yield from _figure_and_table(1, "Hazard ratios under each adjustment", caption, panel)
        if self.section.subgroups:
            caption = f"For one year of Diff. {self.cox}, {self.among(people)}, {_TESTED} {self.adjusted}"
            analysis = c.ask(associations.subgroups, people, **fitted, **self.within)
            yield Item("table_3", "Hazard ratios in subgroups", caption, [analysis])

        thirds = Group(self.section.risk_groups, quantiles=[1 / 3, 2 / 3], labels=["Low", "Medium", "High"])
        judged, first = self.people(held_out=True), self.outcomes[:1]
        survival = c.ask(
            curves.survival_curves,
            judged,
            outcomes=first,
            prepare=with_residual,
            group=thirds,
            min_events=c.min_events,
        )
        cut = "Diff's residual on age and sex" if self.section.risk_groups == "residual" else "Diff"
        free = "Survival (%)" if self.outcomes[0] == "death" else "Free of the event (%)"
        drawing = plot("survival", "Years", free, col=["clock"], wrap=3, y="survival")
        panel = Panel("Survival by third", survival, drawing, height=2.1)
        about = "mean age, share of men and hazard ratio adjusted for both"
        if not c.holds(self.section.cohort, "sex"):
            cut, about = cut.removesuffix(" and sex"), "mean age and hazard ratio adjusted for it"
        caption = (
            f"Kaplan-Meier curves of the outcome '{self.named(first)}' by thirds of {cut}, "
            f"{self.among(judged)}. Each panel is a clock, with each third's {about}, and the numbers at "
            f"risk. The lowest third is the reference. {MERGED_STEPS}"
        )
        yield Item("figure_3", "Survival by risk group", caption, [panel])

    def exposures(self) -> Iterator[Item]:
        """They were no part of any clock's training, so everyone counts."""
        c, people, terms = self.c, self.modelled(), self.section.exposures
        if not terms:
            return
        effects = c.ask(
            associations.effects, people, users_model=True, terms=terms, models=self.models, **self.imputing
        )
        caption = (
            "The difference in Diff, in years, with its 95% interval: for one unit of a number, or against "
            f"the reference level, which stands at 0.{self.references()} By least squares with robust "
            f"errors among all eligible people, without survey weights. {self.adjusted}{self.imputed}"
        )
        drawing = forest("Difference in Diff (years)", x="term", y="years", hue="adjustment", reference=0)
        drawing |= facets(row=["clock"], col=["missing_data"])
        height = 0.5 + 0.16 * (len(terms) + 1) * (len(self.models.adjustments) + 1)
        panel = Panel("Exposures", effects, drawing, height=height)
        more = " FDR p is Benjamini and Hochberg's, over one clock's exposures."
        yield from _figure_and_table(2, "Diff by exposure", caption, panel, more)
        if self.section.subgroups:
            caption = (
                f"Differences in years among all eligible people, {_TESTED}{self.references()} "
                f"{self.adjusted}"
            )
            analysis = c.ask(associations.subgroups, people, terms=terms, **self.within)
            yield Item("table_4", "Diff by exposure in subgroups", caption, [analysis], hidden=["joint_*"])

    def visits(self) -> Iterator[Item]:
        c, everyone = self.c, self.people(rows="visits")
        change = c.ask(waves.change_and_repeatability, everyone, needs=["visit"], prepare=with_residual)
        caption = (
            "Within-person change for each year between visits, and the intraclass correlation (ICC) of Diff "
            "and of its residual on age and sex, among everyone scored twice or more."
        )
        yield Item("table_5", "Change over time and repeatability", caption, [change])

        held_out = self.modelled(rows="visits", held_out=True)
        fitted: dict[str, Any] = {"outcomes": self.outcomes, "models": self.models}
        latest = c.ask(associations.time_updated, held_out, needs=["visit"], users_model=True, **fitted)
        caption = (
            f"{self.cox}, with Diff and covariates updated at each visit, {self.among(held_out)}. n counts "
            "the intervals between visits."
        )
        yield Item("table_6", "Hazard ratios of the latest Diff", caption, [latest])


def _figure_and_table(number: int, title: str, caption: str, panel: Panel, more: str = "") -> Iterator[Item]:
    yield Item(f"figure_{number}", title, caption, [panel], same_as=f"table_{number}")
    yield Item(f"table_{number}", title, caption + more, [panel.analysis])
