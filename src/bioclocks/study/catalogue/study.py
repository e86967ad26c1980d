"""The items of a researcher's own study that are about its clocks."""

from collections.abc import Iterator
from typing import Any

from bioclocks.evaluation import associations, curves, describe, subgroups, waves
from bioclocks.evaluation.groups import Group
from bioclocks.evaluation.own_models import DIFF
from bioclocks.evaluation.regression import with_residual
from bioclocks.study.catalogue.context import Context
from bioclocks.study.catalogue.question import ONLY_IN_CSV, TESTED, Question, figure_and_table
from bioclocks.study.catalogue.spec import Item, Panel, facets, plot, ratio_forest
from bioclocks.study.catalogue.wording import MERGED_STEPS, THIN_BINS

SECTION = "study"


def items(c: Context) -> Iterator[Item]:
    q = Question(c)
    yield from _description(c, q)
    yield from _hazards(c, q)
    yield _risk_groups(c, q)
    yield from _visits(c, q)


def _description(c: Context, q: Question) -> Iterator[Item]:
    people = q.people()
    summary = c.ask(describe.summary, people, variables=["age", "bioage", "diff"])
    caption = f"In years, {q.among(people)}."
    caption += " The weighted mean is design-based, and the rest describe those examined." * q.by_design
    yield Item("table_7", "The biological ages", caption, [summary])
    bins = c.ask(describe.joint_bins, people, x="age", y="bioage")
    drawing = plot("bins", "Age (years)", "Biological age (years)", col=["clock"], wrap=3, y="count")
    panel = Panel("Biological age against age", bins, drawing, min(len(q.clocks) / 3, 1), 1.9)
    caption = (
        f"Counts {q.among(people)}, without the most extreme 0.1% at each end. The line is a Diff of 0. "
        f"{THIN_BINS}"
    )
    yield Item("figure_4", panel.title, caption, [panel])


def _hazards(c: Context, q: Question) -> Iterator[Item]:
    """A clock that was trained on the outcome is judged on other people."""
    people = q.modelled(held_out=True)
    fitted: dict[str, Any] = {"outcomes": q.outcomes, "term": DIFF, "models": q.models}
    hazards = c.ask(associations.effects, people, users_model=True, **fitted, **q.imputing)
    drawing = ratio_forest("Hazard ratio for one year of Diff", x="clock", y="hr", hue="adjustment")
    drawing |= facets(row=["outcome"], col=["missing_data"], share="x")
    height = 0.6 + 0.09 * len(q.clocks) * (len(q.models.adjustments) + 1)
    caption = (
        f"The hazard ratio for one year of Diff, with its 95% interval. {q.cox}, "
        f"{q.among(people)}. For each clock, every adjustment set uses the same people. "
        f"{q.adjusted}{q.imputed}{q.design}"
    )
    panel = Panel("Hazard ratios", hazards, drawing, height=height)
    yield from figure_and_table((1, 1), "Hazard ratios under each adjustment", caption, panel)
    if groups := q.section.subgroups:
        people = q.modelled(groups, held_out=True)
        caption = f"For one year of Diff. {q.cox}, {q.among(people)}. {TESTED} {q.adjusted}{q.design}"
        analysis = c.ask(subgroups.subgroups, people, groups=groups, min_events=c.min_events, **fitted)
        yield Item("table_3", "Hazard ratios in subgroups", caption, [analysis], hidden=ONLY_IN_CSV)


def _risk_groups(c: Context, q: Question) -> Item:
    section, people, first = q.section, q.people(held_out=True), q.outcomes[:1]
    thirds = Group(section.risk_groups, quantiles=[1 / 3, 2 / 3], labels=["Low", "Medium", "High"])
    scale, method, axis = "survival", "Kaplan-Meier curves", "Survival (%)"
    if section.competing:
        scale, axis = "incidence", "Cumulative incidence (%)"
        method = f"Aalen-Johansen curves, with '{q.named(section.competing)}' competing,"
    elif first != ["death"]:
        axis = "Free of the event (%)"
    options: dict[str, Any] = {"group": thirds, "scale": scale, "min_events": c.min_events}
    survival = c.ask(curves.survival_curves, people, outcomes=first, prepare=with_residual, **options)
    drawing = plot("survival", "Years", axis, col=["clock"], wrap=3, y=scale)
    panel = Panel(f"{scale.capitalize()} by third", survival, drawing, height=2.1)
    cut = "Diff's residual on age and sex" if section.risk_groups == "residual" else "Diff"
    about = "mean age, share of men and hazard ratio adjusted for both"
    if "sex" not in q.age_and_sex:
        cut, about = cut.removesuffix(" and sex"), "mean age and hazard ratio adjusted for it"
    caption = (
        f"{method} of the outcome '{q.named(first)}' by thirds of {cut}, {q.among(people)}. Each panel is a "
        f"clock, with each third's {about}, and the numbers at risk. The lowest third is the reference. "
        f"{'All but the numbers at risk are weighted, and the CSV has the unweighted ratios. ' * q.by_design}"
        f"{MERGED_STEPS}"
    )
    return Item("figure_3", f"{scale.capitalize()} by risk group", caption, [panel])


def _visits(c: Context, q: Question) -> Iterator[Item]:
    change = c.ask(
        waves.change_and_repeatability, q.people(rows="visits"), needs=["visit"], prepare=with_residual
    )
    caption = (
        "Within-person change for each year between visits, and the intraclass correlation (ICC) of Diff "
        "and of its residual on age and sex, among everyone included who was scored twice or more."
    )
    caption += " The changes are design-based, and the ICC is unweighted." * q.by_design
    yield Item("table_5", "Change over time and repeatability", caption, [change])

    people = q.modelled(rows="visits", held_out=True)
    fitted: dict[str, Any] = {"outcomes": q.outcomes, "models": q.models, "needs": ["visit"]}
    caption = (
        f"{q.cox}, with Diff and covariates updated at each visit, {q.among(people)}. n counts "
        f"the intervals between visits.{q.design}"
    )
    latest = c.ask(associations.time_updated, people, users_model=True, **fitted)
    yield Item("table_6", "Hazard ratios of the latest Diff", caption, [latest], hidden=ONLY_IN_CSV)
    caption = (
        "For a rise of one year in Diff from the first wave to the second, given Diff at the first. "
        "Follow-up starts at the second wave, and age is taken there; other covariates are those of the "
        f"first. {q.cox}, {q.among(people)}. {q.adjusted}{q.design}"
    )
    rise = c.ask(associations.of_change, people, **fitted)
    yield Item("table_14", "Hazard ratios of the change in Diff", caption, [rise], hidden=ONLY_IN_CSV)
