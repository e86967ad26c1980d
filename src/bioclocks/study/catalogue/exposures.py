"""The items of a researcher's own study that are about its exposures and its people."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from bioclocks.evaluation import associations, characteristics, dose, flow, mediation, subgroups
from bioclocks.evaluation.request import Request
from bioclocks.study.catalogue.context import Context
from bioclocks.study.catalogue.question import ONLY_IN_CSV, TESTED, Question, figure_and_table
from bioclocks.study.catalogue.spec import Item, Panel, facets, forest, plot, ratio_forest
from bioclocks.study.catalogue.wording import own_inputs

SECTION = "study"
_FORMS = (
    "for each level of a category against its reference; or, for a numeric exposure, for one unit, for each "
    "quarter against the lowest, and for one step of the trend across quarters. In a figure, n counts the "
    "complete cases at each level or, for a yes/no exposure, those with a yes."
)


def items(c: Context) -> Iterator[Item]:
    q = Question(c)
    if q.section.exposures or q.section.include:
        yield from _flow(c, q)
    if q.section.exposures:
        yield _characteristics(c, q)
        yield from _associations(c, q)
        yield from _dose(c, q)
        yield from _subgroups(c, q)
        yield _mediation(c, q)


def _exposed(
    q: Question, names: Sequence[str] = (), using: Sequence[str] = (), **options: Any
) -> list[Request]:
    """Each exposure has its own people and weight. It trained no clock, so by default nobody is held out."""
    return [
        replace(request, keys={"exposure": name}, arguments={"term": name})
        for name in names or q.section.exposures
        for request in q.modelled([name, *using], **options)
    ]


def _without_diff(requests: Sequence[Request]) -> list[Request]:
    """For an exposure's own hazard, in which no clock's Diff or training plays a part."""
    return [replace(request, clamped=(), basis={}) for request in requests]


def _flow(c: Context, q: Question) -> Iterator[Item]:
    everyone = [
        replace(
            request,
            include=(),
            weighed=False,
            arguments={"needed": [*request.keys.values(), *q.models.adjusted_for]},
        )
        for request in _exposed(q, rows="everyone") or q.modelled(rows="everyone")
    ]
    steps = c.ask(flow.study_flow, everyone, reads=["sample", "left_out"], conditions=q.section.conditions)
    drawing = plot("flow", col=["exposure", "clock"], wrap=3, y="remaining")
    caption = (
        "Each step counts those who passed the steps before it. The last number counts the complete cases."
    )
    if q.cohort.outcomes:
        caption += (
            " Hazard ratios use only those with follow-up, and a trained clock's use only those who did not "
            "train it."
        )
    panel = Panel("Participants", steps, drawing, min(0.45 * len(everyone), 1))
    more = " Unknown counts those excluded by a condition because its variable is missing."
    yield from figure_and_table((5, 8), "Who was studied", caption, panel, more * bool(q.section.include))


def _characteristics(c: Context, q: Question) -> Item:
    names = [name for name in (*q.age_and_sex, *q.models.adjusted_for, *q.subgroups) if name != "period"]
    people = _exposed(q)
    table = c.ask(characteristics.by_exposure, people, variables=names, models=q.models)
    if q.by_design:
        how = (
            "Weighted means or percentages, with design-based standard errors; the CSV has the unweighted "
            "ones. p is by a Wald test for a number, and by Rao and Scott's test for a category."
        )
    else:
        how = (
            "Means with SDs, or percentages. p is by a robust Wald test for a number, and by Pearson's for "
            "a category."
        )
    caption = f"By the exposure's levels or quarters, {q.among(people)}, in the complete cases. {how}"
    return Item("table_9", "Characteristics by exposure", caption, [table], across="level")


def _associations(c: Context, q: Question) -> Iterator[Item]:
    people, models = _exposed(q), q.models
    fitted: dict[str, Any] = {"min_events": c.min_events, **q.imputing}
    sets = f"{q.adjusted}{q.imputed}{q.design}"
    circular = "".join(f" {sentence}" for sentence in own_inputs(c.plan, q.clocks))
    rows: dict[str, Any] = {"x": "term", "hue": "adjustment", "counts": "level_n"}
    grid = facets(row=["clock"], col=["missing_data"])

    effects = replace(
        c.ask(associations.effects, people, models=models, users_model=True, **fitted),
        finish=associations.with_fdr,
    )
    caption = (
        f"The difference in Diff, in years, with its 95% interval: {_FORMS} By least squares"
        f"{'' if q.by_design else ' with robust errors'}, {q.among(people)}. {sets}{circular}"
    )
    panel = Panel(
        "Diff", effects, forest("Difference in Diff (years)", y="years", reference=0, **rows) | grid
    )
    more = " FDR p is Benjamini and Hochberg's, over one clock's exposures, leaving out quarters and trends."
    yield from figure_and_table((2, 2), "Diff by exposure", caption, panel, more)

    # It is defined apart from age and sex, which therefore cannot explain it.
    others = [request for request in people if request.keys["exposure"] not in q.age_and_sex]
    faster = c.ask(associations.effects, others, models=replace(models, of_faster=True), **fitted)
    caption = (
        f"The odds ratio of ageing faster, which is a Diff above what {' and '.join(q.age_and_sex)} would "
        f"predict, with its 95% interval: {_FORMS} By logistic regression, {q.among(people)}. Events are "
        f"those who age faster. {sets}{circular}"
    )
    drawing = ratio_forest("Odds ratio of ageing faster", y="odds_ratio", **rows) | grid
    panel = Panel("Ageing faster", faster, drawing)
    yield from figure_and_table((6, 10), "Ageing faster by exposure", caption, panel)

    hazards = c.ask(associations.effects, _without_diff(people), outcomes=q.outcomes, models=models, **fitted)
    caption = (
        f"The exposure's own hazard ratio, with its 95% interval: {_FORMS} {q.cox}, {q.among(people)}. {sets}"
    )
    drawing = ratio_forest("Hazard ratio", y="hr", **rows) | facets(
        row=["outcome", "clock"], col=["missing_data"]
    )
    panel = Panel("Hazard ratios", hazards, drawing)
    yield from figure_and_table((7, 11), "Hazard ratios by exposure", caption, panel)


def _dose(c: Context, q: Question) -> Iterator[Item]:
    if not (numbers := [name for name in q.section.exposures if q.is_number(name)]):
        return
    people = _exposed(q, numbers)
    curve: dict[str, Any] = {"x": "dose", "text": "non-linear: {nonlinearity_p:p}", "x_named_by": "exposure"}
    grid, width = facets(col=["outcome", "exposure", "clock"], wrap=3), min(0.5 * len(people), 1)
    of_diff = c.ask(dose.of_exposure, people, models=q.models)
    of_hazard = c.ask(dose.of_exposure, _without_diff(people), outcomes=q.outcomes[:1], models=q.models)
    years = plot("lines", "", "Difference in Diff (years)", y="years", reference=0, **curve) | grid
    ratios = plot("lines", "", "Hazard ratio", y="hr", reference=1, log="y", **curve) | grid
    panels = [
        Panel("Diff", of_diff, years, width, 1.9, says="The difference in Diff, by least squares."),
        Panel("Hazard", of_hazard, ratios, width, 1.9, says=f"The hazard ratio, by {q.cox}."),
    ]
    caption = (
        "Natural cubic splines against the exposure's median, with 95% intervals and a Wald test of their "
        f"bends, {q.among(people)}, in the complete cases. The knots are at the 5th, 35th, 65th and 95th "
        f"percentiles, and merge where those are equal. {q.set_named(q.models.fullest)}{q.design}"
    )
    if q.models.transforms.keys() & set(numbers):
        caption += " The spline of a logged exposure, and its test, are on the log scale."
    yield Item("figure_8", "Dose and response", caption, panels)
    marks = c.ask(dose.of_exposure, people, models=q.models, points=0)
    yield Item("table_12", "Diff at the knots of the spline", caption, [marks], hidden=["p", *ONLY_IN_CSV])


def _subgroups(c: Context, q: Question) -> Iterator[Item]:
    names = [name for name in q.section.exposures if set(q.subgroups) - {name}]
    if not names:
        return
    people, fullest = _exposed(q, names, q.subgroups), q.models.fullest
    within = c.ask(subgroups.subgroups, people, groups=q.subgroups, models=q.models, min_events=c.min_events)
    drawing = forest(
        "Difference in Diff (years)",
        x="subgroup",
        y="years",
        hue="term",
        reference=0,
        counts="n",
        test="interaction_p",
    )
    drawing |= facets(row=["exposure", "clock"], only={"adjustment": [fullest]})
    caption = (
        f"The difference in Diff within each subgroup, {q.among(people)}. A numeric variable is split at "
        f"its median. {TESTED}"
    )
    title = "Diff by exposure in subgroups"
    panel = Panel("Subgroups", within, drawing, height=1.05)
    yield Item("figure_9", title, f"{caption} {q.set_named(fullest)}{q.design}", [panel], same_as="table_4")
    yield Item("table_4", title, f"{caption} {q.adjusted}{q.design}", [within], hidden=ONLY_IN_CSV)


def _mediation(c: Context, q: Question) -> Item:
    people, resamples = _exposed(q, held_out=True), q.section.resamples
    fitted: dict[str, Any] = {"models": q.models, "seed": c.study.seed, "min_events": c.min_events}
    shares = c.ask(mediation.by_diff, people, outcomes=q.outcomes, resamples=resamples, **fitted)
    bootstrap = "Rao and Wu's bootstrap of the clusters" if q.by_design else "the bootstrap"
    interval = f" Its interval is from {resamples} samples by {bootstrap}." * bool(resamples)
    caption = (
        "The percent mediated is 100 (1 - log HR with Diff / log HR without), and is given where the "
        f"exposure's own interval excludes 1.{interval} It assumes no unmeasured confounding of the "
        "exposure or of Diff, and that the exposure came first. Hazard ratios are not collapsible, so "
        f"adding Diff can move one even with no mediation. {q.cox}, {q.among(people)}, in the complete "
        f"cases. {q.set_named(q.models.fullest)}{q.design}"
    )
    return Item("table_13", "The share that Diff mediates", caption, [shares], hidden=ONLY_IN_CSV)
