"""What a statistical reviewer asks for, for every clock and cohort."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bioclocks.clocks import gold_spline
from bioclocks.clocks.clock import Clock
from bioclocks.cohort.columns import DISEASES
from bioclocks.evaluation import (
    calibration,
    describe,
    discrimination,
    dose,
    flow,
    hazards,
    marker_steps,
    models,
    sensitivity,
    survey,
)
from bioclocks.evaluation.groups import Group
from bioclocks.evaluation.regression import with_residual
from bioclocks.evaluation.request import Request
from bioclocks.evaluation.sample import CLAMP_SD
from bioclocks.study.catalogue.context import Context
from bioclocks.study.catalogue.labels import labels
from bioclocks.study.catalogue.spec import Item, Panel, facets, forest, plot

SECTION = "evidence"
GRID = facets(col=["cohort", "clock"], wrap=5)
PERIODS = [2, 5, 10]


def items(c: Context) -> Iterator[Item]:
    held_out = c.everything(held_out=True)
    yield from _league(c)
    yield from _calibration(c, held_out)
    yield from _form(c, held_out)
    yield from _robustness(c, held_out)
    yield from _samples(c)
    yield from _steps(c)
    yield from _curves(c)


def _asked_for(c: Context, requests: list[Request]) -> list[Request]:
    """Figures and descriptions show these. Tables of results add the other published clocks."""
    return [request for request in requests if c.plan.clocks[request.clocks[0]].asked_for]


def _base(c: Context, requests: list[Request]) -> str:
    """What the usual models of these people adjust for."""
    with_sex = [c.holds(request.cohort, "sex") for request in requests]
    return "age and sex" if all(with_sex) else "age and, where known, sex" if any(with_sex) else "age"


def _curves(c: Context) -> Iterator[Item]:
    spline = c.plan.clocks.get(gold_spline.RECIPE.name)
    if spline and spline.trained_in:
        analysis = c.ask(models.marker_curves, c.people(spline.trained_in, spline.name), reads=["model"])
        drawing = plot("lines", "Value", "Years", x="value", y="years", hue="at_age", reference=0)
        drawing |= facets(col=["variable"], wrap=5, units=True, share="y")
        panel = Panel("Years added by each marker", analysis, drawing, height=1.2)
        caption = (
            "The years that each marker adds, given the others, at two ages and midway between the sexes. "
            "Bands are 95% intervals. "
            "Each curve is flat beyond its ends. Correlated markers share their effect, so one curve alone "
            "is not a causal or clinical statement."
        )
        yield Item("figure_4", "The curves of GOLD spline", caption, [panel])


def _league(c: Context) -> Iterator[Item]:
    sets = []
    for cohort in c.study.cohorts:
        clocks = [c.plan.clocks[name] for name in c.plan.scored_in(cohort)]
        for own_set in dict.fromkeys([None, *(clock.league_set for clock in clocks)]):
            keys = dict.fromkeys([None, own_set])
            members = [clock for key in keys for clock in clocks if clock.league_set == key]
            references = {
                "benchmarks": [clock.name for clock in members if clock.is_benchmark],
                "with_sex": [clock.name for clock in members if clock.with_sex],
            }
            name = f"with {own_set}" if own_set else "blood-test clocks"
            if names := [clock.name for clock in members]:
                judged = c.people(cohort, *names, held_out=True, name=name, arguments=references)
                sets.append(_with_training_people(c, judged))
    league = c.ask(
        discrimination.league,
        sets,
        outcomes=[c.outcome],
        together=True,
        columns=["potential_follow_up"],
        at=c.at,
    )
    judged_sets = league.requests
    with_sex = [c.holds(request.cohort, "sex") for request in judged_sets]
    base = "age and sex" if any(with_sex) else "age"
    caption = (
        f"What a clock adds is Harrell's C of a Cox model of its Diff with {base}, minus the C of {base} "
        f"alone, with a paired 95% interval. Each set of clocks is compared on the same people: "
        f"{_judges(judged_sets)}. {_fitted_to(c, judged_sets)}"
    )
    if any(with_sex) and not all(with_sex):
        caption += " In a cohort without sex, the models have age alone."
    if any(request.clamped for request in judged_sets):
        caption += f" In these models the Diff of a published formula is clamped at {CLAMP_SD} SD."
    hidden = ["*auc*", "*_p", "*_over_*", "c_se", "horizon", "cases", "controls", "left_out", "fitted_to"]
    with_note = (
        f"{caption} The column C is for the biological age as the only predictor, which depends on the "
        "clock's scale. The CSV also has the AUCs and every paired difference."
    )
    yield Item("table_1", "League table", with_note, [league], hidden=hidden)

    drawing = forest(f"Harrell's C added to {base}", x="predictor", y="added", reference=0)
    drawing |= facets(col=["cohort", "set"], wrap=1, own_order=True)
    panel = Panel("Paired gain in C", league, drawing)
    caption += " Each set has its own scale." if len(judged_sets) > 1 else ""
    yield Item("figure_1", f"What each clock adds to {base}", caption, [panel], same_as="table_1")


def _with_training_people(c: Context, judged: Request) -> Request:
    """Those to whom a league's models are fitted. Without any, the judged people are cross-fitted."""
    trained_in = [name for clock in judged.clocks if (name := c.plan.clocks[clock].trained_in)]
    if judged.cohort in trained_in:
        homes = [judged.cohort] if judged.held_out and not c.study.split.folds else []
    else:
        homes = trained_in
    for name in homes:
        home, outcome = c.people(name, *judged.clocks), c.study.cohorts[name].outcomes.get(c.outcome)
        lacks_sex = c.holds(judged.cohort, "sex") and not c.holds(name, "sex")
        if outcome and home.clocks == judged.clocks and not lacks_sex:
            return replace(
                judged,
                home=replace(home, outcomes={c.outcome: outcome}),
                arguments={**judged.arguments, "home_name": name},
                simulated=judged.simulated or home.simulated,
            )
    return judged


def _judges(requests: list[Request]) -> str:
    """In brief, since this section has every clock in every cohort."""
    if any("cross-fitted" in request.basis.values() for request in requests):
        return "all eligible people (a clock trained on them scores each from the other folds)"
    held_out = {request.held_out for request in requests if not request.lacks}
    if len(held_out) > 1:
        return "held-out people where a clock was trained, and otherwise all who are eligible"
    return "held-out people" if held_out == {True} else "all eligible people"


def _fitted_to(c: Context, sets: list[Request]) -> str:
    """Where the league's models come from, for a caption."""
    ways: dict[str, list[str]] = {}
    names = labels(c.plan)
    for request in sets:
        if not request.home:
            way = "cross-fitted, so that each person is ranked by a model of the other folds"
        elif request.home.cohort == request.cohort:
            way = "fitted to the training people"
        else:
            way = f"fitted to the training people of {names.get(request.home.cohort)}, and frozen"
        ways.setdefault(way, []).append(f"{names.get(request.cohort)} ({request.name})")
    if len(ways) == 1:
        return f"The models are {next(iter(ways))}."
    return " ".join(f"For {', '.join(which)}, the models are {way}." for way, which in ways.items())


def _to_calibrate(c: Context, cohort: str, clock: Clock) -> Request:
    """A clock is turned into risk once, in its home cohort, and is frozen everywhere else."""
    preferred = [clock.trained_in, *(part.cohort for part in (c.study.gold, c.study.study) if part)]
    homes = (name for name in (*preferred, *c.study.cohorts) if name and clock.name in c.plan.scored_in(name))
    home = next((name for name in homes if c.outcome in c.study.cohorts[name].outcomes), cohort)
    cross_fitted = clock.has_seen(cohort) and c.study.split.folds
    own_hazard = clock.outcome == c.outcome and not cross_fitted
    arguments = {"has_seen": clock.has_seen(cohort), "home_name": home}
    request = c.for_splitting(cohort, clock.name, arguments=arguments, reads=["model"] if own_hazard else [])
    if home != cohort:
        outcomes = {c.outcome: c.study.cohorts[home].outcomes[c.outcome]}
        at_home = replace(c.people(home, clock.name), outcomes=outcomes)
        return replace(request, home=at_home, simulated=request.simulated or at_home.simulated)
    if clock.trained_in not in (None, cohort):  # it was trained where there is no outcome
        return replace(request, basis={clock.name: "recalibrated here"})
    return request


def _calibration(c: Context, held_out: list[Request]) -> Iterator[Item]:
    everyone = [_to_calibrate(c, request.cohort, c.plan.clocks[request.clocks[0]]) for request in held_out]
    common: dict[str, Any] = {"outcomes": [c.outcome], "at": c.at}
    method = (
        f"Risk at {c.at.reached_at:g} years. It comes from the model file where the clock has its own "
        "hazard. Otherwise a Gompertz model of age and Diff is fitted to one cohort's training people, and "
        "is judged on its other people and, without refitting, on the other cohorts. The CSV says which."
    )
    tenths = c.ask(calibration.calibration, _asked_for(c, everyone), tenths=True, **common)
    labels, text = ("Predicted risk", "Observed risk"), "slope {slope:.2f}\nO/E {observed_over_expected:.2f}"
    drawing = plot("lines", *labels, x="predicted", y="observed", dots=True, identity=True, text=text)
    panel = Panel("Calibration", tenths, drawing | GRID, height=1.6)
    caption = (
        f"{method} Each panel is one clock in one cohort. Points are tenths of predicted risk, merged where "
        "they hold few events, against Kaplan-Meier risk with its 95% interval. "
        "O/E is observed over expected risk."
    )
    yield Item("figure_2", "Calibration", caption, [panel])

    overall = c.ask(calibration.calibration, everyone, tenths=False, **common)
    caption = f"{method} A slope and a ratio of 1 are ideal; the Brier score is weighted for censoring."
    yield Item("table_3", "Calibration", caption, [overall])


def _form(c: Context, held_out: list[Request]) -> Iterator[Item]:
    outcome, whom, base = [c.outcome], f"among {_judges(held_out)}", _base(c, held_out)
    ratios = c.ask(hazards.per_year_and_sd, held_out, outcomes=outcome, prepare=with_residual)
    caption = f"Hazard ratios of Diff and of its residual on {base}, adjusted for the same, {whom}."
    yield Item("table_2", "Hazard ratios per year and per SD", caption, [ratios])

    tests = c.ask(hazards.proportionality, held_out, outcomes=outcome)
    caption = (
        "The score test of R's cox.zph, on the Kaplan-Meier time scale, in the model of Diff with "
        f"{base}, {whom}."
    )
    yield Item("table_4", "Proportional hazards", caption, [tests])

    by_period = c.ask(hazards.by_period, held_out, outcomes=outcome, cuts=PERIODS, min_events=c.min_events)
    caption = f"For one year of Diff, adjusted for {base}, {whom}, if still at risk when a period starts."
    yield Item("table_5", "Hazard ratios by period of follow-up", caption, [by_period])

    splines = c.ask(dose.of_diff, _asked_for(c, held_out), outcomes=outcome)
    text = "non-linear: {nonlinearity_p:p}"
    drawing = plot("lines", "Diff (years)", "Hazard ratio", x="diff", y="hr", reference=1, log="y", text=text)
    panel = Panel("Hazard ratio by Diff", splines, drawing | GRID, height=1.6)
    caption = (
        "Each panel is one clock in one cohort: the hazard ratio against the median Diff, by a natural "
        f"spline with four knots, adjusted for {base}, {whom}. Bands are 95% intervals."
    )
    yield Item("figure_3", "Dose and response", caption, [panel])

    points = c.ask(dose.of_diff, held_out, outcomes=outcome, points=5)
    caption = "The curves of figure 3 at five points from the 1st to the 99th percentile, for every clock."
    yield Item("table_13", "Dose and response", caption, [points])


def _robustness(c: Context, held_out: list[Request]) -> Iterator[Item]:
    def weighted(request: Request) -> Request:
        needs = c.plan.clocks[request.clocks[0]].needs
        return replace(request, weights=c.study.cohorts[request.cohort].weights_for(needs))

    outcome, design = [c.outcome], ["survey_weight"]
    base, whom = _base(c, held_out), _judges(held_out)
    ratios = c.ask(survey.weighted_hazard_ratio, [*map(weighted, held_out)], outcomes=outcome, needs=design)
    caption = (
        f"For one year of Diff, adjusted for {base}, among {whom}. They are a domain of the "
        "whole survey, and a clock that needs fasting tests uses the fasting weight, if there is one."
    )
    yield Item("table_6", "Hazard ratios under the survey design", caption, [ratios])

    described, everyone = ["age", "male", "bmi", *DISEASES, "diff"], _asked_for(c, c.everything())
    surveyed = [weighted(request) for request in everyone]
    means = c.ask(survey.weighted_means, surveyed, needs=design, columns=described, variables=described)
    caption = (
        "Weighted means with design-based 95% intervals, among each clock's eligible people. The mean of a "
        "yes/no row is a share."
    )
    yield Item("table_7", "Characteristics under the survey design", caption, [means])

    readmitted = [replace(request, rows="with_extrinsic") for request in held_out]
    varied = c.ask(
        sensitivity.sensitivity, readmitted, outcomes=outcome, columns=["top_coded"], min_events=c.min_events
    )
    caption = (
        f"The hazard ratio for one year of Diff, adjusted for {base}, among {whom}, with one "
        "decision changed at a time."
    )
    yield Item("table_8", "Sensitivity analyses", caption, [varied])

    by_period = c.ask(
        describe.summary,
        everyone,
        by=[Group("period")],
        needs=["period"],
        variables=["diff"],
        quantiles=False,
    )
    caption = (
        "A shift between periods can come from a change of assay, and not of health. Among each clock's "
        "eligible people."
    )
    yield Item("table_9", "Diff by period or centre", caption, [by_period])


def _steps(c: Context) -> Iterator[Item]:
    requests, markers = [], []
    for cohort, spec in c.study.cohorts.items():
        clocks = [c.plan.clocks[name] for name in c.plan.scored_in(cohort)]
        used = [name for name in spec.markers if any(name in clock.markers for clock in clocks)]
        requests.append(c.people(cohort, rows="everyone", arguments={"markers": used}))
        markers += used
    with_markers = [request for request in requests if request.arguments["markers"]]
    found = c.ask(
        marker_steps.marker_steps,
        with_markers,
        needs=["period"],
        columns=markers,
        otherwise="a clock with markers",
    )
    caption = (
        f"The clocks' markers whose mean, at the same {_base(c, found.requests)}, differs by "
        f"{marker_steps.LEAST_STEP_SD} SD or more between two periods or centres, and by more than chance "
        f"({marker_steps.FALSE_ALARMS:.0%} over all of a cohort's comparisons). Numbered periods are "
        "compared with the one before, and named centres with the largest. Among all baseline rows, in "
        f"periods of at least {marker_steps.LEAST_PEOPLE} people, with values held within their 1st and "
        "99th percentiles."
    )
    yield Item("table_14", "Markers that step between periods or centres", caption, [found])


def _samples(c: Context) -> Iterator[Item]:
    everyone, cohorts = c.everything(rows="everyone"), c.study.cohorts
    caption = (
        "Baseline rows, and what became of them under each clock. Clamped people are scored with values "
        "held at the limits, and were left out of training."
    )
    yield Item("table_10", "Who was scored", caption, [c.ask(flow.scoring_flow, everyone, columns=["died"])])

    markers = dict.fromkeys(name for spec in cohorts.values() for name in spec.markers)
    variables = ["age", "sex", "died", *markers]
    whole = [
        c.people(name, rows="everyone", variables={key: spec.variables[key] for key in spec.covariates})
        for name, spec in cohorts.items()
    ]
    missing = c.ask(flow.missingness, whole, columns=variables, variables=variables)
    yield Item("table_11", "Missing values", "Among all baseline rows of each cohort.", [missing])

    compared = ["age", "male", "bmi", *DISEASES, "died"]
    means = c.ask(flow.kept_and_excluded, _asked_for(c, everyone), columns=compared, variables=compared)
    caption = (
        "Means among the people who enter each clock's analyses and among the rest. The mean of a yes/no "
        "row is a share."
    )
    yield Item("table_12", "Who was kept, and who was not", caption, [means])
