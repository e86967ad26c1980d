"""The GOLD paper's items on two waves and on frailty."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from bioclocks.evaluation import curves, describe, discrimination, frailty, waves
from bioclocks.evaluation.analysis import Analysis
from bioclocks.evaluation.groups import Group
from bioclocks.sources.nhanes.variables import FUNCTION_ASKED_FROM_AGE
from bioclocks.study.catalogue.gold_panels import BOXES, INTERVALS, TAILS, GoldContext
from bioclocks.study.catalogue.spec import Item, Panel, facets, forest, plot, ratio_forest

SECTION = "gold"


def items(c: GoldContext) -> Iterator[Item]:
    # The first cohort with all that an item needs; failing that, the one with most of it.
    with_waves = max(c.cohorts, key=lambda name: c.holds(name, "visit"))
    with_frailty = max(c.cohorts, key=lambda name: (c.holds(name, "frailty_index"), c.holds(name, "visit")))
    yield _two_waves(c, with_waves)
    yield _frailty(c, with_frailty)
    deficits = c.ask(
        describe.summary,
        c.people(with_frailty),
        needs=["frailty_index"],
        columns=["deficit_*"],
        prefix="deficit_",
        variables=["frailty_index"],
        quantiles=False,
    )
    caption = (
        "The mean of an item is the share of people with that deficit at baseline, among those who were "
        "asked. The index is the share of deficits present, if at most a fifth of the items are missing."
    )
    yield Item("table_s12", "The items of the frailty index", caption, [deficits])


def _two_waves(c: GoldContext, cohort: str) -> Item:
    visits = c.held_out(cohort, c.simplest_clock(cohort), rows="visits")
    paired: dict[str, Any] = {"needs": ["visit"], "prepare": waves.pair_waves}
    seven = Group("transition")
    adjusted = c.ask(
        curves.group_hazard_ratios,
        visits,
        outcomes=[c.outcome],
        group=seven,
        min_events=c.min_events,
        **paired,
    )

    def across_waves(column: str) -> Analysis:
        return c.ask(
            describe.joint_bins, visits, x=f"first_{column}", y=column, keys={"variable": column}, **paired
        )

    design = c.ask(waves.wave_design, visits, **paired)
    bins = plot("bins", "First wave (years)", "Second wave (years)", col=["variable"], y="count")
    labels = ("Second wave", "First wave")
    moves = plot("matrix", *labels, x="pace", y="percent", rows="first_pace", limit=100, text="{:.0f}%")
    says = {
        "waves": "Biological age and Diff at the second wave against the first.",
        "moves": "Of those at each pace in the first wave, the share at each pace in the second.",
        "curves": "Survival from the second wave. Accelerated is becoming fast; decelerated, ceasing to be.",
        "ratios": "The hazard ratios of those groups.",
    }
    both = Panel("Wave against wave", across_waves("bioage"), bins, 2 / 3, 1.8, across_waves("diff"))
    hazards = ratio_forest("Hazard ratio", x="group", y="hr")
    panels = [
        Panel("Design", design, plot("steps", y="text"), height=0.4, says="The design."),
        replace(both, says=says["waves"], notes=[TAILS]),
        Panel("Transitions", c.ask(waves.transitions, visits, **paired), moves, 1 / 3, says=says["moves"]),
        c.survival(
            "Survival of the seven groups",
            visits,
            seven,
            width=0.52,
            height=3.4,
            says=says["curves"],
            **paired,
        ),
        Panel("Adjusted hazard ratios", adjusted, hazards, 0.48, says=says["ratios"], notes=[INTERVALS]),
    ]
    caption = f"Among {c.among(design)}, if scored at both waves."
    return Item("figure_8", f"{c.title(c.simplest_clock(cohort))} at two waves", caption, panels, cited=True)


def _frailty(c: GoldContext, cohort: str) -> Item:
    clock, outcome, seed = c.simplest_clock(cohort), [c.outcome], c.study.seed
    people, visits = c.held_out(cohort, clock), c.held_out(cohort, clock, rows="visits")
    grouped: dict[str, Any] = {"needs": ["frailty_index"], "prepare": frailty.add_frailty_groups}
    paired: dict[str, Any] = {"needs": ["frailty_index", "visit"], "prepare": waves.pair_waves}
    by_frailty, by_both = Group("frailty"), Group("frailty_and_diff")
    diffs = c.ask(describe.summary, people, by=[by_frailty], variables=["diff"], **grouped)
    onset = c.ask(frailty.incident_frailty, visits, min_events=c.min_events, **paired)
    ranking = c.ask(
        discrimination.concordances_of, people, beside="frailty_index", outcomes=outcome, **grouped
    )
    mediation = partial(c.ask, frailty.mediation, outcomes=outcome)
    by_index = mediation(people, mediator="frailty_index", seed=seed, **grouped)
    by_increase = mediation(visits, mediator="frailty_increase", seed=seed, diff="first_diff", **paired)
    share = "{percent_mediated:z.0f}% mediated ({percent_mediated_low:z.0f} to {percent_mediated_high:z.0f})"
    shrinking = ratio_forest("Hazard ratio for one year of Diff", x="term", y="hr", text=share)
    shrinking |= facets(col=["mediator"], wrap=1, share="x")
    says = {
        "diff": "Diff by frailty. Robust is an index up to 0.10, and frail from 0.25.",
        "onset": "Odds ratios of becoming frail by the second wave, for one year of the first wave's Diff "
        "and by its quarters, adjusted for age and sex.",
        "mediation": "Diff's hazard ratio without and with the index"
        + ("" if by_increase.lacks else ", and its rise between waves,")
        + " in the model. The share mediated is the fall in its logarithm, with a bootstrap interval. "
        "Follow-up starts when the mediator is measured.",
        "both": "Survival by frailty and by being in the top fifth of Diff.",
        "c": "Harrell's C of Diff and of the index.",
    }
    boxes = plot("boxes", ylabel="Diff (years)", x="frailty", y="median")
    odds = ratio_forest("Odds ratio", x="term", y="odds_ratio")
    ranked = forest("Harrell's C", x="predictor", y="c")
    estimates = partial(Panel, height=0.8, notes=[INTERVALS])
    curves = {"width": 0.5, "height": 2.4, **grouped}
    panels = [
        Panel("Diff by frailty", diffs, boxes, 0.26, says=says["diff"], notes=[BOXES]),
        estimates("Incident frailty", onset, odds, 0.34, says=says["onset"]),
        estimates(
            "Mediation",
            by_index,
            shrinking,
            0.4,
            also=by_increase,
            also_title="The rise in frailty between waves, as a second mediator",
            says=says["mediation"],
        ),
        c.survival("Survival by frailty", people, by_frailty, **curves),
        c.survival("Survival by frailty and Diff", people, by_both, says=says["both"], **curves),
        estimates("Discrimination", ranking, ranked, height=0.4, says=says["c"]),
    ]
    caption = f"Among {c.among(diffs)}, if they have a frailty index."
    if c.study.cohorts[cohort].source == "nhanes":
        caption += f" In NHANES that is only people aged {FUNCTION_ASKED_FROM_AGE} and over."
    return Item("figure_9", f"{c.title(clock)} and frailty", caption, panels, cited=True)
