"""What several of the GOLD paper's items share: the roles of the cohorts, and the panels that recur."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from bioclocks.clocks import gold
from bioclocks.evaluation import curves, describe, discrimination, hazards, models
from bioclocks.evaluation.analysis import Analysis
from bioclocks.evaluation.groups import Group
from bioclocks.evaluation.request import Request
from bioclocks.study.catalogue.context import Context
from bioclocks.study.catalogue.danhi import ALL_AND_AGE_GROUPS
from bioclocks.study.catalogue.spec import Item, Panel, facets, plot, ratio_forest
from bioclocks.study.catalogue.wording import MERGED_STEPS, THIN_BOXES
from bioclocks.study.plan import Plan

EXTREME_FIFTHS = Group(
    "diff", quantiles=[0.2, 0.8], labels=["Bottom fifth", None, "Top fifth"], at_each_age=True
)
_UP_TO_FOUR: dict[str, Any] = {"edges": [1, 2, 3, 4], "labels": ["0", "1", "2", "3", "4+"]}
HEALTH_FACTORS = {
    "Number of diseases": Group("comorbidity", "level", **_UP_TO_FOUR),
    "Self-rated health": Group(
        "self_rated_health", "level", edges=[2, 3, 4], labels=["Very good", "Good", "Fair", "Poor"]
    ),
    "Unhealthy habits": Group("unhealthy_lifestyle", "level", **_UP_TO_FOUR),
}
OMICS_SET = ["protage", "metage", "gold"]
NO_EVENTS = "a cohort with `events`"
BOXES = (
    "Boxes give the median and quartiles, and whiskers the 5th and 95th percentiles. Under each is its "
    f"number of people. {THIN_BOXES}"
)
TAILS = (
    "Plots of age and Diff leave out the most extreme 0.1% at each end, and any bin with too few people to "
    "show; r and n, where given, count everyone."
)
FIFTHS = "Fifths of Diff are taken within each year of age, so that the groups are alike in age."
ABOUT_CURVES = (
    "Above each plot of curves are the groups' mean age, share of men where it varies, and hazard ratio "
    "adjusted for those, with its 95% interval; below it are the numbers at risk."
)
ABOUT_BRIEF_CURVES = (
    "Above each plot of curves is the hazard ratio against the first group, adjusted for age and, where it "
    "varies, sex, with its 95% interval. The CSV has the numbers at risk. Vertical scales differ."
)
INTERVALS = "Bars are 95% intervals."
_KNOWN_FOR = {
    "comorbidity": "whose diseases are known",
    "self_rated_health": "who rated it",
    "unhealthy_lifestyle": "whose six habits are all known",
}


class GoldContext(Context):
    """`main` trains the clinical clocks, and `others` validate them."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        cohorts, section = self.study.cohorts, self.study.gold
        assert section
        self.main = section.cohort
        external = cohorts if section.external is None else section.external
        self.others = [name for name in external if name != self.main]
        self.cohorts = [self.main, *self.others]
        trainings = [clock.training for clock in plan.clocks.values() if clock.training]
        self.omics = {t.recipe.name: t.cohort for t in trainings if t.omics}
        self.omics_cohorts = list(dict.fromkeys(self.omics.values()))
        self.event_cohorts = [name for name in self.cohorts if cohorts[name].events]
        events = (event for name in self.event_cohorts for event in cohorts[name].events)
        self.events = list(dict.fromkeys(events))
        held = {name: endpoint for key in self.cohorts for name, endpoint in cohorts[key].outcomes.items()}
        self.causes = [name for name, endpoint in held.items() if endpoint.cause not in (None, "non_cancer")]

    def held_out(self, cohort: str, *clocks: str, **options: Any) -> Request:
        return self.people(cohort, *clocks, held_out=True, **options)

    def where_trained(self, clock: str, **options: Any) -> Request:
        return self.people(self.omics.get(clock, self.main), clock, **options)

    def clock_needs(self, cohort: str, clock: str) -> str:
        absent = {r.name: kind for kind, r in gold.OF_OMICS.items() if r.name not in self.omics}
        return f"a cohort with `{absent[clock]}`" if clock in absent else super().clock_needs(cohort, clock)

    def scoring(self, clock: str, cohorts: Sequence[str]) -> list[str]:
        return [name for name in cohorts if clock in self.plan.scored_in(name)]

    def simplest_clock(self, cohort: str) -> str:
        """The paper follows Light over time. A cohort without Light's markers uses GOLD."""
        scored = self.plan.scored_in(cohort)
        return "gold" if "gold" in scored and "light" not in scored else "light"

    def title(self, clock: str) -> str:
        return self.plan.clocks[clock].title if clock in self.plan.clocks else clock

    def against_age(self, requests: Sequence[Request], width: float = 1 / 3, **options: Any) -> Panel:
        analysis = self.ask(describe.joint_bins, requests, x="age", y="bioage", **options)
        drawing = plot("bins", "Age (years)", "Biological age (years)", y="count")
        drawing |= facets(col=["cohort", "clock"], wrap=3)
        says = "Biological age against age."
        return Panel("Biological age against age", analysis, drawing, width, 1.7, says=says, notes=[TAILS])

    def diff_against_age(self, people: Request) -> Panel:
        analysis = self.ask(describe.joint_bins, people, x="age", y="diff")
        drawing = plot("bins", "Age (years)", "Diff (years)", y="count", identity=False)
        says = "Diff, which is biological age minus age, against age."
        return Panel("Diff against age", analysis, drawing, 1 / 3, 1.7, says=says, notes=[TAILS])

    def weights(self, sample: Request, width: float, per_unit: bool = True) -> Panel:
        largest = 15 if per_unit else 10
        analysis = self.ask(models.weights, sample, reads=["model"], constants=False, largest=largest)
        one, column = ("unit", "years_per_unit") if per_unit else ("SD", "years_per_sd")
        drawing = plot("bars", f"Years for one {one}", x="variable", y=column, with_units=per_unit)
        says = f"The years that one {one} of a marker adds, for the most influential (at most {largest})."
        return Panel("Weights", analysis, drawing, width, 1.7, says=says)

    def distribution(self, requests: Sequence[Request], width: float = 1 / 3, **options: Any) -> Panel:
        analysis = self.ask(describe.histogram, requests, variables=["diff"], **options)
        drawing = plot("lines", "Diff (years)", "Density", x="value", y="density", fill=True)
        says = "The distribution of Diff, which is biological age minus age."
        return Panel("Distribution of Diff", analysis, drawing, width, 1.7, says=says, notes=[TAILS])

    def by_factor(self, requests: Sequence[Request], factor: Group, **options: Any) -> Analysis:
        options |= {"by": [factor], "needs": [factor.column], "keys": {"factor": factor.column}}
        return self.ask(describe.summary, requests, variables=["diff"], **options)

    def health_panels(self, requests: Sequence[Request], **options: Any) -> Iterator[Panel]:
        for title, factor in HEALTH_FACTORS.items():
            analysis = self.by_factor(requests, factor, **options)
            drawing = plot("boxes", title, "Diff (years)", row=["clock"], x="level", y="median")
            says = f"Diff by {title.lower()}, among those {_KNOWN_FOR[factor.column]}."
            yield Panel(f"Diff by {title.lower()}", analysis, drawing, 1 / 3, says=says, notes=[BOXES])

    def survival(
        self,
        title: str,
        requests: Request | Sequence[Request],
        groups: Group = EXTREME_FIFTHS,
        scale: str = "survival",
        layout: dict[str, Any] | None = None,
        width: float = 1.0,
        height: float = 1.9,
        says: str = "",
        **options: Any,
    ) -> Panel:
        options = {"outcomes": [self.outcome], "min_events": self.min_events, **options}
        analysis = self.ask(curves.survival_curves, requests, group=groups, scale=scale, **options)
        free = "Survival (%)" if self.outcome == "death" else "Free of the event (%)"
        ylabel = {"survival": free, "mortality": "Cumulative risk (%)", "incidence": "Incidence (%)"}[scale]
        drawing = plot("survival", "Years", ylabel, y=scale, **layout or {})
        about = ABOUT_BRIEF_CURVES if drawing["options"].get("brief") else ABOUT_CURVES
        needs = f"A ratio needs {self.min_events} events in its group, and as many in the reference."
        notes = [*([FIFTHS] if groups.at_each_age else []), about, needs, MERGED_STEPS]
        says = (says or f"{title}.").replace("{people}", self.among(analysis))
        return Panel(title, analysis, drawing, width, height, says=says, notes=notes)

    def disease_ratios(self, clocks: Sequence[str], width: float) -> Panel:
        requests = [self.held_out(cohort, *clocks) for cohort in self.event_cohorts[:1]]
        analysis = self.ask(hazards.hazard_ratios, requests, outcomes=self.events, otherwise=NO_EVENTS)
        drawing = ratio_forest("Hazard ratio for one year of Diff", x="outcome", y="hr", hue="clock")
        says = (
            "Cause-specific hazard ratios of disease, adjusted for age and, where known, sex, among "
            f"{self.among(analysis)}, without prevalent cases."
        )
        return Panel("Incident disease", analysis, drawing, width, 1.2, says=says, notes=[INTERVALS])

    def benchmark(self, requests: Sequence[Request], **options: Any) -> list[Panel]:
        """C and AUC by age group and by cause, each cohort's clocks on the same people."""
        options |= {"together": True, "columns": ["potential_follow_up"], "at": self.at}
        compare = partial(self.ask, discrimination.benchmark, requests, **options)
        by_age = compare(by=[ALL_AND_AGE_GROUPS], outcomes=[self.outcome])
        by_cause = compare(outcomes=self.causes or ["cancer_death"])
        cases = (
            "For the AUC, cases have the event by the horizon and controls were followed to it; the CSV "
            "counts the rest, and has the IPCW AUC."
        )
        panels = []
        for measure, label in (("c", "Harrell's C"), ("auc", f"{self.horizon:g}-year AUC")):
            points = partial(plot, "points", ylabel=label, row=["cohort"], y=measure, hue="predictor")
            notes = [INTERVALS, *([cases] if measure == "auc" else [])]
            for by, analysis, x, width in (
                ("age", by_age, "age_group", 0.42),
                ("cause", by_cause, "outcome", 0.58),
            ):
                title = f"{label} by {by}"
                panels.append(Panel(title, analysis, points(x=x), width, says=f"{title}.", notes=notes))
        return panels

    def performance(self, name: str, title: str, requests: Sequence[Request], **options: Any) -> Item:
        options |= {"outcomes": [self.outcome, *self.causes], "columns": ["potential_follow_up"]}
        analysis = self.ask(discrimination.performance, requests, at=self.at, **options)
        caption = (
            "The hazard ratio for one year of Diff, and C and AUC of the biological age, among "
            f"{self.among(analysis)}. For a cause, other deaths are censored, and people whose cause would "
            "be withheld are left out."
        )
        return Item(name, f"Mortality and {title}", caption, [analysis])
