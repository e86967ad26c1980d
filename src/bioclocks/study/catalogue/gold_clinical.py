"""The GOLD paper's items on its clinical clocks, GOLD and Light."""

from collections.abc import Iterator
from typing import Any

from bioclocks.evaluation import describe, discrimination, hazards, models, ratios
from bioclocks.evaluation.groups import Group
from bioclocks.study.catalogue.danhi import AGE_GROUPS
from bioclocks.study.catalogue.gold_panels import HEALTH_FACTORS, GoldContext
from bioclocks.study.catalogue.spec import Item, Panel, facets, plot
from bioclocks.study.catalogue.wording import THIN_BINS

SECTION = "gold"
BENCHMARKED = ["gold", "light", "phenoage", "kdm"]
ELDERLY = Group("age", "age_group", total=True, edges=[60, 80], labels=[None, "60–79", "80 and over"])
FOUR_AGES = Group(
    "age", "age_group", edges=[45, 65, 75], labels=["Under 45", "45–64", "65–74", "75 and over"]
)
PUBLISHED = ["gold_nhanes", "gold_ukb", "light_nhanes", "light_ukb", "light_charls"]
NO_SECOND_FOR_GOLD: dict[str, Any] = {"otherwise": "a second cohort with GOLD's markers"}
BY_FIFTH = "Survival by fifth of Diff"


def items(c: GoldContext) -> Iterator[Item]:
    yield from _portraits(c)
    yield from _comparisons(c)
    yield from _selection(c)
    yield from _tables(c)


def _portraits(c: GoldContext) -> Iterator[Item]:
    gold, light = c.people(c.main, "gold"), c.people(c.main, "light")
    steps = c.ask(models.gold_steps, gold, reads=["model"])
    panels = [
        Panel("The method", steps, plot("steps", y="text"), height=0.5, says="The method."),
        c.against_age([gold], 0.32),
        c.weights(gold, 0.42),
        c.distribution([gold], 0.26),
        *c.health_panels([gold]),
    ]
    caption = f"Among {c.among(panels[1].analysis)}, training people included."
    yield Item("figure_1", "GOLD BioAge", caption, panels, cited=True)

    survival = c.survival(
        BY_FIFTH,
        c.held_out(c.main, "light"),
        by=[AGE_GROUPS],
        layout={"col": ["age_group"]},
        says="Survival of the top and bottom fifths of Diff, among {people}.",
    )
    panels = [
        c.against_age([light]),
        c.diff_against_age(light),
        c.distribution([light]),
        *c.health_panels([light]),
        survival,
        c.disease_ratios(["light"], 1),
    ]
    caption = f"Unless a panel says otherwise, among {c.among(panels[0].analysis)}, training people included."
    yield Item("figure_6", "Light BioAge", caption, panels, cited=True)

    both = c.ask(hazards.log_hazards, gold, outcomes=[c.outcome])
    drawing = plot(
        "lines", "ln(hazard per year)", "Density", x="value", y="density", hue="variable", fill=True
    )
    panel = Panel("Distributions of h₁ and h₂", both, drawing, 0.66, 2.2)
    caption = (
        "The hazard at the examination under the Gompertz model of age alone, and under the one that adds "
        "the markers, among all eligible people of the training cohort. " + THIN_BINS
    )
    yield Item("figure_s2", "The two hazards", caption, [panel])

    second = [c.people(name, "gold") for name in c.scoring("gold", c.others)[:1]]
    health = list(c.health_panels(second, **NO_SECOND_FOR_GOLD))
    width = 1 / 3 if sum(not panel.analysis.lacks for panel in health) == 1 else 0.5
    panels = [
        c.against_age(second, width, **NO_SECOND_FOR_GOLD),
        c.distribution(second, width, **NO_SECOND_FOR_GOLD),
        *health,
    ]
    caption = f"The frozen clock among {c.among(panels[0].analysis)}. It was not trained on this cohort."
    yield Item("figure_s3", "GOLD BioAge in a second cohort", caption, panels)


def _comparisons(c: GoldContext) -> Iterator[Item]:
    three = c.held_out(c.main, "gold", "mahalanobis", "pca_age")
    layout = {"row": ["age_group"], "col": ["clock"], "share": "y in rows"}
    says = "Survival of the top and bottom fifths of each clock's Diff, by age group, among {people}."
    survival = c.survival(BY_FIFTH, three, by=[FOUR_AGES], layout=layout, height=1.75, says=says)
    yield Item("figure_2", "Survival of the top and bottom fifths", "", [survival])

    def compared(panels: list[Panel]) -> str:
        return (
            f"A cohort's clocks are compared on those who have them all, among {c.among(panels[0].analysis)}."
        )

    with_gold = c.scoring("gold", c.others)
    panels = c.benchmark([c.held_out(name, *BENCHMARKED) for name in [c.main, *with_gold[:1]]])
    yield Item("figure_5", "GOLD and Light beside other clocks", compared(panels), panels)

    validation = [c.held_out(name, *BENCHMARKED, "gold_nhanes", "light_nhanes") for name in with_gold[-1:]]
    panels = c.benchmark(validation, **NO_SECOND_FOR_GOLD)
    yield Item("figure_s7", "The clocks in a validation cohort", compared(panels), panels)

    external = c.each(c.scoring("light", c.others), ["light"])
    lacking: dict[str, Any] = {"otherwise": "a second cohort with Light's markers"}
    roc = c.ask(discrimination.roc_curves, external, by=[ELDERLY], outcomes=[c.outcome], at=c.at, **lacking)
    axes = {"x": "false_positive_rate", "y": "sensitivity", "hue": "predictor"}
    legend = {"heading": "AUC at {horizon:g} y", "text": "{hue}: {auc:.3f}", "corner": "lower right"}
    drawing = plot("lines", "1 − specificity", "Sensitivity", identity=True, square=True, **axes, **legend)
    drawing |= facets(col=["cohort", "age_group"], wrap=4)
    says = (
        "ROC curves with their AUC, at all ages and in a cohort's age groups from 60. Where it was followed "
        "for less than the horizon, they are for the last whole year that half of its survivors reached."
    )
    first, second = (0.29, 0.71) if len(external) == 1 else (1, 1)
    panels = [
        c.against_age(external, first, **lacking),
        Panel("ROC curves", roc, drawing, second, 1.7, says=says),
        c.survival(BY_FIFTH, external, layout={"col": ["cohort"], "wrap": 3}, **lacking),
    ]
    caption = f"The frozen clock among {c.among(panels[0].analysis)}."
    yield Item("figure_7", "Light BioAge in external cohorts", caption, panels, cited=True)


def _selection(c: GoldContext) -> Iterator[Item]:
    def cross_validation(clock: str, cohort: str, width: float) -> Panel:
        analysis = c.ask(models.cross_validation, c.people(cohort, clock), reads=["selection"])
        selecting = clock in c.plan.clocks and c.plan.clocks[clock].selecting
        marks = ["lambda_min", "lambda_1se"]
        if selecting and selecting.settings["penalty"] not in ("lambda.min", "lambda.1se"):
            marks.append("chosen_lambda")
        labels = ("Penalty λ", "Deviance for each person")
        drawing = plot("lines", *labels, x="lambda", y="deviance", dots=True, log="x", marks=marks)
        return Panel(
            c.title(clock),
            analysis,
            drawing,
            width,
            1.8,
            says=f"The penalty for {c.title(clock)}.",
            notes=[method],
        )

    method = (
        "Cross-validated partial-likelihood deviance of LASSO-Cox among the training people, "
        "with one standard error on either side."
    )
    selected = {"gold": c.main, **c.omics}
    panels = [cross_validation(clock, cohort, 1 / len(selected)) for clock, cohort in selected.items()]
    yield Item("figure_s1", "Selecting markers", "", panels)

    chosen = c.ask(models.candidates, c.people(c.main, "light"), reads=["selection"])
    bars = plot("bars", "ln(hazard ratio) for one SD", x="variable", y="log_hr_per_sd")
    says = "The weights at the chosen penalty. A candidate with no bar was dropped."
    weights = Panel("At the chosen penalty", chosen, bars, 0.5, 1.8, says=says)
    panels = [cross_validation("light", c.main, 0.5), weights]
    yield Item("figure_s8", "Selecting Light's markers", "", panels)

    caption = (
        "Selection needs complete cases, so n counts the training people who have every candidate. "
        "The clock itself uses these results only with `markers: selection`."
    )
    for name, clock, title in (("table_s1", "gold", "GOLD"), ("table_s2", "light", "Light")):
        candidates = c.ask(models.candidates, c.people(c.main, clock), reads=["selection"])
        yield Item(name, f"Candidate markers for {title}", caption, [candidates])


def _tables(c: GoldContext) -> Iterator[Item]:
    clocks = ["gold", "light", "protage", "metage"]
    held_out = c.each(c.cohorts, [*clocks, "gold_spline", *PUBLISHED], held_out=True)
    found = c.ask(ratios.with_and_without_clamped, held_out, outcomes=[c.outcome], min_events=c.min_events)
    caption = (
        f"For one year of Diff, among {c.among(found)}. The paper's ratios are unadjusted, and its table has "
        "no extreme values, so a clock that clamps several people's markers also has a row without them."
    )
    yield Item("table_1", "Hazard ratios by clock and cohort", caption, [found])

    yield from _clock_tables(c, "gold", "GOLD", sample="table_s3", weights="table_s5", deaths="table_s9")
    yield from _clock_tables(c, "light", "Light", sample="table_s4", weights="table_s6", deaths="table_s10")

    by_factor = [c.by_factor(c.each(c.cohorts, clocks), factor) for factor in HEALTH_FACTORS.values()]
    caption = "Each clock's Diff in years, among all eligible people."
    yield Item("table_s13", "Diff by disease, self-rated health and lifestyle", caption, by_factor)


def _clock_tables(
    c: GoldContext, clock: str, title: str, sample: str, weights: str, deaths: str
) -> Iterator[Item]:
    markers = c.plan.clocks[clock].markers if clock in c.plan.clocks else []
    columns = [*markers, "died", "follow_up"]
    variables = ["age", "male", *markers, "bioage", "diff", "follow_up", "died"]
    summary = c.ask(describe.summary, c.each(c.cohorts, [clock]), columns=columns, variables=variables)
    caption = "All eligible people of each cohort. The mean of a yes/no row is a share."
    yield Item(sample, f"Characteristics of the {title} sample", caption, [summary])

    coefficients = c.ask(models.weights, c.people(c.main, clock), reads=["model"])
    caption = (
        "Biological age is the sum of each term times its years per unit, after the transform where "
        "there is one."
    )
    yield Item(weights, f"Coefficients of {title}", caption, [coefficients])
    yield c.performance(deaths, title, c.each(c.cohorts, [clock], held_out=True))
