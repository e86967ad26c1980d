"""The GOLD paper's items on ProtAge, MetAge and incident disease."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from bioclocks.evaluation import describe, discrimination, models
from bioclocks.evaluation.groups import Group
from bioclocks.study.catalogue.danhi import ALL_AND_AGE_GROUPS
from bioclocks.study.catalogue.gold_panels import BOXES, INTERVALS, NO_EVENTS, OMICS_SET, GoldContext
from bioclocks.study.catalogue.spec import Item, Panel, plot

SECTION = "gold"
LACKING: dict[str, Any] = {"otherwise": "a cohort with `proteins` or `metabolites`"}
RISK_SCORE = Group("risk_score")
PANELS = "panel_"
PARTS = "Each protein panel's part of ProtAge's Diff, which is the sum over its proteins."
RISK = "Survival by the number of panels in which a person is in the training top fifth, among {people}."


def items(c: GoldContext) -> Iterator[Item]:
    yield from _omics_figures(c)
    yield _incident_disease(c)
    caption = (
        "Biological age is the sum of each term times its years per unit. A missing feature takes its "
        "training mean."
    )
    for name, clock, title in (("table_s7", "protage", "ProtAge"), ("table_s8", "metage", "MetAge")):
        weights = c.ask(models.weights, c.where_trained(clock), reads=["model"])
        yield Item(name, f"Coefficients of {title}", caption, [weights])

    proteins = c.ask(models.weights, c.where_trained("protage"), reads=["model"], constants=False)
    caption = "The selected proteins with their panels, in order of their weight for one SD."
    yield Item("table_2", "ProtAge's proteins", caption, [proteins])

    held_out = c.each(c.omics_cohorts, OMICS_SET[:2], held_out=True)
    yield c.performance("table_s11", "the omics clocks", held_out, **LACKING)


def _omics_figures(c: GoldContext) -> Iterator[Item]:
    together = [c.held_out(cohort, *OMICS_SET) for cohort in c.omics_cohorts[:1]]
    proteins = c.where_trained("protage", held_out=True)
    c_of_clocks = partial(c.ask, discrimination.concordances, together, together=True, **LACKING)
    c_of_panels = partial(c.ask, discrimination.concordances_of, proteins, prefix=PANELS)
    matrix = plot("matrix", x="other", y="r", rows="variable")

    def concordance(x: str, hue: str | None = "predictor") -> dict:
        return plot("points", ylabel="Harrell's C", x=x, y="c", hue=hue)

    between_clocks = c.ask(describe.clock_correlations, together, together=True, **LACKING)
    by_cause = c_of_clocks(outcomes=[c.outcome, *c.causes[:2]])
    by_age = c_of_clocks(by=[ALL_AND_AGE_GROUPS], outcomes=[c.outcome])
    parts = c.ask(describe.summary, proteins, prefix=PANELS)
    boxes = plot("boxes", ylabel="Years", x="variable", y="median")
    by_panel = c_of_panels(outcomes=[c.outcome])
    between_panels = c.ask(describe.correlations, proteins, prefix=PANELS)
    ranked = partial(Panel, height=1.7, notes=[INTERVALS])
    panels = [
        Panel("Correlations", between_clocks, matrix, 0.3, 1.7, says="Pearson's r of age and the clocks."),
        ranked("C by cause", by_cause, concordance("outcome"), 0.35, says="Harrell's C by outcome."),
        ranked("C by age", by_age, concordance("age_group"), 0.35, says="Harrell's C by age group."),
        c.weights(proteins, 0.33, per_unit=False),
        Panel("Each panel's part of Diff", parts, boxes, 0.33, 1.8, says=PARTS, notes=[BOXES]),
        ranked("C of each panel", by_panel, concordance("predictor", None), 0.33, says="C of each part."),
        Panel("Correlations of the panels", between_panels, matrix, 0.42, 2.4, says="Their correlations."),
        c.survival("Survival by risk score", proteins, RISK_SCORE, width=0.58, height=2.6, says=RISK),
    ]
    caption = f"Among {c.among(by_cause)}. Clocks are compared on those who have them all."
    yield Item("figure_3", "ProtAge and MetAge", caption, panels, cited=True)

    each = c.each(c.omics_cohorts, OMICS_SET[:2])
    panels = [c.against_age(each, 1, **LACKING), *c.health_panels(each, **LACKING)]
    caption = f"Among {c.among(panels[0].analysis)}, training people included."
    yield Item("figure_s4", "The omics clocks against age and health", caption, panels)

    top_fifth = Group("diff", quantiles=[0.8], labels=["The rest", "Top fifth"], at_each_age=True)
    layout = {"col": ["clock"], "share": "y"}
    says = "One minus Kaplan-Meier survival, for the top fifth of Diff and the rest, among {people}."
    risk = c.survival(
        "Cumulative risk", together, top_fifth, "mortality", layout, height=2.2, says=says, **LACKING
    )
    yield Item("figure_s5", "Mortality of each clock's top fifth", "", [risk])

    by_age = c_of_panels(by=[ALL_AND_AGE_GROUPS], outcomes=[c.outcome])
    by_sex = c_of_panels(by=[Group("sex")], outcomes=[c.outcome], needs=["sex"])
    by_cause = c_of_panels(outcomes=c.causes or ["cancer_death"])
    panels = [
        Panel("C by age", by_age, concordance("age_group"), 0.6, 1.9, says="By age group."),
        Panel("C by sex", by_sex, concordance("sex"), 0.4, 1.9, says="By sex."),
        Panel("C by cause", by_cause, concordance("outcome"), 1, 1.9, says="By cause of death."),
    ]
    caption = f"C of each panel's part of Diff, and of the whole, among {c.among(by_age)}. {INTERVALS}"
    yield Item("figure_s6", "C of ProtAge's panels in subgroups", caption, panels)


def _incident_disease(c: GoldContext) -> Item:
    scored = [name for cohort in c.event_cohorts[:1] for name in c.plan.scored_in(cohort)]
    clocks = [name for name in OMICS_SET if name in scored] or ["light"]
    requests = [c.held_out(cohort, *clocks) for cohort in c.event_cohorts[:1]]
    common: dict[str, Any] = {"outcomes": c.events, "otherwise": NO_EVENTS}
    ranking = c.ask(discrimination.concordances, requests, together=True, **common)
    grid = {"row": ["clock"], "col": ["outcome"], "brief": True}
    layout = grid if len(clocks) > 1 else {"col": ["outcome"], "wrap": 3}
    height = 1.1 if len(clocks) > 1 else 1.7
    drawing = plot("points", ylabel="Harrell's C", x="outcome", y="c", hue="predictor")
    title = "Cumulative incidence by fifth of Diff"
    says = (
        "Cumulative incidence in the top and bottom fifths of those people, with death as a competing risk."
    )
    panels = [
        c.disease_ratios(clocks, 1),
        c.survival(title, requests, scale="incidence", layout=layout, height=height, says=says, **common),
        Panel("Discrimination", ranking, drawing, height=1.1, says="Harrell's C of age and each clock."),
    ]
    return Item("figure_4", "Incident disease", "", panels, cited=True)
